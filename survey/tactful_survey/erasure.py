"""Erasing a participant, or one playthrough."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from tactful_survey import store
from tactful_survey.errors import TactfulError, raise_any
from tactful_survey.files import naming
from tactful_survey.participants import id_key
from tactful_survey.records import Erasure, Record

# How every playthrough file begins. It tells whose a file is even if the rest is cut off.
_HEAD = re.compile(rb'\{"playthrough": \{"1": \{"format": \d+, "id": "([^"]*)", "participant": ("(?:[^"\\]|\\.)*")')


@dataclass
class Traces:
    files: list[Path] = field(default_factory=list)
    playthroughs: set[str] = field(default_factory=set)


def find_participant(folders: Sequence[Path], participant: str) -> Traces:
    """Every file of this participant: renamed copies, damaged files and temporary files too."""
    key, found = id_key(participant), Traces()
    for path in store.walk(folders):
        playthrough, owner = _owner(path)
        if (id_key(owner) == key) if owner else path.name.lstrip("._").startswith(key):
            found.files.append(path)
            found.playthroughs.update([playthrough] if playthrough else [])
    return found


def erase_participant(folders: Sequence[Path], participant: str, traces: Traces) -> None:
    _erase(folders, traces, id_key(participant))


def erase_playthrough(folder: Path, study: str, participant: str, playthrough: str) -> int:
    """Withdrawal in the game. Gives the number of files deleted.

    Other playthroughs stay, since a reused ID may be somebody else's.
    """
    path = store.path_of(folder, participant, playthrough)
    files = [file for file in (path, *folder.glob(f".{path.name}.*")) if file.exists()]
    _erase([folder], Traces(files, {playthrough}), None)
    return len(files)


def _erase(folders: Sequence[Path], traces: Traces, key: str | None) -> None:
    """Delete first, which also makes room on a full disk. One failure does not stop the rest."""
    problems = []
    for path in traces.files:
        try:
            with naming(path, "be deleted"):
                path.unlink(missing_ok=True)
        except TactfulError as error:
            problems.append(error.message)
    now = datetime.now().astimezone()
    erasure = Erasure(erased_at=now, playthroughs=tuple(sorted(traces.playthroughs)), participant_key=key)
    for folder in folders:
        try:
            store.save_erasure(folder, erasure)
        except TactfulError as error:
            problems.append(error.message)
    raise_any(problems)


def _owner(path: Path) -> tuple[str | None, str | None]:
    """The playthrough and participant that a file holds, as far as they can be told."""
    if not path.is_file():
        return None, None
    with naming(path, "be read"), path.open("rb") as file:
        head = _HEAD.match(file.read(2000))
    with suppress(TactfulError, ValueError):
        if head:
            return head[1].decode(), json.loads(head[2])
        if path.suffix.lower() == ".json" and isinstance(found := store.load(path), Record):
            return found.playthrough.id, found.playthrough.participant
    return None, None
