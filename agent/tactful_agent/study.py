"""A study, ready to run: its file with the instrument, policies and rules that it names."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from tactful_agent.conversation.setup import Setup
from tactful_agent.policies.loading import load_policy
from tactful_agent.policies.policy import Policy
from tactful_data import DEFAULT_STUDY, INSTRUMENTS
from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.files import fingerprint, locate, os_errors_named
from tactful_survey.questionnaire.instrument import Instrument, Item, load_instrument
from tactful_survey.questionnaire.participants import condition_index
from tactful_survey.questionnaire.study_file import StudyFile
from tactful_survey.schema import load_toml
from tactful_survey.vocabulary import load_game_rules

T = TypeVar("T")


@dataclass(frozen=True)
class Condition:
    name: str
    policy: Policy
    setup: Setup


@dataclass(frozen=True)
class Study:
    path: Path
    file: StudyFile
    instrument: Instrument
    items: tuple[Item, ...]
    conditions: tuple[Condition, ...]

    @property
    def font(self) -> Path | None:
        return self.path.parent / self.file.font if self.file.font else None

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that participants meet. File names, comments and layout make no difference."""
        font = ""
        if self.font:
            with os_errors_named(self.font, "be read"):
                font = sha256(self.font.read_bytes()).hexdigest()
        file = asdict(self.file) | {
            "instrument": asdict(self.instrument),
            "subscales": [item.id for item in self.items],
            "condition": [(c.name, c.policy.fingerprint, c.setup.rules.fingerprint) for c in self.conditions],
            "font": font,
        }
        return fingerprint(json.dumps(file, sort_keys=True))

    def condition_for(self, participant: str) -> Condition:
        return self.conditions[condition_index(participant, len(self.conditions), self.file.seed)]


def load_study(path: str | Path | None = None, policy: str | Path | None = None) -> Study:
    """A study file, or the default study. `policy` takes the place of the one that its condition names."""
    path = Path(path or DEFAULT_STUDY)
    study, problems = assemble(path, load_toml(path, StudyFile), policy)
    if study is None or problems:
        raise TactfulError("\n".join(problems))
    return study


def assemble(path: Path, file: StudyFile, policy: str | Path | None = None) -> tuple[Study | None, list[str]]:
    """As much of the study as loads, and every problem met on the way."""
    problems = []

    def attempt(load: Callable[..., T], *arguments: object) -> T | None:
        try:
            return load(*arguments)
        except TactfulError as error:
            problems.append(error.message)
            return None

    instrument = attempt(load_instrument, locate(file.instrument, INSTRUMENTS, path.parent))
    items = _asked(instrument, file) if instrument else ()
    foreign = frozenset(item.id for item in items if instrument and not instrument.is_in(file.language, item))
    conditions = []
    for entry in file.condition:
        chosen = attempt(load_policy, policy) if policy else attempt(load_policy, entry.policy, path.parent)
        rules = attempt(load_game_rules, entry.rules, path.parent)
        if chosen and rules:
            conditions.append(Condition(entry.name, chosen, Setup(items, rules, foreign)))
    problems += [f"{path}: {problem}" for problem in _problems(file, instrument, bool(policy))]
    study = Study(path, file, instrument, items, tuple(conditions)) if instrument else None
    return study, list(dict.fromkeys(problems))


def default_items() -> tuple[Item, ...]:
    """The twelve items of GUESS-18 that suit Pong."""
    file = load_toml(DEFAULT_STUDY, StudyFile)
    return _asked(load_instrument(INSTRUMENTS[file.instrument]), file)


def _asked(instrument: Instrument, file: StudyFile) -> tuple[Item, ...]:
    wanted = {name.lower() for name in file.subscales or ()}
    return tuple(item for item in instrument.item if not wanted or (item.subscale or "").lower() in wanted)


def _problems(file: StudyFile, instrument: Instrument | None, policy_replaced: bool) -> Iterator[str]:
    for name, count in Counter(entry.name.casefold() for entry in file.condition).items():
        if count > 1:
            yield f"condition: {count} conditions are named '{name}'."
    if policy_replaced and len(file.condition) > 1:
        yield "its conditions name their own policies, so one policy cannot replace them."
    known = {name.lower() for name in instrument.subscales} if instrument else set()
    for name in file.subscales or ():
        if instrument and name.lower() not in known:
            yield f"subscales: {instrument.name} has no subscale '{name}'.{suggestion(name, instrument.subscales)}"
