"""Erasing a participant, or one playthrough."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

from tactful_survey.errors import TactfulError, raise_any
from tactful_survey.files import naming
from tactful_survey.questionnaire.participants import id_key, name_keys, plain_id, same_number
from tactful_survey.storage import store
from tactful_survey.storage.folders import Unread, list_folders, refused
from tactful_survey.storage.id_checks import numbered
from tactful_survey.storage.labels import Label, read_label, require_study
from tactful_survey.storage.records import Erasure

_COARSEST_FILE_TIME = 2  # seconds, on FAT drives
_LONGEST_PLAYTHROUGH = timedelta(days=1)  # assumed when no file is left to tell its start


@dataclass(slots=True)
class Copies:
    """The files that hold one playthrough. `key` is the hash of an ID, if one of their names has it."""

    label: Label
    files: list[os.DirEntry[str]] = field(default_factory=list)
    key: str | None = None


@dataclass
class Search:
    """What looking for a participant found.

    `unsure` has the ID's playthroughs that are too damaged to tell whether they belong to the study asked for.
    `same_number` has other IDs with its participant number. `blind_spots` are those of `unread` that may hold it.
    """

    playthroughs: list[Copies]
    unsure: list[Copies]
    same_number: list[str]
    unread: list[Unread]
    blind_spots: list[Unread]


@dataclass
class Deletion:
    """What erasing did: the files deleted, the playthroughs that have none left, and what went wrong."""

    files: int = 0
    playthroughs: int = 0
    problems: list[str] = field(default_factory=list)


def find_participant(folders: Sequence[Path], participant: str, study: str | None) -> Search:
    """Every file of this participant: renamed copies, damaged, temporary and binned files too."""
    everything, unread = _scan(folders)
    keys, plain = name_keys(participant), plain_id(participant)
    own = [
        one
        for one in everything.values()
        if (plain_id(one.label.participant) == plain if one.label.participant else one.key in keys)
    ]
    labels, unsure = [one.label for one in everything.values()], []
    if study is not None:
        studies = {label.study for label in labels if label.study}
        require_study(study, studies)
        if any(name.casefold() != study.casefold() for name in studies):
            unsure = [one for one in own if one.label.study is None]
            own = [one for one in own if _study_of(one.label) == study.casefold()]
    if wanted := {study.casefold()} if study else {_study_of(one.label) for one in own}:
        labels = [label for label in labels if _study_of(label) in wanted]
    blind_spots = [
        entry
        for entry in unread
        if entry.kind == "missing" and ((name := store.NAME.search(entry.path.name)) is None or name["key"] in keys)
    ]
    own.sort(key=lambda one: (_study_of(one.label), str(one.label.started_at)))
    others = same_number(participant, (one.participant or "" for one in numbered(labels, labels) if not one.pilot))
    return Search(own, unsure, others, unread, blind_spots)


def erase_participant(folders: Sequence[Path], participant: str, playthroughs: Sequence[Copies]) -> Deletion:
    """Delete first, which also makes room on a full disk. One failure does not stop the rest."""
    deletion = _delete(playthroughs)
    groups = defaultdict(list)
    for label in (one.label for one in playthroughs):
        groups[label.study, label.condition, label.simulated, label.pilot].append(label)
    for labels in groups.values():
        for folder in folders:
            deletion.problems += _leave_note(store.note_path(folder, str(uuid4())), labels, id_key(participant))
    return deletion


def erase_playthrough(folder: Path, study: str, participant: str, playthrough: str) -> int:
    """Withdrawal in the game. It gives the number of files deleted, and raises an error if a copy may be left.

    Other playthroughs stay, since a reused ID may be somebody else's. A second call leaves no second note.
    """
    problems = []
    try:
        everything, unread = _scan([folder] if os.path.lexists(folder) else [])
    except TactfulError as error:
        everything, unread, problems = {}, [], [error.message]
    copies = everything.get(playthrough) or Copies(Label(playthrough))
    label = copies.label if copies.label.study else Label(playthrough, participant, study)
    deletion = _delete([copies])
    note = store.note_path(folder, playthrough)
    if label.condition or not os.path.lexists(note):
        deletion.problems += _leave_note(note, [label], None)
    unread = [entry for entry in unread if os.path.lexists(entry.path) and _may_hold(entry, label)]
    raise_any([*problems, *deletion.problems, *(f"{entry} A copy may be in it." for entry in unread)])
    return deletion.files


def _scan(folders: Sequence[Path]) -> tuple[dict[str, Copies], list[Unread]]:
    """Every playthrough by its id, known by what its files hold or, failing that, by their names."""
    listing = list_folders(folders)
    everything: dict[str, Copies] = {}
    for entry in (*listing.files, *listing.binned):
        try:
            label = read_label(entry)
        except OSError as error:
            label = None
            listing.unread.append(refused(Path(entry), error))
        name = None if label and label.participant else store.NAME.search(entry.name)
        if label := label or (Label(name["playthrough"]) if name else None):
            copies = everything.setdefault(label.id, Copies(label))
            copies.files.append(entry)
            copies.label = copies.label if copies.label is label else max(copies.label, label, key=_fullness)
            copies.key = name["key"] if name else copies.key
    return everything, listing.unread


def _fullness(label: Label) -> int:
    return sum(part is not None for part in (label.participant, label.study, label.condition, label.started_at))


def _study_of(label: Label) -> str:
    return (label.study or "").casefold()


def _may_hold(entry: Unread, label: Label) -> bool:
    """An entry cannot hold a playthrough if it is named for another, or is an archive that is older than it."""
    if name := store.NAME.search(entry.path.name):
        return name["playthrough"] == label.id
    if entry.kind == "archive":
        start = label.started_at or datetime.now().astimezone() - _LONGEST_PLAYTHROUGH
        with naming(entry.path, "be read"):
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
                deletion.files += 1
            except FileNotFoundError:
                continue
            except OSError as error:
                problems.append(f"{path}: cannot be deleted: {error.strerror or error}.")
        deletion.playthroughs += not problems
        deletion.problems += problems
    return deletion


def _leave_note(path: Path, labels: Sequence[Label], participant_key: str | None) -> list[str]:
    """Note playthroughs of one study and condition, and give the problem if that fails. A withdrawal has no key."""
    erasure = Erasure(
        erased_at=datetime.now().astimezone(),
        playthroughs=tuple(sorted(label.id for label in labels)),
        participant_key=participant_key,
        withdrawn=participant_key is None,
        study=labels[0].study,
        condition=labels[0].condition,
        simulated=labels[0].simulated,
        pilot=labels[0].pilot,
    )
    try:
        store.save_erasure(path, erasure)
    except TactfulError as error:
        return [error.message]
    return []
