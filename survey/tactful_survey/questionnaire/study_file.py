"""The study file, as it is written."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.questionnaire.blocks import ONLY_BLOCK, When
from tactful_survey.questionnaire.exit_link import unknown_placeholders
from tactful_survey.questionnaire.texts import Pages, Translatable, lacking
from tactful_survey.schema import ANY_CASE, LINK_PATTERN, Checked, FileName, Id, Language, Name, read_toml, validated

Speed = Literal["slow", "normal", "fast"]
Names = Annotated[tuple[Name, ...], Field(min_length=1)]
Link = Annotated[str, StringConstraints(strip_whitespace=True, pattern=LINK_PATTERN, max_length=2000)]


@dataclass(frozen=True, slots=True)
class ConsentForm(Checked):
    version: Name
    text: Translatable[Pages]


@dataclass(frozen=True, slots=True)
class ConditionEntry(Checked):
    name: Name
    policy: FileName = "shipped"
    rules: FileName = "default"
    speed: Annotated[Speed | None, ANY_CASE] = None

    @property
    def is_control(self) -> bool:
        return names_a_control(self.policy)


def names_a_control(policy: str | Path) -> bool:
    """In a control condition the chatbot keeps out of play, and its items are a form after the last level."""
    return str(policy).casefold() == "end"


@dataclass(frozen=True, slots=True)
class BlockEntry(Checked):
    id: Id
    instrument: FileName
    when: Annotated[When, ANY_CASE] = "during"
    order: Annotated[Literal["fixed", "shuffled"] | None, ANY_CASE] = None
    subscales: Names = ()
    conditions: Names = ()

    @property
    def shuffled(self) -> bool:
        return self.order == "shuffled" if self.order else self.when == "during"


@dataclass(frozen=True, slots=True)
class StudyFile(Checked):
    """It has blocks, or else one `instrument` that is asked during play."""

    name: Name
    consent: ConsentForm
    condition: Annotated[tuple[ConditionEntry, ...], Field(min_length=1, max_length=100)]
    instrument: FileName | None = None
    subscales: Names = ()
    block: Annotated[tuple[BlockEntry, ...], Field(min_length=1, max_length=50)] = ()
    language: Language | None = None
    languages: Annotated[tuple[Language, ...], Field(min_length=1, max_length=30)] = ()
    participant_ids: Annotated[Literal["typed", "generated"], ANY_CASE] = "typed"
    seed: int = 1
    sessions: Annotated[int, Field(ge=1, le=100)] = 1
    debrief: Translatable[Pages] = ""
    completion_code: Name = ""
    exit_link: Translatable[Link] = ""
    font: Translatable[FileName] | None = None
    catalogues: dict[Language, FileName] = field(default_factory=dict)
    format: Literal[1] = 1

    @property
    def blocks(self) -> tuple[BlockEntry, ...]:
        return self.block or (BlockEntry(ONLY_BLOCK, self.instrument or "guess18", subscales=self.subscales),)

    @property
    def all_languages(self) -> tuple[str, ...]:
        """The first is the default."""
        return self.languages or (self.language or "en",)


def problems_in(file: StudyFile) -> Iterator[str]:
    conditions = [entry.name for entry in file.condition]
    for kind, names in (("condition", conditions), ("block", [entry.id for entry in file.block])):
        for name, count in Counter(map(str.casefold, names)).items():
            if count > 1:
                yield f"{kind}: {count} {kind}s are named '{name}'."
    for number, entry in enumerate(file.block, 1):
        for name in entry.conditions:
            if name.casefold() not in map(str.casefold, conditions):
                yield f"block[{number}].conditions: no condition is named '{name}'.{suggestion(name, conditions)}"
    if file.block and (file.instrument or file.subscales):
        yield "instrument, subscales: with blocks, these keys go in each [[block]]."
    if file.language and file.languages and file.language != file.languages[0]:
        yield "language: give this or `languages`, not both."
    texts = {"consent.text": file.consent.text, "debrief": file.debrief, "exit_link": file.exit_link}
    yield from lacking(texts, file.all_languages)
    for link in file.exit_link.values() if isinstance(file.exit_link, dict) else [file.exit_link]:
        for unknown in unknown_placeholders(link):
            yield (
                f"exit_link: '{unknown}' is no placeholder. The only one is {{participant}}. "
                "For a brace that belongs to the address, write %7B or %7D."
            )
    for name in file.catalogues:
        if name not in file.all_languages:
            yield f"catalogues.{name}: the study is not in this language. Add it to `languages`."
    if len(set(file.languages)) < len(file.languages):
        yield "languages: one is listed twice."
    if file.sessions > 1 and file.participant_ids == "generated":
        yield 'sessions: a participant needs the same ID each time, so set participant_ids = "typed".'


def salvage_study(path: Path) -> tuple[StudyFile, list[str]]:
    """Read what is sound in a study file, and list its mistakes, so that the files it names can still be checked."""
    data = read_toml(path)
    try:
        return validated(path, StudyFile, data), []
    except TactfulError as error:
        mistakes = error.message.splitlines()
    sound: dict[str, object] = {
        "name": "?",
        "consent": {"version": "?", "text": "?"},
        "condition": [{"name": "?"}],
    }
    kind: type
    for table, kind in ((data, StudyFile), (data.get("consent"), ConsentForm)):
        _drop_unknown(table, kind)
    for key, kind in (("condition", ConditionEntry), ("block", BlockEntry)):
        for entry in data[key] if isinstance(data.get(key), list) else ():
            _drop_unknown(entry, kind)
            _drop_unsound(entry, kind)
    for key, value in data.items():
        with suppress(TactfulError):
            validated(path, StudyFile, sound | {key: value})
            sound[key] = value
    if "block" in data and "block" not in sound:  # GUESS-18 stands in, and its languages are not the study's fault
        sound = {key: value for key, value in sound.items() if key not in ("language", "languages", "catalogues")}
    return validated(path, StudyFile, sound), mistakes


def _drop_unsound(entry: object, kind: type) -> None:
    """Take out the optional keys that are wrong, so that the rest of the entry can be checked."""
    if isinstance(entry, dict):
        needed = {key: entry.get(key) for key in ("id", "instrument", "name") if key in kind.__annotations__}
        for key in entry.keys() - needed.keys():
            try:
                validated("", kind, needed | {key: entry[key]})
            except TactfulError:
                del entry[key]


def _drop_unknown(table: object, kind: type) -> None:
    if isinstance(table, dict):
        for key in table.keys() - kind.__annotations__:
            del table[key]
