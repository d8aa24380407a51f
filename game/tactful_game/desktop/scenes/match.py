"""One level of Pong."""

from math import ceil, inf
from typing import TYPE_CHECKING

import pygame

from tactful_game.desktop.court import Positions
from tactful_game.desktop.effects import Effects
from tactful_game.desktop.scenes.paused import Paused
from tactful_game.desktop.scenes.result import Result
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.settings import SPEEDS
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.widgets.choices import Choice
from tactful_game.panel.widgets.controls import MOUSE_EVENTS
from tactful_game.pong.physics import HEIGHT, MIDDLE, TACTFUL, Pong
from tactful_survey.storage.records import Moment

if TYPE_CHECKING:
    from tactful_game.desktop.app import App

STEP = 1 / 120
LONGEST_FRAME = 0.05  # dragging the window stalls the loop, and the ball must not jump
GRACE_SECONDS = 0.6  # before a paddle key counts as playing on


class Match(Scene):
    def __init__(self, app: "App", level: int) -> None:
        super().__init__(app)
        app.level = level
        app.steering.mouse_y = None
        self.pong = Pong(TACTFUL.levels[level - 1], app.rng)
        self._effects = Effects()
        self._wait = TACTFUL.pause_seconds
        self._counting = False
        self._held_for = 0.0  # how long a question has held play
        self._unplayed = 0.0
        self._before = self._positions()
        app.chatbot.play_on()
        self._tell("start" if level == 1 else "pause")

    def count_down(self) -> None:
        self._wait, self._counting = TACTFUL.countdown_seconds, True

    def arrange(self) -> None:
        look, court = self.app.look, self.app.court
        side = court.side(players=False)
        corner = pygame.Rect(0, 0, min(side.w, look.room(130)), look.room(40)).move_to(midbottom=side.midbottom)
        placed = [(Choice("Pause", self._pause, "esc"), corner)]
        if self._held_for:
            spot = pygame.Rect(0, 0, look.room(240), look.room(54)).move_to(
                midtop=court.rect.move(0, look.px(8)).center
            )
            placed.append((Choice("Play on", self.app.chatbot.play_on, "space"), spot))
        self.app.controls.arrange(self.app.stage, placed)
        self.app.controls.set_focus(None)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWFOCUSLOST and not self.app.demo:
            self._pause()
        elif event.type in MOUSE_EVENTS:
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
                self._pause()
            elif choice := self.app.controls.mouse(event):
                choice.action()
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE:
                self._pause()
            elif (self._held_for and event.key == pygame.K_SPACE) or (
                self._held_for > GRACE_SECONDS and event.key in UP_KEYS + DOWN_KEYS
            ):
                self.app.chatbot.play_on()

    def update(self, dt: float) -> None:
        dt, was_held = min(dt, LONGEST_FRAME), bool(self._held_for)
        self._effects.update(dt)
        held = self.app.chatbot.waiting and not self.pong.in_play
        self._held_for = self._held_for + dt + 1e-9 if held else 0.0
        if held != was_held:
            self.count_down()
            self.arrange()
        if held:
            self.app.steering.mouse_y = None  # the mouse is on its way to an answer
            return
        if self._wait > 0:
            self._wait_on(dt)
            if self.pong.in_play:
                return
        self._unplayed += dt * SPEEDS[self.app.settings.speed]
        while self._unplayed >= STEP and not self.pong.over:
            self._unplayed -= STEP
            self._step()

    def draw(self, surface: pygame.Surface) -> None:
        app, game, share = self.app, self.pong, min(self._unplayed / STEP, 1)
        x, y, player, opponent = (a + (b - a) * share for a, b in zip(self._before, self._positions(), strict=True))
        effects = None if app.settings.reduced_motion else self._effects
        ready = not self._counting and self._wait < TACTFUL.pause_seconds - 0.7
        app.court.draw(surface, game, (x, y, player, opponent), effects, ball=game.in_play or ready)
        if self._held_for:
            self._banner(surface, "The serve can wait", 26, 32)
        elif self._counting:
            self._banner(surface, str(ceil(self._wait)), 64, 0)
        elif not game.serves:
            self._banner(surface, "Get ready", 26, 70)
        app.controls.paint(surface, app.look)

    def _wait_on(self, dt: float) -> None:
        before, self._wait = self._wait, self._wait - dt
        if self._wait <= 0:
            self._counting = False
            if not self.pong.in_play:
                self.pong.serve()
                self._before = self._positions()
                self._tell("rally")
            self.app.audio.play("serve")
        elif self._counting and ceil(self._wait) < ceil(before):
            self.app.audio.play("tick")

    def _step(self) -> None:
        app, game = self.app, self.pong
        steering = app.steering
        game.autopilot = app.demo and not app.chatbot.waiting
        mouse = None if steering.mouse_y is None else app.court.height_at(steering.mouse_y)
        game.target = steering.direction * inf if steering.direction else mouse
        self._before = self._positions()
        in_play, hits, score, vy, paddle = game.in_play, game.hits, game.score, game.vy, game.player
        game.advance(STEP)
        if game.player != paddle:
            app.chatbot.player_input()
        if game.in_play:
            self._effects.trail.append((game.x, game.y))
        if game.hits > hits:
            self._effects.hit(game.x, game.y, game.vx > 0)
            app.audio.play("hit" if game.vx > 0 else "return")
        elif game.vy == -vy != 0:
            app.audio.play("wall")
        if in_play and not game.in_play:
            self._point(won=game.score > score)

    def _point(self, won: bool) -> None:
        app, game = self.app, self.pong
        self._effects.point(game.x, game.y, won)
        self._wait, self._before = TACTFUL.pause_seconds, self._positions()
        if not game.over:
            app.audio.play("point_won" if won else "point_lost")
            self._tell("pause")
            return
        app.audio.play("level_won" if won else "level_lost")
        app.results.append((game.score, game.opponent_score))
        result = Result(app)
        self._tell("menu", result.final)
        app.chatbot.level_ended(won)
        app.go(result)

    def _tell(self, moment: Moment, final: bool = False) -> None:
        level, game = self.app.level, self.pong
        progress = (level - 1) / len(TACTFUL.levels)
        self.app.chatbot.tell(
            moment,
            progress=progress,
            level=level,
            score=game.score,
            opponent_score=game.opponent_score,
            final=final,
        )

    def _pause(self) -> None:
        self.app.go(Paused(self.app, self))

    def _positions(self) -> Positions:
        game = self.pong
        x, y = (game.x, game.y) if game.in_play else (MIDDLE, HEIGHT / 2)
        return x, y, game.player, game.opponent

    def _banner(self, surface: pygame.Surface, words: str, size: int, rise: int) -> None:
        look, court = self.app.look, self.app.court.rect
        block = look.block(words, size, court.size, True)
        box = pygame.Rect(0, 0, max(block.width + look.px(44), block.height + look.px(16)), block.height + look.px(16))
        box.center = court.centerx, court.centery - (look.room(rise) if rise else 0)
        surface.blit(look.box(box.size, box.h // 2, look.colours.card), box)
        block.draw(surface, box, look.colours.text)
