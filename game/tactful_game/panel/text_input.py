"""SDL's text input. While it is on, an input method may take any key for itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import pygame

from tactful_game.panel.widgets.controls import ENTER_KEYS

CONFIRMING_SECONDS = 0.1

_collected: ContextVar[list[pygame.Rect] | None] = ContextVar("text fields", default=None)


def want_text(field: pygame.Rect) -> None:
    """Call it in every frame in which a text field has the keyboard. It never turns a host's text input off."""
    if (fields := _collected.get()) is not None:
        fields.append(field)
    elif pygame.display.get_init():
        start_text_input(field)


def start_text_input(field: pygame.Rect) -> None:
    """An input method shows its candidates by `field`, which is in the window's coordinates."""
    pygame.key.start_text_input()
    pygame.key.set_text_input_rect(field)


@contextmanager
def collecting_text_fields() -> Iterator[list[pygame.Rect]]:
    """For a window that switches text input itself. The fields that want text meanwhile are only listed."""
    fields: list[pygame.Rect] = []
    token = _collected.set(fields)
    try:
        yield fields
    finally:
        _collected.reset(token)


class InputMethod:
    """Knows the Enter that confirms a word. Some input methods send that key before the word, and some just after."""

    def __init__(self) -> None:
        self._composing = False
        self._since_word = CONFIRMING_SECONDS

    def pass_time(self, dt: float) -> None:
        self._since_word += dt

    def confirms_word(self, event: pygame.Event) -> bool:
        """Pass it every event."""
        if event.type == pygame.TEXTEDITING and event.text:
            self._composing = True
        elif event.type in (pygame.TEXTEDITING, pygame.TEXTINPUT, pygame.WINDOWFOCUSLOST) and self._composing:
            self._composing = False
            self._since_word = 0.0
        is_enter = event.type == pygame.KEYDOWN and event.key in ENTER_KEYS
        return is_enter and (self._composing or self._since_word < CONFIRMING_SECONDS)
