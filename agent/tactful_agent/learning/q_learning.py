"""Tabular Q-learning under the guard.

The learner sees only the decisions at which Ask is allowed, so a banned Ask is in no exploration and no maximum.
What happens up to the next such decision, requested prompts included, is the reward for the last one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.learning.environment import Simulator, returns
from tactful_agent.learning.rewards import Reward, scalarise
from tactful_agent.learning.transitions import ASK, END, WAIT, Experience
from tactful_agent.policies.observations import ENCODINGS, EncodingName
from tactful_agent.policies.table import PolicyFile, Row
from tactful_agent.pooling import PooledRewards

MOST_SWEEPS = 500
SETTLED = 1e-3


@dataclass(frozen=True)
class Settings:
    state: EncodingName
    slow_seconds: float
    alpha: float
    gamma: float
    # From the episode's number to ε, and to the chance that an exploring step asks.
    exploration: Callable[[int, Random], tuple[float, float]]
    pooled_rewards: bool = False


class Learner:
    def __init__(self, settings: Settings, weight: float = 0.0) -> None:
        self.settings = settings
        self.weight = weight
        self.experience = Experience()
        self.q = [0.0, 0.0]  # by pair
        self._returns = PooledRewards().returns if settings.pooled_rewards else returns

    def episode(self, simulator: Simulator, rng: Random, epsilon: float, rate: float) -> tuple[Conversation, float]:
        """Play and learn from one playthrough. Gives it, and its discounted, weighted return."""
        settings, experience, q = self.settings, self.experience, self.q
        encode = ENCODINGS[settings.state].encode
        talk, decisions = simulator(rng)
        pair = None
        paid = 0
        discounted, discount = 0.0, 1.0
        while True:
            state, ask = END, False
            for allowed in decisions:
                if not talk.pool.left:
                    break
                if allowed:
                    seen = encode(talk, settings.slow_seconds)
                    state = experience.numbers.get(seen) or self._add(seen)
                    # The article chooses before it updates Q for the last step, and its result depends on that.
                    ask = rng.random() < rate if rng.random() < epsilon else q[2 * state + ASK] >= q[2 * state]
                    break
            if pair is None:
                experience.starts[state] += 1
            else:
                fresh = self._returns(talk, paid) if len(talk.rewards) > paid else (0.0, 0.0)
                discounted += discount * self.update(pair, fresh, state)
                discount *= settings.gamma
            if state == END:
                return talk, discounted
            paid = len(talk.rewards)
            pair = 2 * state + talk.act(ask)

    def update(self, pair: int, rewards: Reward, state: int) -> float:
        """Count one transition and make the Q-learning update for it. Gives its weighted reward."""
        experience, q, settings = self.experience, self.q, self.settings
        individual, ethical = rewards
        experience.counts[pair, state] += 1
        experience.individual[pair] += individual
        experience.ethical[pair] += ethical
        reward = scalarise(individual, ethical, self.weight)
        wait, ask = q[2 * state], q[2 * state + ASK]
        q[pair] += settings.alpha * (reward + settings.gamma * (ask if ask > wait else wait) - q[pair])
        return reward

    def plan(self, optimism: float = 0.0) -> None:
        """Repeat the Q update over all the counted transitions, as Dyna-Q does.

        Optimism adds a bonus to what has seldom been tried, which sends the next episodes there.
        """
        pairs, nexts, chances, tries = self.experience.arrays()
        rewards = self.experience.mean_rewards(tries) @ (1.0, self.weight)
        rewards += optimism * (1 + self.weight) / np.sqrt(np.maximum(tries, 1)) * (tries > 0)
        q = np.array(self.q)
        for _ in range(MOST_SWEEPS):
            best = np.where(tries > 0, q, -np.inf).reshape(-1, 2).max(axis=1)
            best[END] = 0
            last, q = q, rewards + self.settings.gamma * np.bincount(pairs, chances * best[nexts], len(q))
            if np.abs(q - last).max() < SETTLED:
                break
        self.q[:] = q.tolist()

    def policy(self, trained: dict[str, str | int | float]) -> PolicyFile:
        """The greedy policy. Ties go to Ask, and an action that was never tried is never chosen over one that was."""
        settings = self.settings
        tries = self.experience.arrays()[-1].reshape(-1, 2)
        rows = []
        for state, number in sorted(self.experience.numbers.items())[1:]:
            wait, ask = (self.q[2 * number + action] if tries[number, action] else None for action in (WAIT, ASK))
            fields: dict[str, Any] = dict(zip(ENCODINGS[settings.state].fields, state, strict=True))
            rows.append(
                Row(
                    **fields,
                    action="ask" if ask is not None and (wait is None or ask >= wait) else "wait",
                    q_ask=None if ask is None else round(ask, 4),
                    q_wait=None if wait is None else round(wait, 4),
                    visits=int(tries[number].sum()),
                )
            )
        return PolicyFile(
            format=1,
            state=settings.state,
            slow_seconds=settings.slow_seconds,
            trained=trained,
            states=tuple(rows),
        )

    def _add(self, state: tuple[int | str, ...]) -> int:
        self.q += (0.0, 0.0)
        return self.experience.add_state(state)
