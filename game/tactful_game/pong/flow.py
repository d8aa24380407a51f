"""A playthrough of Pong, from the start menu to the final screen, for the window and the trainer alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Literal

from tactful_game.pong.physics import Edition, Pong

Moment = Literal["start", "rally", "pause", "menu"]


@dataclass(slots=True)
class Stretch:
    """A rally, or a break. A break with no `seconds` lasts until the player leaves it."""

    moment: Moment
    progress: float
    level: int | None
    score: int | None
    opponent_score: int | None
    seconds: float | None = None
    won: bool | None = None  # the level that has just ended
    final: bool = False
    holds: bool = True  # an open question holds every break up


class Flow:
    """The driver calls `advance` until the stretch has `ended`, or the player leaves a menu, and then `go_on`."""

    tells_progress = True

    def __init__(self, edition: Edition, rng: Random) -> None:
        self.edition = edition
        self.offers_the_rest = edition.offers_the_rest
        self.level = 1
        self.pong = Pong(edition.levels[0], rng)
        self.results: list[tuple[int, int]] = []  # each finished level's score, the player's first
        self.last_rally = self.longest_rally = 0  # in hits, by either paddle
        self.stretch = Stretch("start", 0.0, None, None, None)
        self.seconds_left = inf  # before the ball moves
        self.counting_down = False
        self._serve_due = False
        self._stretches = self._play(rng)

    @property
    def ended(self) -> bool:
        if self.stretch.moment == "rally":
            return not (self._serve_due or self.pong.in_play)
        return self.seconds_left <= 0

    @property
    def still_for(self) -> float:
        """The seconds since the autopilot last moved the player's paddle."""
        return self.pong.still_for

    def go_on(self) -> Stretch | None:
        """Begin the next stretch. There is none after the final screen."""
        if stretch := next(self._stretches, None):
            self.stretch, self.counting_down, self._serve_due = stretch, False, stretch.moment == "rally"
            self.seconds_left = 0.0 if self._serve_due else stretch.seconds or inf
        return stretch

    def hold(self) -> None:
        """A question or the pause menu has held play, so a countdown comes first."""
        self.seconds_left, self.counting_down = self.edition.countdown_seconds, True

    def wait(self, seconds: float) -> None:
        """Let a pause or a countdown run."""
        self.seconds_left -= seconds
        self.counting_down &= self.seconds_left > 0

    def advance(self, seconds: float, *, autopilot: bool) -> float:
        """Move the paddles and the ball for this long, or until a point is scored. Gives the time played."""
        if self._serve_due:
            self._serve_due = False
            self.pong.serve()
        self.pong.autopilot = autopilot
        return self.pong.advance(seconds)

    def _play(self, rng: Random) -> Iterator[Stretch]:
        levels, pause = self.edition.levels, self.edition.pause_seconds
        for number, level in enumerate(levels, 1):
            self.level, progress = number, (number - 1) / len(levels)
            self.pong = pong = Pong(level, rng)
            while not pong.over:
                if pause:
                    moment: Moment = "pause" if pong.serves or number > 1 else "start"
                    yield Stretch(moment, progress, number, pong.score, pong.opponent_score, pause)
                hits = pong.hits
                yield Stretch("rally", progress, number, pong.score, pong.opponent_score)
                self.last_rally = pong.hits - hits
                self.longest_rally = max(self.longest_rally, self.last_rally)
            self.results.append((pong.score, pong.opponent_score))
            won, final = pong.score > pong.opponent_score, number == len(levels)
            yield Stretch("menu", progress, number, pong.score, pong.opponent_score, None, won, final)
