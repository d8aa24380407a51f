"""One level in real time, from leaving a menu to the next one."""

from __future__ import annotations

from math import ceil

from tactful_game.pong.effects import Effects
from tactful_game.pong.physics import HEIGHT, MIDDLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tactful_game.pong.flow import Flow
    from tactful_game.pong.physics import Chance

STEP = 1 / 120
LONGEST_FRAME = 0.05  # dragging the window stalls the loop, and the ball must not jump
BALL_AFTER_SECONDS = 0.7  # of a pause


class Match:
    """`go_on` begins the flow's next stretch, `sound` plays one by name, and `moved` is told of the player's moves."""

    def __init__(
        self,
        flow: Flow,
        rng: Chance,
        go_on: Callable[[], None],
        sound: Callable[[str], None],
        moved: Callable[[], None],
    ) -> None:
        self.flow = flow
        self.pong = flow.pong
        self.effects = Effects(rng)
        self.is_held = False  # a question holds play
        self.held_for = 0.0  # the seconds for which it has
        self._go_on = go_on
        self._sound = sound
        self._moved = moved
        self._unplayed = 0.0  # the seconds that have passed since the last whole step
        self._before_step = self._exact_positions()

    @property
    def countdown(self) -> int:
        """The number to show before play goes on, or 0."""
        if self.flow.counting_down and not self.is_held:
            return ceil(self.flow.seconds_left)
        return 0

    @property
    def getting_ready(self) -> bool:
        return not (self.pong.serves or self.is_held or self.flow.counting_down)

    @property
    def shows_ball(self) -> bool:
        flow = self.flow
        if self.pong.in_play:
            return True
        return not flow.counting_down and flow.seconds_left < flow.edition.pause_seconds - BALL_AFTER_SECONDS

    @property
    def last_hitter(self) -> str:
        """The side that the ball moves away from."""
        return "player" if self.pong.vx > 0 else "opponent"

    def positions(self) -> list[float]:
        """The ball's x and y, and the two paddles, part of the way through a step."""
        share = min(self._unplayed / STEP, 1)
        pairs = zip(self._before_step, self._exact_positions(), strict=True)
        return [before + (after - before) * share for before, after in pairs]

    def update(
        self, dt: float, *, asking: bool, speed: float, target: float | None, autopilot: bool, may_serve: bool = True
    ) -> None:
        """`asking`: a question is open. `target` is the height that the player steers toward."""
        flow = self.flow
        dt = min(dt, LONGEST_FRAME)
        self.effects.update(dt)

        # A question holds any break, and a countdown follows it.
        is_held = asking and flow.stretch.moment != "rally"
        if is_held != self.is_held:
            self.is_held = is_held
            self.held_for = 0.0
            flow.hold()
        if is_held:
            self.held_for += dt
            return

        # The paddles move in a pause, but not in the countdown to a rally that was broken off.
        if flow.seconds_left > 0:
            self._wait(dt)
            if flow.stretch.moment == "rally":
                return

        self.pong.target = target
        self._unplayed += dt * speed
        while self._unplayed >= STEP and flow.stretch.moment != "menu":
            self._unplayed -= STEP
            self._step(autopilot=autopilot, may_serve=may_serve)

    def _wait(self, dt: float) -> None:
        flow = self.flow
        before = flow.seconds_left
        flow.wait(dt)
        if flow.seconds_left <= 0:
            self._sound("serve")
        elif flow.counting_down and ceil(flow.seconds_left) < ceil(before):
            self._sound("tick")
        if flow.ended:
            self._go_on()

    def _step(self, *, autopilot: bool, may_serve: bool) -> None:
        pong = self.pong
        self._before_step = self._exact_positions()
        hits_before = pong.hits
        score_before = pong.score
        vy_before = pong.vy
        paddle_before = pong.player

        if may_serve or pong.in_play:
            self.flow.advance(STEP, autopilot=autopilot)
        else:
            pong.advance(STEP)

        if pong.player != paddle_before:
            self._moved()
        if pong.in_play:
            self.effects.follow(pong.x, pong.y)
        if pong.hits > hits_before:
            self.effects.hit(pong.x, pong.y, self.last_hitter)
            self._sound("hit" if self.last_hitter == "player" else "return")
        elif vy_before != 0 and pong.vy == -vy_before:
            self._sound("wall")
        if self.flow.ended:
            self._end_point(won=pong.score > score_before)

    def _end_point(self, *, won: bool) -> None:
        pong = self.pong
        self.effects.point(pong.x, pong.y, "player" if won else "opponent")
        self._before_step = self._exact_positions()
        if pong.over:
            self._sound("level_won" if won else "level_lost")
        else:
            self._sound("point_won" if won else "point_lost")
        self._go_on()

    def _exact_positions(self) -> tuple[float, float, float, float]:
        pong = self.pong
        if pong.in_play:
            return pong.x, pong.y, pong.player, pong.opponent
        return MIDDLE, HEIGHT / 2, pong.player, pong.opponent
