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
GRACE_SECONDS = 0.6  # before a paddle key counts as playing on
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
        self.flow, self.pong = flow, flow.pong
        self.effects = Effects(rng)
        self.held_for = 0.0  # how long a question has held play
        self._go_on, self._sound, self._moved = go_on, sound, moved
        self._unplayed = 0.0
        self._before = self._exact_positions()

    @property
    def countdown(self) -> int:
        """The number to show before play goes on, or 0."""
        return ceil(self.flow.seconds_left) if self.flow.counting_down and not self.held_for else 0

    @property
    def getting_ready(self) -> bool:
        return not (self.pong.serves or self.held_for or self.flow.counting_down)

    @property
    def shows_ball(self) -> bool:
        flow = self.flow
        ready = not flow.counting_down and flow.seconds_left < flow.edition.pause_seconds - BALL_AFTER_SECONDS
        return self.pong.in_play or ready

    def positions(self) -> list[float]:
        """The ball's x and y, and the two paddles, part of the way through a step."""
        share = min(self._unplayed / STEP, 1)
        return [a + (b - a) * share for a, b in zip(self._before, self._exact_positions(), strict=True)]

    def update(
        self, dt: float, *, asking: bool, speed: float, target: float | None, autopilot: bool, may_serve: bool = True
    ) -> None:
        """`asking`: a question is open. `target` is the height that the player steers toward."""
        flow, dt, was_held = self.flow, min(dt, LONGEST_FRAME), bool(self.held_for)
        self.effects.update(dt)
        held = asking and flow.stretch.moment != "rally"
        self.held_for = self.held_for + dt + 1e-9 if held else 0.0
        if held != was_held:
            flow.hold()
        if held:
            return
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
        game, effects = self.pong, self.effects
        self._before = self._exact_positions()
        hits, score, vy, paddle = game.hits, game.score, game.vy, game.player
        if may_serve or game.in_play:
            self.flow.advance(STEP, autopilot=autopilot)
        else:
            game.advance(STEP)
        if game.player != paddle:
            self._moved()
        if game.in_play:
            effects.follow(game.x, game.y)
        if game.hits > hits:
            effects.hit(game.x, game.y, by_player=game.vx > 0)
            self._sound("hit" if game.vx > 0 else "return")
        elif game.vy == -vy != 0:
            self._sound("wall")
        if self.flow.ended:
            won = game.score > score
            effects.point(game.x, game.y, by_player=won)
            self._before = self._exact_positions()
            self._sound(f"{'level' if game.over else 'point'}_{'won' if won else 'lost'}")
            self._go_on()

    def _exact_positions(self) -> tuple[float, float, float, float]:
        game = self.pong
        x, y = (game.x, game.y) if game.in_play else (MIDDLE, HEIGHT / 2)
        return x, y, game.player, game.opponent
