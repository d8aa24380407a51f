"""The pool of items, in the order in which they are tried. Whether one may be asked is for the guard to say."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from tactful_survey.questionnaire.instrument import Item
from tactful_survey.storage.records import Outcome
from tactful_survey.vocabulary import ItemFacts


@dataclass(slots=True, eq=False)
class Card:
    item: Item
    facts: ItemFacts
    offers: int = 0  # since the player last asked for more
    settled: tuple[Outcome, ...] = ()  # its answers and skips, one for each occasion


class Pool:
    """The first `left` cards are still open, and the answered and skipped ones follow."""

    def __init__(self, items: Iterable[Item], foreign: frozenset[str], rng: Random) -> None:
        self.cards = [
            Card(
                item,
                {
                    "itemAnswered": False,
                    "itemSkipped": False,
                    "itemPutOff": False,
                    "itemSensitive": item.sensitive,
                    "itemInStudyLanguage": item.id not in foreign,
                },
            )
            for item in items
        ]
        rng.shuffle(self.cards)
        self.left = self.size = len(self.cards)
        self._put_off: list[Card] = []

    def remaining(self) -> list[Card]:
        return self.cards[: self.left]

    def settle(self, card: Card, outcome: Outcome) -> None:
        """Send a card to the back: of the open ones if it was put off, else of them all."""
        if outcome in ("unseen", "stopped"):
            return
        was_open = self._take(card)
        if outcome in ("valid", "skipped"):
            card.settled += (outcome,)
            card.facts["itemAnswered" if outcome == "valid" else "itemSkipped"] = True
            self.cards.append(card)
            return
        card.facts["itemPutOff"] = True
        self._put_off.append(card)
        self.cards.insert(self.left if was_open else self.size, card)
        self.left += was_open

    def facts_without(self, card: Card, outcome: Outcome) -> ItemFacts:
        """A card's facts as they would be if its last outcome were taken back."""
        settled = card.settled[:-1] if outcome in ("valid", "skipped") else card.settled
        return card.facts | {
            "itemAnswered": "valid" in settled,
            "itemSkipped": "skipped" in settled,
            "itemPutOff": False,
        }

    def reopen(self, card: Card, outcome: Outcome) -> None:
        card.facts = self.facts_without(card, outcome)
        card.settled = card.settled[:-1] if outcome in ("valid", "skipped") else card.settled
        if not card.settled:
            self._take(card)
            self.cards.insert(0, card)
            self.left += 1

    def drop_sensitive(self) -> None:
        """The player said no to them, before anything was asked."""
        self.cards = [card for card in self.cards if not card.item.sensitive]
        self.left = self.size = len(self.cards)

    def end_break(self) -> None:
        while self._put_off:
            self._put_off.pop().facts["itemPutOff"] = False

    def _take(self, card: Card) -> bool:
        place = self.cards.index(card)
        del self.cards[place]
        was_open = place < self.left
        self.left -= was_open
        return was_open
