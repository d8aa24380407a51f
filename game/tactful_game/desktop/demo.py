"""A simulated player at the controls of the real window."""

from collections.abc import Generator, Iterator
from random import Random

import pygame

from tactful_agent.simulation.opinions import Opinions
from tactful_agent.simulation.players import load_players
from tactful_game.desktop.app import App
from tactful_game.desktop.scenes.menus import Result, Start

Script = Generator[str | None, None, None]  # a frame at a time, with the name of any key that is pressed in it
READING_SECONDS = 1.5
LONGEST_REPLY = 8.0


class Demo:
    """Unlike the players in `simulate`, it never leaves before the end."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._interview = app.context.chatbot.interview
        self._rng = Random(app.context.rng.getrandbits(32))
        self._player = load_players().pick(self._rng)
        self._opinions = Opinions(self._interview.conversation.setup.items, self._rng)
        self._script = self._play()

    def events(self) -> Iterator[pygame.Event]:
        if name := next(self._script, None):
            yield from (pygame.Event(kind, key=pygame.key.key_code(name)) for kind in (pygame.KEYDOWN, pygame.KEYUP))

    def _play(self) -> Script:
        app = self._app
        while app.context.chatbot.needs_consent:
            yield from self._sleep(READING_SECONDS)
            yield "r" if app.context.say("next_page") in app.context.chatbot.buttons else "y"
        while True:
            if app.context.flow.stretch.final:
                yield from self._sleep(READING_SECONDS)
                yield "m"
                yield from self._rest()
                app.running = False
            elif isinstance(app.scene, Start | Result):
                yield from self._rest()
                yield "return"
            elif self._interview.prompt:
                yield from self._reply()
            yield None

    def _rest(self) -> Script:
        while True:
            ends = self._interview.now + self._rng.uniform(*self._player.menu_seconds)
            while self._interview.now < ends and not self._interview.prompt:
                yield None
            if self._interview.prompt:
                yield from self._reply()
            elif not self._interview.dialogue.form_progress:
                return

    def _reply(self) -> Script:
        interview, showing = self._interview, self._interview.state.showing
        prompt = interview.prompt
        setup = interview.conversation.setup
        assert showing and prompt
        outcome, seconds = self._player.reply(prompt, setup, interview.state.place.third, self._rng)
        yield from self._sleep(min(seconds, LONGEST_REPLY))
        if interview.prompt is prompt:
            outcome = "ignored" if outcome == "skipped" and not showing.skip_offered else outcome
            interview.reply(
                interview.now,
                *self._opinions.on(setup.item_by_id[showing.item]) if outcome == "valid" else (outcome, None),
            )

    def _sleep(self, seconds: float) -> Script:
        ends = self._interview.now + seconds
        while self._interview.now < ends:
            yield None
