"""Pong's rules, for the window and the trainer alike. No clock, screen or global generator.

Everything moves in straight lines between bounces, so `advance` goes exactly from one bounce to the next. A step of
any length gives the same game, a long one costs little, and the ball cannot pass through a paddle.
"""

from __future__ import annotations

from math import copysign, inf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Chance(Protocol):
        """What Pong needs of `random.Random`."""

        def random(self) -> float: ...
        def uniform(self, a: float, b: float) -> float: ...


WIDTH, HEIGHT = 800.0, 500.0
BALL_RADIUS = 15.0
PADDLE_WIDTH, PADDLE_MARGIN = 30.0, 20.0
POINTS_TO_WIN = 3
LEAST_VERTICAL_SPEED = 50.0
FASTEST = 2000.0
SPEEDS = {"slow": 0.75, "normal": 1.0, "fast": 1.25}  # the setting, as a factor on time

# Where the ball's centre is when it touches a paddle's face or a wall.
LEFT = PADDLE_MARGIN + PADDLE_WIDTH + BALL_RADIUS
RIGHT, MIDDLE = WIDTH - LEFT, WIDTH / 2
TOP, BOTTOM = BALL_RADIUS, HEIGHT - BALL_RADIUS


class Level:
    """Speeds are units a second."""

    def __init__(
        self,
        paddle: float,
        player_speed: float,
        autopilot_speed: float,  # of the player's paddle, when a simulated player steers it
        opponent_speed: float,
        serve_x: tuple[float, float],
        serve_y: tuple[float, float],
        spin: float = 500.0,  # the vertical speed after a hit on a paddle's very end
        slack: float = 1.0,  # a computer paddle rests while the ball is this near its centre, in half paddle heights
        speed_up: float = 1.005,  # for each hit. With none, two computer paddles can rally for ever
    ) -> None:
        self.paddle, self.serve_x, self.serve_y = paddle, serve_x, serve_y
        self.player_speed, self.autopilot_speed, self.opponent_speed = player_speed, autopilot_speed, opponent_speed
        self.spin, self.slack, self.speed_up = spin, slack, speed_up


class Edition:
    """A version of Pong: ours, or the article's."""

    def __init__(
        self,
        levels: tuple[Level, ...],
        pause_seconds: float,
        countdown_seconds: float,  # before the serve, after a question held it
        offers_the_rest: bool,  # on the final screen
    ) -> None:
        self.levels, self.offers_the_rest = levels, offers_the_rest
        self.pause_seconds, self.countdown_seconds = pause_seconds, countdown_seconds


TACTFUL = Edition(
    levels=(
        Level(120.0, 560.0, 155.0, 190.0, (310.0, 350.0), (80.0, 200.0), spin=330.0, slack=0.5, speed_up=1.04),
        Level(100.0, 620.0, 200.0, 290.0, (400.0, 450.0), (120.0, 280.0), spin=410.0, slack=0.5, speed_up=1.04),
        Level(84.0, 720.0, 230.0, 400.0, (490.0, 550.0), (160.0, 340.0), spin=480.0, slack=0.5, speed_up=1.04),
    ),
    pause_seconds=2.0,
    countdown_seconds=3.0,
    offers_the_rest=True,
)


