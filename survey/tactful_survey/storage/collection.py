"""Gathering playthroughs from the folders of several PCs. It only reads."""

import gc
import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.folders import Listing, Unread, list_folders
from tactful_survey.storage.headers import read_header
from tactful_survey.storage.id_checks import erased_ids_in_use, in_first_spelling, reused_ids, shared_numbers
from tactful_survey.storage.reading import Examine, Gone, Progress, Stored, Unreadable, is_gone, read_all
from tactful_survey.storage.records import Erasure, Playthrough


class Erased(NamedTuple):
    """A playthrough that is gone. Its note may not tell its study or condition."""

    study: str | None
    condition: str | None
    withdrawn: bool


@dataclass(frozen=True)
class Wanted:
    """Which playthroughs a command works on: those of one study, or of all."""

    study: str | None = None
    simulated: bool = True
    pilots: bool = True

    def is_of_study(self, name: str | None) -> bool:
        return self.study is None or name is None or name.casefold() == self.study.casefold()

    def __contains__(self, one: Playthrough | Stored | Erasure) -> bool:
        return self.is_of_study(one.study) and self.simulated >= one.simulated and self.pilots >= one.pilot


@dataclass
class Collection:
    """Each playthrough once, oldest first. A participant's ID is spelt as in their first playthrough of the study.

    `reused` has the ids of the playthroughs whose participant has another in the same study.
    `damaged` says what is wrong with each file that did not load, and `notes` what else the user should know.
    """

    playthroughs: list[Stored] = field(default_factory=list)
    erased: list[Erased] = field(default_factory=list)
    reused: set[str] = field(default_factory=set)
    damaged: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(listing: Listing, wanted: Wanted, examine: Examine | None, progress: Progress) -> Collection:
    """`examine` sees each record, and gives its finding."""
    collection = Collection(unread=[entry for entry in listing.unread if not is_gone(entry.path)])
    gc.disable()  # nothing here is cyclic, and scanning ever more findings would make the time grow faster than they do
    try:
        by_id, erasures = _read_latest(listing, collection, examine, progress)
        gc.freeze()  # or the collector would go through them all once it is back on
    finally:
        gc.enable()
    binned = _read_bins(listing, erasures) - by_id.keys()
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    collection.unread += _misnamed(listing.files, by_id.keys() | erased)
    collection.notes += map(str, collection.unread)
    collection.erased = _erased(erasures, by_id, wanted)
    if wanted.study is not None:
        noted = {erasure.study for erasure in erasures if erasure.study}
        require_study(wanted.study, noted | {one.study for one in by_id.values()})
    latest = [one for one in by_id.values() if wanted.is_of_study(one.study)]
    left_out: dict[str, int] = defaultdict(int)
    if binned - erased:
        left_out["in a recycle bin. Restore them to have them"] = len(binned - erased)
    for one in sorted(latest, key=lambda one: (one.started_at.timestamp(), one.id)):
        if one.id in erased:
            if not is_gone(one.path):
                left_out["erased, but an old copy has come back. `tactful erase` lists it, and can delete it"] += 1
        elif one.simulated and not wanted.simulated:
            left_out["simulated. Add --include-simulated to have them"] += 1
        elif one.pilot and not wanted.pilots:
            left_out["pilot runs. Add --include-pilots to have them"] += 1
        else:
            collection.playthroughs.append(one)
    collection.notes += [f"Left out {count} playthrough(s): {why}." for why, count in left_out.items()]
    if missing := sum(entry.kind != "harmless" for entry in collection.unread):
        collection.notes.append(f"{missing} file(s) or folder(s) that may hold playthroughs were not read.")
    as_stored = collection.playthroughs
    selected = collection.playthroughs = in_first_spelling(as_stored)
    collection.reused, notes = reused_ids(selected)
    collection.notes += notes + shared_numbers(selected, latest) + erased_ids_in_use(as_stored, latest, erasures)
    return collection


