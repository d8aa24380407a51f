"""Gathering playthroughs from the folders of several PCs. It only reads."""

import gc
import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.folders import Listing, Unread, list_folders
from tactful_survey.storage.headers import read_header
from tactful_survey.storage.id_checks import erased_ids_in_use, reused_ids, shared_numbers
from tactful_survey.storage.records import Erasure, Record

T = TypeVar("T")


@dataclass
class Collection(Generic[T]):
    """Each playthrough once, oldest first. Traces are dropped; `findings` has what was learned from each, by id.

    `reused` has the ids of the playthroughs whose participant has another in the same study.
    `damaged` says what is wrong with each file that did not load, and `notes` what else the user should know.
    """

    records: list[Record] = field(default_factory=list)
    findings: dict[str, T] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)
    damaged: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(
    folders: Sequence[Path],
    examine: Callable[[Record], T] | None = None,
    *,
    study: str | None,
    simulated: bool,
    pilots: bool,
) -> Collection[T]:
    """The playthroughs of one study, or of all. `examine` sees each with its trace, and gives its finding."""
    listing = list_folders(folders)
    collection: Collection[T] = Collection(unread=listing.unread)
    gc.disable()  # nothing here is cyclic, and scanning ever more records would make the time grow faster than they do
    try:
        latest, erasures = _read_latest(listing, collection, examine)
        gc.freeze()  # or the collector would go through them all once it is back on
    finally:
        gc.enable()
    known = {record.playthrough.id for record in latest}
    binned = _read_bins(listing, erasures) - known
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    collection.unread += _misnamed(listing.files, known | erased)
    collection.notes += map(str, collection.unread)
    if study is not None:
        noted = {erasure.study for erasure in erasures if erasure.study}
        require_study(study, noted | {record.playthrough.study for record in latest})
        latest = [record for record in latest if record.playthrough.study.casefold() == study.casefold()]
    left_out: dict[str, int] = defaultdict(int)
    if binned - erased:
        left_out["in a recycle bin. Restore them to have them"] = len(binned - erased)
    for record in sorted(latest, key=lambda r: (r.playthrough.started_at, r.playthrough.id)):
        if record.playthrough.id in erased:
            left_out["erased, but an old copy has come back. `tactful erase` lists it, and can delete it"] += 1
        elif record.playthrough.simulated and not simulated:
            left_out["simulated. Add --include-simulated to have them"] += 1
        elif record.playthrough.pilot and not pilots:
            left_out["pilot runs. Add --include-pilots to have them"] += 1
        else:
            collection.records.append(record)
    collection.notes += [f"Left out {count} playthrough(s): {why}." for why, count in left_out.items()]
    if missing := sum(entry.kind != "harmless" for entry in collection.unread):
        collection.notes.append(f"{missing} file(s) or folder(s) that may hold playthroughs were not read.")
    selected, unfiltered = ([record.playthrough for record in records] for records in (collection.records, latest))
    collection.reused, notes = reused_ids(selected)
    collection.notes += notes + shared_numbers(selected, unfiltered) + erased_ids_in_use(selected, unfiltered, erasures)
    return collection


def emptied_by_erasure(output: Path, folders: Sequence[Path]) -> bool:
    """Whether erasure explains why these folders give no rows for an output that exists.

    It does if all that they held was erased, or if something was erased after the output was written.
    """
    collection: Collection[None] = Collection()
    records, erasures = _read_latest(list_folders(folders), collection, None)
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    nothing_left = not collection.damaged and all(record.playthrough.id in erased for record in records)
    written = output.stat().st_mtime
    return any(nothing_left or one.erased_at.timestamp() >= written for one in erasures if one.playthroughs)


def require_study(name: str, found: set[str]) -> None:
    """Refuse a study's name that no playthrough has. Letter case makes no difference."""
    if name.casefold() not in {study.casefold() for study in found}:
        studies = ", ".join(f"'{study}'" for study in sorted(found)) or "none"
        raise TactfulError(f"--study: no playthrough is of a study named '{name}'. The studies found: {studies}.")


def _read_latest(
    listing: Listing, collection: Collection[T], examine: Callable[[Record], T] | None
) -> tuple[list[Record], list[Erasure]]:
    latest: dict[str, Record] = {}
    erasures = []
    shared: dict[Any, Any] = {}
    for path in map(Path, sorted(entry.path for entry in listing.files if store.is_store_file(entry))):
        try:
            found = store.load(path)
        except TactfulError as error:
            if store.is_foreign(path):
                collection.notes.append(f"Passed over {path}: it is not a playthrough.")
            else:
                collection.damaged.append(error.message.splitlines()[0])
            continue
        if isinstance(found, Erasure):
            erasures.append(found)
            continue
        playthrough = found.playthrough
        if playthrough.id in latest and _recency(found) <= _recency(latest[playthrough.id]):
            continue
        try:
            if examine:
                collection.findings[playthrough.id] = examine(found)
        except TactfulError as error:
            collection.damaged.append(f"{path}: {error.message}")
            continue
        found.trace = []
        for name in ("instrument", "blocks", "rules"):
            value = getattr(playthrough, name)
            setattr(playthrough, name, shared.setdefault(value, value))
        latest[playthrough.id] = found
    return list(latest.values()), erasures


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


def _recency(record: Record) -> tuple[int, int, int, bool]:
    """Orders the copies of a playthrough. The revision leads, because an undo leaves a later copy fewer answers."""
    return record.playthrough.revision, len(record.prompts), len(record.answers()), record.playthrough.completed
