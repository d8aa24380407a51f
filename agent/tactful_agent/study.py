"""A study, ready to run: its file with the instruments, policies and rules that it names."""

import json
import os
import sys
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TypeVar

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.conversation.chat.messages import Ending
from tactful_agent.conversation.chat.words import WORDS, Table
from tactful_agent.conversation.setup import Setup, setup_of
from tactful_agent.policies.loading import load_policy
from tactful_agent.policies.policy import Policy
from tactful_assets import CATALOGUES
from tactful_data import DEFAULT_STUDY, INSTRUMENTS
from tactful_survey.errors import MisuseError, TactfulError, suggestion
from tactful_survey.files import fingerprint, locate, os_errors_named
from tactful_survey.questionnaire.allocation import allocate
from tactful_survey.questionnaire.blocks import Block, problems_between, untranslated
from tactful_survey.questionnaire.exit_link import link_for
from tactful_survey.questionnaire.instrument import as_json
from tactful_survey.questionnaire.instrument_checks import load_instrument
from tactful_survey.questionnaire.study_file import Speed, StudyFile, names_a_control, problems_in
from tactful_survey.questionnaire.texts import in_language, key_for
from tactful_survey.schema import MOST_PROBLEMS, adapter, load_toml
from tactful_survey.sleec import RuleBook
from tactful_survey.vocabulary import load_game_rules

T = TypeVar("T")


@dataclass(frozen=True)
class Condition:
    name: str
    policy: Policy
    rules: RuleBook
    speed: Speed | None = None  # None lets the player choose
    is_control: bool = False  # the chatbot keeps out of play, and asks after the last level


@dataclass(frozen=True)
class Study:
    """`language` is the one in which it is put to the player. `program`, if any, has this study's players to itself."""

    path: Path
    file: StudyFile
    blocks: tuple[Block, ...]
    conditions: tuple[Condition, ...]
    language: str
    program: str = ""
    _versions: "dict[str, Study]" = field(default_factory=dict, init=False, compare=False, repr=False)
    _setups: dict[str, Setup] = field(default_factory=dict, init=False, compare=False)

    @property
    def fonts(self) -> tuple[Path, ...]:
        """The study's own, with that of its present language first."""
        by_language = self.file.font if isinstance(self.file.font, dict) else {self.language: self.file.font}
        names = filter(None, [by_language.get(key_for(by_language, self.language) or ""), *by_language.values()])
        return tuple(self.path.parent / name for name in dict.fromkeys(names))

    @property
    def catalogues(self) -> list[Path]:
        """Of its present language: the shipped one, and then its own."""
        shipped, own = key_for(CATALOGUES, self.language), self.file.catalogues.get(self.language)
        return ([CATALOGUES[shipped]] if shipped else []) + ([self.path.parent / own] if own else [])

    def translator(self, table: Table = WORDS) -> Translator:
        return Translator(table, self.language, self.catalogues)

    def language_names(self) -> dict[str, str]:
        """Each in its own language, or else its tag."""
        names = {tag: self.in_language(tag).translator()("language_name") for tag in self.file.all_languages}
        return {tag: name if [*names.values()].count(name) == 1 else f"{name} ({tag})" for tag, name in names.items()}

    def in_language(self, language: str) -> "Study":
        tag = key_for(dict.fromkeys(self.file.all_languages), language.strip().lower())
        if tag is None:
            tags = ", ".join(self.file.all_languages)
            raise MisuseError(
                f"{self.path}: the study is not in '{language}', only in {tags}. See its key `languages`."
            )
        if tag not in self._versions:
            self._versions[tag] = replace(self, language=tag)
        return self._versions[tag]

    def with_policy(self, name: str | Path) -> "Study":
        """The same study with this policy, a name or a file, in place of each condition's own."""
        if not isinstance(name, str | Path) or not str(name).strip() or "\0" in str(name):
            raise MisuseError(f"`policy` must be a policy's name, such as 'breaks', or a file's path, not {name!r}.")
        policy = load_policy(name)
        conditions = [replace(one, policy=policy, is_control=names_a_control(name)) for one in self.conditions]
        return replace(self, conditions=tuple(conditions))

    @property
    def consent_text(self) -> str:
        return in_language(self.file.consent.text, self.language)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that participants meet. File names, comments and layout make no difference."""
        files = [*sorted(self.fonts), *(self.path.parent / name for name in self.file.catalogues.values())]
        named = {"instrument", "subscales", "block", "condition", "font", "catalogues"}
        parts = [
            adapter(StudyFile).dump_python(self.file, mode="json", exclude=named, exclude_defaults=True),
            [as_json(b.instrument) for b in self.blocks],
            [(b.id, b.when, b.shuffled, [one.id for one in b.entries], b.conditions) for b in self.blocks],
            [(c.name, c.policy.fingerprint, c.rules.fingerprint, c.speed) for c in self.conditions],
            sorted(map(_hash_of, files)),
        ]
        return fingerprint(json.dumps(parts))

    def setup(self, condition: Condition) -> Setup:
        if condition.name not in self._setups:
            blocks = (block for block in self.blocks if block.is_for(condition.name))
            self._setups[condition.name] = setup_of(
                blocks, condition.rules, self.language, control=condition.is_control
            )
        return self._setups[condition.name]

    def ending(self, participant: str) -> Ending:
        debrief, link = (in_language(text, self.language) for text in (self.file.debrief, self.file.exit_link))
        return Ending(debrief, self.file.completion_code, link_for(link, participant))

    def checked_session(self, session: int | None) -> int:
        """With several sessions it must be given, since a guess would put somebody in the wrong condition."""
        sessions = self.file.sessions
        if session is None and sessions == 1:
            return 1
        if not isinstance(session, int) or not 1 <= session <= sessions:
            wanted = f"say which this is with --session, from 1 to {sessions}" if sessions > 1 else "it can only be 1"
            raise MisuseError(f"{self.path}: the study has {sessions} session(s), so {wanted}.")
        return session

    def condition_for(self, participant: str, session: int = 1, name: str | None = None) -> Condition:
        """The one of this name, if one is given, and else the one that the participant's number picks."""
        if name is not None:
            return self.condition_named(name)
        file, count = self.file, len(self.conditions)
        return self.conditions[allocate(participant, session, conditions=count, sessions=file.sessions, seed=file.seed)]

    def condition_named(self, name: str) -> Condition:
        for condition in self.conditions:
            if condition.name.casefold() == name.strip().casefold():
                return condition
        names = ", ".join(f"'{condition.name}'" for condition in self.conditions)
        raise MisuseError(f"{self.path}: no condition is named '{name}'. It has {names}.")


