"""Tabular Q-learning under the guard: one update, made online as in the article, or replayed over experience.

A learner sees only the decisions at which Ask is allowed, so a banned Ask is in no exploration and no maximum.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np

from tactful_agent.ethics.embedding import scalarise
from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import Environment
from tactful_agent.learning.experience import ASK, END, WAIT, Steps
from tactful_agent.policies.observations import ENCODINGS, EncodingName, Observation
from tactful_agent.policies.table import Row

Values = TypeVar("Values", float, Array)

MOST_SWEEPS = 300
SETTLED = 2e-3


def epsilon_greedy(values: Sequence[float], epsilon: float, rng: Random) -> int:
    """With chance ε a random action, and else the one with the higher value. Ties go to Ask."""
    if rng.random() < epsilon:
        return ASK if rng.random() < 0.5 else WAIT
    return ASK if values[ASK] >= values[WAIT] else WAIT


def q_update(value: Values, reward: Values, best_next: Values, alpha: float, gamma: float) -> Values:
    """Q(s, a) + α · (r + γ · max Q(s', ·) − Q(s, a))"""
    td_target = reward + gamma * best_next
    return value + alpha * (td_target - value)


class OnlineLearner:
    """The article's learner, which updates Q after every step, on individual + `weight` × ethical reward."""

    def __init__(self, environment: Environment, *, weight: float, alpha: float, gamma: float) -> None:
        self.environment = environment
        self.q: dict[Observation, list[float]] = defaultdict(lambda: [0.0, 0.0])
        self.tries: Counter[tuple[Observation, int]] = Counter()
        self._weight, self._alpha, self._gamma = weight, alpha, gamma

    def episode(self, rng: Random, epsilon: float) -> float:
        """Play and learn from one playthrough. Gives its discounted, weighted return."""
        q, step = self.q, self.environment.reset(rng)
        action = WAIT if step.done else epsilon_greedy(q[step.observation], epsilon, rng)
        discounted, discount = 0.0, 1.0
        while not step.done:
            values = q[step.observation]
            self.tries[step.observation, action] += 1
            step = self.environment.step(ask=action == ASK)
            next_values = q[END if step.done else step.observation]
            # The article chooses before it updates Q for the last step, and its result depends on that.
            next_action = WAIT if step.done else epsilon_greedy(next_values, epsilon, rng)
            reward = scalarise(*step.reward, self._weight)
            values[action] = q_update(values[action], reward, max(next_values), self._alpha, self._gamma)
            discounted, discount, action = discounted + discount * reward, discount * self._gamma, next_action
        return discounted

    def rows(self, encoding: EncodingName) -> tuple[Row, ...]:
        seen = {observation for observation, _ in self.tries}
        return greedy_rows(
            encoding, ((one, self.q[one], (self.tries[one, WAIT], self.tries[one, ASK])) for one in seen)
        )


def replay(steps: Steps, weights: Array, *, alpha: float, gamma: float) -> Array:
    """Repeat the update over all the experience, until Q settles. Each target is the mean over an action's tries.

    It learns for several ethical weights at once, and keeps the two objectives apart: [state, action, weight, 2].
    """
    q = np.zeros((len(steps.tries), 2, len(weights), 2))
    rewards, ahead = steps.rewards[:, :, None], np.zeros_like(q)
    tried, firsts = np.unique(steps.pairs, return_index=True)
    for _ in range(MOST_SWEEPS if len(tried) else 0):
        best = greedy_values(steps, q, weights).reshape(len(q), -1)
        ahead.reshape(2 * len(q), -1)[tried] = np.add.reduceat(steps.chances[:, None] * best[steps.next_states], firsts)
        last, q = q, q_update(q, rewards, ahead, alpha, gamma)
        if np.abs(q - last).max() < SETTLED:
            break
    return q


def greedy_values(steps: Steps, q: Array, weights: Array) -> Array:
    """[state, weight, 2]: the values of the best action among those that were tried."""
    weighted = np.where(steps.tries[..., None] > 0, q[..., 0] + weights * q[..., 1], -np.inf)
    return np.where((weighted[:, ASK] >= weighted[:, WAIT])[..., None], q[:, ASK], q[:, WAIT])


def greedy_rows(
    encoding: EncodingName, states: Iterable[tuple[Observation, Sequence[float], Sequence[float]]]
) -> tuple[Row, ...]:
    """From each state's Q-values and tries. Ties go to Ask, and an action that was never tried is never chosen."""
    rows = []
    for observation, values, tries in sorted(states):
        wait, ask = (values[action] if tries[action] else None for action in (WAIT, ASK))
        fields: dict[str, Any] = dict(zip(ENCODINGS[encoding].fields, observation, strict=True))
        rows.append(
            Row(
                **fields,
                action="ask" if ask is not None and (wait is None or ask >= wait) else "wait",
                q_ask=None if ask is None else round(ask, 4),
                q_wait=None if wait is None else round(wait, 4),
                visits=int(sum(tries)),
            )
        )
    return tuple(rows)
