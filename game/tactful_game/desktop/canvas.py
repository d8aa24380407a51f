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


def picture(image: pygame.Surface, area: pygame.Rect | None = None, *, on_top: bool = False) -> Sprite:
    """An image that never changes, by default in the window's top left corner."""
    place = area or image.get_rect()
    return Sprite(image, place, lambda surface: surface.blit(image, place), on_top)


class Canvas:
    """Remembers what is on the window. A new one draws everything."""

    def __init__(self) -> None:
        self._shown: set[tuple[Hashable, tuple[int, ...], bool]] | None = None
        self._covered = pygame.Rect()  # by the chatbot

    def draw(self, surface: pygame.Surface, sprites: Sequence[Sprite], chatbot: Chatbot | None) -> list[pygame.Rect]:
        """Bring the surface up to date, and give the areas that differ. Later sprites lie over earlier ones."""
        below = [sprite for sprite in sprites if not sprite.on_top]
        above = [sprite for sprite in sprites if sprite.on_top]
        window = surface.get_rect()
        is_first = self._shown is None
        chat_changed = chatbot is not None and (is_first or chatbot.changed)

        # Find what is stale: wherever a sprite has come or gone, and all that a changed chatbot touches.
        shown = {(sprite.key, tuple(sprite.area), sprite.on_top) for sprite in sprites}
        stale = [window]
        if self._shown is not None:
            stale = [pygame.Rect(area) for _, area, _ in self._shown ^ shown]
        self._shown = shown
        if chat_changed:
            stale.append(self._covered)
            stale += [sprite.area for sprite in above]
        stale = _apart(area.clip(window) for area in stale)

        # Paint it, from the back to the front.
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
    places = [sprite.area for sprite in sprites]
    for area in areas:
        surface.set_clip(area)
        for index in area.collidelistall(places):
            sprites[index].paint(surface)
    surface.set_clip(None)


def _apart(areas: Iterable[pygame.Rect]) -> list[pygame.Rect]:
    """Join the areas that overlap, so that nothing is drawn twice."""
    joined: list[pygame.Rect] = []
    for area in areas:
        if not area:
            continue
        while (index := area.collidelist(joined)) >= 0:
            area = area.union(joined.pop(index))
        joined.append(area)
    return joined
