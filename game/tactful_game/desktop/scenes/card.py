"""A card with words on the side where the language starts, and buttons on the other."""

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

import pygame

from tactful_agent.conversation.chat.waits import BURST_SECONDS
from tactful_game.desktop.canvas import Sprite, picture
from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.sheet import SPARED_HEIGHT
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS
from tactful_game.panel.widgets.shapes import split

SAFE_BUTTONS = ("play", "back")  # all that Space presses, since players repeat it to get on
STILL_SECONDS = 0.5
DOUBLE_CLICK_SECONDS = 0.5


class Words(NamedTuple):
    """`kicker` is the small line above the title."""

    kicker: str
    title: str
    body: str


class Card(Scene):
    """A menu. Unless `press` says otherwise, a button's id is the way on."""

    columns = 1
    size = 900, 290
    words_share = 1.75  # of the width, where the buttons have 1
    escape: str | None = None  # the way that Esc takes
    dead_seconds = 0.0  # so that a key meant for the game presses no button
    follows_play = False  # so the paddle's keys move the focus only once the player has been still

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._age = self._still_for = 0.0
        self._since_early_click = BURST_SECONDS
        self._gave_way = False
        self._shown: object = None

    @abstractmethod
    def words(self) -> Words: ...

    @abstractmethod
    def buttons(self) -> list[ButtonSpec]: ...

    def press(self, name: str) -> str | None:
        return name

    @property
    def settled(self) -> bool:
        """The player's keys are meant for this card."""
        return not self.follows_play or self._still_for >= STILL_SECONDS

    def content(self) -> Hashable:
        """All that `draw_words` shows."""
        return self.words()

    def title_that_stays(self) -> str:
        """While the card gives way."""
        return self.words().title

    def buttons_that_stay(self) -> list[ButtonSpec]:
        """While the card gives way."""
        return self.buttons()[:1]

    def is_interrupted(self) -> bool:
        return self.context.chatbot.interview.dialogue.waiting and not self.pauses_chatbot

    def arrange(self) -> None:
        look, stage, buttons = self.context.look, self.context.stage, self.buttons()
        if self._gave_way != self._gives_way():
            self._gave_way, self._still_for = not self._gave_way, 0.0
            self.context.controls.set_focus(self.first_focus)
        if self._gives_way():
            self._card = stage.move_to(height=look.room(SPARED_HEIGHT)).inflate(-look.px(40), -look.px(12))
            staying = [replace(one, primary=False) for one in self.buttons_that_stay()]
            shares = [max(1.0, 4.0 - len(staying)), *[1.0] * len(staying)]
            self.text_area, *cells = split(self._card.inflate(-look.px(32), -look.px(8)), shares, look.px(8))
            self._place(staying, cells)
            self._shown = self._view()
            return
        size = min(look.room(self.size[0]), stage.w - look.px(40)), min(look.room(self.size[1]), stage.h - look.px(28))
        self._card = pygame.Rect((0, 0), size).move_to(center=stage.center)
        if chatbot := self.context.signed_in:
            above = stage.move_to(height=chatbot.rect(stage.size).top).inflate(0, -look.px(16))
            self._card = self._card.move_to(center=above.center).clip(above)
        inner = self._card.inflate(-look.px(64), -look.px(40))
        self.text_area, side = split(inner, [self.words_share if self.columns == 1 else 0.435, 1], look.px(24))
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
        if event.type == pygame.KEYDOWN and not self.settled:
            self._still_for = 0.0
        if event.type == pygame.MOUSEBUTTONDOWN and self._too_soon_to_click():
            self._since_early_click = 0.0
            return None
        if self._age < self.dead_seconds:
            return None
        button = None
        if event.type in MOUSE_EVENTS:
            button = self.context.controls.mouse(event)
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE:
                return self.escape
            button = self._key(event.key)
        way = self.press(button.id) if button and button.enabled else None
        if way:
            self._age = 0.0  # for the way back
        return way

    def update(self, dt: float) -> None:
        chatbot = self.context.signed_in
        self._age += dt
        self._since_early_click += dt
        self._still_for = 0.0 if self.context.steering.direction and not self.settled else self._still_for + dt
        if chatbot and chatbot.fills_window:
            self._age = self._still_for = 0.0
        if self._shown != self._view():
            self.arrange()

    def sprites(self) -> Iterator[Sprite]:
        yield picture(self.context.court.landscape)
        yield Sprite((self.content(), self._gives_way()), self._card, self._paint)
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

    def _too_soon_to_click(self) -> bool:
        """The card has only just come, or clicks have gone on in a burst ever since."""
        return self._age < max(self.dead_seconds, DOUBLE_CLICK_SECONDS) or self._since_early_click < BURST_SECONDS

    def _key(self, key: int) -> ButtonSpec | None:
        """The button, if any, that a key presses. The focus does not wrap."""
        controls = self.context.controls
        if key in UP_KEYS + DOWN_KEYS and self.settled:
            wanted = 0 if controls.focus is None else controls.focus + (1 if key in DOWN_KEYS else -1)
            controls.set_focus(min(max(wanted, 0), len(controls.buttons) - 1))
        focused = controls.focused
        presses = key in ENTER_KEYS or (key == pygame.K_SPACE and focused is not None and focused.id in SAFE_BUTTONS)
        return focused if presses else None

    def _paint(self, surface: pygame.Surface) -> None:
        look, colours = self.context.look, self.context.look.colours
        surface.blit(look.box(self._card.size, look.px(22), colours.card, colours.edge, look.px(1.5)), self._card)
        if self._gives_way():
            title = look.block(self.title_that_stays(), 22, self.text_area.size, bold=True)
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
        """To a question, or to a long text of the chatbot's, it shrinks to its title and the buttons that stay."""
        chatbot, stage = self.context.signed_in, self.context.stage
        if chatbot is None:
            return False
        crowded = chatbot.rect(stage.size).top < self.context.look.room(220)
        return crowded or self.is_interrupted()

    def _view(self) -> object:
        chatbot = self.context.signed_in
        return (
            self.words(),
            self.buttons(),
            self._gives_way(),
            chatbot and chatbot.rect(self.context.stage.size),
        )
