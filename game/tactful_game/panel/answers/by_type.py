"""Which widget each type of item gets."""

from tactful_game.panel.answers.area import AnswerArea
from tactful_game.panel.answers.choosing import OptionButtons, OptionTicks, ScaleButtons
from tactful_game.panel.answers.slider import Slider
from tactful_game.panel.answers.typed import NumberEntry, TextEntry
from tactful_survey.questionnaire.item_types import FreeText, ItemType, MultipleChoice, Number, Scale, SingleChoice


def area_for(answer_type: ItemType) -> AnswerArea:
    match answer_type:
        case Scale():
            return Slider(answer_type) if answer_type.is_slider else ScaleButtons()
        case SingleChoice(options):
            return OptionButtons(options)
        case MultipleChoice(options):
            return OptionTicks(options)
        case Number():
            return NumberEntry(answer_type)
        case FreeText():
            return TextEntry(answer_type)
    raise NotImplementedError(answer_type)