def store_files(listing: Listing) -> list[str]:
    return sorted(entry.path for entry in listing.files if store.is_store_file(entry))


def emptied_by_erasure(output: Path, folders: Sequence[Path]) -> bool:
    """Whether erasure explains why these folders give no rows for an output that exists.

    It does if all that they held was erased, or if something was erased after the output was written.
    """
    collection = Collection()
    by_id, erasures = _read_latest(list_folders(folders), collection, None, lambda _: None)
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    nothing_left = not collection.damaged and erased >= by_id.keys()
    written = output.stat().st_mtime
    return any(nothing_left or one.erased_at.timestamp() >= written for one in erasures if one.playthroughs)


def require_study(name: str, found: set[str]) -> None:
    """Refuse a study's name that no playthrough has. Letter case makes no difference."""
    if name.casefold() not in {study.casefold() for study in found}:
        studies = ", ".join(f"'{study}'" for study in sorted(found)) or "none"
        raise TactfulError(f"--study: no playthrough is of a study named '{name}'. The studies found: {studies}.")


def _read_latest(
    listing: Listing, collection: Collection, examine: Examine | None, progress: Progress
) -> tuple[dict[str, Stored], list[Erasure]]:
    latest: dict[str, Stored] = {}
    erasures = []
    paths = store_files(listing)
    changed_folders = set()
    for found in read_all(paths, examine, progress):
        if isinstance(found, Erasure):
            erasures.append(found)
        elif isinstance(found, Gone):
            changed_folders.add(Path(found.path).parent)
        elif not isinstance(found, Unreadable):
            if found.id not in latest or found.recency > latest[found.id].recency:
                latest[found.id] = found
        elif found.foreign:
            collection.notes.append(f"Passed over {found.path}: it is not a playthrough.")
        else:
            collection.damaged.append(found.problem)
    return latest, erasures + _new_erasures(changed_folders, paths)


def _new_erasures(folders: set[Path], listed: Sequence[str]) -> list[Erasure]:
    """The notes that were left in these folders after they were listed. They keep other copies out too."""
    notes = {str(path) for folder in folders for path in folder.glob(store.erasure_path(folder, "*").name)}
    found = read_all(sorted(notes.difference(listed)), None, lambda _: None)
    return [one for one in found if isinstance(one, Erasure)]


def _erased(erasures: list[Erasure], copies: dict[str, Stored], wanted: Wanted) -> list[Erased]:
    """Each once, however many notes list it. An old copy that has come back tells more than a note."""
    found: dict[str, tuple[Stored | Erasure, bool]] = {}
    for note in sorted(erasures, key=lambda note: (note.condition is not None, note.withdrawn)):
        found |= {name: (copies.get(name, note), note.withdrawn) for name in note.playthroughs}
    return [Erased(one.study, one.condition, withdrawn) for one, withdrawn in found.values() if one in wanted]


def _read_bins(listing: Listing, erasures: list[Erasure]) -> set[str]:
    """The ids of the playthroughs in recycle bins. An erasure note still holds there, and is added to `erasures`."""
    binned = set()
    for entry in filter(store.is_store_file, listing.binned):
        with suppress(TactfulError):
            if isinstance(found := store.load(Path(entry)), Erasure):
                erasures.append(found)
            else:
                binned.add(found.playthrough.id)
    return binned


def _misnamed(files: Iterable[os.DirEntry[str]], known: Container[str]) -> Iterator[Unread]:
    """Files that hold a playthrough under a name that is not read. A temporary file is a save that never happened."""
    for entry in files:
        if store.is_store_file(entry) or (entry.name.startswith(".") and entry.name.endswith(".tmp")):
            continue
        try:
            if (header := read_header(entry)) and header.id not in known:
                why = "it holds a playthrough. To have it, give it a name that ends in .json and starts with no dot"
                yield Unread(Path(entry), why, "harmless")
        except OSError as error:
            yield Unread(Path(entry), error.strerror or str(error), "harmless")
