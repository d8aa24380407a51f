"""Gathering playthroughs from the folders of several PCs. It only reads."""

import gc
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from tactful_survey.errors import TactfulError
from tactful_survey.files import read_text
from tactful_survey.storage import store
from tactful_survey.storage.folders import Listing, Unread, list_folders
from tactful_survey.storage.id_checks import erased_ids_in_use, reused_ids, shared_numbers
from tactful_survey.storage.labels import read_label, require_study
from tactful_survey.storage.records import Erasure, Record

T = TypeVar("T")
_STORE_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass
class Collection(Generic[T]):
    """Each playthrough once, oldest first. Traces are dropped; `findings` has what was learned from each, by id.

    `reused` has the ids of the playthroughs whose participant has another in the same study.
    """

    records: list[Record] = field(default_factory=list)
    findings: dict[str, T] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)
    damaged: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(
    folders: Sequence[Path],
    simulated: bool,
    pilots: bool,
    examine: Callable[[Record], T] | None = None,
    study: str | None = None,
) -> Collection[T]:
    listing = list_folders(folders)
    collection: Collection[T] = Collection(unread=listing.unread)
    gc.disable()  # nothing here is cyclic, and scanning ever more records would make the time grow faster than they do
    try:
        fullest, erasures = _read(listing, collection, examine)
        gc.freeze()  # or the collector would go through them all once it is back on
    finally:
        gc.enable()
    known = {record.playthrough.id for record in fullest}
    binned = _read_bins(listing, erasures) - known
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    collection.unread += _misnamed(listing.files, known | erased)
    collection.notes += map(str, collection.unread)
    if study is not None:
        noted = {erasure.study for erasure in erasures if erasure.study}
        require_study(study, noted | {record.playthrough.study for record in fullest})
        fullest = [record for record in fullest if record.playthrough.study.casefold() == study.casefold()]
    left_out: dict[str, int] = defaultdict(int)
    if binned - erased:
        left_out["in a recycle bin. Restore them to have them"] = len(binned - erased)
    for record in sorted(fullest, key=lambda r: (r.playthrough.started_at, r.playthrough.id)):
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
    played, everyone = ([record.playthrough for record in records] for records in (collection.records, fullest))
    collection.reused, notes = reused_ids(played)
    collection.notes += [*notes, *shared_numbers(played, everyone), *erased_ids_in_use(played, everyone, erasures)]
    return collection


def is_store_file(path: Path | os.DirEntry[str]) -> bool:
    return path.name.lower().endswith(".json") and not path.name.startswith(".")


def _read(
    listing: Listing, collection: Collection[T], examine: Callable[[Record], T] | None
) -> tuple[list[Record], list[Erasure]]:
    fullest: dict[str, Record] = {}
    erasures = []
    shared: dict[Any, Any] = {}
    for path in map(Path, sorted(entry.path for entry in listing.files if is_store_file(entry))):
        try:
            found = store.load(path)
        except TactfulError as error:
            if is_foreign(path):
                collection.notes.append(f"Passed over {path}: it is not a playthrough.")
            else:
                collection.damaged.append(error.message.splitlines()[0])
            continue
        if isinstance(found, Erasure):
            erasures.append(found)
            continue
        playthrough = found.playthrough
        if playthrough.id in fullest and _fullness(found) <= _fullness(fullest[playthrough.id]):
            continue
        try:
            if examine:
                collection.findings[playthrough.id] = examine(found)
        except TactfulError as error:
            collection.damaged.append(f"{path}: {error.message}")
            continue
        found.trace = []
        for name in ("instrument", "rules"):
            value = getattr(playthrough, name)
            setattr(playthrough, name, shared.setdefault(value, value))
        fullest[playthrough.id] = found
    return list(fullest.values()), erasures


def _read_bins(listing: Listing, erasures: list[Erasure]) -> set[str]:
    """The ids of the playthroughs in recycle bins. An erasure note still holds there, and is added to `erasures`."""
    binned = set()
    for entry in filter(is_store_file, listing.binned):
        with suppress(TactfulError):
            if isinstance(found := store.load(Path(entry)), Erasure):
                erasures.append(found)
            else:
                binned.add(found.playthrough.id)
    return binned


def _misnamed(files: Iterable[os.DirEntry[str]], known: Container[str]) -> Iterator[Unread]:
    """Files that hold a playthrough under a name that is not read. A temporary file is a save that never happened."""
    for entry in files:
        if is_store_file(entry) or (entry.name.startswith(".") and entry.name.endswith(".tmp")):
            continue
        try:
            if (label := read_label(entry)) and label.id not in known:
                why = "it holds a playthrough. To have it, give it a name that ends in .json and starts with no dot"
                yield Unread(Path(entry), why, "harmless")
        except OSError as error:
            yield Unread(Path(entry), error.strerror or str(error), "harmless")


def _fullness(record: Record) -> tuple[int, int, int, bool]:
    """The revision comes first, because an undo makes a later copy hold fewer answers."""
    return (
        record.playthrough.revision,
        len(record.prompts),
        len(record.answers()),
        record.playthrough.completed,
    )


def is_foreign(path: Path) -> bool:
    """Whether a file is sound JSON of some other kind, such as a policy."""
    try:
        content = json.loads(read_text(path, store.LARGEST_FILE))
    except (TactfulError, ValueError, RecursionError):
        return False
    ours = isinstance(content, dict) and not {"playthrough", "prompts", "erasure"}.isdisjoint(content)
    return not ours and not _STORE_NAME.search(path.name)
