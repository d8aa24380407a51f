"""A table of any layout."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tactful_survey.analysis.tables.columns import Cell, Column, Row
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.reading import Stored
from tactful_survey.storage.records import Record


@dataclass(frozen=True)
class Table:
    """An export's rows are made as they are written, so they can be gone through only once."""

    columns: Sequence[Column[Any]]
    rows: Iterable[list[Cell]]


class TableLayout(ABC):
    """The columns for some playthroughs, and how to make the rows of each. `notes` are for the user."""

    columns: Sequence[Column[Any]]
    notes: list[str]

    @abstractmethod
    def rows(self, record: Record, stored: Stored) -> list[list[Cell]]:
        """Those of one playthrough."""

    @abstractmethod
    def count_rows(self, collection: Collection) -> int:
        """How many the first pass found."""

    @abstractmethod
    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """How another process makes the same layout. Its columns hold functions, which cannot be sent there."""


def cells_of(columns: Sequence[Column[Row]], row: Row) -> list[Cell]:
    return [column.value(row) for column in columns]
