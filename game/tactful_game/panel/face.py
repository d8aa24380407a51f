"""Pip's face: a Pong ball that grew an antenna, with a paddle for each ear."""

from math import cos, pi, sin

import pygame

from tactful_agent.view.view import Mood
from tactful_game.panel.widgets.look import Palette

_GRID = 100


def face(size: int, mood: Mood, colours: Palette, own: pygame.Surface | None = None) -> pygame.Surface:
    """Drawn on a grid of 100, at three times the size, and scaled down. A host's `own` picture has no moods."""
    if own:
        square = pygame.Surface([max(own.size)] * 2, pygame.SRCALPHA)
        square.blit(own, own.get_rect(center=square.get_rect().center))
        if square.width > size:
            return pygame.transform.smoothscale(square, (size, size))
        return pygame.transform.scale(square, (size, size))  # which keeps pixel art sharp
    unit = 3 * size / _GRID
    skin = pygame.Color(colours.accent)
    trim = pygame.Color(colours.warm)
    light = colours.text
    if mood == "asleep":
        skin = pygame.Color(colours.quiet_text).lerp(colours.panel, 0.45)
        trim = skin
        light = colours.quiet_text
    image = pygame.Surface((3 * size, 3 * size), pygame.SRCALPHA)
    image.fill((*skin[:3], 0))

    def box(colour: pygame.typing.ColorLike, x: float, y: float, w: float, h: float, radius: float) -> None:
        pygame.draw.rect(image, colour, (x * unit, y * unit, w * unit, h * unit), border_radius=round(radius * unit))

    def dot(colour: pygame.typing.ColorLike, x: float, y: float, radius: float) -> None:
        pygame.draw.circle(image, colour, (x * unit, y * unit), radius * unit)

    def smile(x: float, y: float, width: float, depth: float) -> None:
        for step in range(25):
            dot(light, x + width * cos(pi * step / 24), y + depth * sin(pi * step / 24), 1.7)

    # The antenna, the ears, the head and its screen
    box(skin, 48.5, 10, 3, 16, 1)
    dot(trim, 50, 8, 6)
    box(trim, 1, 44, 7, 32, 3.5)
    box(trim, 92, 44, 7, 32, 3.5)
    dot(skin, 50, 60, 39)
    box(colours.panel, 21, 39, 58, 43, 19)

    # The eyes and the mouth
    for x in (38, 62):
        if mood == "asleep":
            smile(x, 57, 5.5, 3.5)
        elif mood == "happy":
            smile(x, 58, 5.5, -6)
        else:
            box(light, x - 4, 48, 8, 14, 4)
    if mood == "happy":
        smile(50, 68, 8, 6)
    elif mood == "asking":
        smile(50, 68, 5, 4)
    return pygame.transform.smoothscale(image, (size, size))
