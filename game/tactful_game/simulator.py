"""A simulated player's playthrough of Pong: the same rules and conversation, with no window and no waiting."""

from dataclasses import dataclass
from math import inf
from pathlib import Path
from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.setup import Setup
from tactful_agent.learning.environment import Decisions
from tactful_agent.learning.rewards import SLOW_SECONDS
from tactful_agent.simulation.players import Opinions, Player, Players, load_players
from tactful_agent.study import default_items
from tactful_game.pong.physics import TACTFUL, Game, Pong
from tactful_survey.storage.records import Outcome
from tactful_survey.vocabulary import load_game_rules

# Some rules let questions go on for ever. A simulated player closes the game after this many for each item.
PATIENCE = 20


@dataclass(frozen=True)
class PongSimulator:
    setup: Setup
    players: Players
    game: Game = TACTFUL

    def __call__(self, rng: Random) -> tuple[Conversation, Decisions]:
        talk = Conversation(self.setup, rng)
        return talk, SimulatedPlaythrough(talk, self.players.draw(rng), self.game, rng).decisions()


def load_simulator(players: str | Path, rules: str | Path, slow_seconds: float | None = None) -> PongSimulator:
    setup = Setup(default_items(), load_game_rules(rules), slow_seconds=slow_seconds or SLOW_SECONDS)
    return PongSimulator(setup, load_players(players))


class _GaveUpError(Exception):
    pass


class SimulatedPlaythrough:
    def __init__(
        self, talk: Conversation, player: Player, game: Game, rng: Random, opinions: Opinions | None = None
    ) -> None:
        self._talk = talk
        self._player = player
        self._game = game
        self._rng = rng
        self._opinions = opinions
        self._t = 0.0
        self._reply_at = inf
        self._outcome: Outcome = "ignored"

    def decisions(self) -> Decisions:
        talk, game = self._talk, self._game
        leaves_at = [self._player.leaves_at(level + 1, self._rng) for level in range(len(game.levels))]
        talk.consent(0.0, True, sensitive_items=True)
        try:
            yield from self._rest(self._menu_seconds())
            for number, level in enumerate(game.levels, 1):
                talk.set_progress((number - 1) / len(game.levels), number)
                talk.set_score(0, 0)
                pong = Pong(level, self._rng)
                while not pong.over:
                    if game.pause_seconds:
                        if talk.moment != "start":
                            talk.enter(self._t, "pause")
                        yield from self._rest(game.pause_seconds, game.countdown_seconds)
                    if pong.serves + 1 == leaves_at[number - 1]:
                        raise _GaveUpError
                    yield from self._rally(pong)
                yield from self._menu(pong, final=number == len(game.levels))
        except _GaveUpError:
            pass
        talk.close(self._t)

    def _rally(self, pong: Pong) -> Decisions:
        talk = self._talk
        if talk.moment != "rally":
            talk.enter(self._t, "rally")
        pong.serve()
        while pong.in_play:
            if talk.prompt and self._reply_at == inf:
                self._read()
            pong.autopilot = not talk.prompt or self._outcome == "ignored"  # answering takes both hands
            wake = self._reply_at if talk.prompt else talk.due
            played = pong.advance(wake - self._t)
            self._t = wake if pong.in_play else self._t + played
            if pong.still_for < played:
                talk.player_input(self._t - pong.still_for)
            if not pong.in_play:
                talk.set_score(pong.score, pong.opponent_score)
            elif talk.prompt:
                self._reply()
            else:
                yield talk.consider(self._t)

    def _menu(self, pong: Pong, final: bool) -> Decisions:
        talk = self._talk
        talk.enter(self._t, "menu", final)
        talk.level_ended(self._t, won=pong.score > pong.opponent_score)
        if final and self._game.offers_the_rest:
            talk.request(self._t)
            while talk.prompt or talk.facts["requested"]:
                if talk.prompt:
                    self._reply()
                else:
                    self._t = talk.due
                    yield talk.consider(self._t)
        yield from self._rest(self._menu_seconds())

    def _rest(self, seconds: float, after_reply: float | None = None) -> Decisions:
        """Stay in a break for this long, and while a question is open. After a reply the wait starts afresh."""
        talk = self._talk
        ends = self._t + seconds
        while talk.prompt or talk.due < ends:
            if talk.prompt:
                self._reply()
                ends = self._t + (after_reply or self._menu_seconds())
            else:
                self._t = talk.due
                yield talk.consider(self._t)
        self._t = ends

    def _read(self) -> None:
        talk = self._talk
        assert talk.prompt
        if len(talk.prompts) > PATIENCE * talk.pool.size:
            raise _GaveUpError
        outcome, seconds = self._player.reply(talk.prompt, self._rng)
        self._outcome = outcome if talk.skip_offered or outcome != "skipped" else "ignored"
        self._reply_at = self._t + seconds

    def _reply(self) -> None:
        if self._reply_at == inf:
            self._read()
        self._t, self._reply_at = self._reply_at, inf
        item = self._talk.item if self._opinions and self._outcome == "valid" else None
        self._talk.reply(self._t, self._outcome, self._opinions.of(item) if self._opinions and item else None)

    def _menu_seconds(self) -> float:
        return self._rng.uniform(*self._player.menu_seconds)
