"""The study file, as it is written."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tactful_survey.errors import TactfulError
from tactful_survey.schema import ANY_CASE, Checked, FileName, Language, Name, read_toml, validated


@dataclass(frozen=True, slots=True)
class ConsentForm(Checked):
    version: Name
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]


@dataclass(frozen=True, slots=True)
class ConditionEntry(Checked):
    name: Name
    policy: FileName = "shipped"
    rules: FileName = "default"


@dataclass(frozen=True, slots=True)
class StudyFile(Checked):
    name: Name
    consent: ConsentForm
    condition: Annotated[tuple[ConditionEntry, ...], Field(min_length=1, max_length=100)]
    instrument: FileName = "guess18"
    subscales: Annotated[tuple[Name, ...], Field(min_length=1)] | None = None
    language: Language = "en"
    participant_ids: Annotated[Literal["typed", "generated"], ANY_CASE] = "typed"
    seed: int = 1
    font: FileName | None = None
    format: Literal[1] = 1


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
    for table, kind in ((data, StudyFile), (data.get("consent"), ConsentForm)):
        _drop_unknown(table, kind)
    for entry in data["condition"] if isinstance(data.get("condition"), list) else ():
        _drop_unknown(entry, ConditionEntry)
    for key, value in data.items():
        with suppress(TactfulError):
            validated(path, StudyFile, sound | {key: value})
            sound[key] = value
    return validated(path, StudyFile, sound), mistakes


def _drop_unknown(table: object, kind: type) -> None:
    if isinstance(table, dict):
        for key in table.keys() - kind.__annotations__:
            del table[key]
