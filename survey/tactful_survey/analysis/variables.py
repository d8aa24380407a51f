"""Naming the items and scores of several instruments, so that different things never share a column."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tactful_data import INSTRUMENTS
from tactful_survey.analysis.names import ColumnNames
from tactful_survey.questionnaire.blocks import ONLY_BLOCK, Block
from tactful_survey.questionnaire.instrument import Instrument, Scoring
from tactful_survey.questionnaire.instrument_checks import load_instrument
from tactful_survey.questionnaire.item_types import MultipleChoice, SingleChoice
from tactful_survey.questionnaire.items import Item
from tactful_survey.questionnaire.scoring import Subscale, subscales_of, total_score
from tactful_survey.storage.records import Record

TOTAL_OF = "the total of"
USUAL_LEVELS = (1, 2, 3)  # these have columns even if nobody played them


@dataclass(eq=False, kw_only=True)
class Variable:
    """An item or a score, under the name that its column has. It may be asked in one way here and another there."""

    name: str
    once: bool = False  # it is in a block that is not `each_level`
    each_level: bool = False
    repeats: set[int] = field(default_factory=set)  # its occasions, if the rules let somebody answer it again


@dataclass(eq=False, kw_only=True)
class ItemVariable(Variable):
    item: Item  # in its instrument's first language
    translations: dict[str, Item]
    is_check: bool = False

    @property
    def codes(self) -> tuple[str, ...]:
        """Of its options, if it is a choice."""
        answer_type = self.item.answer_type
        return tuple(answer_type.options) if isinstance(answer_type, SingleChoice | MultipleChoice) else ()


@dataclass(eq=False, kw_only=True)
class ScoreVariable(Variable):
    title: str
    formula: str  # in words
    subscale: Subscale | None  # None for a total
    parts: tuple[str, ...]  # the names of its items or, for a total, of its subscales

    @property
    def is_plain_mean(self) -> bool:
        return self.subscale is not None and self.subscale.scoring == Scoring()


@dataclass
class Plan:
    """What some blocks hold for one condition, in one language. Items are by id, and scores by variable name."""

    names: dict[str, str] = field(default_factory=dict)  # from an item's id to its variable's name
    ids: dict[str, str] = field(default_factory=dict)  # the other way round
    items: dict[str, Item] = field(default_factory=dict)  # as the player saw them
    blocks: dict[str, Block] = field(default_factory=dict)  # of the items that are meant for this condition
    chosen: set[str] = field(default_factory=set)  # the items that are meant for any condition
    each_level: set[str] = field(default_factory=set)
    checks: list[Item] = field(default_factory=list)
    subscales: dict[str, Subscale] = field(default_factory=dict)
    totals: dict[str, list[str]] = field(default_factory=dict)

    def keyed(self, answers: Mapping[str, object]) -> dict[str, list[float]]:
        return {name: subscale.keyed(answers) for name, subscale in self.subscales.items()}

    def scores(self, keyed: Mapping[str, list[float]], min_answered: float) -> dict[str, float | None]:
        scores = {name: subscale.score(keyed[name], min_answered) for name, subscale in self.subscales.items()}
        return scores | {name: total_score([scores[part] for part in parts]) for name, parts in self.totals.items()}

    def failed_checks(self, record: Record) -> list[str]:
        """The id of the item, for each wrong answer to an attention check."""
        expected = {item.id: item.expected for item in self.checks}
        prompts = record.prompts if expected else ()
        return [p.item for p in prompts if p.item in expected and p.value not in (None, expected[p.item])]

    def skipped_checks(self, record: Record) -> list[str]:
        """The id of the item, for each occasion on which an attention check was read and got no answer."""
        checks = {item.id for item in self.checks}
        read = [p for p in record.prompts if p.item in checks and p.outcome != "unseen"]
        answered = {(p.item, p.occasion) for p in read if p.value is not None}
        askings = dict.fromkeys((p.item, p.occasion) for p in read)
        return [item for item, occasion in askings if (item, occasion) not in answered]


class Variables:
    """The items and scores of some playthroughs, by name. Only their occasions depend on what was played.

    `unplayed` is the plan of further `blocks`. With neither those nor playthroughs, it is that of GUESS-18.
    """

    def __init__(self, records: Sequence[Record], taken: Iterable[str], blocks: Sequence[Block] = ()) -> None:
        self.items: dict[str, ItemVariable] = {}
        self.scores: dict[str, ScoreVariable] = {}
        self.names = ColumnNames(taken, beside="_outcome")
        self.notes = self.names.notes
        self.levels = set(USUAL_LEVELS)
        self._plans: dict[Hashable, Plan] = {}
        for record in records:
            self._find_occasions(record, self.of(record))
        blocks = blocks or (() if records else [Block(ONLY_BLOCK, load_instrument(INSTRUMENTS["guess18"]))])
        self.unplayed = self._plan(blocks, "", None)

    @property
    def layout(self) -> object:
        """What each name means, and on which occasions."""
        every = (*self.items.values(), *self.scores.values())
        return self.names.claimed, self.levels, [(one.name, one.once, one.each_level, one.repeats) for one in every]

    def of(self, record: Record) -> Plan:
        one = record.playthrough
        key = id(one.instrument), id(one.blocks), one.condition, one.language  # by id(), for speed
        if key not in self._plans:
            self._plans[key] = self._plan(one.all_blocks, one.condition, one.language)
        return self._plans[key]

    def occasions(self, variable: Variable) -> list[int]:
        """Empty for a variable that was only ever answered once."""
        return sorted(variable.repeats | self.levels if variable.each_level else variable.repeats)

    def unused_name(self, wanted: str, description: str) -> str:
        """A name for a further column, which gives way to every item and score."""
        return self.names.claim(wanted.replace("-", "minus"), description)

    def note_repeat(self, plan: Plan, item: str, occasion: int) -> None:
        """An item was answered again, so it and its scores need columns for that occasion."""
        scores = [name for name, one in plan.subscales.items() if any(m.id == item for m in one.members)]
        scores += [name for name, parts in plan.totals.items() if not set(parts).isdisjoint(scores)]
        for variable in (self.items[plan.names[item]], *(self.scores[name] for name in scores)):
            variable.repeats |= {1, occasion}

    def _find_occasions(self, record: Record, plan: Plan) -> None:
        self.levels.update(result.level for result in record.playthrough.levels)
        for prompt in record.prompts:
            if prompt.item in plan.each_level:
                self.levels.add(prompt.occasion)
            elif prompt.occasion != 1 and prompt.value is not None:
                self.note_repeat(plan, prompt.item, prompt.occasion)

    def _plan(self, blocks: Sequence[Block], condition: str, language: str | None) -> Plan:
        plan, whens = Plan(), defaultdict(set)
        for block in blocks:
            for entry in block.entries:
                whens[entry.id].add(block.when)
                if block.is_for(condition):
                    plan.blocks[entry.id] = block
        plan.chosen = set(whens)
        for instrument in dict.fromkeys(block.instrument for block in blocks):
            usual = {block.when for block in blocks if block.instrument == instrument}
            for item in self._add_items(instrument, language or instrument.language, plan):
                own, variable = whens.get(item.id, usual), self.items[plan.names[item.id]]
                variable.each_level |= "each_level" in own
                variable.once |= own != {"each_level"}
                if ({plan.blocks[item.id].when} if item.id in plan.blocks else own) == {"each_level"}:
                    plan.each_level.add(item.id)
            self._add_scores(instrument, plan)
        return plan

    def _add_items(self, instrument: Instrument, language: str, plan: Plan) -> tuple[Item, ...]:
        tags, seen = instrument.languages or [language], instrument.items(language)
        for item, *written in zip(seen, *map(instrument.items, tags), strict=True):
            description = f'the wording "{written[0].wording}" on its scale'
            meaning = frozenset((one.text, one.instructions, one.answer_type) for one in written)
            name = self.names.claim(item.id, f"the item '{item.id}'", meaning, description)
            variable = self.items.setdefault(name, ItemVariable(name=name, item=written[0], translations={}))
            variable.translations |= dict(zip(tags, written, strict=True))
            plan.names[item.id], plan.ids[name], plan.items[item.id] = name, item.id, item
            if item.expected is not None:
                variable.is_check = True
                plan.checks.append(item)
        return seen

    def _add_scores(self, instrument: Instrument, plan: Plan) -> None:
        subscales: dict[str, Variable] = {}
        for subscale in subscales_of(instrument, (instrument.languages or [instrument.language])[0]):
            terms = subscale.terms(plan.names)
            formula = subscale.formula(terms)
            meaning = frozenset(terms), subscale.scoring
            name = self.names.claim(subscale.id, f"the subscale '{subscale.id}'", meaning, formula)
            parts = tuple(plan.names[one.id] for one in subscale.members)
            new = ScoreVariable(name=name, title=subscale.title, formula=formula, subscale=subscale, parts=parts)
            subscales[name] = self._add_score(new, [self.items[part] for part in parts])
            plan.subscales[name] = subscale
        if instrument.total:
            formula = f"the sum of {', '.join(subscales)}"
            name = self.names.claim("total", f"{TOTAL_OF} {instrument.name}", frozenset(subscales), formula)
            new = ScoreVariable(
                name=name, title=f"{instrument.name} total", formula=formula, subscale=None, parts=tuple(subscales)
            )
            self._add_score(new, list(subscales.values()))
            plan.totals[name] = list(subscales)

    def _add_score(self, new: ScoreVariable, parts: Sequence[Variable]) -> ScoreVariable:
        variable = self.scores.setdefault(new.name, new)
        variable.once |= any(part.once for part in parts)
        variable.each_level |= any(part.each_level for part in parts)
        return variable
