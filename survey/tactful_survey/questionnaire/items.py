"""An item as it is asked: in one language, with its type and all that is shown beside it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field

from tactful_survey.questionnaire.item_types import ItemType, Scale, Value, matches
from tactful_survey.schema import Checked, Id

_ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


@dataclass(frozen=True, slots=True)
class ShowIf(Checked):
    """A follow-up is asked only once `item` has been given one of these answers."""

    item: Id
    answers: Annotated[tuple[int | float | str, ...], Field(alias="is", min_length=1), _ONE_OR_MORE]

    def holds(self, answer: Value | None) -> bool:
        return matches(answer, self.answers)


@dataclass(frozen=True, slots=True)
class Item:
    """One question of an instrument, in one language."""

    id: str
    text: str
    answer_type: ItemType
    instructions: str = ""
    subscale: str | None = None
    reversed: bool = False
    sensitive: bool = False
    in_language: bool = True  # its text is in the language that was asked for
    not_applicable: str | None = None  # that button's label, if it has one. Empty for the chatbot's own words
    expected: Value | None = None  # the right answer to an attention check
    show_if: ShowIf | None = None

    @property
    def type(self) -> str:
        return self.answer_type.name

    @property
    def wording(self) -> str:
        """Its text or, for a pair of opposites that has none, its two ends."""
        if self.text or not isinstance(self.answer_type, Scale):
            return self.text
        return f"{self.answer_type.labels[0]} / {self.answer_type.labels[-1]}"
