"""Finding every file that holds a playthrough, and deleting them so that they stay gone."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.folders import Listing, unopened
from tactful_survey.storage.headers import Header, note_on, read_header
from tactful_survey.storage.parallel import TellProgress

_FILES_A_STEP = 250  # of progress


@dataclass(slots=True)
class Copies:
    """The files that hold one playthrough.

    `live` has those of them that are in no recycle bin. `key` is the hash of an ID, if a file's name has it.
    """

    header: Header
    files: list[os.DirEntry[str]] = field(default_factory=list)
    live: list[os.DirEntry[str]] = field(default_factory=list)
    key: str | None = None


@dataclass
class Deletion:
    """What erasing did: the files deleted of each playthrough, how many have none left, and what went wrong."""

    deleted: dict[str, list[Path]] = field(default_factory=dict)
    playthroughs: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def files(self) -> int:
        return sum(map(len, self.deleted.values()))


def find_copies(listing: Listing, progress: TellProgress | None = None) -> dict[str, Copies]:
    """Every playthrough by its id, known by what its files hold or, failing that, by their names.

    A file that cannot be read is added to the listing's `unread`.
    """
    everything: dict[str, Copies] = {}
    entries = listing.files + listing.binned
    for done, entry in enumerate(entries, 1):
        if progress and (done % _FILES_A_STEP == 0 or done == len(entries)):
            progress(done / len(entries))
        header, key = _identify(entry, listing)
        if header is None:
            continue
        copies = everything.get(header.id)
        if copies is None:
            copies = Copies(header)
            everything[header.id] = copies
        elif _fields_known(header) > _fields_known(copies.header):
            copies.header = header
        if key:
            copies.key = key
        copies.files.append(entry)
        is_binned = done > len(listing.files)
        if not is_binned:
            copies.live.append(entry)
    return everything


def erase(playthroughs: Iterable[Copies], folders: Sequence[Path], participant_key: str | None) -> Deletion:
    """Delete the files, and leave a note in these folders and wherever a game saved one. A withdrawal has no key.

    Deleting comes first, which makes room on a full disk. One failure does not stop the rest.
    """
    deletion = Deletion()
    for copies in playthroughs:
        problems = _delete(copies, deletion)
        if not problems:
            deletion.playthroughs += 1
        saved_in = {Path(entry).parent for entry in copies.live if store.FILE_NAME.match(entry.name)}
        for folder in {*folders, *saved_in}:
            problems += _leave_note(folder, copies.header, participant_key)
        deletion.problems += problems
        # A game that is still running deletes its own file once it sees the note. It may have saved just before.
        for path in deletion.deleted.get(copies.header.id, ()):
            with suppress(OSError):
                path.unlink()
    return deletion


def _identify(entry: os.DirEntry[str], listing: Listing) -> tuple[Header | None, str | None]:
    """A file's header. If that does not tell the participant, also the hash of an ID that the file's name has."""
    try:
        header = read_header(entry)
    except OSError as error:
        header = None
        listing.unread.append(unopened(Path(entry), error))
    if header and header.participant:
        return header, None
    name = store.FILE_NAME.search(entry.name)
    if name is None:
        return header, None
    return header or Header(name["playthrough"]), name["key"]


def _fields_known(header: Header) -> int:
    return sum(part is not None for part in (header.participant, header.study, header.condition, header.started_at))


def _delete(copies: Copies, deletion: Deletion) -> list[str]:
    """Gives the problems. A link goes together with the file that it leads to."""
    problems = []
    targets = [Path(os.path.realpath(entry)) for entry in copies.files if entry.is_symlink()]
    for path in (*map(Path, copies.files), *targets):
        try:
            path.unlink()
            deletion.deleted.setdefault(copies.header.id, []).append(path)
        except FileNotFoundError:
            continue
        except OSError as error:
            problems.append(f"{path}: cannot be deleted: {error.strerror or error}.")
    return problems


def _leave_note(folder: Path, header: Header, participant_key: str | None) -> list[str]:
    """Gives the problem if that fails. A playthrough's first note stands."""
    path = store.erasure_path(folder, header.id)
    if os.path.lexists(path):
        return []
    try:
        store.save_erasure(path, note_on(header, participant_key))
    except TactfulError as error:
        return [error.message]
    return []
