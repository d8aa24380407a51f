"""What stays the same in every conversation of a study condition or a training run."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tactful_survey.questionnaire.blocks import WHENS, Block, When
from tactful_survey.questionnaire.items import Item
from tactful_survey.sleec import RuleBook


@dataclass(frozen=True, slots=True)
class Part:
    """A block as one condition meets it, in one language. `postponed`: a `during` block that comes after play."""

    id: str
    items: tuple[Item, ...]
    when: When = "during"
    shuffled: bool = True
    postponed: bool = False


@dataclass(frozen=True)
class Setup:
    """The parts, in the order in which they are asked, and the rules. In a `control` the chatbot keeps out of play.

    The state names items by their ids, and this is where they are looked up.
    """

    parts: tuple[Part, ...]
    rules: RuleBook
    control: bool = False

    @cached_property
    def items(self) -> list[Item]:
        return [item for part in self.parts for item in part.items]

    @cached_property
    def item_by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.items}

    @cached_property
    def part_of(self) -> dict[str, Part]:
        """By the id of an item."""
        return {item.id: part for part in self.parts for item in part.items}

    @cached_property
    def follow_ups(self) -> list[Item]:
        return [item for item in self.items if item.show_if]

    @cached_property
    def has_forms(self) -> bool:
        return any(part.when != "during" for part in self.parts)


def setup_of(blocks: Iterable[Block], rules: RuleBook, language: str, *, control: bool = False) -> Setup:
    parts = []
    for block in blocks:
        postponed = control and block.when == "during"
        when = "after" if postponed else block.when
        parts.append(Part(block.id, block.items(language), when, block.shuffled, postponed))
    parts.sort(key=lambda part: (WHENS.index(part.when), not part.postponed))
    return Setup(tuple(parts), rules, control)
