"""JSON, with the codebook first and a line for each row."""

import json
from pathlib import Path
from typing import TextIO

from tactful_survey.analysis.tables.table import Table


def write_json(table: Table, book: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write('{"format": 1,\n"codebook": [')
        _write_rows(book, file)
        file.write('],\n"rows": [')
        _write_rows(table, file)
        file.write("]}\n")


def _write_rows(table: Table, file: TextIO) -> None:
    names = [column.name for column in table.columns]
    separator = "\n"
    for row in table.rows:
        file.write(separator + json.dumps(dict(zip(names, row, strict=True))))
        separator = ",\n"
