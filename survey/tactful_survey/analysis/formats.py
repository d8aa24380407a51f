"""The file formats of an export: CSV, xlsx, SPSS and JSON."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tactful_survey.analysis.columns import Cell, Column
from tactful_survey.analysis.tables import Table, rows_of
from tactful_survey.errors import TactfulError

MOST_EXCEL_ROWS, MOST_EXCEL_COLUMNS = 1_048_575, 16_384
LONGEST_CELL = 32_767  # characters in Excel, bytes in SPSS
_WITH_TEXT = ("text", "mixed")
# A spreadsheet that splits at semicolons or tabs ignores our quotes, so for it a cell may begin inside our text.
_BEFORE_FORMULA = re.compile(r'^(?=[=+\-@\t\r])|(?<=[;\t\r\n])(?="*[=+\-@])')
# The apostrophes that were put there, in a pattern that R reads too.
FORMULA_GUARD = r"""^'(?=[=+\-@\t\r])|(?<=[;\t\r\n])'(?="*[=+\-@])"""


class LongCellError(Exception):
    """A text does not fit one cell of the format."""


def write_csv(table: Table, path: Path) -> None:
    # The byte-order mark makes Excel read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.name for column in table.columns)
        writer.writerows(_csv_rows(table))


def _csv_rows(table: Table) -> Iterator[list[Cell]]:
    texts = {place: _harmless_in(column) for place, column in enumerate(table.columns) if column.kind in _WITH_TEXT}
    booleans = [place for place, column in enumerate(table.columns) if column.kind == "boolean"]
    for row in table.rows():
        for place, harmless in texts.items():
            if (text := row[place]) not in harmless and isinstance(text, str):
                row[place] = _without_formulas(text)
        for place in booleans:
            if row[place] is not None:
                row[place] = "TRUE" if row[place] else "FALSE"
        yield row


def _harmless_in(column: Column[Any]) -> set[str | None]:
    """Cells that need no apostrophe. A code such as -1 is only a number to a spreadsheet."""
    return {None, *column.words, *(code for code in column.codes if re.fullmatch(r"-\d+", code))}


@lru_cache(4096)
def _without_formulas(text: str) -> str:
    return _BEFORE_FORMULA.sub("'", text)


def _write_json(table: Table, book: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for opening, part in (('{"format": 1,\n"codebook": [', book), ('],\n"rows": [', table)):
            names = [column.name for column in part.columns]
            file.write(opening)
            for number, row in enumerate(part.rows()):
                file.write(",\n" if number else "\n")
                file.write(json.dumps(dict(zip(names, row, strict=True))))
        file.write("]}\n")


def _write_xlsx(table: Table, book: Table, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if table.length > MOST_EXCEL_ROWS or len(table.columns) > MOST_EXCEL_COLUMNS:
        raise OSError("the table is too large for an Excel sheet. Export it as .csv")
    # XlsxWriter's scratch files hold answers, and it leaves them behind if it is interrupted.
    with TemporaryDirectory() as scratch, ExitStack() as opened:
        packed = BytesIO()
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        bold = workbook.add_format({"bold": True})
        cut = False
        for title, part in (("data", table), ("codebook", book)):
            sheet = workbook.add_worksheet(title)
            opened.callback(_close_scratch, sheet)
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(part.columns):
                sheet.set_column(place, place, 90 if column.name == "description" else max(len(column.name) + 2, 12))
                sheet.write_string(0, place, column.name, bold)
            writes = {str: partial(_write_text, sheet), bool: sheet.write_boolean}
            for number, row in enumerate(part.rows(), 1):
                for place, cell in enumerate(row):
                    # A write that fails gives a code, and raises nothing.
                    if cell is not None and writes.get(type(cell), sheet.write_number)(number, place, cell):
                        cut = True
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if cut:
        raise LongCellError
    path.write_bytes(packed.getbuffer())


def _close_scratch(sheet: Any) -> None:
    """After a failed write these are still open, and Python would report the failure again as it ends."""
    for file in (sheet.fh, sheet.row_data_fh):
        with suppress(OSError):
            file.close()


def _write_text(sheet: Any, row: int, column: int, text: str) -> Any:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would put this into the file as its own XML
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    return sheet.write_string(row, column, text)


def _write_sav(table: Table, path: Path) -> None:
    try:
        import pandas
        import pyreadstat
    except ImportError:
        raise TactfulError('SPSS files need an extra. In the project\'s folder, run: pip install ".[spss]"') from None
    columns = table.columns
    frame = pandas.DataFrame(table.rows(), columns=[column.name for column in columns], dtype=object)
    frame = frame.astype({column.name: float for column in columns if column.kind not in _WITH_TEXT})
    for name in (column.name for column in columns if column.kind in _WITH_TEXT):
        frame[name] = pandas.Series(["" if cell is None else str(cell) for cell in frame[name]], dtype=object)
    texts = {text for column in columns if column.kind in _WITH_TEXT for text in frame[column.name].tolist()}
    if any(text and len(text.encode()) > LONGEST_CELL for text in texts):
        raise LongCellError
    labels: dict[str, dict[Any, str]]
    labels = {c.name: dict(c.labels) or {0: "no", 1: "yes"} for c in columns if c.labels or c.kind == "boolean"}
    errors = pyreadstat.PyreadstatError, pyreadstat.ReadstatError
    try:
        pyreadstat.write_sav(
            frame,
            str(path),
            column_labels=[_spss_label(column.description, 255) for column in columns],
            variable_value_labels={k: {n: _spss_label(text, 120) for n, text in v.items()} for k, v in labels.items()},
            variable_format={c.name: "F8.0" for c in columns if c.kind in ("integer", "boolean")},
            row_compress=True,
        )
    except errors as error:
        raise OSError(f"{error}. The disk may be full") from None
    # pyreadstat does not notice a write that the system refused. Only reading the file back shows it.
    first = columns[0].name
    with suppress(*errors):
        if pyreadstat.read_sav(str(path), usecols=[first])[0][first].tolist() == frame[first].tolist():
            return
    raise OSError("it does not read back whole. The disk may be full")


def _spss_label(text: str, most_bytes: int) -> str:
    """SPSS limits labels in bytes. The codebook has them whole."""
    return text if len(text.encode()) <= most_bytes else _first_bytes(text, most_bytes - 3) + "..."


def _first_bytes(text: str, count: int) -> str:
    return text.encode()[:count].decode(errors="ignore")


def split_long_cells(table: Table) -> Table:
    """The same table, with each text that is too long for a cell spread over further columns."""
    widths = [1] * len(table.columns)
    for row in table.rows():
        widths = [max(width, len(_parts(cell))) for width, cell in zip(widths, row, strict=True)]
    columns: list[Column[list[Cell]]] = []
    for place, column in enumerate(table.columns):
        columns.append(replace(column, value=partial(_part, place, 1)))
        for n in range(2, widths[place] + 1):
            columns.append(Column(f"{column.name}.{n}", "text", f"Part {n} of {column.name}", partial(_part, place, n)))
    return Table(columns, lambda: rows_of(columns, table.rows()), table.length, table.notes)


def _part(place: int, number: int, row: list[Cell]) -> Cell:
    parts = _parts(row[place])
    return parts[number - 1] if number <= len(parts) else None


def _parts(cell: Cell) -> list[Cell]:
    parts: list[Cell] = []
    while isinstance(cell, str) and len(cell.encode()) > LONGEST_CELL:
        part = _first_bytes(cell, LONGEST_CELL)
        part = part.rstrip() or part  # SPSS drops the spaces at the end of a text
        parts.append(part)
        cell = cell[len(part) :]
    return [*parts, cell]


WRITERS: dict[str, Callable[[Table, Table, Path], None]] = {
    ".csv": lambda table, _, path: write_csv(table, path),
    ".xlsx": _write_xlsx,
    ".sav": lambda table, _, path: _write_sav(table, path),
    ".json": _write_json,
}
