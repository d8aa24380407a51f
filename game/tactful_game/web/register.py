"""What a server knows of the playthroughs in its folder: whose they are, their places, and which are erased."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tactful_game.web.tokens import Browser
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import plain_id
from tactful_survey.storage import store
from tactful_survey.storage.earlier_ids import headers_in
from tactful_survey.storage.headers import Header
from tactful_survey.storage.records import Erasure


class Register:
    """It reads the folder once, and is then kept up to date. Pilot runs and real ones are counted apart."""

    def __init__(self, folder: Path, study: str, *, pilot: bool) -> None:
        self.erased: set[str] = set()  # playthroughs
        self.counted: dict[str, Header] = {}  # by id: the pilot runs if this is a pilot, and else the real ones
        self._folder, self._study, self._pilot = folder, study, pilot
        self._by_browser: dict[str, dict[str, Header]] = defaultdict(dict)
        self._erased_browsers: set[str] = set()
        self._arrivals: dict[str, int] = {}  # by ID
        self._last_arrival = 0
        self._notes_read: set[str] = set()
        for header in sorted(headers_in(folder, study), key=_start_of):
            if header.arrival:
                self.add(header)
        self.heed(self.new_notes())

    def add(self, header: Header) -> None:
        self._by_browser[header.browser_key or header.id][header.id] = header
        if header.pilot == self._pilot and header.arrival:
            self.counted[header.id] = header
            self._arrivals[plain_id(header.participant or "")] = header.arrival
            self._last_arrival = max(self._last_arrival, header.arrival)

    def arrival_for(self, participant: str) -> int:
        """An ID that has been here keeps its number, so that nobody can try again for another condition."""
        return self._arrivals.get(plain_id(participant), self._last_arrival + 1)

    def ever_given_by(self, browser: Browser) -> list[Header]:
        """Oldest first, with those that are erased if the server has known them."""
        headers = (header for key in browser.keys for header in self._by_browser.get(key, {}).values())
        return [header for header in headers if plain_id(header.participant or "") == plain_id(browser.participant)]

    def given_by(self, browser: Browser) -> list[Header]:
        return [header for header in self.ever_given_by(browser) if header.id not in self.erased]

    def was_erased(self, browser: Browser) -> bool:
        """It has taken part, and nothing of that is left."""
        return not self._erased_browsers.isdisjoint(browser.keys) and not self.given_by(browser)

    def note_withdrawal(self, browser: Browser) -> None:
        self.erased.update(header.id for header in self.ever_given_by(browser))
        self._erased_browsers.add(browser.key)

    def new_notes(self) -> list[Erasure]:
        """The erasure notes that have come since the last call. It reads the disk, and may run on a thread."""
        notes = []
        with suppress(OSError):
            names = {name for name in os.listdir(self._folder) if name.startswith("erased-")}  # noqa: PTH208 - quicker
            for name in names - self._notes_read:
                self._notes_read.add(name)
                with suppress(TactfulError):
                    if isinstance(note := store.load(self._folder / name), Erasure):
                        notes.append(note)
        return notes

    def heed(self, notes: list[Erasure]) -> None:
        for note in notes:
            self.erased.update(note.playthroughs)
            if note.pilot == self._pilot and (note.study or "").casefold() == self._study.casefold():
                self._erased_browsers.update([note.browser_key] if note.browser_key else note.playthroughs)


def _start_of(header: Header) -> float:
    return header.started_at.timestamp() if header.started_at else 0.0
