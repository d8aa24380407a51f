"""Drawing one level's court at one size."""

import pygame

from tactful_game.desktop import scenery
from tactful_game.desktop.effects import TRAIL_STEPS, Effects
from tactful_game.panel.widgets import shapes
from tactful_game.panel.widgets.look import Look
from tactful_game.pong import physics
from tactful_game.pong.physics import Level, Pong

Positions = tuple[float, float, float, float]  # the ball's x and y, and the two paddles


class Court:
    """Its pictures are made once. What differs by side is keyed by whether the side is the player's."""

    def __init__(self, look: Look, stage: pygame.Rect, number: int, level: Level) -> None:
        self._look, self._number = look, number
        self._style = style = scenery.level_style(number, high_contrast=look.high_contrast)
        self.unit = unit = max(0.02, min((stage.h - look.px(28)) / physics.HEIGHT, stage.w * 0.7 / physics.WIDTH))
        self.rect = pygame.Rect(0, 0, physics.WIDTH * unit, physics.HEIGHT * unit).move_to(center=stage.center)
        self.landscape = scenery.landscape(stage.size, self.rect, style)
        self._backdrop = scenery.with_markings(look, self.landscape, self.rect, style)
        self._colours = {True: style.player, False: style.opponent}
        paddle = round(physics.PADDLE_WIDTH * unit), round(level.paddle * unit)
        radius = max(1, round(physics.BALL_RADIUS * unit))
        self._paddles = {side: self._glowing(paddle, colour) for side, colour in self._colours.items()}
        self._flash = shapes.rounded_box(paddle, paddle[0] // 3, "#ffffff")
        self._ball = self._glowing((2 * radius, 2 * radius), "#ffffff")
        sizes = [(step + 1) / TRAIL_STEPS for step in range(TRAIL_STEPS)]
        self._trails = {
            side: [
                shapes.disc(max(1, round(radius * size**0.7)), (*pygame.Color(colour)[:3], round(70 * size)))
                for size in sizes
            ]
            for side, colour in self._colours.items()
        }

    def side(self, *, players: bool) -> pygame.Rect:
        """The margin beside the court on the player's side, or on the opponent's."""
        margin = pygame.Rect(0 if players else self.rect.right, self.rect.y, self.rect.x, self.rect.h)
        return margin.inflate(-self._look.px(24), 0)

    def height_at(self, window_y: int) -> float:
        return (window_y - self.rect.y) / self.unit

    def draw(self, surface: pygame.Surface, game: Pong, at: Positions, effects: Effects | None, *, ball: bool) -> None:
        surface.blit(self._backdrop)
        self._draw_scores(surface, game, effects)
        x, y, *paddles = at
        if effects:
            for image, place in zip(reversed(self._trails[game.vx > 0]), reversed(effects.trail), strict=False):
                self._put(surface, image, *place)
        middle = physics.PADDLE_MARGIN + physics.PADDLE_WIDTH / 2
        for side, across, height in zip((True, False), (middle, physics.WIDTH - middle), paddles, strict=True):
            self._put(surface, self._paddles[side], across, height)
            if effects and effects.flash[side]:
                self._flash.set_alpha(round(255 * effects.flash[side]))
                self._put(surface, self._flash, across, height)
        if ball:
            self._put(surface, self._ball, x, y)
        for spark in effects.sparks if effects else ():
            radius = 1 + 4 * spark.life * self.unit
            pygame.draw.aacircle(surface, self._colours[spark.by_player], self._in_window(spark.x, spark.y), radius)

    def _draw_scores(self, surface: pygame.Surface, game: Pong, effects: Effects | None) -> None:
        look = self._look
        for side, name, score in ((True, "you", game.score), (False, "computer", game.opponent_score)):
            top, label, digits, dots, _ = shapes.split(self.side(players=side), [3, 1.2, 3.6, 0.8, 3], 0, down=True)
            colour, cheer = self._colours[side], effects.cheer[side] if effects else 0
            look.write(surface, look.say(name).upper(), 18, label, colour, bold=True)
            size = min(104, digits.h / look.scale / 1.3) / look.text_scale
            digits.move_ip(0, -look.px(56) * cheer * (1 - cheer))
            look.write(surface, str(score), size, digits, colour if cheer else look.colours.text, bold=True)
            for point in range(physics.POINTS_TO_WIN):
                place = dots.centerx + look.px(24) * (point - 1), dots.centery
                pygame.draw.aacircle(surface, colour, place, look.px(7), 0 if point < score else look.px(1.5))
            if side:
                top.h = top.h * 2 // 3
                words = look.say("level", number=self._number) + "\n" + look.say(f"level_{self._number}")
                look.write(surface, words, 16, top, look.colours.muted)

    def _glowing(self, size: tuple[int, int], colour: str) -> pygame.Surface:
        reach = max(1, round(26 * self.unit))
        image = shapes.glow(size, reach, colour, 0 if self._look.high_contrast else 150)
        image.blit(shapes.rounded_box(size, size[0] // (2 if size[0] == size[1] else 3), colour), (reach, reach))
        return image

    def _put(self, surface: pygame.Surface, image: pygame.Surface, x: float, y: float) -> None:
        surface.blit(image, image.get_rect(center=round(self._in_window(x, y))))

    def _in_window(self, x: float, y: float) -> pygame.Vector2:
        return pygame.Vector2(x, y) * self.unit + self.rect.topleft
