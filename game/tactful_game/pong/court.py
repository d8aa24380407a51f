"""What lies on a level's court, as shapes in three layers: the ground, the signs and the pieces."""

from __future__ import annotations

from math import ceil

from tactful_game.pong.effects import TRAIL_STEPS
from tactful_game.pong.physics import BALL_RADIUS, HEIGHT, MIDDLE, PADDLE_MARGIN, PADDLE_WIDTH, POINTS_TO_WIN, WIDTH
from tactful_game.pong.shapes import Banner, Box, Disc, Label, Ring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from tactful_game.pong.match import Match
    from tactful_game.pong.physics import Edition
    from tactful_game.pong.shapes import Placed, Shape

    Say = Callable[..., str]  # words a message by its id
    AnyShape = TypeVar("AnyShape", bound=Shape)

SIDES = ("player", "opponent")  # each is also the role of its colour
PADDLE_X = {"player": PADDLE_MARGIN + PADDLE_WIDTH / 2, "opponent": WIDTH - PADDLE_MARGIN - PADDLE_WIDTH / 2}
SCORE_X = {"player": MIDDLE - 145, "opponent": MIDDLE + 145}
FRAME = 2.2  # how far the frame reaches beyond the court
DASHES = 12  # of the middle line
CAPTION_SIZE = 11.5
FLASH_STEPS = 8
SPARK_STEPS = 12


class Court:
    """The `ground` stays the same for a whole level. The `shapes` are all that can come, go or move on it.

    They are made here at once, so that a frame only says where they lie. Something that fades or shrinks has a shape
    for each step of that.
    """

    def __init__(self, edition: Edition, number: int, say: Say) -> None:
        self.shapes: list[Shape] = []
        self.ground: list[Placed] = []
        self._lay_markings()
        self._lay_names(number, say)

        add = self._add
        paddle = edition.levels[number - 1].paddle
        corner = PADDLE_WIDTH / 3
        self._ball = add(Disc(BALL_RADIUS, "ball", glows=True))
        self._paddles = {side: add(Box(PADDLE_WIDTH, paddle, corner, side, glows=True)) for side in SIDES}
        self._flashes = [add(Box(PADDLE_WIDTH, paddle, corner, "ball", opacity=share)) for share in _steps(FLASH_STEPS)]
        self._trails = {side: self._make_trail(side) for side in SIDES}
        self._sparks = {side: self._make_sparks(side) for side in SIDES}
        self._scores = {side: self._make_scores(side) for side in SIDES}
        self._dots = {side: add(Disc(5, side)) for side in SIDES}
        self._get_ready = add(Banner(say("get_ready"), 18.5, "text", "card"))
        counts = range(1, ceil(edition.countdown_seconds) + 1)
        self._countdown = {count: add(Banner(str(count), 45.5, "text", "card")) for count in counts}

    def signs(self, match: Match, *, lively: bool) -> list[Placed]:
        """The scores and any banner. Unless it is `lively`, nothing moves that need not."""
        placed: list[Placed] = []
        for side, score in (("player", match.pong.score), ("opponent", match.pong.opponent_score)):
            cheer = match.effects.cheer[side] if lively else 0.0
            jump = 48 * cheer * (1 - cheer)
            placed.append((self._scores[side][score], SCORE_X[side], 45 - jump))
            for point in range(score):
                placed.append(_on_scoreboard(self._dots[side], side, point))
        if match.countdown:
            placed.append((self._countdown[match.countdown], MIDDLE, HEIGHT / 2 - 71.5))
        elif match.getting_ready:
            placed.append((self._get_ready, MIDDLE, HEIGHT / 2 - 50))
        return placed

    def pieces(self, match: Match, *, lively: bool) -> list[Placed]:
        """The paddles, the ball, and what trails and flies from them. The player must see these in any rally."""
        effects = match.effects
        ball_x, ball_y, player_y, opponent_y = match.positions()
        placed: list[Placed] = []
        if lively:
            trail = self._trails[match.last_hitter]
            step = len(effects.trail)
            for x, y in effects.trail:
                placed.append((trail[-step], x, y))
                step -= 1
        for side, y in (("player", player_y), ("opponent", opponent_y)):
            placed.append((self._paddles[side], PADDLE_X[side], y))
            flash = round(FLASH_STEPS * effects.flash[side])
            if lively and flash:
                placed.append((self._flashes[flash - 1], PADDLE_X[side], y))
        if match.shows_ball:
            placed.append((self._ball, ball_x, ball_y))
        if lively:
            for spark in effects.sparks:
                step = ceil(SPARK_STEPS * spark.life)
                placed.append((self._sparks[spark.side][step - 1], spark.x, spark.y))
        return placed

    def _add(self, shape: AnyShape) -> AnyShape:
        shape.number = len(self.shapes)
        self.shapes.append(shape)
        return shape

    def _lay_markings(self) -> None:
        floor = Box(WIDTH + 2 * FRAME, HEIGHT + 2 * FRAME, 11.5, "floor", opacity=0.275, edge="line", edge_width=1.5)
        self.ground.append((floor, MIDDLE, HEIGHT / 2))
        dash = Box(5, 22, 3, "marking")
        for step in range(DASHES):
            self.ground.append((dash, MIDDLE, HEIGHT * (step + 0.5) / DASHES))

    def _lay_names(self, number: int, say: Say) -> None:
        """The level's name, and each side's above a ring for every point that it needs."""
        level = say("level", number=number) + "\n" + say(f"level_{number}")
        self.ground.append((Label(level, CAPTION_SIZE, "muted", 130, 46, bold=False), 125, 27))
        for side, name in (("player", say("you")), ("opponent", say("computer"))):
            self.ground.append((Label(name.upper(), CAPTION_SIZE, side, 140, 24), SCORE_X[side], 88))
            ring = Ring(5, 1.2, side)
            for point in range(POINTS_TO_WIN):
                self.ground.append(_on_scoreboard(ring, side, point))

    def _make_trail(self, side: str) -> list[Disc]:
        """From its faint end to the ball."""
        return [self._add(Disc(BALL_RADIUS * share**0.7, side, opacity=0.275 * share)) for share in _steps(TRAIL_STEPS)]

    def _make_sparks(self, side: str) -> list[Disc]:
        """From one that is nearly out to a new one."""
        return [self._add(Disc(0.6 + 4 * share, side)) for share in _steps(SPARK_STEPS)]

    def _make_scores(self, side: str) -> list[Label]:
        return [self._add(Label(str(score), 56.5, side, 140, 74)) for score in range(POINTS_TO_WIN + 1)]


def _steps(count: int) -> list[float]:
    """So many equal steps from just above 0 up to 1."""
    return [step / count for step in range(1, count + 1)]


def _on_scoreboard(shape: Shape, side: str, point: int) -> Placed:
    """In the row under a side's name, at the place of its first, second or third point, counted from 0."""
    return shape, SCORE_X[side] + 16 * (point - 1), 108
