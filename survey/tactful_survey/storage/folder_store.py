"""The store as a folder, with one TinyDB file for each playthrough and one for each erasure."""

import os
from collections import Counter
from collections.abc import Collection, Container
from contextlib import suppress
from pathlib import Path

from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named
from tactful_survey.storage import store
from tactful_survey.storage.earlier_ids import headers_in
from tactful_survey.storage.headers import Header
from tactful_survey.storage.interface import Change, Withdrawal
from tactful_survey.storage.players import PlayerFile, path_of
from tactful_survey.storage.records import Erasure, Record
from tactful_survey.storage.withdrawal import withdraw


class FolderStore:
    """It keeps count of the files that somebody has moved away, so that no withdrawal claims to have erased them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._in_place: set[str] = set()  # the playthroughs whose last save should still be there
        self._moved: Counter[str] = Counter()  # by playthrough: saved files that were moved, and not found since
        self._looked_for: set[str] = set()  # by an erasure
        self._notes: dict[str, Erasure | None] = {}  # by file name
        store.warm_up()

    def save(self, record: Record) -> Change:
        playthrough = record.playthrough.id
        path = store.path_of(self.folder, record.playthrough.participant, playthrough)
        was_moved = playthrough in self._in_place and not path.exists()
        was_erased = was_moved and self._is_erased(playthrough)
        if not was_erased:
            store.save(self.folder, record)
        if was_erased or self._is_erased(playthrough):  # the note may have come during the save
            with os_errors_named(path, "be deleted"):
                path.unlink(missing_ok=True)
            return Change(path, erased=True)
        self._in_place.add(playthrough)
        if was_moved:
            self._moved[playthrough] += 1
        return Change(path, erased=False)

    def load(self, participant: str, playthrough: str) -> Record | None:
        try:
            found = store.load(store.path_of(self.folder, participant, playthrough))
        except TactfulError:
            return None
        return found if isinstance(found, Record) else None

    def find(self, study: str) -> list[Header]:
        return list(headers_in(self.folder, study))

    def erase(self, study: str, participant: str, playthroughs: Collection[str], saved: Container[str]) -> Withdrawal:
        """A file that was moved away is reported as erased too, so that the game deletes its own copy."""
        usual_paths = {one: store.path_of(self.folder, participant, one) for one in playthroughs}
        missing = {one for one, path in usual_paths.items() if self._should_be_there(one, saved) and not path.exists()}
        withdrawal, deleted = withdraw(self.folder, study, participant, playthroughs)
        self._looked_for.update(playthroughs)
        for playthrough, usual in usual_paths.items():
            paths = deleted.get(playthrough, [])
            self._moved[playthrough] -= sum(path != usual for path in paths)
            if playthrough in missing:
                self._moved[playthrough] += 1
                paths = [*paths, usual]
            withdrawal.changes += [Change(path, erased=True) for path in paths]
            if self._moved[playthrough] > 0:
                withdrawal.moved.append(
                    f"{self.folder}: the player withdrew, but a file of playthrough {playthrough} had been moved "
                    "from here. Find the file with that in its name, and delete it."
                )
        return withdrawal

    def erasures(self) -> list[Erasure]:
        with suppress(OSError):
            for name in os.listdir(self.folder):  # noqa: PTH208 - a server does this every second
                if name.startswith("erased-") and name not in self._notes:
                    self._notes[name] = self._read_note(name)
        return [note for note in self._notes.values() if note]

    def player(self, study: str, participant: str | None, *, rehearsal: bool) -> PlayerFile:
        return PlayerFile(path_of(self.folder, study, participant, rehearsal=rehearsal))

    def _is_erased(self, playthrough: str) -> bool:
        return store.erasure_path(self.folder, playthrough).exists()

    def _should_be_there(self, playthrough: str, saved: Container[str]) -> bool:
        was_saved = playthrough in self._in_place or playthrough in saved
        return was_saved and playthrough not in self._looked_for and not self._is_erased(playthrough)

    def _read_note(self, name: str) -> Erasure | None:
        try:
            found = store.load(self.folder / name)
        except TactfulError:
            return None
        return found if isinstance(found, Erasure) else None
