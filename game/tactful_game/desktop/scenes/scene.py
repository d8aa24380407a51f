"""What every scene does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

import pygame

from tactful_game.desktop.canvas import Sprite
from tactful_game.desktop.context import Context


class Scene(ABC):
    """One screen of the game.

    `handle` and `update` give the name of the way on, such as "pause" or "back", or None to stay.
    """

    pauses_chatbot = False
    first_focus: int | None = 0  # the place of the button that has the focus on entering

    def __init__(self, context: Context) -> None:
        self.context = context
        self._button_changes = 0

    @abstractmethod
    def arrange(self) -> None:
        """Place the buttons. It is called on entering the scene, and when the look changes."""

    @abstractmethod
    def handle(self, event: pygame.Event) -> str | None: ...

    @abstractmethod
    def update(self, dt: float) -> str | None: ...

    @abstractmethod
    def sprites(self) -> Iterator[Sprite]:
        """What it shows now, from the back to the front."""

    def button_sprite(self, *, show_focus: bool) -> Sprite:
        controls = self.context.controls
        self._button_changes += controls.dirty
        controls.dirty = False
        first, *others = (button.cell for button in controls.buttons)
        paint = partial(controls.paint, show_focus=show_focus)
        return Sprite((self._button_changes, show_focus), first.unionall(others), paint)
