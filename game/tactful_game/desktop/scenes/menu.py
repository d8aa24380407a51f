"""A card with words on the left and buttons on the right."""

from abc import abstractmethod
from typing import TYPE_CHECKING, NamedTuple

import pygame

from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.widgets.choices import Choice
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS
from tactful_game.panel.widgets.shapes import split

if TYPE_CHECKING:
    from tactful_game.desktop.app import App


class Words(NamedTuple):
    kicker: str
    title: str
    body: str


class Menu(Scene):
    columns = 1
    dead_seconds = 0.0  # so that a key meant for the game presses no button

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._age = 0.0
        self._shown: object = None

    @abstractmethod
    def words(self) -> Words: ...

    @abstractmethod
    def choices(self) -> list[Choice]: ...

    def escape(self) -> None:
        """What Esc does."""

    @property
    def changed(self) -> bool:
        return self.app.controls.dirty

    def arrange(self) -> None:
        look, stage, choices = self.app.look, self.app.stage, self.choices()
        size = min(look.room(900), stage.w - look.px(40)), min(look.room(290), stage.h - look.px(28))
        self._card = pygame.Rect((0, 0), size).move_to(center=stage.center)
        inner = self._card.inflate(-look.px(64), -look.px(40))
        self._text, buttons = split(inner, [1.75, 1] if self.columns == 1 else [1, 2.3], look.px(24))
        rows = -(-len(choices) // self.columns)
        buttons = buttons.move_to(height=min(buttons.h, rows * look.room(58))).move_to(centery=inner.centery)
        cells = [
            cell
            for column in split(buttons, [1] * self.columns, look.px(4))
            for cell in split(column, [1] * rows, look.px(2), down=True)
        ]
        self.app.controls.arrange(stage, zip(choices, cells, strict=False))
        self._shown = self._view()

    def handle(self, event: pygame.Event) -> None:
        controls, choice = self.app.controls, None
        if self._age < self.dead_seconds:
            return
        if event.type in MOUSE_EVENTS:
            choice = controls.mouse(event)
        elif event.type == pygame.KEYDOWN:
            if event.key in UP_KEYS + DOWN_KEYS:
                controls.set_focus(
                    ((controls.focus or 0) + (1 if event.key in DOWN_KEYS else -1)) % len(controls.buttons)
                )
            elif event.key in (*ENTER_KEYS, pygame.K_SPACE):
                choice = controls.focused
            elif event.key == pygame.K_ESCAPE:
                self.escape()
        if choice and choice.enabled:
            choice.action()

    def update(self, dt: float) -> None:
        self._age += dt
        if self._shown != self._view():
            self.arrange()

    def draw(self, surface: pygame.Surface) -> None:
        look, colours, words = self.app.look, self.app.look.colours, self.words()
        surface.blit(self.app.court.landscape)
        surface.blit(look.box(self._card.size, look.px(22), colours.card, colours.edge, look.px(1.5)), self._card)
        width, height = self._text.size
        kicker = look.block(words.kicker.upper(), 14, (width, height // 6), True)
        title = look.block(words.title, 50 if self.columns == 1 else 38, (width, int(height * 0.34)), True)
        gap = look.px(6)
        body = look.block(words.body, 18, (width, height - kicker.height - title.height - 2 * gap))
        y = self._text.centery - (kicker.height + title.height + body.height) // 2 - gap
        for block, colour in ((kicker, colours.accent), (title, colours.text), (body, colours.muted)):
            block.draw(surface, pygame.Rect(self._text.x, y, width, block.height), colour, "left")
            y += block.height + gap
        self.app.controls.paint(surface, look, show_focus=not self.app.chat_has_focus)

    def _view(self) -> object:
        return self.words(), self.choices(), self.app.chat_has_focus