class Pong:
    """One level. The player is on the left. `x`, `y`, `player` and `opponent` are centres."""

    def __init__(self, level: Level, rng: Chance) -> None:
        self.level = level
        self._rng = rng
        self.x, self.y = MIDDLE, HEIGHT / 2
        self.vx = self.vy = 0.0
        self.player = self.opponent = HEIGHT / 2
        self.score = self.opponent_score = self.serves = self.hits = 0
        self.in_play = False
        self.autopilot = False  # the simulated player steers
        self.target: float | None = None  # else the height that a person steers toward
        self.still_for = inf  # seconds since the autopilot last moved the paddle

    @property
    def over(self) -> bool:
        return self.score == POINTS_TO_WIN or self.opponent_score == POINTS_TO_WIN

    def serve(self) -> None:
        if self.in_play or self.over:
            raise ValueError("this is no time to serve")
        rng, level = self._rng, self.level
        self.x, self.y = MIDDLE, HEIGHT / 2
        self.vx = copysign(rng.uniform(*level.serve_x), rng.random() - 0.5)
        self.vy = copysign(rng.uniform(*level.serve_y), rng.random() - 0.5)
        self.serves += 1
        self.in_play = True
        self.still_for = inf

    def advance(self, seconds: float) -> float:
        """Play for this long, or until a point is scored. Gives the time played."""
        if not self.in_play:
            self._steer(seconds)
            return seconds
        level, played = self.level, 0.0
        half = level.paddle / 2
        slack = half * level.slack
        x, y, vx, vy = self.x, self.y, self.vx, self.vy
        while played < seconds:
            if vx > 0.0:
                near = x < MIDDLE
                line = MIDDLE if near else RIGHT
            else:
                near = x <= MIDDLE
                line = LEFT if near else MIDDLE
            wall = BOTTOM if vy > 0.0 else TOP
            to_line, to_wall = (line - x) / vx, (wall - y) / vy
            step = to_line if to_line < to_wall else to_wall
            if step > seconds - played:
                step = seconds - played
            played += step

            if not near:
                self.opponent = _chase(self.opponent, level.opponent_speed, slack, half, y, vy, step)
            if not self.autopilot:
                self._steer(step)
            elif near and vx > 0.0:  # it rests while the ball moves away within its own half
                self.still_for += step
            else:
                moved_to = _chase(self.player, level.autopilot_speed, slack, half, y, vy, step)
                self.still_for = self.still_for + step if moved_to == self.player else 0.0
                self.player = moved_to

            if step < to_wall:
                y += vy * step
            else:
                y, vy = wall, -vy
            if step < to_line:
                x += vx * step
            elif (x := line) != MIDDLE:
                offset = y - (self.player if near else self.opponent)
                if abs(offset) > half + BALL_RADIUS:
                    self.in_play = False
                    self.score += not near
                    self.opponent_score += near
                    break
                vx, vy = -vx * level.speed_up, level.spin * offset / half  # where the ball strikes aims it
                if abs(vy) < LEAST_VERTICAL_SPEED:
                    vy = copysign(LEAST_VERTICAL_SPEED, offset)
                if abs(vx) > FASTEST:  # a stalemate, which only chance is sure to end
                    vx, vy = copysign(FASTEST, vx), copysign(level.spin * self._rng.uniform(0.5, 2), vy)
                self.hits += 1
        self.x, self.y, self.vx, self.vy = x, y, vx, vy
        return played

    def _steer(self, seconds: float) -> None:
        self.still_for += seconds
        if self.target is not None:
            reach, half = self.level.player_speed * seconds, self.level.paddle / 2
            wanted = min(max(self.target, self.player - reach), self.player + reach)
            self.player = min(max(wanted, half), HEIGHT - half)


def _chase(paddle: float, speed: float, slack: float, half: float, y: float, vy: float, seconds: float) -> float:
    """Where a computer paddle ends up, if it moves only while the ball is more than `slack` above or below it."""
    way = 1.0 if vy > 0.0 else -1.0
    ahead, pace, moved = (y - paddle) * way, vy * way, 0.0  # measured the way that the ball goes
    if ahead < -slack:  # go to meet the ball
        meeting = (-slack - ahead) / (speed + pace)
        moved = -speed * (meeting if meeting < seconds else seconds)
        room = half - paddle if vy > 0.0 else paddle + half - HEIGHT
        if moved < room:
            moved = room
    travel = pace * seconds
    if (behind := ahead - moved + travel - slack) > 0.0:  # the ball has passed: follow it
        most = speed * (seconds if behind > travel else behind / pace)
        moved += behind if behind < most else most
    elif moved == 0.0:
        return paddle
    paddle += moved * way
    return half if paddle < half else HEIGHT - half if paddle > HEIGHT - half else paddle
