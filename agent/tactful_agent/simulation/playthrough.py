"""A simulated player's playthrough: the real game and the real conversation, with no window and no waiting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import DecisionDue, Event, Events
from tactful_agent.conversation.forms import current_form
from tactful_agent.conversation.order import new_state
from tactful_agent.conversation.setup import Setup
from tactful_agent.conversation.state import THIRDS, Place, prompt_of, third_of
from tactful_agent.policies.policy import Policy, decide
from tactful_agent.simulation.game import Game, Stretch
from tactful_agent.simulation.players import Opinions, Player, Players
from tactful_survey.storage.records import Outcome

# Some rules let questions go on for ever. A simulated player closes the game after this many for each item.
PATIENCE = 20


class _QuitError(Exception):
    """The player has run out of patience."""


class SimulatedPlaythrough:
    """`events` runs it. At each `DecisionDue` that allows asking, call `conversation.act` before taking the next event.

    `speed` is a factor on the pace of rallies. A player who has not yet consented agrees to everything.
    """

    def __init__(
        self,
        conversation: Conversation,
        player: Player,
        game: Game,
        rng: Random,
        opinions: Opinions | None = None,
        *,
        speed: float = 1.0,
    ) -> None:
        self.conversation = conversation
        self.rng = rng
        self._state = conversation.state
        self._player = player
        self._game = game
        self._opinions = opinions
        self._speed = speed
        self._t = 0.0
        self._third = 1  # the true one, even where the game tells none
        self._reply_at = inf  # once the player has read the question on show
        self._outcome: Outcome = "ignored"

    def follow(self, policy: Policy) -> None:
        """Play it through under a policy."""
        for event in self.events():
            if isinstance(event, DecisionDue) and event.may_ask:
                decide(policy, self.conversation, self.rng)

    def events(self) -> Iterator[Event]:
        conversation, game = self.conversation, self._game
        leaves_at = {third: self._player.leaves_at(third, self.rng) for third in range(1, THIRDS + 1)}
        rallies = dict.fromkeys(leaves_at, 0)
        if not self._state.consented:
            conversation.consent(0.0, given=True, sensitive_items=True)
        stretch: Stretch | None = game.stretch
        try:
            while stretch:
                moment = stretch.moment
                self._third = third = third_of(stretch.progress)
                if moment == "rally":
                    rallies[third] += 1
                    if rallies[third] == leaves_at[third]:
                        break
                conversation.tell(self._t, self._place_in(stretch))
                if stretch.won is not None:
                    conversation.level_ended(self._t, won=stretch.won)
                if stretch.final and game.offers_the_rest:
                    yield from self._take_the_rest()
                yield from self._rally() if moment == "rally" else self._rest(stretch)
                stretch = game.go_on()
        except _QuitError:
            pass
        conversation.close(self._t)

    def _place_in(self, stretch: Stretch) -> Place:
        return Place(
            stretch.moment,
            stretch.final,
            self._third,
            stretch.level,
            stretch.score,
            stretch.opponent_score,
            self._game.tells_progress,
        )

    def _rally(self) -> Iterator[Event]:
        state, game, speed = self._state, self._game, self._speed
        while True:
            if state.showing and self._reply_at == inf:
                self._read()
            wake = self._reply_at if state.showing else state.due
            hands_free = not state.showing or self._outcome == "ignored"  # answering takes both
            played, ended = game.advance((wake - self._t) * speed, autopilot=hands_free) / speed, game.ended
            self._t = self._t + played if ended else wake
            if (still_for := game.still_for / speed) < played:
                self.conversation.player_input(self._t - still_for)
            if ended:
                return
            yield from self._reply() if state.showing else self.conversation.consider(wake)

    def _rest(self, stretch: Stretch) -> Iterator[Event]:
        """Stay in a break, and while a question holds it up. In a menu, the wait starts afresh after each reply."""
        state, game = self._state, self._game
        ends = self._t + (stretch.seconds or self._menu_seconds())
        while state.showing or state.due < ends or (state.forms and current_form(state)):
            if state.showing:
                asked_at, holds = self._t, stretch.holds or state.showing.form is not None
                yield from self._reply(by=inf if holds else ends)
                if not stretch.seconds:
                    ends = self._t + self._menu_seconds()
                elif holds:
                    game.hold()
                    ends = max(ends + self._t - asked_at, self._t + game.seconds_left)
            else:
                self._t = state.due
                yield from self.conversation.consider(self._t)
        self._t = ends

    def _take_the_rest(self) -> Iterator[Event]:
        state = self._state
        if not self.conversation.setup.control and self._player.accepts_offer(self.rng):
            self.conversation.request(self._t)
        while state.showing or state.requested:
            if state.showing:
                yield from self._reply()
            else:
                self._t = state.due
                yield from self.conversation.consider(self._t)

    def _read(self) -> None:
        state = self._state
        assert state.showing
        if len(state.prompts) > PATIENCE * len(state.order):
            raise _QuitError
        prompt = prompt_of(state, state.showing)
        outcome, seconds = self._player.reply(prompt, self.conversation.setup, self._third, self.rng)
        self._outcome = outcome if state.showing.skip_offered or outcome != "skipped" else "ignored"
        self._reply_at = self._t + seconds

    def _reply(self, by: float = inf) -> Events:
        """`by`: when the game goes on, whether or not the player has replied."""
        if self._reply_at == inf:
            self._read()
        if self._reply_at > by:
            self._reply_at, self._outcome = by, "ignored"
        self._t, self._reply_at, showing = self._reply_at, inf, self._state.showing
        if self._outcome == "stopped":
            return self.conversation.stop(self._t)
        if self._opinions and showing and self._outcome == "valid":
            return self.conversation.reply(
                self._t, *self._opinions.on(self.conversation.setup.item_by_id[showing.item])
            )
        return self.conversation.reply(self._t, self._outcome)

    def _menu_seconds(self) -> float:
        return self.rng.uniform(*self._player.menu_seconds)


@dataclass(frozen=True)
class World:
    """All that simulated playthroughs are drawn from: the items and rules, the players, and the game."""

    setup: Setup
    players: Players
    new_game: Callable[[Random], Game]
    speed: float = 1.0
    many_games: bool = False

    @property
    def varies(self) -> bool:
        """There is more than one kind of player, or of game."""
        return self.many_games or len(self.players.player) > 1

    def start(self, rng: Random, conversation: Conversation | None = None) -> SimulatedPlaythrough:
        """Answers get values only where follow-ups need them."""
        conversation = conversation or Conversation(self.setup, new_state(self.setup, rng))
        opinions = Opinions(self.setup.items, rng) if self.setup.follow_ups else None
        player, game = self.players.pick(rng), self.new_game(rng)
        return SimulatedPlaythrough(conversation, player, game, rng, opinions, speed=self.speed)
