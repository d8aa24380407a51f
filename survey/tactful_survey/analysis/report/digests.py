"""What the report keeps of each playthrough: a few facts, and a packed row for each prompt."""

from collections import defaultdict
from functools import lru_cache
from math import nan
from statistics import median
from struct import Struct
from typing import NamedTuple

import numpy as np

from tactful_survey.analysis.columns import RESERVED
from tactful_survey.analysis.replay import audit_record
from tactful_survey.analysis.report.course import LeftAt, Results, Try, left_at
from tactful_survey.analysis.variables import Plan, Variables
from tactful_survey.questionnaire.blocks import When
from tactful_survey.questionnaire.item_types import ItemType, MultipleChoice, Scale, SingleChoice, Value, matches
from tactful_survey.sleec import Violation
from tactful_survey.storage.records import MOMENTS, OUTCOMES, FailedSave, Playthrough, Record

FAST_SECONDS = 1.5
LEAST_FOR_FAST = 3
LEAST_FOR_IDENTICAL = 5
NO_LEVEL = -(2**31)

# `value` is NaN without an answer, and has a bit for each option that was chosen. `won` is -1 before any level's end.
PROMPT = np.dtype(
    [(name, "<i4") for name in ("item", "occasion", "level")]
    + [(name, "i1") for name in ("outcome", "moment", "won")]
    + [("in_form", "?"), ("requested", "?"), ("value", "<f8")]
)
_PACK = Struct("<3i3b2?d").pack
_OUTCOMES, _MOMENTS = ({name: place for place, name in enumerate(names)} for names in (OUTCOMES, MOMENTS))


class BlockAsked(NamedTuple):
    """A block, as a condition met it. `answered` says how its items are."""

    name: str
    credit: str
    size: int
    when: When
    shuffled: bool
    answered: str


class Setup(NamedTuple):
    """What a playthrough was set up to do. Many share one."""

    game: str | None
    version: str | None
    browser: bool
    language: str | None
    consent_version: str
    condition_given: bool
    sessions: int | None  # that the study planned. Formats 1 and 2 do not tell
    policy: str
    rules: str
    study_fingerprint: str
    blocks: tuple[BlockAsked, ...]
    items: frozenset[str]  # those meant for it, by their variables' names
    each_level: frozenset[str]
    scores: frozenset[str]
    goes_on: bool  # from a remembered player's earlier playthrough


class Suspect(NamedTuple):
    """Answers that were very fast, or always the same."""

    answers: int
    median_seconds: float
    fast: bool
    identical: bool


class Oddities(NamedTuple):
    """What few playthroughs have."""

    texts: list[tuple[int, str]]  # by item
    failed_checks: list[str]
    skipped_checks: list[str]
    failed_saves: tuple[FailedSave, ...]
    violations: list[Violation]
    suspect: Suspect | None


class Digest(NamedTuple):
    setup: Setup
    completed: bool
    stopped: bool
    left_at: LeftAt | None
    offer_declined: bool
    tries: tuple[Try, ...]
    seconds: float
    response_seconds: float  # the median of its valid answers, or NaN
    prompts: bytes
    oddities: Oddities | None


