"""Listing what is in data folders. Every command that looks for playthroughs starts here.

Whatever is not an ordinary file or folder is named. If it is out of reach, answers count as missing, unless it is the
system's own.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tactful_survey.errors import TactfulError

_ARCHIVE_ENDINGS = (".zip", ".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst")
_BIN = re.compile(r"[/\\](\.trash(es|-\d+)?|\$recycle\.bin|recycler|[#@]recycle|\.local/share/trash)$", re.IGNORECASE)
_SYSTEM_NAMES = ("lost+found", "System Volume Information", ".Spotlight-V100", ".fseventsd", ".TemporaryItems", "~$")


@dataclass(frozen=True)
class Unread:
    """A file or folder that was not read. `is_missing`: answers may well be in it, so the command fails."""

    path: Path
    why: str
    is_missing: bool = False

    @property
    def is_archive(self) -> bool:
        return _is_archive(self.path.name)

    def __str__(self) -> str:
        return f"Passed over {self.path}, which was not read: {self.why}."


@dataclass
class Listing:
    """The files in some folders and below them. `binned` has those in a recycle bin, and `files` the others."""

    files: list[os.DirEntry[str]] = field(default_factory=list)
    binned: list[os.DirEntry[str]] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def list_folders(folders: Sequence[Path], pass_over: Callable[[str], bool] | None = None) -> Listing:
    """Each folder is listed once, however many links lead to it. Only one of `folders` itself can raise an error.

    `pass_over` is given each entry's name, and says whether to leave the entry out.
    """
    listing = Listing()
    seen = set()
    waiting = deque((folder, False) for folder in folders)
    while waiting:
        folder, in_bin = waiting.popleft()
        real = Path(os.path.realpath(folder))
        if real in seen:
            continue
        if folder not in folders and real in Path(os.path.realpath(folder.parent)).parents:
            listing.unread.append(Unread(folder, "it is a link to a folder above it"))
            continue
        seen.add(real)
        try:
            subfolders = _list_folder(listing, folder, pass_over, in_bin=in_bin)
        except OSError as error:
            if folder in folders:
                raise TactfulError(f"{folder}: cannot be read as a data folder: {error.strerror}.") from error
            listing.unread.append(unopened(folder, error, in_bin=in_bin))
            continue
        for path in sorted(subfolders):
            waiting.append((Path(path), in_bin or bool(_BIN.search(path))))
    return listing


def unopened(path: Path, cause: OSError | str, *, in_bin: bool = False) -> Unread:
    """The system's own folders, other accounts' recycle bins and Office's lock files are often closed to us."""
    why = cause if isinstance(cause, str) else cause.strerror or str(cause)
    is_the_systems = in_bin or path.name.startswith(_SYSTEM_NAMES)
    return Unread(path, why, is_missing=not is_the_systems)


def _list_folder(listing: Listing, folder: Path, pass_over: Callable[[str], bool] | None, *, in_bin: bool) -> list[str]:
    """Add a folder's files to the listing, and give the paths of its subfolders."""
    with os.scandir(folder) as found:
        entries = [entry for entry in found if not (pass_over and pass_over(entry.name))]
    subfolders = []
    for entry in entries:
        try:
            if entry.is_dir():
                subfolders.append(entry.path)
            elif unread := _why_unread(entry, in_bin=in_bin):
                listing.unread.append(unread)
            elif in_bin:
                listing.binned.append(entry)
            else:
                listing.files.append(entry)
        except OSError as error:
            listing.unread.append(unopened(Path(entry), error, in_bin=in_bin))
    return subfolders


def _why_unread(entry: os.DirEntry[str], *, in_bin: bool) -> Unread | None:
    """None for an ordinary file."""
    if not entry.is_file():
        return unopened(Path(entry), "it leads to neither a file nor a folder", in_bin=in_bin)
    if entry.name.lower().endswith(".icloud"):
        why = "it stands for a file that is only in iCloud. Download that file"
        return Unread(Path(entry), why, is_missing=".json" in entry.name.lower() and not in_bin)
    if _is_archive(entry.name):
        return Unread(Path(entry), "it is an archive. Unpack it if it holds answers")
    return None


def _is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVE_ENDINGS)
