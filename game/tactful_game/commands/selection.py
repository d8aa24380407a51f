"""The stored playthroughs that a command works on. Commands import this module when they run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tactful_game.commands.terminal import say
from tactful_survey.errors import TactfulError
from tactful_survey.storage.collection import Collection, T, collect, emptied_by_erasure
from tactful_survey.storage.records import Record
from tactful_survey.storage.store import data_folder


@dataclass(frozen=True)
class Selection:
    """The values of `options.selection`. Left out, they select every playthrough."""

    data: Sequence[Path]
    study: str | None = None
    include_simulated: bool = True
    include_pilots: bool = True

    @property
    def folders(self) -> list[Path]:
        """The folders given, or else the default one. That one does not exist until somebody has played."""
        if self.data:
            return list(dict.fromkeys(map(data_folder, self.data)))
        return [data_folder()] if data_folder().exists() else []

    def collect(self, examine: Callable[[Record], T] | None = None) -> Collection[T]:
        simulated, pilots = self.include_simulated, self.include_pilots
        return collect(self.folders, examine, study=self.study, simulated=simulated, pilots=pilots)

    def nothing_found(self, what: str, collection: Collection[Any], advice: str = "") -> TactfulError:
        """The error for a command with nothing to work on: where it looked, and what it left out."""
        read = " and ".join(map(str, self.folders or [data_folder()]))
        of_study = f" of the study '{self.study}'" if self.study else ""
        hint = "" if self.data else " Name the folder of answers with --data."
        return TactfulError("\n".join([f"There are no {what}{of_study} in {read}.{hint}{advice}", *_notes(collection)]))

    def require_harmless_when_empty(self, out: Path, collection: Collection[Any]) -> None:
        """An empty result is written only for folders that were named, and replaces a file only after an erasure."""
        if not self.data or (out.is_file() and not emptied_by_erasure(out, self.folders)):
            what = "prompts in the playthroughs" if collection.records else "playthroughs to write"
            raise self.nothing_found(what, collection, f" {out} is left as it was." * out.is_file())


def say_notes_and_exit_if_incomplete(collection: Collection[Any]) -> None:
    """The exit code is 1 if a file was damaged or answers may be missing."""
    say(*_notes(collection))
    if collection.damaged or any(entry.kind == "missing" for entry in collection.unread):
        raise SystemExit(1)


def _notes(collection: Collection[Any]) -> list[str]:
    return [*collection.notes, *(f"Damaged, and left as it is: {problem}" for problem in collection.damaged)]