def load_study(path: str | Path | None = None, policy: str | Path | None = None) -> Study:
    """A study file, or the default study. `policy` takes the place of the one that its condition names."""
    path = Path(path or DEFAULT_STUDY)
    study, problems = assemble(path, load_toml(path, StudyFile), policy)
    if problems:
        raise TactfulError("\n".join(problems))
    return study


def study_of_host(study: Study | str | Path | None, data: str | Path | None) -> Study:
    """The study that a game asked for. With no study or data folder of its own, it gets the default under its name.

    All such games share the application folder with Pong, and a yes or a withdrawal in one must not count in another.
    """
    if isinstance(study, Study):
        return study
    loaded = load_study(study)
    if study or data:
        return loaded
    program = Path(os.path.realpath(sys.argv[0] or "-"))
    name = (program.parent if program.stem == "__main__" else program).stem
    return replace(loaded, file=replace(loaded.file, name=name), program=os.path.normcase(program))


def assemble(path: Path, file: StudyFile, policy: str | Path | None = None) -> tuple[Study, list[str]]:
    """As much of the study as loads, and every problem met on the way."""
    problems, own_problems = [], list(problems_in(file))

    def attempt(load: Callable[..., T], *arguments: object) -> T | None:
        try:
            return load(*arguments)
        except TactfulError as error:
            problems.append(error.message)
            return None

    blocks, conditions = [], []
    for entry in file.blocks:
        if instrument := attempt(load_instrument, locate(entry.instrument, INSTRUMENTS, path.parent)):
            blocks.append(Block(entry.id, instrument, entry.when, entry.shuffled, entry.subscales, entry.conditions))
            lacks = islice(untranslated(blocks[-1], file.all_languages), MOST_PROBLEMS)
            problems += [f"{path.parent / entry.instrument}: {problem}" for problem in lacks]
            own_problems += [
                f"subscales: {instrument.name} has no subscale '{name}'.{suggestion(name, instrument.subscales)}"
                for name in entry.subscales
                if name.lower() not in map(str.lower, instrument.subscales)
            ]
    if not problems and not own_problems:
        own_problems += problems_between(blocks, [one.name for one in file.condition])
    for one in file.condition:
        chosen = attempt(load_policy, policy) if policy else attempt(load_policy, one.policy, path.parent)
        rules = attempt(load_game_rules, one.rules, path.parent)
        if chosen and rules:
            conditions.append(Condition(one.name, chosen, rules, one.speed, names_a_control(policy or one.policy)))
    if policy and len(file.condition) > 1:
        own_problems.append("its conditions name their own policies, so one policy cannot replace them.")
    study = Study(path, file, tuple(blocks), tuple(conditions), file.all_languages[0])
    return study, list(dict.fromkeys(problems + [f"{path}: {problem}" for problem in own_problems]))


def default_setup(rules: RuleBook) -> Setup:
    """The twelve items of GUESS-18 that suit Pong."""
    (entry,) = load_toml(DEFAULT_STUDY, StudyFile).blocks
    block = Block(entry.id, load_instrument(INSTRUMENTS[entry.instrument]), subscales=entry.subscales)
    return setup_of([block], rules, "en")


def _hash_of(path: Path) -> str:
    """Line ends and a byte-order mark make no difference to a catalogue."""
    with os_errors_named(path, "be read"):
        return sha256(path.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
