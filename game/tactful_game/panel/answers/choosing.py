"""Answers that are buttons: a short scale, and a single or multiple choice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tactful_agent.conversation.chat.keys import numbers_in, option_keys, scale_keys
from tactful_agent.conversation.chat.messages import Choice
from tactful_game.panel.answers.area import EDIT, AnswerArea, place_anchors
from tactful_game.panel.layout import ANY_HEIGHT, Layout
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.shapes import split

LEAST_POINTS = 13  # labels that would have to be smaller go in a list


class ScaleButtons(AnswerArea):
    drafts = False

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        look, labels = layout.look, [layout.look.say(choice.label) for choice in answers]
        if not all(labels):
            specs = [ButtonSpec(c.id, str(c.value).replace("-", "−"), str(c.value), shows_key=False) for c in answers]
            cells = split(layout.take(look.room(56), 2), [1] * len(specs), 0)
            layout.buttons += zip(specs, cells, strict=True)
            place_anchors(layout, labels, [cell.centerx for cell in cells], most)
            return
        keys = scale_keys([choice.value for choice in answers], labels)
        specs = [
            ButtonSpec(choice.id, label, key, shows_key=not numbers_in(label))
            for choice, label, key in zip(answers, labels, keys, strict=True)
        ]
        room = layout.column.w // len(specs) - look.px(16), ANY_HEIGHT
        blocks = [look.block(label, 15, room) for label in labels]
        height = max(look.room(70), max(block.height for block in blocks) + look.room(34))
        if height <= most and all(block.points >= min(look.points(15), LEAST_POINTS) for block in blocks):
            layout.grid(specs, len(specs), height)
        else:
            _list(layout, specs, most)


class OptionButtons(AnswerArea):
    drafts = False

    def __init__(self, options: Mapping[str, str]) -> None:
        self._options = options
        self.findable = list(options.values())

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        _list(
            layout,
            numbered([ButtonSpec(choice.id, layout.look.say(choice.label)) for choice in answers], self._options),
            most,
        )


class OptionTicks(AnswerArea):
    def __init__(self, options: Mapping[str, str]) -> None:
        self._options = options
        self.findable = list(options.values())
        self.draft: set[str] = set()

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        specs = [ButtonSpec(EDIT + code, label, ticked=code in self.draft) for code, label in self._options.items()]
        _list(layout, numbered(specs, self._options), most)

    def edit(self, name: str) -> None:
        self.draft ^= {name}


def numbered(specs: list[ButtonSpec], codes: Iterable[str] = ()) -> list[ButtonSpec]:
    keys = option_keys([spec.label for spec in specs], codes)
    return [replace(spec, key=key) for spec, key in zip(specs, keys, strict=True)]


def _list(layout: Layout, specs: Sequence[ButtonSpec], most: int) -> None:
    """In as many columns as leave each label one line, and in more if the rows would not fit."""
    look, width, count = layout.look, layout.column.w, len(specs)
    widest = max(look.block(spec.label, 15, (width, ANY_HEIGHT)).width for spec in specs) + look.room(100)
    columns = min(count, max(1, min(width // widest, 4), -(-count // max(1, most // look.room(38)))))
    layout.grid(specs, columns, min(look.room(50), most // -(-count // columns)))
