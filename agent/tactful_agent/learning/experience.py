"""What happened in simulated playthroughs, counted so that it can be replayed."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import MOMDP, Array
from tactful_agent.learning.rewards import Reward
from tactful_agent.policies.observations import Observation

WAIT, ASK = 0, 1
END: Observation = ()  # the terminal state. Its number is 0
PRIOR_PROMPTS = 50  # what a pool's mean counts for, in the mean of one of its parts
# A few counts can hold a rewarding loop that no playthrough has. So each action also ends the episode in this much
# of an imagined try, and in a whole one if it can lead straight back to its own state.
LEAK = 0.05


class Payment(NamedTuple):
    """A reward, with the pool of rewards like it, and the part of that pool in which it lies."""

    pool: Hashable
    part: Hashable
    reward: Reward


@dataclass(frozen=True)
class Steps:
    """Experience as arrays. States are numbered, and a pair is the place of a state and an action in a flat table."""

    observations: list[Observation]  # by state
    start: Array  # [S]
    tries: Array  # [S, 2]
    rewards: Array  # [S, 2, 2]: the mean individual and ethical reward
    pairs: NDArray[np.intp]  # ascending, with one entry for each next state that was seen
    next_states: NDArray[np.intp]
    chances: Array

    def momdp(self, gamma: float) -> MOMDP:
        size = len(self.observations)
        transitions = np.zeros((size, 2, size))
        transitions.reshape(-1, size)[self.pairs, self.next_states] = self.chances
        transitions[..., 0] += (self.tries > 0) * (1 - transitions.sum(axis=2))
        return MOMDP(transitions, self.rewards, self.start, gamma)


@dataclass
class Experience:
    """How often each action led from each observation to each other, and what it paid."""

    starts: Counter[Observation] = field(default_factory=Counter)
    moves: Counter[tuple[Observation, int, Observation]] = field(default_factory=Counter)
    payments: Counter[tuple[Observation, int, Payment]] = field(default_factory=Counter)

    def add(self, other: "Experience") -> None:
        self.starts.update(other.starts)
        self.moves.update(other.moves)
        self.payments.update(other.payments)

    def steps(self) -> Steps:
        observations = list(dict.fromkeys([END, *(observation for observation, _, _ in self.moves)]))
        number, shape = {one: place for place, one in enumerate(observations)}, (len(observations), 2)
        moves = sorted((2 * number[one] + action, number[to], times) for (one, action, to), times in self.moves.items())
        pairs, next_states, times = np.array(moves, np.intp).reshape(-1, 3).T
        tries = np.bincount(pairs, times, 2 * len(observations)).astype(float)
        paid, means = np.zeros((*shape, 2)), self._mean_rewards()
        payments = [
            (number[one], action, count, *means[pool, part])
            for (one, action, (pool, part, _)), count in self.payments.items()
        ]
        table = np.array(payments).reshape(-1, 5)
        np.add.at(paid, tuple(table[:, :2].T.astype(np.intp)), table[:, 2:3] * table[:, 3:])
        return Steps(
            observations,
            np.array([self.starts[one] for one in observations]) / self.starts.total(),
            tries.reshape(shape),
            paid / np.maximum(tries, 1).reshape(*shape, 1),
            pairs,
            next_states,
            times / (tries[pairs] + np.where(pairs // 2 == next_states, 1.0, LEAK)),
        )

    def _mean_rewards(self) -> dict[tuple[Hashable, Hashable], Reward]:
        """Paying the mean takes the luck out: playthroughs differ by whole points, and ways of playing by tenths."""
        counts: Counter[Payment] = Counter()
        for (_, _, payment), count in self.payments.items():
            counts[payment] += count
        pools: dict[Hashable, Array] = {}  # the count, and the sums of the two rewards
        parts: dict[tuple[Hashable, Hashable], Array] = {}
        for (pool, part, reward), count in counts.items():
            sums = count * np.array([1.0, *reward])
            pools[pool], parts[pool, part] = pools.get(pool, 0) + sums, parts.get((pool, part), 0) + sums
        shrunk = {key: sums + PRIOR_PROMPTS * pools[key[0]] / pools[key[0]][0] for key, sums in parts.items()}
        return {key: (sums[1] / sums[0], sums[2] / sums[0]) for key, sums in shrunk.items()}
