"""Reading a trace file: one JSON object a line."""

from collections.abc import Iterator
from math import inf
from pathlib import Path

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.files import MEGABYTE, read_text
from tactful_survey.schema import validated
from tactful_survey.sleec.monitor import Step, Violation, audit
from tactful_survey.sleec.rules import MeasureType, RuleBook

LARGEST_TRACE = 200 * MEGABYTE
LARGEST_NUMBER = 1e300


def audit_file(book: RuleBook, path: Path) -> tuple[list[Violation], list[str]]:
    """The violations in a trace file, and a note on each name in it that the rules do not declare."""
    lines = read_text(path, LARGEST_TRACE).split("\n")
    if not any(map(str.strip, lines)):
        raise TactfulError(f"{path}: the file is empty.")
    place = str(path)
    strangers: dict[str, str] = {}

    def steps() -> Iterator[Step]:
        nonlocal place
        last = -inf
        for number, line in enumerate(lines, 1):
            if line.strip():
                place = f"{path}:{number}"
                step = validated(place, Step, line)
                if step.t < last:
                    raise TactfulError(f"t goes back from {last:g} to {step.t:g}. Sort the lines by time.")
                last = step.t
                _check_names(book, step, place, strangers)
                yield step

    try:
        return audit(book, steps()), list(strangers.values())
    except TactfulError as error:
        raise TactfulError(f"{place}: {error.message.removeprefix(place + ': ')}") from None


def _check_names(book: RuleBook, step: Step, place: str, strangers: dict[str, str]) -> None:
    for name, known in ((step.event, book.events), *((name, book.measures) for name in step.measures)):
        if name not in known and name not in strangers:
            if twins := [other for other in known if other.casefold() == name.casefold()]:
                raise TactfulError(f"the rules write '{name}' as '{twins[0]}', and letter case counts.")
            hint = suggestion(name, known) if len(strangers) < 100 else ""
            strangers[name] = f"{place}: the rules do not declare '{name}', so it has no effect.{hint}"
    for name, value in step.measures.items():
        if (kind := book.measures.get(name)) and not _fits(value, kind):
            wanted = kind if isinstance(kind, str) else f"one of {', '.join(kind)}"
            raise TactfulError(f"measures.{name}: {value!r} is not {wanted}.")


def _fits(value: object, kind: MeasureType) -> bool:
    if kind == "boolean":
        return isinstance(value, bool)
    if kind == "numeric":
        return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST_NUMBER
    return value in kind
