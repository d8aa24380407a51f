"""Tabular Q-learning under the guard.

The learner sees only the decisions at which Ask is allowed, so a banned Ask is in no exploration and no maximum.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tactful_agent.ethics.embedding import scalarise
from tactful_agent.learning.environment import Environment, TimeStep
from tactful_agent.learning.rewards import RewardAverager
from tactful_agent.learning.transitions import ASK, END, WAIT, Transitions
from tactful_agent.policies.observations import ENCODINGS, EncodingName, Observation
from tactful_agent.policies.table import PolicyFile, Row
from tactful_agent.simulation.playthrough import World

MOST_SWEEPS = 500
SETTLED = 1e-3


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """What the learner observes, how it is paid, and its learning rate α and discount γ."""

    encoding: EncodingName
    slow_seconds: float
    alpha: float
    gamma: float
    idle_penalty: bool = False
    average_rewards: bool = False


class Exploration(NamedTuple):
    """How often an episode's actions are chosen at random."""

    epsilon: float
    asking_rate: float = 0.5  # the chance that an exploring step asks


def epsilon_greedy(values: Sequence[float], exploration: Exploration, rng: Random) -> int:
    """With chance ε a random action, and else the one with the higher value. Ties go to Ask."""
    if rng.random() < exploration.epsilon:
        return ASK if rng.random() < exploration.asking_rate else WAIT
    return ASK if values[ASK] >= values[WAIT] else WAIT


def q_update(value: float, reward: float, next_values: Sequence[float], alpha: float, gamma: float) -> float:
    """Q(s, a) + α · (r + γ · max Q(s', ·) − Q(s, a))"""
    td_target = reward + gamma * max(next_values)
    return value + alpha * (td_target - value)


class Learner:
    """It learns on individual + `weight` × ethical reward. States are numbered as they are first seen."""

    def __init__(self, world: World, parameters: Hyperparameters, weight: float = 0.0) -> None:
        observe, slow_seconds = ENCODINGS[parameters.encoding].observe, parameters.slow_seconds
        self.environment = Environment(
            world,
            lambda state: observe(state, slow_seconds),
            slow_seconds,
            idle_penalty=parameters.idle_penalty,
            until_no_items=True,
            averager=RewardAverager() if parameters.average_rewards else None,
        )
        self.parameters = parameters
        self.weight = weight
        self.transitions = Transitions()
        self.numbers: dict[Observation, int] = {}
        self.q = [[0.0, 0.0]]  # by state and action

    def episode(self, rng: Random, exploration: Exploration) -> float:
        """Play and learn from one playthrough. Gives its discounted, weighted return."""
        q, alpha, gamma = self.q, self.parameters.alpha, self.parameters.gamma
        state = self.number_of(self.environment.reset(rng))
        self.transitions.starts[state] += 1
        action = WAIT if state == END else epsilon_greedy(q[state], exploration, rng)
        discounted, discount = 0.0, 1.0
        while state != END:
            step = self.environment.step(ask=action == ASK)
            next_state = self.number_of(step)
            # The article chooses before it updates Q for the last step, and its result depends on that.
            next_action = WAIT if step.done else epsilon_greedy(q[next_state], exploration, rng)
            self.transitions.count(state, action, step.reward, next_state)
            reward = scalarise(step.reward[0], step.reward[1], self.weight)
            q[state][action] = q_update(q[state][action], reward, q[next_state], alpha, gamma)
            discounted, discount = discounted + discount * reward, discount * gamma
            state, action = next_state, next_action
        return discounted

    def number_of(self, step: TimeStep) -> int:
        if step.done:
            return END
        if (number := self.numbers.get(step.observation)) is None:
            number = self.numbers[step.observation] = len(self.q)
            self.q.append([0.0, 0.0])
            self.transitions.add_state()
        return number

    def plan(self, optimism: float = 0.0) -> None:
        """Repeat the Q update over all the counted transitions, as Dyna-Q does.

        Optimism adds a bonus to what has seldom been tried, which sends the next episodes there.
        """
        places, nexts, chances, tries = self.transitions.arrays()
        rewards = self.transitions.mean_rewards(tries) @ (1.0, self.weight)
        rewards += optimism * (1 + self.weight) / np.sqrt(np.maximum(tries, 1)) * (tries > 0)
        q = np.array(self.q)
        for _ in range(MOST_SWEEPS):
            best = np.where(tries > 0, q, -np.inf).max(axis=1)
            best[END] = 0
            ahead = np.bincount(places, chances * best[nexts], q.size).reshape(q.shape)
            last, q = q, rewards + self.parameters.gamma * ahead
            if np.abs(q - last).max() < SETTLED:
                break
        self.q[:] = q.tolist()

    def policy(self, trained: dict[str, str | int | float]) -> PolicyFile:
        """The greedy policy. Ties go to Ask, and an action that was never tried is never chosen over one that was."""
        encoding, tries = self.parameters.encoding, self.transitions.arrays()[-1]
        rows = []
        for observation, state in sorted(self.numbers.items()):
            wait, ask = (self.q[state][action] if tries[state, action] else None for action in (WAIT, ASK))
            fields: dict[str, Any] = dict(zip(ENCODINGS[encoding].fields, observation, strict=True))
            rows.append(
                Row(
                    **fields,
                    action="ask" if ask is not None and (wait is None or ask >= wait) else "wait",
                    q_ask=None if ask is None else round(ask, 4),
                    q_wait=None if wait is None else round(wait, 4),
                    visits=int(tries[state].sum()),
                )
            )
        slow_seconds = self.parameters.slow_seconds
        return PolicyFile(format=1, state=encoding, slow_seconds=slow_seconds, trained=trained, states=tuple(rows))
