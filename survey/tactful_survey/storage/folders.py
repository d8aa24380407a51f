"""Listing what is in data folders. Every command that looks for playthroughs starts here."""

import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from tactful_survey.errors import TactfulError

_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst")
_BIN = re.compile(r"[/\\](\.trash(es|-\d+)?|\$recycle\.bin|recycler|[#@]recycle|\.local/share/trash)$", re.IGNORECASE)
_SYSTEM = ("lost+found", "System Volume Information", ".Spotlight-V100", ".fseventsd", ".TemporaryItems", "~$")


@dataclass(frozen=True)
class Unread:
    """An entry that was not read. Only the kind "missing" makes a command fail: answers may well be in it."""

    path: Path
    why: str
    kind: Literal["missing", "archive", "harmless"]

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
    listing, seen = Listing(), set()
    waiting = deque((folder, False) for folder in folders)
    while waiting:
        folder, binned = waiting.popleft()
        if (real := Path(os.path.realpath(folder))) in seen:
            continue
        if folder not in folders and real in Path(os.path.realpath(folder.parent)).parents:
            listing.unread.append(Unread(folder, "it is a link to a folder above it", "harmless"))
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as found:
                entries = [entry for entry in found if not (pass_over and pass_over(entry.name))]
        except OSError as error:
            if folder in folders:
                raise TactfulError(f"{folder}: cannot be read as a data folder: {error.strerror}.") from error
            listing.unread.append(unreadable(folder, error, binned=binned))
            continue
        below = sorted(entry.path for entry in entries if _list_entry(listing, entry, binned=binned))
        waiting += [(Path(path), binned or bool(_BIN.search(path))) for path in below]
    return listing


def unreadable(path: Path, error: OSError, *, binned: bool = False) -> Unread:
    """The system's own folders, other accounts' recycle bins and Office's lock files are often closed to us."""
    harmless = binned or path.name.startswith(_SYSTEM)
    return Unread(path, error.strerror or str(error), "harmless" if harmless else "missing")


def _list_entry(listing: Listing, entry: os.DirEntry[str], *, binned: bool) -> bool:
    """List an entry where it belongs, or else say that it is a folder."""
    name = entry.name.lower()
    try:
        if not entry.is_file():
            if entry.is_dir():
                return True
            entry.stat()  # raises for a link that leads nowhere
            listing.unread.append(Unread(Path(entry), "it is neither a file nor a folder", "harmless"))
        elif name.endswith(".icloud"):
            why = "it stands for a file that is only in iCloud. Download that file"
            listing.unread.append(Unread(Path(entry), why, "missing" if ".json" in name and not binned else "harmless"))
        elif name.endswith(_ARCHIVES):
            listing.unread.append(Unread(Path(entry), "it is an archive. Unpack it if it holds answers", "archive"))
        else:
            (listing.binned if binned else listing.files).append(entry)
    except OSError as error:
        listing.unread.append(unreadable(Path(entry), error, binned=binned))
    return False
