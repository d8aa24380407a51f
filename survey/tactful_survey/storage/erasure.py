"""Erasing a participant, or one playthrough."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named
from tactful_survey.questionnaire.participants import id_key, name_keys, plain_id, same_number
from tactful_survey.storage import store
from tactful_survey.storage.collection import require_study
from tactful_survey.storage.folders import Unread, list_folders, unreadable
from tactful_survey.storage.headers import Header, read_header
from tactful_survey.storage.id_checks import assigned_by_number
from tactful_survey.storage.reading import BATCH, Progress
from tactful_survey.storage.records import Erasure

_COARSEST_FILE_TIME = 2  # seconds, on FAT drives
_LONGEST_PLAYTHROUGH = timedelta(days=1)  # assumed when no file is left to tell its start


@dataclass(slots=True)
class Copies:
    """The files that hold one playthrough. `key` is the hash of an ID, if one of their names has it."""

    header: Header
    files: list[os.DirEntry[str]] = field(default_factory=list)
    key: str | None = None


@dataclass
class ParticipantFiles:
    """What looking for a participant found.

    `study_unknown` has the ID's playthroughs that are too damaged to tell whether they are of the study asked for.
    `same_number` has other IDs with its participant number.
    `may_hold_more` has those of `unread` in which further files of the ID may be.
    """

    playthroughs: list[Copies]
    study_unknown: list[Copies]
    same_number: list[str]
    unread: list[Unread]
    may_hold_more: list[Unread]


@dataclass
class Deletion:
    """What erasing did: the files deleted of each playthrough, how many have none left, and what went wrong."""

    deleted: dict[str, list[Path]] = field(default_factory=dict)
    playthroughs: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def files(self) -> int:
        return sum(map(len, self.deleted.values()))


def find_participant(
    folders: Sequence[Path], participant: str, study: str | None, progress: Progress
) -> ParticipantFiles:
    """Every file of this participant: renamed copies, damaged, temporary and binned files too."""
    everything, unread = _scan(folders, progress)
    keys, plain = name_keys(participant), plain_id(participant)
    own = [
        one
        for one in everything.values()
        if (plain_id(one.header.participant) == plain if one.header.participant else one.key in keys)
    ]
    headers, study_unknown = [one.header for one in everything.values()], []
    if study is not None:
        studies = {header.study for header in headers if header.study}
        require_study(study, studies)
        if any(name.casefold() != study.casefold() for name in studies):
            study_unknown = [one for one in own if one.header.study is None]
            own = [one for one in own if _study_of(one.header) == study.casefold()]
    if wanted := {study.casefold()} if study else {_study_of(one.header) for one in own}:
        headers = [header for header in headers if _study_of(header) in wanted]
    missing = [(entry, store.FILE_NAME.search(entry.path.name)) for entry in unread if entry.kind == "missing"]
    may_hold_more = [entry for entry, name in missing if name is None or name["key"] in keys]
    own.sort(key=lambda one: (_study_of(one.header), str(one.header.started_at)))
    others = (one.participant or "" for one in assigned_by_number(headers, headers) if not one.pilot)
    return ParticipantFiles(own, study_unknown, same_number(participant, others), unread, may_hold_more)


def erase_participant(folders: Sequence[Path], participant: str, playthroughs: Sequence[Copies]) -> Deletion:
    """Delete first, which also makes room on a full disk. One failure does not stop the rest."""
    deletion = _delete(playthroughs)
    groups = defaultdict(list)
    for header in (one.header for one in playthroughs):
        groups[header.study, header.condition, header.simulated, header.pilot].append(header)
    for headers in groups.values():
        for folder in folders:
            deletion.problems += _leave_note(store.erasure_path(folder, str(uuid4())), headers, id_key(participant))
    return deletion


def erase_playthroughs(folder: Path, study: str, playthroughs: Mapping[str, str]) -> Deletion:
    """Withdrawal in the game, of playthroughs given by id with their participant. A copy that may be left is a problem.

    Other playthroughs stay, since a reused ID may be somebody else's. A second call leaves no second note.
    """
    problems = []
    try:
        everything, unread = _scan([folder] if os.path.lexists(folder) else [])
    except TactfulError as error:
        everything, unread, problems = {}, [], [error.message]
    found = [everything.get(playthrough) or Copies(Header(playthrough)) for playthrough in playthroughs]
    headers = [c.header if c.header.study else Header(c.header.id, playthroughs[c.header.id], study) for c in found]
    deletion = _delete(found)
    for header in headers:
        note = store.erasure_path(folder, header.id)
        if header.condition or not os.path.lexists(note):
            deletion.problems += _leave_note(note, [header], None)
    unread = [one for one in unread if os.path.lexists(one.path) and any(_may_hold(one, header) for header in headers)]
    deletion.problems = [*problems, *deletion.problems, *(f"{entry} A copy may be in it." for entry in unread)]
    return deletion


def _scan(folders: Sequence[Path], progress: Progress = lambda _: None) -> tuple[dict[str, Copies], list[Unread]]:
    """Every playthrough by its id, known by what its files hold or, failing that, by their names."""
    listing = list_folders(folders)
    everything: dict[str, Copies] = {}
    entries = listing.files + listing.binned
    for done, entry in enumerate(entries, 1):
        if done % BATCH == 0 or done == len(entries):
            progress(done / len(entries))
        try:
            header = read_header(entry)
        except OSError as error:
            header = None
            listing.unread.append(unreadable(Path(entry), error))
        name = None if header and header.participant else store.FILE_NAME.search(entry.name)
        if header := header or (Header(name["playthrough"]) if name else None):
            copies = everything.setdefault(header.id, Copies(header))
            copies.files.append(entry)
            if copies.header is not header:
                copies.header = max(copies.header, header, key=_fields_known)
            copies.key = name["key"] if name else copies.key
    return everything, listing.unread


def _fields_known(header: Header) -> int:
    return sum(part is not None for part in (header.participant, header.study, header.condition, header.started_at))


def _study_of(header: Header) -> str:
    return (header.study or "").casefold()


def _may_hold(entry: Unread, header: Header) -> bool:
    """An entry cannot hold a playthrough if it is named for another, or is an archive that is older than it."""
    if name := store.FILE_NAME.search(entry.path.name):
        return name["playthrough"] == header.id
    if entry.kind == "archive":
        start = header.started_at or datetime.now().astimezone() - _LONGEST_PLAYTHROUGH
        with os_errors_named(entry.path, "be read"):
            return entry.path.stat().st_mtime >= start.timestamp() - _COARSEST_FILE_TIME
    return entry.kind == "missing"


def _delete(playthroughs: Iterable[Copies]) -> Deletion:
    """A link goes together with the file that it leads to."""
    deletion = Deletion()
    for copies in playthroughs:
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
        deletion.playthroughs += not problems
        deletion.problems += problems
    return deletion


def _leave_note(path: Path, headers: Sequence[Header], participant_key: str | None) -> list[str]:
    """Note playthroughs of one study and condition, and give the problem if that fails. A withdrawal has no key."""
    erasure = Erasure(
        erased_at=datetime.now().astimezone(),
        playthroughs=tuple(sorted(header.id for header in headers)),
        participant_key=participant_key,
        withdrawn=participant_key is None,
        study=headers[0].study,
        condition=headers[0].condition,
        simulated=headers[0].simulated,
        pilot=headers[0].pilot,
    )
    try:
        store.save_erasure(path, erasure)
    except TactfulError as error:
        return [error.message]
    return []
