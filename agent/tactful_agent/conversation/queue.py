"""The items, in the order in which they are tried. Whether one may be asked is for the guard to say."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tactful_agent.conversation.setup import Part
from tactful_survey.questionnaire.item_types import Value
from tactful_survey.questionnaire.items import Item, ShowIf
from tactful_survey.storage.records import Outcome

FINAL_OUTCOMES = ("valid", "skipped", "not_applicable")
FINAL_OFFERS = 2  # how often an item is shown in a form, or for one request on the final screen


@dataclass(slots=True, eq=False)
class Entry:
    """An item, and what has become of it. An `each_level` item has a new entry for each level."""

    item: Item
    part: Part
    position: int  # in the order that was drawn
    in_form: bool = False
    first_occasion: int = 1
    settled: tuple[Outcome, ...] = ()  # its final outcomes, one for each occasion
    put_off: bool = False  # since the player last played
    unanswered: int = 0  # how often it was read, and then put off or ignored
    offers: int = 0  # since the player last asked for more
    called_for: bool = False  # a follow-up to an answer that was given in an earlier playthrough

    @property
    def show_if(self) -> ShowIf | None:
        """The answer that it still waits for, if any."""
        return None if self.called_for else self.item.show_if

    def stands_like(self, other: "Entry") -> bool:
        """The rules cannot tell the two apart."""
        return (
            self.settled == other.settled
            and self.put_off == other.put_off
            and self.unanswered == other.unanswered
            and self.item.sensitive == other.item.sensitive
            and self.item.in_language == other.item.in_language
        )

    def without(self, outcome: Outcome) -> "Entry":
        """A copy, as it would be if this, its last outcome, were taken back."""
        settled = self.settled[:-1] if outcome in FINAL_OUTCOMES else self.settled
        return replace(self, settled=settled, put_off=False, unanswered=self.unanswered - (outcome == "na"))


class ItemQueue:
    """The items of the policy, or of one form. The first `left` entries are open, and the settled ones follow.

    A follow-up is among the entries only while its `show_if` holds.
    """

    def __init__(self, entries: list[Entry]) -> None:
        self.follow_ups = [entry for entry in entries if entry.item.show_if and not entry.called_for]
        self.entries = [entry for entry in entries if not entry.show_if] if self.follow_ups else entries
        self.left = len(self.entries)
        self.given_up = False  # a form whose remaining items cannot be asked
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
            entry.unanswered += 1
            self._put_off.append(entry)
        else:
            return
        self.entries.remove(entry)
        self.entries.insert(len(self.entries) if entry.settled else self.left - 1, entry)

    def take_back(self, entry: Entry, outcome: Outcome) -> None:
        was_open, before = not entry.settled, entry.without(outcome)
        entry.settled, entry.put_off, entry.unanswered = before.settled, False, before.unanswered
        self.given_up = False
        if not entry.settled:
            self.entries.remove(entry)
            self.entries.insert(0, entry)
            self.left += not was_open

    def follow(self, answers: Mapping[str, Value]) -> None:
        """Bring in, at their places, the follow-ups that these answers call for, and take out the others."""
        for entry in self.follow_ups:
            wanted = entry.item.show_if and entry.item.show_if.holds(answers.get(entry.item.show_if.item))
            if wanted and entry not in self.entries:
                later = (
                    n for n, other in enumerate(self.remaining()) if other.position > entry.position or other.put_off
                )
                self.entries.insert(next(later, self.left), entry)
                self.left += 1
            elif not wanted and entry in self.remaining():
                self.entries.remove(entry)
                self.left -= 1

    def end_break(self) -> None:
        while self._put_off:
            self._put_off.pop().put_off = False
