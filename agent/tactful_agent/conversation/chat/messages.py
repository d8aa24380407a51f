"""The plain data of a dialogue: messages, choices and the last page."""

from dataclasses import dataclass
from typing import Literal

from tactful_agent.conversation.chat.words import Line, verbatim
from tactful_survey.questionnaire.item_types import Scale, SingleChoice, Value
from tactful_survey.questionnaire.items import Item
from tactful_survey.storage.records import Outcome

DECLINES: dict[str, Outcome] = {"skip": "skipped", "later": "na", "not_applicable": "not_applicable"}  # by choice


@dataclass(frozen=True)
class Message:
    line: Line
    kind: Literal["chatbot", "player", "item"] = "chatbot"
    lead: Line | None = None  # a smaller line above it


@dataclass(frozen=True)
class Choice:
    """Something that the player can reply. An answer has a `value`."""

    id: str
    label: Line
    enabled: bool = True
    value: Value | None = None


@dataclass(frozen=True)
class Ending:
    """The study's last page. Each part may be empty."""

    debrief: str = ""
    completion_code: str = ""
    exit_link: str = ""

    def __bool__(self) -> bool:
        return bool(self.debrief or self.completion_code or self.exit_link)


def choices_for(item: Item, *, skip_offered: bool = True, later_offered: bool = True) -> list[Choice]:
    """A short scale and a single choice have a choice for each answer. Any other answer is drafted, then submitted."""
    answers: dict[Value, str] = {}
    match item.answer_type:
        case Scale(values, labels) if not item.answer_type.is_slider:
            answers = dict(zip(values, labels, strict=True))
        case SingleChoice(options):
            answers = dict(options.items())
    choices = [Choice(f"answer {value}", verbatim(label), value=value) for value, label in answers.items()]
    choices = choices or [Choice("submit", Line("submit"))]
    if (own := item.not_applicable) is not None:
        choices.append(Choice("not_applicable", verbatim(own) if own else Line("not_applicable")))
    choices.append(Choice("skip", Line("skip"), enabled=skip_offered))
    if later_offered:
        choices.append(Choice("later", Line("later")))
    return choices
