"""The decision problem, one step at a time, for the learner, the evaluation and Gymnasium alike."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tactful_agent.conversation.events import DecisionDue, Replied
from tactful_agent.conversation.state import State, engaged
from tactful_agent.learning.rewards import Reward, reward_vector
from tactful_agent.policies.observations import SLOW_SECONDS, Observation, quick_answer
from tactful_agent.simulation.playthrough import World
from tactful_survey.storage.records import Prompt


class Earning(NamedTuple):
    """A reward, with the prompt that earned it. The penalty for waiting has none."""

    prompt: Prompt | None
    reward: Reward


@dataclass(slots=True)
class TimeStep:
    """A decision, or the end. `earnings` are all those since the last action, with those of requested prompts."""

    observation: Observation
    earnings: list[Earning]
    may_ask: bool
    done: bool = False

    @property
    def reward(self) -> Reward:
        """The sum of the earnings."""
        individual = 0.0
        ethical = 0.0
        for _, reward in self.earnings:
            individual += reward[0]
            ethical += reward[1]
        return individual, ethical


class Tally(NamedTuple):
    """What one playthrough came to. Forms are left out, and the returns are undiscounted."""

    prompts: int
    valid: int
    skipped: int
    na: int
    ignored: int
    in_rally: int
    before_play: int
    individual_return: float
    ethical_return: float
    longest_run: int


@dataclass
class Environment:
    """An episode is one simulated playthrough, and the actions are Ask and Wait.

    A step runs to the next decision at which the guard allows asking or, with `every_decision`, to the very next.
    A banned Ask is carried out as Wait. The episode ends with the playthrough or, with `until_no_items`, once no item
    is left. `idle_penalty` keeps the article's penalty for waiting while the player is idle. Forms pay nothing.
    """

    world: World
    observe: Callable[[State], Observation]
    slow_seconds: float = SLOW_SECONDS
    idle_penalty: bool = False
    every_decision: bool = False
    until_no_items: bool = False

    def reset(self, rng: Random) -> TimeStep:
        """Begin a new playthrough, and play to its first decision."""
        playthrough = self.world.start(rng)
        self._conversation = playthrough.conversation
        self._events = playthrough.events()
        self.state = self._conversation.state
        self._individual_return = 0.0
        self._ethical_return = 0.0
        return self._run([])

    def step(self, *, ask: bool) -> TimeStep:
        """Ask or wait, and play on to the next decision."""
        earnings = []
        if self.idle_penalty and self._conversation.allowed and not ask:
            earnings.append(self._earn(None, reward_vector(asked=False, engaged=engaged(self.state))))
        self._conversation.act(ask=ask)
        return self._run(earnings)

    def tally(self) -> Tally:
        """What the playthrough has come to so far."""
        prompts = [prompt for prompt in self.state.prompts if not prompt.in_form]
        outcomes = [prompt.outcome for prompt in prompts]
        moments = [prompt.moment for prompt in prompts]
        return Tally(
            prompts=len(prompts),
            valid=outcomes.count("valid"),
            skipped=outcomes.count("skipped"),
            na=outcomes.count("na"),
            ignored=outcomes.count("ignored"),
            in_rally=moments.count("rally"),
            before_play=moments.count("start"),
            individual_return=self._individual_return,
            ethical_return=self._ethical_return,
            longest_run=_longest_run(prompts),
        )

    def _run(self, earnings: list[Earning]) -> TimeStep:
        """Play on to the next decision."""
        state = self.state
        for event in self._events:
            if type(event) is DecisionDue:
                if self.until_no_items and not state.queue.left:
                    break
                if event.may_ask or self.every_decision:
                    return TimeStep(self.observe(state), earnings, event.may_ask)
            elif type(event) is Replied and not event.prompt.in_form:
                prompt = event.prompt
                quick = quick_answer(prompt.response_seconds or 0.0, self.slow_seconds)
                reward = reward_vector(asked=True, engaged=prompt.engaged, valid=prompt.outcome == "valid", quick=quick)
                earnings.append(self._earn(prompt, reward))
        return TimeStep(self.observe(state), earnings, may_ask=False, done=True)

    def _earn(self, prompt: Prompt | None, reward: Reward) -> Earning:
        self._individual_return += reward[0]
        self._ethical_return += reward[1]
        return Earning(prompt, reward)


def _longest_run(prompts: list[Prompt]) -> int:
    """The most prompts in one run that the player did not ask for."""
    longest = 0
    run = 0
    for prompt in prompts:
        if prompt.run == 0:
            run = 0
        if not prompt.requested:
            run += 1
        if run > longest:
            longest = run
    return longest
