"""The wide table, the long table and the codebook of either."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tactful_data import INSTRUMENTS
from tactful_survey.analysis import columns as fixed
from tactful_survey.analysis.columns import NEVER_ASKED, Cell, Column, PlaythroughRow, PromptRow, Row
from tactful_survey.analysis.variables import ItemVariable, ScoreVariable, Variables
from tactful_survey.questionnaire.instrument import load_instrument
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Record


@dataclass(frozen=True)
class Table:
    """Each call of `rows` makes the rows afresh, one at a time. `notes` are for the user."""

    columns: Sequence[Column[Any]]
    rows: Callable[[], Iterator[list[Cell]]]
    length: int
    notes: list[str]


class _WideRow(PlaythroughRow):
    """Adds the answers and scores, by occasion and then variable. Occasion None holds the last answers."""

    def __init__(self, record: Record, variables: Variables, reused: set[str]) -> None:
        super().__init__(record, variables.of(record).items, id_reused=record.playthrough.id in reused)
        self.outcomes = {self.names[item]: outcome for item, outcome in record.outcomes().items()}
        self.values: dict[int | None, dict[str, float | None]] = {}
        for occasion in (None, *variables.all_occasions):
            answers = record.answers(occasion)
            named = {self.names[item]: value for item, value in answers.items()}
            self.values[occasion] = variables.scores_for(record, answers) | named


def variables_of(records: list[Record]) -> Variables:
    instruments = [record.playthrough.instrument for record in records]
    taken = [column.name for column in (*fixed.IDENTIFIERS, fixed.COMPLETED, *fixed.FILTERS, *fixed.DETAILS)]
    return Variables(instruments or [load_instrument(INSTRUMENTS["guess18"])], taken)


def wide(collection: Collection[Any]) -> Table:
    """A row for each playthrough."""
    records = collection.records
    variables = variables_of(records)
    variables.find_repeats(records)
    listed: list[ItemVariable | ScoreVariable] = [*variables.items.values(), *variables.scores.values()]
    columns: list[Column[_WideRow]] = [
        *fixed.IDENTIFIERS,
        fixed.COMPLETED,
        *(_values_of(one, variables) for one in listed),
        *map(_outcome_of, variables.items),
        *fixed.FILTERS,
        *fixed.DETAILS,
        *(replace(one, name=variables.unused_name(one.name, f'"{one.description}"')) for one in fixed.RENAMED_ON_CLASH),
        *(_values_of(one, variables, n) for one in listed for n in variables.occasions.get(one.name, ())),
    ]
    notes = variables.notes[:]
    if repeated := [name for name in variables.items if name in variables.occasions]:
        notes.append(
            f"Answered on more than one occasion: {', '.join(repeated)}. An item's own column holds its last answer, "
            "and scores use that. Columns that end in _1, _2 and so on hold each occasion's answers and scores."
        )
    wide_row = partial(_WideRow, variables=variables, reused=collection.reused)
    return Table(columns, lambda: rows_of(columns, map(wide_row, records)), len(records), notes)


def _values_of(
    one: ItemVariable | ScoreVariable, variables: Variables, occasion: int | None = None
) -> Column[_WideRow]:
    """The column of an item or a score: on one occasion, or else from the last answers."""
    name, which = one.name, ""
    if occasion:
        name = variables.unused_name(f"{name}_{occasion}", f"occasion {occasion} of {name}")
        which = f"Occasion {occasion}: "
    elif name in variables.occasions:
        which = "Last answer: " if isinstance(one, ItemVariable) else "From each item's last answer: "

    def value(row: _WideRow) -> Cell:
        return row.values[occasion].get(one.name)

    if isinstance(one, ScoreVariable):
        return Column(name, "number", f"{which}{one.title}: {one.formula}. Empty if any is missing", value)
    turned = " (as given; reversed only within scores)" * one.item.reversed
    labels = dict(zip(one.scale.values, one.scale.labels, strict=True))
    return Column(name, "integer", which + one.item.text + turned, value, labels=labels)


def _outcome_of(name: str) -> Column[_WideRow]:
    description = f"What became of {name}. {fixed.OUTCOME_MEANINGS}; {NEVER_ASKED}"
    return Column(f"{name}_outcome", "text", description, lambda row: row.outcomes.get(name, NEVER_ASKED))


def long(collection: Collection[Any]) -> Table:
    """A row for each prompt."""
    variables = variables_of(collection.records)

    def rows() -> Iterator[list[Cell]]:
        for record in collection.records:
            playthrough, names = record.playthrough, variables.of(record).items
            whole = PlaythroughRow(record, names, id_reused=playthrough.id in collection.reused)
            identifiers, filters = _cells(fixed.IDENTIFIERS, whole), _cells(fixed.FILTERS, whole)
            stopped = fixed.STOPPED.value(whole)
            for position, prompt in enumerate(record.prompts, 1):
                row = PromptRow(prompt, position, variables.items[names[prompt.item]], playthrough)
                yield [*identifiers, *_cells(fixed.PROMPT, row), *filters, *_cells(fixed.REPLY, row), stopped]

    columns: list[Column[Any]] = [*fixed.IDENTIFIERS, *fixed.PROMPT, *fixed.FILTERS, *fixed.REPLY, fixed.STOPPED]
    return Table(columns, rows, sum(len(record.prompts) for record in collection.records), variables.notes)


def codebook(table: Table) -> Table:
    return Table(fixed.CODEBOOK, lambda: rows_of(fixed.CODEBOOK, table.columns), len(table.columns), [])


def rows_of(columns: list[Column[Row]], subjects: Iterable[Row]) -> Iterator[list[Cell]]:
    return (_cells(columns, subject) for subject in subjects)


def _cells(columns: list[Column[Row]], subject: Row) -> list[Cell]:
    return [column.value(subject) for column in columns]
