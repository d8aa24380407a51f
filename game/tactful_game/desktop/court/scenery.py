"""Each level's backdrop, painted once for a window size."""

from dataclasses import dataclass
from random import Random

import pygame

from tactful_game.panel.widgets import shapes
from tactful_game.panel.widgets.look import Look, theme
from tactful_game.pong import physics


@dataclass(frozen=True)
class LevelStyle:
    """A level's name and colours, from theme.toml. `sky` runs from top to bottom."""

    scenery: str
    sky: list[str]
    line: str
    player: str
    opponent: str


def level_style(level: int, *, high_contrast: bool = False) -> LevelStyle:
    style = LevelStyle(**theme()["level"][level - 1])
    if high_contrast:
        return LevelStyle("none", ["#000000", "#000000"], style.line, "#00ffff", "#ffff00")
    return style


def landscape(size: tuple[int, int], court: pygame.Rect, style: LevelStyle) -> pygame.Surface:
    image = pygame.Surface(size)
    top, bottom = map(pygame.Color, style.sky)
    for y in range(size[1]):
        image.fill(top.lerp(bottom, y / size[1]), (0, y, size[0], 1))
    if paint := _SCENERY.get(style.scenery):
        paint(image, court, pygame.Color(style.line), top.lerp(bottom, 0.5))
    return image


def with_markings(look: Look, scene: pygame.Surface, court: pygame.Rect, style: LevelStyle) -> pygame.Surface:
    image, line, dark = scene.copy(), pygame.Color(style.line), pygame.Color(style.sky[0])
    frame, unit = court.inflate(look.px(6), look.px(6)), court.h / physics.HEIGHT
    image.blit(shapes.rounded_box(frame.size, look.px(16), (*dark[:3], 70), line, look.px(2)), frame)
    marking = line if look.high_contrast else line.lerp(dark, 0.5)
    dash = shapes.rounded_box((max(2, round(5 * unit)), round(22 * unit)), round(3 * unit), marking)
    for step in range(12):
        image.blit(dash, dash.get_rect(center=(court.centerx, court.y + court.h * (step + 0.5) / 12)))
    return image


def _ripples(image: pygame.Surface, court: pygame.Rect, line: pygame.Color, sky: pygame.Color) -> None:
    for ring in range(1, 11):
        colour = sky.lerp(line, 0.42 - 0.036 * ring)
        pygame.draw.aacircle(image, colour, court.center, court.h * 0.15 * ring**1.05, max(1, court.h // 200))


def _sun(image: pygame.Surface, court: pygame.Rect, line: pygame.Color, sky: pygame.Color) -> None:
    horizon, radius = court.y + int(court.h * 0.74), int(court.h * 0.42)
    for height in range(int(radius * 1.25)):
        if height > radius * 0.7 or height % max(2, radius // 7) > (radius * 0.7 - height) / 11:
            half = max(0.0, radius**2 - (height - radius / 4) ** 2) ** 0.5
            colour = pygame.Color("#d6247f").lerp("#ff7a3d", height / radius / 1.25)
            image.fill(colour, (court.centerx - half, horizon - height, 2 * half, 1))
    width, depth = image.get_width(), image.get_height() - horizon
    grid = sky.lerp(line, 0.3)
    for step in range(5):
        image.fill(grid, (0, horizon + depth * (step / 4.4) ** 1.7, width, 1))
    for step in range(-14, 15):
        far, near = (court.centerx + step * width * share for share in (0.04, 0.11))
        pygame.draw.aaline(image, grid, (far, horizon), (near, horizon + depth))


def _stars(image: pygame.Surface, court: pygame.Rect, line: pygame.Color, sky: pygame.Color) -> None:
    rng, (width, height) = Random(3), image.get_size()
    for _ in range(220):
        place, size = (rng.random() * width, rng.random() * height), rng.random() ** 4
        pygame.draw.aacircle(image, sky.lerp("#ffffff", 0.25 + 0.45 * size), place, 1 + size * court.h / 330)
    centre, radius = (court.x + court.w * 0.7, court.y + court.h * 0.3), court.h * 0.17
    pygame.draw.aacircle(image, sky.lerp(line, 0.5), centre, radius)
    pygame.draw.aacircle(image, sky.lerp(line, 0.26), [at + radius * 0.1 for at in centre], radius * 0.86)


_SCENERY = {"ripples": _ripples, "sun": _sun, "stars": _stars}
