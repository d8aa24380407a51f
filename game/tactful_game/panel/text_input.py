"""SDL's text input. While it is on, an input method may take any key for itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import pygame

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
