"""A card with words on the side where the language starts, and buttons on the other."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pygame

from tactful_game.desktop.canvas import Sprite, picture
from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.sheet import SPARED_HEIGHT
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS
from tactful_game.panel.widgets.shapes import split


class Words(NamedTuple):
    """`kicker` is the small line above the title."""

    kicker: str
    title: str
    body: str


class Card(Scene):
    """A menu. Unless `press` says otherwise, a button's id is the way on."""

    columns = 1
    escape: str | None = None  # the way that Esc takes
    dead_seconds = 0.0  # so that a key meant for the game presses no button

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._age = 0.0
        self._shown: object = None

    @abstractmethod
    def words(self) -> Words: ...

    @abstractmethod
    def buttons(self) -> list[ButtonSpec]: ...

    def press(self, name: str) -> str | None:
        return name

    def arrange(self) -> None:
        look, stage, buttons = self.context.look, self.context.stage, self.buttons()
        if self._gives_way():
            self._card = stage.move_to(height=look.room(SPARED_HEIGHT)).inflate(-look.px(40), -look.px(12))
            self.text_area, cell = split(self._card.inflate(-look.px(32), -look.px(8)), [3, 1], look.px(8))
            self._place([replace(buttons[0], primary=False)], [cell])
            self.context.controls.set_focus(0)
            self._shown = self._view()
            return
        size = min(look.room(900), stage.w - look.px(40)), min(look.room(290), stage.h - look.px(28))
        self._card = pygame.Rect((0, 0), size).move_to(center=stage.center)
        if chatbot := self.context.signed_in:
            above = stage.move_to(height=chatbot.rect(stage.size).top).inflate(0, -look.px(16))
            self._card = self._card.move_to(center=above.center).clip(above)
        inner = self._card.inflate(-look.px(64), -look.px(40))
        self.text_area, side = split(inner, [1.75, 1] if self.columns == 1 else [1, 2.3], look.px(24))
        rows = -(-len(buttons) // self.columns)
        side = side.move_to(height=min(side.h, rows * look.room(58))).move_to(centery=inner.centery)
        cells = [
            cell
            for column in split(side, [1] * self.columns, look.px(4))
            for cell in split(column, [1] * rows, look.px(2), down=True)
        ]
        self._place(buttons, cells)
        self._shown = self._view()

    def handle(self, event: pygame.Event) -> str | None:
        controls, button = self.context.controls, None
        if self._age < self.dead_seconds:
            return None
        if event.type in MOUSE_EVENTS:
            button = controls.mouse(event)
        elif event.type == pygame.KEYDOWN:
            if event.key in UP_KEYS + DOWN_KEYS:
                step = 1 if event.key in DOWN_KEYS else -1
                controls.set_focus(((controls.focus or 0) + step) % len(controls.buttons))
            elif event.key in (*ENTER_KEYS, pygame.K_SPACE):
                button = controls.focused
            elif event.key == pygame.K_ESCAPE:
                return self.escape
        return self.press(button.id) if button and button.enabled else None

    def update(self, dt: float) -> None:
        chatbot = self.context.signed_in
        self._age = 0.0 if chatbot and chatbot.fills_window else self._age + dt
        if self._shown != self._view():
            self.arrange()

    def sprites(self) -> Iterator[Sprite]:
        yield picture(self.context.court.landscape)
        yield Sprite((self.words(), self._gives_way()), self._card, self._paint)
        yield self.button_sprite(show_focus=not self._chat_has_focus())

    def draw_words(self, surface: pygame.Surface) -> None:
        look, colours, words = self.context.look, self.context.look.colours, self.words()
        width, height = self.text_area.size
        kicker = look.block(words.kicker.upper(), 14, (width, height // 6), bold=True)
        title = look.block(words.title, 50 if self.columns == 1 else 38, (width, int(height * 0.34)), bold=True)
        gap = look.px(6)
        body = look.block(words.body, 18, (width, height - kicker.height - title.height - 2 * gap))
        y = self.text_area.centery - (kicker.height + title.height + body.height) // 2 - gap
        for block, colour in ((kicker, colours.accent), (title, colours.text), (body, colours.muted)):
            block.draw(surface, pygame.Rect(self.text_area.x, y, width, block.height), colour, centred=False)
            y += block.height + gap

    def _paint(self, surface: pygame.Surface) -> None:
        look, colours = self.context.look, self.context.look.colours
        surface.blit(look.box(self._card.size, look.px(22), colours.card, colours.edge, look.px(1.5)), self._card)
        if self._gives_way():
            title = look.block(self.words().title, 22, self.text_area.size, bold=True)
            title.draw(surface, self.text_area, colours.muted, centred=False)
        else:
            self.draw_words(surface)

    def _place(self, buttons: list[ButtonSpec], cells: list[pygame.Rect]) -> None:
        look = self.context.look
        self.text_area = look.mirrored(self.text_area, self._card)
        self.context.controls.arrange(zip(buttons, (look.mirrored(cell, self._card) for cell in cells), strict=False))

    def _chat_has_focus(self) -> bool:
        return self.context.signed_in is not None and self.context.signed_in.has_focus

    def _gives_way(self) -> bool:
        """To a question, or to a long text of the chatbot's, it shrinks to its title and its first button."""
        chatbot, stage = self.context.signed_in, self.context.stage
        if chatbot is None:
            return False
        crowded = chatbot.rect(stage.size).top < self.context.look.room(220)
        return crowded or (chatbot.waiting and not self.pauses_chatbot)

    def _view(self) -> object:
        chatbot = self.context.signed_in
        return (
            self.words(),
            self.buttons(),
            self._gives_way(),
            chatbot and chatbot.rect(self.context.stage.size),
        )
