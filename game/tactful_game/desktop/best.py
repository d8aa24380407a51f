"""Each player's longest rally on this computer. It is kept beside the settings, and is no part of any study's data."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from tactful_survey.errors import TactfulError
from tactful_survey.files import fingerprint, read_text, write_text
from tactful_survey.schema import Checked, validated
from tactful_survey.storage.store import app_folder


@dataclass(frozen=True, slots=True)
class _BestFile(Checked):
    format: Literal[1] = 1
    rallies: dict[str, int] = field(default_factory=dict)  # in hits, by the fingerprint of a participant's ID


class PersonalBest:
    """A best belongs to a participant's ID, so a new player has none. Unless it is `kept`, nobody has one."""

    def __init__(self, *, kept: bool) -> None:
        self._kept = kept
        self._earlier: dict[str, int] = {}
        self._beaten: dict[str, int] = {}  # in this playthrough
        self._unsaved: dict[str, int] = {}

    def begin(self) -> None:
        """A playthrough starts."""
        self._beaten = {}
        if self._kept:
            self._earlier = _load() | self._unsaved

    def of(self, participant: str) -> int:
        key = fingerprint(participant)
        return self._beaten.get(key) or self._earlier.get(key, 0)

    def is_new(self, participant: str) -> bool:
        return fingerprint(participant) in self._beaten

    def note(self, participant: str, hits: int) -> None:
        """A rally has ended. If it is a best, it is saved at once."""
        if self._kept and hits > self.of(participant):
            key = fingerprint(participant)
            self._beaten[key] = hits
            self._unsaved[key] = hits
            with suppress(TactfulError):
                self.save()

    def save(self) -> None:
        """Write what is unsaved, keeping what another window has written meanwhile."""
        if self._unsaved:
            rallies = _load()
            for key, hits in self._unsaved.items():
                rallies[key] = max(hits, rallies.get(key, 0))
            write_text(_path(), json.dumps(asdict(_BestFile(rallies=rallies)), indent=2))
            self._unsaved = {}


def _load() -> dict[str, int]:
    """A file that is missing or broken is no reason not to play."""
    with suppress(TactfulError):
        return validated(_path(), _BestFile, read_text(_path())).rallies
    return {}


def _path() -> Path:
    return app_folder() / "best.json"
