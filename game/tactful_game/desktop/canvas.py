"""Drawing only the parts of the window that have changed."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import pygame

from tactful_game.overlay import Chatbot


class Sprite(NamedTuple):
    """Something that `paint` draws within `area`. It looks the same for as long as its `key` is."""

    key: Hashable
    area: pygame.Rect
    paint: Callable[[pygame.Surface], object]
    on_top: bool = False  # of the chatbot


def picture(image: pygame.Surface, area: pygame.Rect | None = None) -> Sprite:
    """An image that never changes, by default in the window's top left corner."""
    place = area or image.get_rect()
    return Sprite(image, place, lambda surface: surface.blit(image, place))


class Canvas:
    """Remembers what is on the window. A new one draws everything."""

    def __init__(self) -> None:
        self._shown: set[tuple[Hashable, tuple[int, ...], bool]] | None = None
        self._covered = pygame.Rect()  # by the chatbot

    def draw(self, surface: pygame.Surface, sprites: Sequence[Sprite], chatbot: Chatbot | None) -> list[pygame.Rect]:
        """Bring the surface up to date, and give the areas that differ. Later sprites lie over earlier ones."""
        before, self._shown = self._shown, {(one.key, tuple(one.area), one.on_top) for one in sprites}
        below, above = [one for one in sprites if not one.on_top], [one for one in sprites if one.on_top]
        stale = [surface.get_rect()] if before is None else [pygame.Rect(area) for _, area, _ in before ^ self._shown]
        chat_changed = chatbot is not None and (before is None or chatbot.changed)
        if chat_changed:
            stale += [self._covered, *(one.area for one in above)]
        stale = _apart(area.clip(surface.get_rect()) for area in stale)
        _paint(surface, below, stale)
        if chatbot and chat_changed:
            self._covered = chatbot.draw(surface)
        elif chatbot:
            _paint(surface, [Sprite(None, self._covered, chatbot.draw)], stale)
        _paint(surface, above, stale)
        if chat_changed and self._covered:
            return _apart([*stale, self._covered])
        return stale


def _paint(surface: pygame.Surface, sprites: Sequence[Sprite], areas: Iterable[pygame.Rect]) -> None:
    places = [one.area for one in sprites]
    for area in areas:
        surface.set_clip(area)
        for index in area.collidelistall(places):
            sprites[index].paint(surface)
    surface.set_clip(None)


def _apart(areas: Iterable[pygame.Rect]) -> list[pygame.Rect]:
    """Join the areas that overlap, so that nothing is drawn twice."""
    joined: list[pygame.Rect] = []
    for area in map(pygame.Rect, filter(None, areas)):
        while (index := area.collidelist(joined)) >= 0:
            area.union_ip(joined.pop(index))
        joined.append(area)
    return joined
