"""Reading a trace file: one JSON object a line."""

from collections.abc import Collection, Iterator
from math import inf
from pathlib import Path

from tactful_survey.errors import TactfulError, suggestion
from tactful_survey.files import MEGABYTE, read_text
from tactful_survey.schema import validated
from tactful_survey.sleec.monitor import Step, Violation, audit
from tactful_survey.sleec.rules import MeasureType, RuleBook

LARGEST_TRACE = 200 * MEGABYTE
LARGEST_NUMBER = 1e300
MOST_HINTS = 100  # looking for a near name is slow


def audit_file(book: RuleBook, path: Path) -> tuple[list[Violation], list[str]]:
    """The violations in a trace file, and a note on each name in it that the rules do not declare."""
    lines = read_text(path, LARGEST_TRACE).split("\n")
    if not any(map(str.strip, lines)):
        raise TactfulError(f"{path}: the file is empty.")
    place = str(path)  # the line that is being audited, for any message
    notes: dict[str, str] = {}  # by the undeclared name

    def steps() -> Iterator[Step]:
        nonlocal place
        last_time = -inf
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            place = f"{path}:{number}"
            step = validated(place, Step, line)
            if step.t < last_time:
                raise TactfulError(f"t goes back from {last_time:g} to {step.t:g}. Sort the lines by time.")
            last_time = step.t
            _check_name(step.event, book.events, place, notes)
            for name in step.measures:
                _check_name(name, book.measures, place, notes)
            _check_values(book, step)
            yield step

    try:
        violations = audit(book, steps())
    except TactfulError as error:
        cause = error.message.removeprefix(f"{place}: ")
        raise TactfulError(f"{place}: {cause}") from None
    return violations, list(notes.values())


def _check_name(name: str, declared: Collection[str], place: str, notes: dict[str, str]) -> None:
    """Add a note for a name that is not declared. Refuse one that differs from a declared name only in case."""
    if name in declared or name in notes:
        return
    for other in declared:
        if other.casefold() == name.casefold():
            raise TactfulError(f"the rules write '{name}' as '{other}', and letter case counts.")
    hint = suggestion(name, declared) if len(notes) < MOST_HINTS else ""
    notes[name] = f"{place}: the rules do not declare '{name}', so it has no effect.{hint}"


def _check_values(book: RuleBook, step: Step) -> None:
    """Refuse a value that is not of its measure's type."""
    for name, value in step.measures.items():
        kind = book.measures.get(name)
        if kind and not _fits(value, kind):
            wanted = kind if isinstance(kind, str) else f"one of {', '.join(kind)}"
            raise TactfulError(f"measures.{name}: {value!r} is not {wanted}.")


def _fits(value: object, kind: MeasureType) -> bool:
    if kind == "boolean":
        return isinstance(value, bool)
    if kind == "numeric":
        return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST_NUMBER
    return value in kind
