"""Writing a table and its codebook. A failed export leaves the old files whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from tactful_survey.analysis.formats import WRITERS, LongCellError, split_long_cells, write_csv
from tactful_survey.analysis.overwriting import FileKind, require_replaceable
from tactful_survey.analysis.tables import Table, codebook
from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named, replacing


def check_destination(path: Path) -> None:
    """Refuse a name that no format has, or whose file or codebook would replace something else."""
    if path.suffix.lower() not in WRITERS:
        raise TactfulError(f"{path}: the name must end in {', '.join(WRITERS)}.")
    require_replaceable(path, FileKind.EXPORT)
    if beside := codebook_path(path):
        require_replaceable(beside, FileKind.CODEBOOK)


def codebook_path(path: Path) -> Path | None:
    """None for a format that holds its own codebook."""
    return path.with_name(f"{path.stem}.codebook.csv") if path.suffix.lower() in (".csv", ".sav") else None


def write_export(table: Table, path: Path) -> list[str]:
    """Write the table and its codebook, both or neither. Gives notes for the user."""
    try:
        _write_with_codebook(table, codebook(table), path)
    except LongCellError:
        table = split_long_cells(table)
        _write_with_codebook(table, split_long_cells(codebook(table)), path)
        return ["Text that is too long for one cell goes on in the next columns, NAME.2, NAME.3 and so on."]
    return []


def _write_with_codebook(table: Table, book: Table, path: Path) -> None:
    beside = codebook_path(path)
    with _restoring(beside, unless_replaced=path), replacing(path) as temporary:
        WRITERS[path.suffix.lower()](table, book, temporary)
        if beside:
            with replacing(beside) as second:
                write_csv(book, second)


@contextmanager
def _restoring(path: Path | None, *, unless_replaced: Path) -> Iterator[None]:
    """Put `path` back as it was, or remove it if it is new, when the other file has not been replaced by the end."""
    if path is None:
        yield
        return
    spare, before = path.with_name(f".{uuid4().hex}.tmp"), _file_identity(unless_replaced)
    try:
        with os_errors_named(path, "be written"):
            earlier = path.is_file() and shutil.copy2(path, spare)
        try:
            yield
        finally:
            if _file_identity(unless_replaced) == before:
                with suppress(OSError):  # what forbids this has also kept the file from being replaced
                    spare.replace(path) if earlier else path.unlink()
    finally:
        with suppress(OSError):
            spare.unlink()


def _file_identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None
