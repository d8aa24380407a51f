"""One level's court at one size."""

from collections.abc import Iterator
from functools import cache

import pygame

from tactful_game.desktop.canvas import Sprite, picture
from tactful_game.desktop.court import scenery
from tactful_game.panel.widgets import shapes
from tactful_game.panel.widgets.look import Look
from tactful_game.pong import physics
from tactful_game.pong.effects import TRAIL_STEPS, Effects
from tactful_game.pong.physics import Level, Pong

MARGIN = 10  # round the court, for its frame
FLASH_STEPS = 8


class Court:
    """It is as large as the window allows. What differs by side is keyed by whether the side is the player's."""

    def __init__(self, look: Look, stage: pygame.Rect, number: int, level: Level) -> None:
        self._look = look
        style = scenery.level_style(number, high_contrast=look.high_contrast)
        room = stage.inflate(-2 * look.px(MARGIN), -2 * look.px(MARGIN))
        self.unit = unit = max(0.02, min(room.h / physics.HEIGHT, room.w / physics.WIDTH))
        self.rect = pygame.Rect(0, 0, physics.WIDTH * unit, physics.HEIGHT * unit).move_to(center=stage.center)
        self.colours = {True: style.player, False: style.opponent}
        self.landscape = scenery.landscape(stage.size, self.rect, style)
        self._backdrop = scenery.with_markings(look, self.landscape, self.rect, style)
        self._write_names(number)
        paddle = round(physics.PADDLE_WIDTH * unit), round(level.paddle * unit)
        radius = max(1, round(physics.BALL_RADIUS * unit))
        self._paddles = {side: self._glowing(paddle, colour) for side, colour in self.colours.items()}
        self._flashes = [
            shapes.rounded_box(paddle, paddle[0] // 3, (255, 255, 255, 255 * step // FLASH_STEPS))
            for step in range(FLASH_STEPS + 1)
        ]
        self._ball = self._glowing((2 * radius, 2 * radius), "#ffffff")
        self._spark = cache(shapes.disc)
        sizes = [(step + 1) / TRAIL_STEPS for step in range(TRAIL_STEPS)]
        self._trails = {
            side: [
                shapes.disc(max(1, round(radius * size**0.7)), (*pygame.Color(colour)[:3], round(70 * size)))
                for size in sizes
            ]
            for side, colour in self.colours.items()
        }

    def area(self, x: float, y: float, width: float, height: float) -> pygame.Rect:
        """Where a rectangle in the court's own units lies in the window."""
        return pygame.Rect(self._in_window(x, y), (max(1, width * self.unit), max(1, height * self.unit)))

    def height_at(self, window_y: int) -> float:
        return (window_y - self.rect.y) / self.unit

    def ground(self, game: Pong, effects: Effects | None) -> Iterator[Sprite]:
        """The backdrop and the scores."""
        yield picture(self._backdrop)
        for side, score in ((True, game.score), (False, game.opponent_score)):
            cheer = effects.cheer[side] if effects else 0
            yield self._score(score, round(48 * self.unit * cheer * (1 - cheer)), players=side)

    def pieces(self, game: Pong, at: list[float], effects: Effects | None, *, ball: bool) -> Iterator[Sprite]:
        """The paddles, the ball, and what trails and flies from them."""
        x, y, *paddles = at
        if effects:
            for image, place in zip(reversed(self._trails[game.vx > 0]), reversed(effects.trail), strict=False):
                yield self._put(image, *place)
        middle = physics.PADDLE_MARGIN + physics.PADDLE_WIDTH / 2
        for side, across, height in zip((True, False), (middle, physics.WIDTH - middle), paddles, strict=True):
            yield self._put(self._paddles[side], across, height)
            if effects and effects.flash[side]:
                yield self._put(self._flashes[round(FLASH_STEPS * effects.flash[side])], across, height)
        if ball:
            yield self._put(self._ball, x, y)
        for spark in effects.sparks if effects else ():
            image = self._spark(round(1 + 4 * spark.life * self.unit), self.colours[spark.by_player])
            yield self._put(image, spark.x, spark.y)

    def _column(self, top: float, height: float, *, players: bool) -> pygame.Rect:
        """A part of one side's scoreboard."""
        return self.area(physics.MIDDLE - 70 + (-145 if players else 145), top, 140, height)

    def _write_names(self, number: int) -> None:
        look, image = self._look, self._backdrop
        level = look.say("level", number=number) + "\n" + look.say(f"level_{number}")
        look.write(image, level, 16, self.area(60, 4, 130, 46), look.colours.muted)
        for side, name in ((True, "you"), (False, "computer")):
            look.write(
                image, look.say(name).upper(), 16, self._column(76, 24, players=side), self.colours[side], bold=True
            )

    def _score(self, score: int, jump: int, *, players: bool) -> Sprite:
        look, colour = self._look, self.colours[players]
        digit, dots = self._column(8, 74, players=players).move(0, -jump), self._column(100, 16, players=players)

        def paint(surface: pygame.Surface) -> None:
            look.write(surface, str(score), digit.h / look.scale / look.text_scale / 1.3, digit, colour, bold=True)
            for point in range(physics.POINTS_TO_WIN):
                image = self._dot(colour, filled=point < score)
                surface.blit(image, image.get_rect(center=(dots.centerx + dots.h * (point - 1), dots.centery)))

        return Sprite(score, digit.union(dots).inflate(look.px(16), look.px(16)), paint)

    def _dot(self, colour: str, *, filled: bool) -> pygame.Surface:
        radius, fill = max(1, round(5 * self.unit)), (*pygame.Color(colour)[:3], 255 * filled)
        return self._look.box((2 * radius, 2 * radius), radius, fill, colour, self._look.px(1.5))

    def _glowing(self, size: tuple[int, int], colour: str) -> pygame.Surface:
        reach = max(1, round(26 * self.unit))
        image = shapes.glow(size, reach, colour, 0 if self._look.high_contrast else 150)
        image.blit(shapes.rounded_box(size, size[0] // (2 if size[0] == size[1] else 3), colour), (reach, reach))
        return image

    def _put(self, image: pygame.Surface, x: float, y: float) -> Sprite:
        return picture(image, image.get_rect(center=round(self._in_window(x, y))))

    def _in_window(self, x: float, y: float) -> pygame.Vector2:
        return pygame.Vector2(x, y) * self.unit + self.rect.topleft
