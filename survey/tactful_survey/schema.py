"""Checking the TOML and JSON that users write against dataclasses, with every mistake in one message."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from textwrap import wrap
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, ConfigDict, StringConstraints, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.files import read_text, write_text

T = TypeVar("T")
MOST_PROBLEMS = 30
_LANGUAGE = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*$"
_FILE_NAME = r"^[^\x00]*$"
_ID = r"^[A-Za-z][A-Za-z0-9_]*$"  # an id becomes a column name, which R and SPSS must accept too
CODE_PATTERN = r"^[A-Za-z0-9_-]+$"
LINK_PATTERN = r"^https?://[^\s/]\S*$"

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Language = Annotated[str, StringConstraints(to_lower=True, pattern=_LANGUAGE)]
Id = Annotated[str, StringConstraints(pattern=_ID, max_length=32)]
FileName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=_FILE_NAME)]
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)

_PLAINER = {
    "missing": "this key is missing.",
    "string_type": "this should be text, in quotes.",
    "tuple_type": "this should be a list.",
    "dict_type": 'this should be a table, such as { yes = "Yes", no = "No" }.',
    "dataclass_type": "this should be a table of keys and values.",
}
_PATTERNS = {
    _LANGUAGE: "a language code, such as 'en' or 'pt-BR'",
    CODE_PATTERN: "an option's code: use the letters A to Z, digits, _ and -",
    LINK_PATTERN: "an address that starts with https:// or http://",
    _FILE_NAME: "a file's name",
    _ID: "an id: use the letters A to Z, digits and _, and start with a letter",
}


class Checked:
    """Base of the dataclasses that are read from files: no unknown key, no NaN."""

    __slots__ = ()
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", allow_inf_nan=False)


adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def load_toml(path: Path, kind: type[T]) -> T:
    return validated(path, kind, read_toml(path))


def save_toml(path: Path, data: dict[str, Any], comments: list[str]) -> None:
    import tomli_w

    head = "".join(f"# {line}\n" for comment in comments for line in wrap(comment, 100))
    write_text(path, f"{head}\n{tomli_w.dumps(data)}")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise TactfulError(f"{path}: not valid TOML: {error}.{_hint(text, str(error))}") from None
    except RecursionError:
        raise TactfulError(f"{path}: not valid TOML: it is nested too deeply.") from None


def _hint(text: str, error: str) -> str:
    """Name the usual causes that are hard to see: a Windows path, a curly quote or a no-break space."""
    if "Unescaped" in error or "hex" in error:
        return " In a path, write / for \\."
    if place := re.search(r"line (\d+), column (\d+)", error):
        line, column = map(int, place.groups())
        if not (found := text.split("\n")[line - 1][column - 1 : column]).isascii():
            return f" There is a {unicodedata.name(found, 'special character').lower()} there. Type a plain one."
    return ""


def validated(place: Path | str, kind: type[T], data: object) -> T:
    """Check parsed data, or JSON text, against `kind`."""
    checker = adapter(kind)
    try:
        value: T = checker.validate_json(data) if isinstance(data, str) else checker.validate_python(data)
    except ValidationError as error:
        keys = set(_keys(checker.json_schema()))
        details = error.errors()
        # A list whose entries were all refused also counts as empty, which adds nothing.
        causes = [d for d in details if not (d["type"] == "too_short" and d["input"])] or details
        raise TactfulError(
            "\n".join(f"{place}: {_describe(detail, keys)}" for detail in causes[:MOST_PROBLEMS])
        ) from None
    return value


def _describe(detail: ErrorDetails, keys: set[str]) -> str:
    path = [part for part in detail["loc"] if not str(part).startswith(("<", "["))]  # without pydantic's own marks
    where = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)
    if detail["type"] == "unexpected_keyword_argument":
        cause = "unknown key." + suggestion(str(detail["loc"][-1]), keys)
    elif detail["type"] == "literal_error" and detail["loc"][-1:] == ("format",):
        advice = "Upgrade Tactful Pong." if isinstance(detail["input"], int) else "Write the number with no quotes."
        cause = f"this release reads format {detail['ctx']['expected']}, not {detail['input']!r}. {advice}"
    elif detail["type"] == "string_pattern_mismatch":
        cause = f"{detail['input'][:100]!r} is not {_PATTERNS[detail['ctx']['pattern']]}."
    else:
        cause = _PLAINER.get(detail["type"], detail["msg"].removeprefix("Value error, ") + ".")
    return f"{where.lstrip('.')}: {cause}" if where else cause


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())
