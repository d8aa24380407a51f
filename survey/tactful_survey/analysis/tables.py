"""A table of any layout, and its codebook."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tactful_survey.analysis.columns import CODEBOOK, ID_REUSED, PARTICIPANT, Cell, Column, Row, Translation
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Record


@dataclass(frozen=True)
class Table:
    """Each call of `rows` makes the rows afresh, one at a time. `notes` are for the user."""

    columns: Sequence[Column[Any]]
    rows: Callable[[], Iterator[list[Cell]]]
    length: int
    notes: list[str]


class Layout(ABC):
    """The columns for some playthroughs, and the rows of each. Rows wait as pickles, which take little memory."""

    columns: Sequence[Column[Any]]
    notes: list[str]

    @abstractmethod
    def rows(self, record: Record) -> list[list[Cell]]: ...

    @property
    def layout(self) -> object:
        return [(column.name, column.description) for column in self.columns]

    def digest(self, record: Record) -> tuple[int, bytes]:
        return len(rows := self.rows(record)), pickle.dumps(rows)

    def table(self, collection: Collection) -> Table:
        """Of a collection whose findings are this layout's digests."""
        participant_place = self.columns.index(PARTICIPANT)
        reused_place = self.columns.index(ID_REUSED)

        def rows() -> Iterator[list[Cell]]:
            for one in collection.playthroughs:
                for row in pickle.loads(one.finding[1]):
                    row[participant_place] = one.participant
                    row[reused_place] = one.id in collection.reused
                    yield row

        return Table(self.columns, rows, sum(one.finding[0] for one in collection.playthroughs), self.notes)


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