class ReportDigester:
    """Each study has its own variables, and an item's number is its place among them."""

    def __init__(self, samples: list[Record]) -> None:
        by_study = defaultdict(list)
        for record in samples:
            by_study[record.playthrough.study].append(record)
        self.variables = {name: Variables(records, RESERVED) for name, records in sorted(by_study.items())}
        self._numbers: dict[int, dict[str, int]] = {}  # by plan, and then by item id
        self._setups: dict[object, Setup] = {}

    @property
    def layout(self) -> object:
        return {name: variables.layout for name, variables in self.variables.items()}

    def digest(self, record: Record) -> Digest:
        one = record.playthrough
        variables = self.variables.get(one.study) or self.variables.setdefault(one.study, Variables([record], RESERVED))
        plan = variables.of(record)
        if (numbers := self._numbers.get(id(plan))) is None:
            places = {name: place for place, name in enumerate(variables.items)}
            numbers = self._numbers[id(plan)] = {item: places[name] for item, name in plan.names.items()}
        results = Results(record)
        rows, texts, seconds, ratings = [], [], [], []
        for p in record.prompts:
            value = nan
            if p.value is not None:
                item = plan.items[p.item]
                value = p.value if isinstance(p.value, int | float) else _as_number(item.answer_type, p.value)
                seconds.append(p.response_seconds or 0.0)
                if item.type == "text":
                    texts.append((numbers[p.item], str(p.value)))
                elif item.type == "scale" and item.expected is None:
                    ratings.append(value)
            won = results.won_before(p)
            level = p.level if p.level is not None and abs(p.level) < -NO_LEVEL else NO_LEVEL
            where = _OUTCOMES[p.outcome], _MOMENTS[p.moment], -1 if won is None else won, p.in_form, p.requested
            rows.append(_PACK(numbers[p.item], p.occasion % 2**31, level, *where, value))
        usual = median(seconds) if seconds else nan
        failed = [plan.names[item] for item in plan.failed_checks(record)]
        skipped = [plan.names[item] for item in plan.skipped_checks(record)]
        suspect = _suspect(len(seconds), usual, ratings)
        odd = Oddities(texts, failed, skipped, one.failed_saves, audit_record(record), suspect)
        return Digest(
            setup=self._setup(one, plan),
            completed=one.completed,
            stopped=one.ending == "stopped",
            left_at=left_at(one),
            offer_declined=one.offer_declined,
            tries=results.tries,
            seconds=one.seconds_present,
            response_seconds=usual,
            prompts=b"".join(rows),
            oddities=odd if any(odd) else None,
        )

    def _setup(self, one: Playthrough, plan: Plan) -> Setup:
        facts = one.game, one.version, one.browser, one.language, one.consent.version, one.condition_given, one.sessions
        more, meant = (one.policy, one.rules, one.study_fingerprint), frozenset(one.order)
        if (key := (facts, more, id(plan), meant, one.done_earlier, one.format)) not in self._setups:
            items, each_level = (frozenset(plan.names[item] for item in ids) for ids in (meant, plan.each_level))
            scores = frozenset([*plan.subscales, *plan.totals])
            self._setups[key] = Setup(*facts, *more, _blocks(one), items, each_level, scores, bool(one.done_earlier))
        return self._setups[key]


def _as_number(answer_type: ItemType, value: Value) -> float:
    options = answer_type.options if isinstance(answer_type, SingleChoice | MultipleChoice) else ()
    return sum(2**place for place, code in enumerate(options) if matches(value, (code,)))


def _suspect(answers: int, seconds: float, ratings: list[float]) -> Suspect | None:
    """Only ratings can be identical: the answers on scales, without the attention checks."""
    fast, identical = seconds < FAST_SECONDS, len(ratings) >= LEAST_FOR_IDENTICAL and len(set(ratings)) == 1
    return Suspect(answers, seconds, fast, identical) if answers >= LEAST_FOR_FAST and (fast or identical) else None


def _blocks(playthrough: Playthrough) -> tuple[BlockAsked, ...]:
    meant, asked = set(playthrough.order + playthrough.done_earlier), []
    for block in playthrough.all_blocks:
        instrument = block.instrument
        items = [item for item in block.items(instrument.language) if item.id in meant]
        if items and block.is_for(playthrough.condition):
            when = "after" if playthrough.control and block.when == "during" else block.when
            answered = " or ".join(dict.fromkeys(_how_answered(item.answer_type) for item in items))
            asked.append(BlockAsked(instrument.name, instrument.credit, len(items), when, block.shuffled, answered))
    return tuple(asked)


@lru_cache(maxsize=256)
def _how_answered(answer_type: ItemType) -> str:
    if isinstance(answer_type, Scale):
        return f"on a {'slider' if answer_type.is_slider else 'scale'} of {len(answer_type.values)} points"
    return f"with a {answer_type.name}"
