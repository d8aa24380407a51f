"""What every scene does."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import pygame

if TYPE_CHECKING:
    from tactful_game.desktop.app import App


class Scene(ABC):
    pauses_chatbot = False

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def changed(self) -> bool:
        """It needs to be drawn again."""
        return True

    @abstractmethod
    def arrange(self) -> None:
        """Place the buttons. It is called on entering the scene, and when the look changes."""

    @abstractmethod
    def handle(self, event: pygame.Event) -> None: ...

    @abstractmethod
    def update(self, dt: float) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...
