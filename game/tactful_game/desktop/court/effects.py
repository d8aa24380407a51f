"""The trail, sparks and flashes, in the court's own units. They never touch the game."""

from collections import deque
from dataclasses import dataclass
from math import cos, sin
from random import Random

TRAIL_STEPS = 26
SPARK_SECONDS = 0.6


@dataclass(slots=True)
class Spark:
    x: float
    y: float
    vx: float
    vy: float
    by_player: bool
    life: float


class Effects:
    """What is now fading on the court."""

    def __init__(self) -> None:
        self.trail: deque[tuple[float, float]] = deque(maxlen=TRAIL_STEPS)
        self.sparks: list[Spark] = []
        self.flash = {True: 0.0, False: 0.0}  # of the player's paddle and the opponent's, from 1 down to 0
        self.cheer = {True: 0.0, False: 0.0}  # of their scores
        self._rng = Random(0)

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
            self.sparks.append(Spark(x, y, vx, pace * sin(angle), by_player, self._rng.uniform(0.6, 1)))
