"""What a store does. `FolderStore` is the real one, and `MemoryStore` is its twin for tests."""

from collections.abc import Callable, Collection, Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from tactful_survey.storage.headers import Header
from tactful_survey.storage.players import Player
from tactful_survey.storage.records import Erasure, Record


class Change(NamedTuple):
    """A file that was saved, or erased."""

    path: Path
    erased: bool


@dataclass
class Withdrawal:
    """What a player's erasure did, and what it could not do.

    `problems` may pass, so it is worth trying again. `moved` and `backups` name, for whoever runs the game, where
    copies may be left. `others_remain`: the study has more under the same ID, which may be somebody else's.
    """

    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    backups: list[str] = field(default_factory=list)
    others_remain: bool = False


class PlayerSlot(Protocol):
    """Where one remembered player is kept."""

    def load(self) -> Player | None: ...

    def change(self, edit: Callable[[Player | None], Player | None]) -> None:
        """Keep what `edit` makes of the player, with nobody else in between. If it gives None, nothing changes."""

    def forget(self) -> None: ...


class Store(Protocol):
    """Any thread may call it. What fails raises `TactfulError`."""

    def save(self, record: Record) -> Change:
        """A playthrough that has been erased, by any program, is not saved again. The change then says so."""

    def load(self, participant: str, playthrough: str) -> Record | None:
        """None if it is not there, or damaged."""

    def find(self, study: str) -> list[Header]:
        """The study's playthroughs. Each header says whose it is."""

    def erase(self, study: str, participant: str, playthroughs: Collection[str], saved: Container[str]) -> Withdrawal:
        """Erase a person's playthroughs, given by their ids. Those in `saved` were saved by another run, for sure."""

    def erasures(self) -> list[Erasure]:
        """The notes of all erasures so far. A later call gives the same, and then the new ones."""

    def player(self, study: str, participant: str | None, *, rehearsal: bool) -> PlayerSlot:
        """`participant` is None unless the game gave one. A `rehearsal`, pilot or simulated, has its own player."""
