"""Writing a table as CSV, xlsx, SPSS or JSON, each with its codebook. A failed export leaves the old file whole."""

import csv
import json
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tactful_survey.errors import TactfulError
from tactful_survey.files import replacing
from tactful_survey.tables import Cell, Table, codebook

Writer = Callable[[Table, Path], list[Path]]

MOST_EXCEL_ROWS, MOST_EXCEL_COLUMNS = 1_048_575, 16_384
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def writer_for(path: Path) -> Writer:
    """The function that writes this kind of file. It gives the paths that it wrote."""
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx, ".sav": _write_sav, ".json": _write_json}
    if path.suffix.lower() not in writers:
        raise TactfulError(f"{path}: the name must end in {', '.join(writers)}.")
    return writers[path.suffix.lower()]


def write_plain_csv(table: Table, path: Path) -> Path:
    # The byte-order mark makes Excel read UTF-8.
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.name for column in table.columns)
        writer.writerows(_csv_rows(table))
    return path


def _csv_rows(table: Table) -> Iterator[list[Cell]]:
    texts = [place for place, column in enumerate(table.columns) if column.kind == "text"]
    booleans = [place for place, column in enumerate(table.columns) if column.kind == "boolean"]
    for row in table.rows():
        for place in texts:
            if str(row[place]).startswith(_FORMULA_STARTS):
                row[place] = f"'{row[place]}"
        for place in booleans:
            row[place] = "TRUE" if row[place] else "FALSE"
        yield row


def _write_codebook(table: Table, path: Path) -> Path:
    return write_plain_csv(codebook(table), path.with_name(f"{path.stem}.codebook.csv"))


def _write_csv(table: Table, path: Path) -> list[Path]:
    return [write_plain_csv(table, path), _write_codebook(table, path)]


def _write_json(table: Table, path: Path) -> list[Path]:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        for opening, part in (('{"format": 1,\n"codebook": [', codebook(table)), ('],\n"rows": [', table)):
            names = [column.name for column in part.columns]
            file.write(opening)
            for number, row in enumerate(part.rows()):
                file.write(",\n" if number else "\n")
                file.write(json.dumps(dict(zip(names, row, strict=True))))
        file.write("]}\n")
    return [path]


def _write_xlsx(table: Table, path: Path) -> list[Path]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if table.length > MOST_EXCEL_ROWS or len(table.columns) > MOST_EXCEL_COLUMNS:
        raise TactfulError(f"{path}: the table is too large for an Excel sheet. Export it as .csv.")
    # XlsxWriter's scratch files hold answers, and it leaves them behind if it is interrupted.
    with replacing(path) as temporary, TemporaryDirectory() as scratch:
        packed = BytesIO()
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        bold = workbook.add_format({"bold": True})
        for title, part in (("data", table), ("codebook", codebook(table))):
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(part.columns):
                sheet.set_column(place, place, 90 if column.name == "description" else max(len(column.name) + 2, 12))
                sheet.write_string(0, place, column.name, bold)
            special = {"text": sheet.write_string, "boolean": sheet.write_boolean}
            writes = [special.get(column.kind, sheet.write_number) for column in part.columns]
            for number, row in enumerate(part.rows(), 1):
                for place, cell in enumerate(row):
                    if cell is not None:
                        writes[place](number, place, cell)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        temporary.write_bytes(packed.getbuffer())
    return [path]


def _write_sav(table: Table, path: Path) -> list[Path]:
    try:
        import pandas
        import pyreadstat
    except ImportError:
        raise TactfulError('SPSS files need an extra. In the project\'s folder, run: pip install ".[spss]"') from None
    columns = table.columns
    frame = pandas.DataFrame(table.rows(), columns=[column.name for column in columns], dtype=object)
    frame = frame.astype({column.name: float for column in columns if column.kind != "text"})
    labels = {c.name: dict(c.labels) or {0: "no", 1: "yes"} for c in columns if c.labels or c.kind == "boolean"}
    with replacing(path) as temporary:
        try:
            pyreadstat.write_sav(
                frame,
                str(temporary),
                column_labels=[_cut(column.description, 255) for column in columns],
                variable_value_labels={k: {n: _cut(text) for n, text in v.items()} for k, v in labels.items()},
                variable_format={c.name: "F8.0" for c in columns if c.kind in ("integer", "boolean")},
                row_compress=True,
            )
        except (pyreadstat.PyreadstatError, pyreadstat.ReadstatError) as error:
            raise OSError(str(error)) from None
    return [path, _write_codebook(table, path)]


def _cut(text: str, most_bytes: int = 120) -> str:
    """SPSS limits labels in bytes. The codebook has them whole."""
    return text.encode()[:most_bytes].decode(errors="ignore")
