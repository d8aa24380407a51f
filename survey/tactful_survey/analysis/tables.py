"""A table of any layout, and its codebook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tactful_survey.analysis.columns import CODEBOOK, Cell, Column, Row, Translation


@dataclass(frozen=True)
class Table:
    """Each call of `rows` makes the rows afresh, one at a time. `notes` are for the user."""

    columns: Sequence[Column[Any]]
    rows: Callable[[], Iterator[list[Cell]]]
    length: int
    notes: list[str]


def codebook(table: Table) -> Table:
    languages = dict.fromkeys(language for column in table.columns for language in column.translations)
    columns = CODEBOOK + [
        Column(f"{part}_{language}", "text", f"Its {part} in that language", partial(_translated, language, part))
        for language in languages
        for part in Translation._fields
    ]
    return Table(columns, lambda: rows_of(columns, table.columns), len(table.columns), [])


def _translated(language: str, part: str, column: Column[Any]) -> str:
    return getattr(column.translations.get(language), part, "")


def rows_of(columns: Sequence[Column[Row]], subjects: Iterable[Row]) -> Iterator[list[Cell]]:
    values = [column.value for column in columns]
    return ([value(subject) for value in values] for subject in subjects)
