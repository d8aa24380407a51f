"""Telling whose playthrough a file holds from its first bytes, whatever its name and even if the rest is damaged."""

import codecs
import os
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from pydantic_core import from_json

from tactful_survey.errors import TactfulError
from tactful_survey.schema import adapter
from tactful_survey.storage.store import LARGEST_FILE

_START = 4096  # bytes, which is enough for the longest ID and names


@dataclass(frozen=True, slots=True)
class Label:
    """The first fields of a playthrough. Those that a file has lost are None."""

    id: str
    participant: str | None = None
    study: str | None = None
    condition: str | None = None
    conditions: int | None = None
    simulated: bool = False
    pilot: bool = False
    started_at: datetime | None = None


def read_label(path: os.PathLike[str]) -> Label | None:
    """None if the file holds no playthrough, or is gone. It raises OSError if the file cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - making a Path takes as long as the read
            start = file.read(_START).removeprefix(codecs.BOM_UTF8)
            label = _parse(start.partition(b'"consent":')[0])
            if (label and label.started_at) or not start.lstrip().startswith(b"{"):
                return label
            return _parse(start + file.read(LARGEST_FILE)) or label  # another program may have reordered the keys
    except FileNotFoundError:
        return None


def require_study(name: str, found: Collection[str]) -> None:
    """Refuse a study's name that no playthrough has. Letter case makes no difference."""
    if name.casefold() not in {study.casefold() for study in found}:
        studies = ", ".join(f"'{study}'" for study in sorted(found)) or "none"
        raise TactfulError(f"--study: no playthrough is of a study named '{name}'. The studies found: {studies}.")


def _parse(content: bytes) -> Label | None:
    try:
        (fields,) = from_json(content.partition(b"\0")[0], allow_partial=True)["playthrough"].values()
        label: Label = adapter(Label).validate_python(fields)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return label
