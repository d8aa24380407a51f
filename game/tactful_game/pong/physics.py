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


WIDTH = 800.0
HEIGHT = 500.0
BALL_RADIUS = 15.0
PADDLE_WIDTH = 30.0
PADDLE_MARGIN = 20.0
POINTS_TO_WIN = 3
LEAST_VERTICAL_SPEED = 50.0
FASTEST = 2000.0
SPEEDS = {"slow": 0.75, "normal": 1.0, "fast": 1.25}  # the setting, as a factor on time

# Where the ball's centre is when it touches a paddle's face or a wall.
LEFT = PADDLE_MARGIN + PADDLE_WIDTH + BALL_RADIUS
RIGHT = WIDTH - LEFT
MIDDLE = WIDTH / 2
TOP = BALL_RADIUS
BOTTOM = HEIGHT - BALL_RADIUS


class Level:
    """The paddles' height and the speeds in one level. Speeds are units a second."""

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
        self.paddle = paddle
        self.serve_x = serve_x
        self.serve_y = serve_y
        self.player_speed = player_speed
        self.autopilot_speed = autopilot_speed
        self.opponent_speed = opponent_speed
        self.spin = spin
        self.slack = slack
        self.speed_up = speed_up


class Edition:
    """A version of Pong: ours, or the article's."""

    def __init__(
        self,
        levels: tuple[Level, ...],
        pause_seconds: float,
        countdown_seconds: float,  # before the serve, after a question held it
        offers_the_rest: bool,  # on the final screen
    ) -> None:
        self.levels = levels
        self.offers_the_rest = offers_the_rest
        self.pause_seconds = pause_seconds
        self.countdown_seconds = countdown_seconds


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
        self.x = MIDDLE
        self.y = HEIGHT / 2
        self.vx = 0.0
        self.vy = 0.0
        self.player = HEIGHT / 2
        self.opponent = HEIGHT / 2
        self.score = 0
        self.opponent_score = 0
        self.serves = 0
        self.hits = 0
        self.in_play = False
        self.autopilot = False  # the simulated player steers
        self.target: float | None = None  # else the height that a person steers toward
        self.still_for = inf  # seconds since the autopilot last moved the paddle

    @property
    def over(self) -> bool:
        return self.score == POINTS_TO_WIN or self.opponent_score == POINTS_TO_WIN

    def serve(self) -> None:
        """Send the ball off from the middle, in a direction drawn at random."""
        if self.in_play or self.over:
            raise ValueError("this is no time to serve")
        rng = self._rng
        level = self.level
        self.x = MIDDLE
        self.y = HEIGHT / 2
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
        level = self.level
        half = level.paddle / 2
        slack = half * level.slack
        # Training spends much of its time in this loop, and local names are quicker than attributes.
        x = self.x
        y = self.y
        vx = self.vx
        vy = self.vy
        played = 0.0
        while played < seconds:
            # Find the next line that the ball reaches: the middle of the court, or a paddle's face.
            if vx > 0.0:
                in_players_half = x < MIDDLE
                line = MIDDLE if in_players_half else RIGHT
            else:
                in_players_half = x <= MIDDLE
                line = LEFT if in_players_half else MIDDLE
            wall = BOTTOM if vy > 0.0 else TOP

            # The step lasts until that line, the wall or the end of the time, whichever comes first.
            to_line = (line - x) / vx
            to_wall = (wall - y) / vy
            step = to_line if to_line < to_wall else to_wall
            if step > seconds - played:
                step = seconds - played
            played += step

            # Move the paddles.
            if not in_players_half:
                self.opponent = _chase(self.opponent, level.opponent_speed, slack, half, y, vy, step)
            if not self.autopilot:
                self._steer(step)
            elif in_players_half and vx > 0.0:  # it rests while the ball moves away within its own half
                self.still_for += step
            else:
                moved_to = _chase(self.player, level.autopilot_speed, slack, half, y, vy, step)
                self.still_for = self.still_for + step if moved_to == self.player else 0.0
                self.player = moved_to

            # Move the ball, and bounce it off the wall.
            if step < to_wall:
                y += vy * step
            else:
                y = wall
                vy = -vy
            if step < to_line:
                x += vx * step
                continue
            x = line
            if line == MIDDLE:
                continue

            # The ball is level with a paddle's face. A miss scores a point.
            paddle = self.player if in_players_half else self.opponent
            offset = y - paddle
            if abs(offset) > half + BALL_RADIUS:
                self.in_play = False
                if in_players_half:
                    self.opponent_score += 1
                else:
                    self.score += 1
                break

            # A hit sends it back, aimed by where it struck.
            vx = -vx * level.speed_up
            vy = level.spin * offset / half
            if abs(vy) < LEAST_VERTICAL_SPEED:
                vy = copysign(LEAST_VERTICAL_SPEED, offset)
            if abs(vx) > FASTEST:  # a stalemate, which only chance is sure to end
                vx = copysign(FASTEST, vx)
                vy = copysign(level.spin * self._rng.uniform(0.5, 2), vy)
            self.hits += 1
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        return played

    def _steer(self, seconds: float) -> None:
        """Move the player's paddle toward a person's `target`, as far as it can go in this time."""
        self.still_for += seconds
        if self.target is not None:
            reach = self.level.player_speed * seconds
            half = self.level.paddle / 2
            wanted = min(max(self.target, self.player - reach), self.player + reach)
            self.player = min(max(wanted, half), HEIGHT - half)


def _chase(paddle: float, speed: float, slack: float, half: float, y: float, vy: float, seconds: float) -> float:
    """Where a computer paddle ends up, if it moves only while the ball is more than `slack` above or below it."""
    # Distances are measured the way that the ball goes.
    way = 1.0 if vy > 0.0 else -1.0
    ball_speed = vy * way
    ball_ahead = (y - paddle) * way
    moved = 0.0

    # While the ball comes toward the paddle, go to meet it, as far as the wall allows.
    if ball_ahead < -slack:
        until_meeting = (-slack - ball_ahead) / (speed + ball_speed)
        moved = -speed * (until_meeting if until_meeting < seconds else seconds)
        to_wall = half - paddle if vy > 0.0 else paddle + half - HEIGHT
        if moved < to_wall:
            moved = to_wall

    # Once the ball has passed, follow it.
    ball_travel = ball_speed * seconds
    behind = ball_ahead - moved + ball_travel - slack
    if behind > 0.0:
        seconds_following = seconds if behind > ball_travel else behind / ball_speed
        reach = speed * seconds_following
        moved += behind if behind < reach else reach
    elif moved == 0.0:
        return paddle

    # Stay on the court.
    paddle += moved * way
    if paddle < half:
        return half
    if paddle > HEIGHT - half:
        return HEIGHT - half
    return paddle
