"""What every scene does."""

from abc import ABC, abstractmethod

import pygame

from tactful_game.desktop.context import Context


class Scene(ABC):
    """One screen of the game.

    `handle` and `update` give the name of the way on, such as "pause" or "back", or None to stay.
    """

    pauses_chatbot = False

    def __init__(self, context: Context) -> None:
        self.context = context

    @property
    def changed(self) -> bool:
        """It needs to be drawn again."""
        return True

    @abstractmethod
    def arrange(self) -> None:
        """Place the buttons. It is called on entering the scene, and when the look changes."""

    @abstractmethod
    def handle(self, event: pygame.Event) -> str | None: ...

    @abstractmethod
    def update(self, dt: float) -> str | None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...
