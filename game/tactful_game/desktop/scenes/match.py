"""One level of Pong."""

from collections.abc import Iterator
from math import inf
from random import Random

import pygame

from tactful_game.desktop.canvas import Sprite
from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.steering import DOWN_KEYS, UP_KEYS
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import MOUSE_EVENTS
from tactful_game.pong import match
from tactful_game.pong.physics import RIGHT, SPEEDS


class Match(Scene):
    """It shows a level, and passes the player's steering on."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.steering.mouse_y = None
        context.chatbot.play_on()
        context.go_on()
        self._match = match.Match(
            context.flow, Random(0), self._go_on, context.audio.play, context.chatbot.player_input
        )
        self.pong = self._match.pong

    def arrange(self) -> None:
        look, court = self.context.look, self.context.court
        corner = pygame.Rect(0, look.px(20), look.room(130), look.room(44)).move_to(right=court.area(RIGHT, 0, 0, 0).x)
        placed = [(ButtonSpec("pause", look.say("pause"), "esc"), corner)]
        if self._match.held_for:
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
        steers = self._match.held_for > match.GRACE_SECONDS and key in UP_KEYS + DOWN_KEYS
        if name == "play_on" or steers or (self._match.held_for and key == pygame.K_SPACE):
            context.chatbot.play_on()
        return "pause" if name == "pause" else None

    def update(self, dt: float) -> str | None:
        context, steering, was_held = self.context, self.context.steering, bool(self._match.held_for)
        mouse = None if steering.mouse_y is None else context.court.height_at(steering.mouse_y)
        self._match.update(
            dt,
            asking=context.chatbot.waiting,
            speed=SPEEDS[context.settings.speed],
            target=steering.direction * inf if steering.direction else mouse,
            autopilot=context.launch.demo and not context.chatbot.waiting,
        )
        if bool(self._match.held_for) != was_held:
            self.arrange()
        if self._match.held_for:
            steering.mouse_y = None  # the mouse is on its way to an answer
        return "result" if context.flow.stretch.moment == "menu" else None

    def sprites(self) -> Iterator[Sprite]:
        context, played = self.context, self._match
        effects = None if context.settings.reduced_motion else played.effects
        yield from context.court.ground(self.pong, effects)
        yield self.button_sprite(show_focus=False)
        if played.countdown:
            yield self._banner(str(played.countdown), 64, 100)
        elif played.getting_ready:
            yield self._banner(context.say("get_ready"), 26, 70)
        for piece in context.court.pieces(self.pong, played.positions(), effects, ball=played.shows_ball):
            yield piece._replace(on_top=not played.held_for)

    def _go_on(self) -> None:
        context = self.context
        context.go_on()
        context.best.note(context.chatbot.interview.participant, context.flow.last_rally)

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
