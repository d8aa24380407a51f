"""Reading users' text files, and writing any file so that it is whole or untouched."""

import hashlib
import os
import time
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from tactful_survey.errors import TactfulError

MEGABYTE = 1_000_000


@contextmanager
def naming(path: Path, doing: str) -> Iterator[None]:
    """Turn the system's refusal into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise TactfulError(f"{path}: cannot {doing}: {error.strerror or error}.") from error


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    with naming(path, "be read"), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size or limit  # a pipe has none. `read` allocates all that it is asked for
        content = file.read(min(size, limit) + 1)
    if len(content) > limit:
        raise TactfulError(f"{path}: the file is over the limit of {limit // MEGABYTE} MB.")
    try:
        return unicodedata.normalize("NFC", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TactfulError(f"{path}:{line}: the file is not UTF-8 text. Save it as UTF-8.") from None


def locate(name: str | Path, shipped: Mapping[str, Path], folder: Path = Path()) -> Path:
    """The shipped file that a name stands for, else the name as a path from `folder`."""
    return shipped.get(str(name).casefold()) or folder / name


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to. It is synced, and takes the place of `path`, only if all goes well."""
    temporary = path.parent / f".{path.name[:100]}.{uuid4().hex[:8]}.tmp"
    with naming(path, "be written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            _replace(temporary, path)
        finally:
            with suppress(OSError):
                temporary.unlink()
    # Syncing the folder makes the new name survive a power cut. Windows and some network drives cannot do it.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())


def require_writable(folder: Path) -> None:
    """Find out before a long job, not after it."""
    with naming(folder, "be written to"):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        with TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"x")


def _replace(temporary: Path, path: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has the file open."""
    for wait in (0.01, 0.05, 0.2):
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(wait)
    temporary.replace(path)
