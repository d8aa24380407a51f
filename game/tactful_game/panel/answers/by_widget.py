"""Which area draws each of the view's widgets."""

from tactful_agent.conversation.chat.widgets import (
    NumberWidget,
    OptionsWidget,
    ScaleWidget,
    SliderWidget,
    TextWidget,
    TicksWidget,
    Widget,
)
from tactful_game.panel.answers.area import AnswerArea
from tactful_game.panel.answers.choosing import OptionButtons, OptionTicks, ScaleButtons
from tactful_game.panel.answers.slider import Slider
from tactful_game.panel.answers.typed import NumberEntry, TextEntry


def new_area(widget: Widget) -> AnswerArea:
    match widget:
        case ScaleWidget():
            return ScaleButtons(widget)
        case SliderWidget():
            return Slider(widget)
        case OptionsWidget():
            return OptionButtons(widget)
        case TicksWidget():
            return OptionTicks(widget)
        case NumberWidget():
            return NumberEntry(widget)
        case TextWidget():
            return TextEntry(widget)
    raise NotImplementedError(widget)
