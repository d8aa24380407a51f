"""Writing a table and its codebook. A failed export leaves the old files whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from tactful_survey.analysis.formats.csv_file import write_csv
from tactful_survey.analysis.formats.json_file import write_json
from tactful_survey.analysis.formats.long_cells import count_bytes, fitted_to_cells
from tactful_survey.analysis.formats.r_script import write_r_script
from tactful_survey.analysis.formats.spss_file import write_sav
from tactful_survey.analysis.formats.xlsx_file import require_room, write_xlsx
from tactful_survey.analysis.overwriting import FileKind, require_replaceable
from tactful_survey.analysis.tables.codebook import codebook
from tactful_survey.analysis.tables.table import Table
from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named, replacing

_ON_LONG_TEXT = "Text that is too long for one cell goes on in the next columns, NAME.2, NAME.3 and so on."


def check_destination(path: Path) -> None:
    """Refuse a name that no format has, or whose file or codebook would replace something else."""
    if path.suffix.lower() not in _EXPORTERS:
        raise TactfulError(f"{path}: the name must end in {', '.join(_EXPORTERS)}.")
    require_replaceable(path, FileKind.EXPORT)
    if _has_codebook_beside(path):
        require_replaceable(_codebook_path(path), FileKind.CODEBOOK)


def check_size(path: Path, rows: int, columns: int) -> None:
    """Refuse a table that its format cannot hold, before its rows are made."""
    if path.suffix.lower() == ".xlsx":
        with os_errors_named(path, "be written"):
            require_room(rows, columns)


def files_of(path: Path) -> list[Path]:
    """The export, and its codebook if that is a file of its own."""
    return [path, _codebook_path(path)] if _has_codebook_beside(path) else [path]


def write_export(table: Table, path: Path) -> list[str]:
    """Write the table and its codebook, both or neither. Gives notes for the user."""
    return _EXPORTERS[path.suffix.lower()](table, path)


def _export_csv(table: Table, path: Path) -> list[str]:
    with _replacing_with_codebook(path, codebook(table.columns)) as temporary:
        own_apostrophes = write_csv(table, temporary)
    return [write_r_script(table.columns, own_apostrophes, path)]


def _export_xlsx(table: Table, path: Path) -> list[str]:
    fitted = fitted_to_cells(table, len)
    book = codebook(fitted.columns)
    fitted_book = fitted_to_cells(book, len)
    with replacing(path) as temporary:
        write_xlsx(fitted, fitted_book, temporary)
    if len(fitted.columns) > len(table.columns) or len(fitted_book.columns) > len(book.columns):
        return [_ON_LONG_TEXT]
    return []


def _export_sav(table: Table, path: Path) -> list[str]:
    fitted = fitted_to_cells(table, count_bytes)
    with _replacing_with_codebook(path, codebook(fitted.columns)) as temporary:
        write_sav(fitted, temporary)
    if len(fitted.columns) > len(table.columns):
        return [_ON_LONG_TEXT]
    return []


def _export_json(table: Table, path: Path) -> list[str]:
    with replacing(path) as temporary:
        write_json(table, codebook(table.columns), temporary)
    return []


_EXPORTERS = {".csv": _export_csv, ".xlsx": _export_xlsx, ".sav": _export_sav, ".json": _export_json}


def _has_codebook_beside(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".sav")


def _codebook_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.codebook.csv")


@contextmanager
def _replacing_with_codebook(path: Path, book: Table) -> Iterator[Path]:
    """Give a temporary path for the export. Once that is written, it and its codebook take their places together."""
    beside = _codebook_path(path)
    with _restoring(beside, unless_replaced=path), replacing(path) as temporary:
        yield temporary
        with replacing(beside) as temporary_book:
            write_csv(book, temporary_book)


@contextmanager
def _restoring(path: Path, *, unless_replaced: Path) -> Iterator[None]:
    """Put `path` back as it was, or remove it if it is new, when the other file has not been replaced by the end."""
    spare = path.with_name(f".{uuid4().hex}.tmp")
    other_before = _file_identity(unless_replaced)
    try:
        with os_errors_named(path, "be written"):
            existed = path.is_file()
            if existed:
                shutil.copy2(path, spare)
        try:
            yield
        finally:
            if _file_identity(unless_replaced) == other_before:
                _put_back(path, spare if existed else None)
    finally:
        with suppress(OSError):
            spare.unlink()


def _put_back(path: Path, spare: Path | None) -> None:
    with suppress(OSError):  # what forbids this has also kept the file from being replaced
        if spare:
            spare.replace(path)
        else:
            path.unlink()


def _file_identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
