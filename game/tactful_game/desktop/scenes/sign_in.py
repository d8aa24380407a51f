"""A study's first screen: the participant's ID."""

from collections.abc import Iterator

import pygame

from tactful_game.desktop.canvas import Sprite
from tactful_game.desktop.context import SceneContext
from tactful_game.desktop.scenes.card import CardScene
from tactful_game.panel.text_input import InputMethod, want_text
from tactful_game.panel.widgets.shapes import split
from tactful_game.panel.widgets.text_field import TextField
from tactful_game.pong.screens import Screens
from tactful_survey.questionnaire.participants import LONGEST_ID


class SignInScene(CardScene):
    """A card with a text field in the place of its title."""

    def __init__(self, context: SceneContext, screens: Screens) -> None:
        super().__init__(context, screens)
        self._input_method = InputMethod()
        self._look_of_field: object = None
        self._edits = 0

    def arrange(self) -> None:
        super().arrange()
        look = self.context.look
        self._kicker_row, field_row, self._body_row = split(self.layout.words, [3, 4, 6], look.px(6), down=True)
        if self._look_of_field is not look:
            self._look_of_field = look
            self._field = TextField(self.context.controls, field_row, self.card.title, longest=LONGEST_ID)

    def handle(self, event: pygame.Event) -> None:
        if self._input_method.confirms_word(event):
            return
        if self._field.process_event(event):
            self._edits += 1
            self.context.typed_id.edit(self._field.text)
            self.arrange()
        else:
            super().handle(event)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._input_method.pass_time(dt)
        want_text(self._field.rect)

    def sprites(self) -> Iterator[Sprite]:
        yield from super().sprites()
        yield Sprite(self._edits, self._field.rect, self._field.paint)

    def draw_words(self, surface: pygame.Surface) -> None:
        look = self.context.look
        kicker = look.wrapped(self.card.kicker.upper(), 14, self._kicker_row.size, bold=True)
        just_above_field = self._kicker_row.move(0, (self._kicker_row.h - kicker.height) // 2)
        kicker.draw(surface, just_above_field, look.colours.accent, centred=False)
        body = look.wrapped(self.card.body, 18, self._body_row.size)
        body.draw(surface, self._body_row, look.colours.muted, centred=False)
