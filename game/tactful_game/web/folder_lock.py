"""Keeping a second server out of a data folder. The lock ends with its process, however that ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named


@contextmanager
def only_server_of(folder: Path) -> Iterator[None]:
    with os_errors_named(folder, "be locked"):
        descriptor = _lock(folder)
    if descriptor is None:
        raise TactfulError(
            f"{folder}: another `tactful serve` is using this folder, and two would overwrite each other's answers. "
            "Stop that one, or give this one its own folder with --data."
        )
    try:
        yield
    finally:
        os.close(descriptor)


if sys.platform == "win32":

    def _lock(folder: Path) -> int | None:
        """Windows deletes the file once nobody has it open."""
        try:
            return os.open(folder / ".serving", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            return None

else:
    import fcntl

    def _lock(folder: Path) -> int | None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor
