"""The items, in the order in which they are tried. Whether one may be asked is for the guard to say."""

from dataclasses import dataclass, replace

from tactful_survey.questionnaire.instrument import Item
from tactful_survey.storage.records import Outcome

FINAL_OUTCOMES = ("valid", "skipped")


@dataclass(slots=True, eq=False)
class Entry:
    """An item, and what has become of it in this playthrough."""

    item: Item
    in_study_language: bool
    settled: tuple[Outcome, ...] = ()  # its final outcomes, one for each occasion
    put_off: bool = False  # since the player last played
    offers: int = 0  # since the player last asked for more

    def stands_like(self, other: "Entry") -> bool:
        """The rules cannot tell the two apart."""
        return (
            self.settled == other.settled
            and self.put_off == other.put_off
            and self.item.sensitive == other.item.sensitive
            and self.in_study_language == other.in_study_language
        )

    def without(self, outcome: Outcome) -> "Entry":
        """A copy, as it would be if this, its last outcome, were taken back."""
        return replace(self, settled=self.settled[:-1] if outcome in FINAL_OUTCOMES else self.settled, put_off=False)


class ItemQueue:
    """The first `left` entries are still open, and the answered and skipped ones follow."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.left = len(entries)
        self._put_off: list[Entry] = []

    def remaining(self) -> list[Entry]:
        return self.entries[: self.left]

    def settle(self, entry: Entry, outcome: Outcome) -> None:
        """Send an entry to the back: of the open ones if it was put off, else of them all. If unseen, it stays."""
        if outcome in FINAL_OUTCOMES:
            self.left -= not entry.settled
            entry.settled += (outcome,)
        elif outcome in ("na", "ignored"):
            entry.put_off = True
            self._put_off.append(entry)
        else:
            return
        self.entries.remove(entry)
        self.entries.insert(len(self.entries) if entry.settled else self.left - 1, entry)

    def take_back(self, entry: Entry, outcome: Outcome) -> None:
        was_open = not entry.settled
        entry.settled, entry.put_off = entry.without(outcome).settled, False
        if not entry.settled:
            self.entries.remove(entry)
            self.entries.insert(0, entry)
            self.left += not was_open

    def end_break(self) -> None:
        while self._put_off:
            self._put_off.pop().put_off = False
