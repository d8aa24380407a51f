"""Gathering playthroughs from the folders of several PCs. It only reads."""

import gc
import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from tactful_survey import store
from tactful_survey.errors import TactfulError
from tactful_survey.files import read_text
from tactful_survey.participants import id_key
from tactful_survey.records import Erasure, Record

T = TypeVar("T")
MOST_NAMED = 20
_STORE_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass
class Collection(Generic[T]):
    """Each playthrough once, oldest first. Traces are dropped; `findings` has what was learned from each, by id."""

    records: list[Record] = field(default_factory=list)
    findings: dict[str, T] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)  # the participant IDs that have several playthroughs
    damaged: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(
    folders: Sequence[Path],
    simulated: bool,
    pilots: bool,
    examine: Callable[[Record], T] | None = None,
    study: str | None = None,
) -> Collection[T]:
    collection: Collection[T] = Collection()
    gc.disable()  # nothing here is cyclic, and scanning ever more records would make the time grow faster than they do
    try:
        fullest, erasures = _read(folders, collection, examine)
        gc.freeze()  # or the collector would go through them all once it is back on
    finally:
        gc.enable()
    erased = _erased_test(erasures)
    left_out: dict[str, int] = defaultdict(int)
    for record in sorted(fullest, key=lambda r: (r.playthrough.started_at, r.playthrough.id)):
        if study and record.playthrough.study != study:
            continue
        if erased(record):
            left_out["erased, but an old copy has come back. Run `tactful erase` on its folder to delete it"] += 1
        elif record.playthrough.simulated and not simulated:
            left_out["simulated. Add --include-simulated to have them"] += 1
        elif record.playthrough.pilot and not pilots:
            left_out["pilot runs. Add --include-pilots to have them"] += 1
        else:
            collection.records.append(record)
    collection.notes += [f"Left out {count} playthrough(s): {why}." for why, count in left_out.items()]
    _note_reuse(collection)
    return collection


def is_store_file(path: Path) -> bool:
    return path.suffix.lower() == ".json" and not path.name.startswith(".")


def _read(
    folders: Sequence[Path], collection: Collection[T], examine: Callable[[Record], T] | None
) -> tuple[list[Record], list[Erasure]]:
    fullest: dict[str, Record] = {}
    erasures = []
    shared: dict[Any, Any] = {}
    for path in filter(is_store_file, store.walk(folders)):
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


def _erased_test(erasures: list[Erasure]) -> Callable[[Record], bool]:
    """An erasure covers what its participant played before it. The same ID may be given out again afterwards."""
    ids = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    by_time = sorted(erasures, key=lambda erasure: erasure.erased_at)
    times: dict[str | None, datetime] = {erasure.participant_key: erasure.erased_at for erasure in by_time}

    def erased(record: Record) -> bool:
        playthrough = record.playthrough
        when = times.get(id_key(playthrough.participant))
        return playthrough.id in ids or (when is not None and playthrough.started_at <= when)

    return erased


def _note_reuse(collection: Collection[T]) -> None:
    uses = defaultdict(list)
    for record in collection.records:
        uses[record.playthrough.participant.casefold()].append(record.playthrough.participant)
    repeated = [names for names in uses.values() if len(names) > 1]
    collection.reused = {name for names in repeated for name in names}
    collection.notes += [
        f"The participant ID '{names[0]}' is reused: it has {len(names)} playthroughs."
        for names in repeated[:MOST_NAMED]
    ]
    if len(repeated) > MOST_NAMED:
        collection.notes.append(f"{len(repeated) - MOST_NAMED} more IDs are reused. See the column id_reused.")
