"""One level of Pong."""

from collections.abc import Iterator
from math import ceil, inf

import pygame

from tactful_game.desktop.canvas import Sprite
from tactful_game.desktop.context import Context
from tactful_game.desktop.court.effects import Effects
from tactful_game.desktop.court.view import Positions
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import MOUSE_EVENTS
from tactful_game.pong.physics import HEIGHT, MIDDLE, RIGHT, SPEEDS

STEP = 1 / 120
LONGEST_FRAME = 0.05  # dragging the window stalls the loop, and the ball must not jump
GRACE_SECONDS = 0.6  # before a paddle key counts as playing on


class Match(Scene):
    """It runs the flow in real time, from leaving a menu to the next one."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.steering.mouse_y = None
        context.chatbot.play_on()
        context.go_on()
        self.pong = context.flow.pong
        self._effects = Effects()
        self._held_for = 0.0  # how long a question has held play
        self._unplayed = 0.0
        self._before = self._positions()

    def arrange(self) -> None:
        look, court = self.context.look, self.context.court
        corner = pygame.Rect(0, look.px(20), look.room(130), look.room(44)).move_to(right=court.area(RIGHT, 0, 0, 0).x)
        placed = [(ButtonSpec("pause", look.say("pause"), "esc"), corner)]
        if self._held_for:
            spot = corner.move_to(width=look.room(220)).move_to(centerx=court.rect.centerx)
            placed.append((ButtonSpec("play_on", look.say("play_on"), "space"), spot))
        self.context.controls.arrange(placed)

    def handle(self, event: pygame.Event) -> str | None:
        context, name, key = self.context, None, event.key if event.type == pygame.KEYDOWN else None
        right_click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT
        if right_click or key == pygame.K_ESCAPE or (event.type == pygame.WINDOWFOCUSLOST and not context.launch.demo):
            return "pause"
        if event.type in MOUSE_EVENTS and (button := context.controls.mouse(event)):
            name = button.id
        steers = self._held_for > GRACE_SECONDS and key in UP_KEYS + DOWN_KEYS
        if name == "play_on" or steers or (self._held_for and key == pygame.K_SPACE):
            context.chatbot.play_on()
        return "pause" if name == "pause" else None

    def update(self, dt: float) -> str | None:
        context, flow, dt, was_held = self.context, self.context.flow, min(dt, LONGEST_FRAME), bool(self._held_for)
        self._effects.update(dt)
        held = context.chatbot.waiting and flow.stretch.moment != "rally"
        self._held_for = self._held_for + dt + 1e-9 if held else 0.0
        if held != was_held:
            flow.hold()
            self.arrange()
        if held:
            context.steering.mouse_y = None  # the mouse is on its way to an answer
            return None
        if flow.seconds_left > 0:
            self._wait(dt)
            if flow.stretch.moment == "rally":
                return None
        self._unplayed += dt * SPEEDS[context.settings.speed]
        while self._unplayed >= STEP and flow.stretch.moment != "menu":
            self._unplayed -= STEP
            self._step()
        return "result" if flow.stretch.moment == "menu" else None

    def sprites(self) -> Iterator[Sprite]:
        context, game, share = self.context, self.pong, min(self._unplayed / STEP, 1)
        x, y, player, opponent = (a + (b - a) * share for a, b in zip(self._before, self._positions(), strict=True))
        flow = context.flow
        effects = None if context.settings.reduced_motion else self._effects
        ready = not flow.counting_down and flow.seconds_left < flow.edition.pause_seconds - 0.7
        yield from context.court.ground(game, effects)
        yield self.button_sprite(show_focus=False)
        if flow.counting_down and not self._held_for:
            yield self._banner(str(ceil(flow.seconds_left)), 64, 100)
        elif not (game.serves or self._held_for):
            yield self._banner(context.say("get_ready"), 26, 70)
        for piece in context.court.pieces(game, (x, y, player, opponent), effects, ball=game.in_play or ready):
            yield piece._replace(on_top=not self._held_for)

    def _wait(self, dt: float) -> None:
        flow = self.context.flow
        before = flow.seconds_left
        flow.wait(dt)
        if flow.seconds_left <= 0:
            self.context.audio.play("serve")
        elif flow.counting_down and ceil(flow.seconds_left) < ceil(before):
            self.context.audio.play("tick")
        if flow.ended:
            self.context.go_on()

    def _step(self) -> None:
        context, game = self.context, self.pong
        steering = context.steering
        mouse = None if steering.mouse_y is None else context.court.height_at(steering.mouse_y)
        game.target = steering.direction * inf if steering.direction else mouse
        self._before = self._positions()
        hits, score, vy, paddle = game.hits, game.score, game.vy, game.player
        context.flow.advance(STEP, autopilot=context.launch.demo and not context.chatbot.waiting)
        if game.player != paddle:
            context.chatbot.player_input()
        if game.in_play:
            self._effects.trail.append((game.x, game.y))
        if game.hits > hits:
            self._effects.hit(game.x, game.y, by_player=game.vx > 0)
            context.audio.play("hit" if game.vx > 0 else "return")
        elif game.vy == -vy != 0:
            context.audio.play("wall")
        if context.flow.ended:
            self._point(won=game.score > score)

    def _point(self, *, won: bool) -> None:
        game = self.pong
        self._effects.point(game.x, game.y, by_player=won)
        self._before = self._positions()
        self.context.audio.play(f"{'level' if game.over else 'point'}_{'won' if won else 'lost'}")
        self.context.go_on()
        self.context.best.note(self.context.chatbot.interview.participant, self.context.flow.last_rally)

    def _positions(self) -> Positions:
        game = self.pong
        x, y = (game.x, game.y) if game.in_play else (MIDDLE, HEIGHT / 2)
        return x, y, game.player, game.opponent

    def _banner(self, words: str, size: int, rise: int) -> Sprite:
        """Words above the middle of the court, where the ball waits."""
        look, court = self.context.look, self.context.court.rect
        block = look.block(words, size, court.size, bold=True)
        box = pygame.Rect(0, 0, max(block.width + look.px(44), block.height + look.px(16)), block.height + look.px(16))
        box.center = court.centerx, court.centery - look.room(rise)

        def paint(surface: pygame.Surface) -> None:
            surface.blit(look.box(box.size, box.h // 2, look.colours.card), box)
            block.draw(surface, box, look.colours.text)

        return Sprite(words, box, paint)
