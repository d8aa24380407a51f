"""The trail, sparks and flashes, in the court's own units. They never touch the game."""

from __future__ import annotations

from math import cos, sin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tactful_game.pong.physics import Chance

TRAIL_STEPS = 26
SPARK_SECONDS = 0.6


class Spark:
    """Its `life` falls from about 1 to 0."""

    def __init__(self, x: float, y: float, vx: float, vy: float, life: float, *, by_player: bool) -> None:
        self.x, self.y, self.vx, self.vy, self.life, self.by_player = x, y, vx, vy, life, by_player


class Effects:
    """What is now fading on the court."""

    def __init__(self, rng: Chance) -> None:
        self.trail: list[tuple[float, float]] = []
        self.sparks: list[Spark] = []
        self.flash = {True: 0.0, False: 0.0}  # of the player's paddle and the opponent's, from 1 down to 0
        self.cheer = {True: 0.0, False: 0.0}  # of their scores
        self._rng = rng

    def follow(self, x: float, y: float) -> None:
        self.trail.append((x, y))
        del self.trail[:-TRAIL_STEPS]

    def hit(self, x: float, y: float, *, by_player: bool) -> None:
        self.flash[by_player] = 1.0
        self._burst(x, y, by_player=by_player, count=12, speed=260, spread=1.1)

    def point(self, x: float, y: float, *, by_player: bool) -> None:
        self.cheer[by_player] = 1.0
        self.trail.clear()
        self._burst(x, y, by_player=by_player, count=46, speed=430, spread=3.1)

    def update(self, dt: float) -> None:
        for fading, rate in ((self.flash, 6), (self.cheer, 1.5)):
            for side in fading:
                fading[side] = max(0.0, fading[side] - dt * rate)
        for spark in self.sparks:
            spark.x += spark.vx * dt * spark.life
            spark.y += spark.vy * dt * spark.life
            spark.life -= dt / SPARK_SECONDS
        self.sparks = [spark for spark in self.sparks if spark.life > 0]

    def _burst(self, x: float, y: float, *, by_player: bool, count: int, speed: float, spread: float) -> None:
        for _ in range(count):
            angle, pace = self._rng.uniform(-spread, spread), speed * self._rng.uniform(0.3, 1.4)
            vx = pace * cos(angle) * (1 if by_player else -1)
            self.sparks.append(Spark(x, y, vx, pace * sin(angle), self._rng.uniform(0.6, 1), by_player=by_player))
