"""What stays the same in every conversation of a study condition or a training run."""

from collections.abc import Iterable
from dataclasses import dataclass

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


@dataclass(frozen=True, slots=True)
class Setup:
    """In a `control` condition the chatbot keeps out of play."""

    parts: tuple[Part, ...]
    rules: RuleBook
    control: bool = False

    @property
    def items(self) -> list[Item]:
        return [item for part in self.parts for item in part.items]


def setup_of(blocks: Iterable[Block], rules: RuleBook, language: str, *, control: bool = False) -> Setup:
    """The parts come in the order in which they are asked."""
    parts = []
    for block in blocks:
        postponed = control and block.when == "during"
        parts.append(
            Part(block.id, block.items(language), "after" if postponed else block.when, block.shuffled, postponed)
        )
    return Setup(tuple(sorted(parts, key=lambda part: (WHENS.index(part.when), not part.postponed))), rules, control)
