"""Counted transitions: the empirical model behind both the hull and planning."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import MOMDP, Array
from tactful_agent.policies.observations import State

WAIT, ASK = 0, 1
END = 0  # the number of the terminal state

# Sparse counts can hold a rewarding loop that no playthrough has. This chance of ending keeps its value finite.
_LEAK = 1e-6


class Experience:
    """States are numbered as they are first seen. A pair is 2 × state + action."""

    def __init__(self) -> None:
        self.numbers: dict[State, int] = {(): END}
        self.counts: dict[tuple[int, int], int] = defaultdict(int)  # (pair, next state): times
        self.individual = [0.0, 0.0]  # summed by pair
        self.ethical = [0.0, 0.0]
        self.starts: dict[int, int] = defaultdict(int)

    def add_state(self, state: State) -> int:
        self.individual += (0.0, 0.0)
        self.ethical += (0.0, 0.0)
        return self.numbers.setdefault(state, len(self.numbers))

    def arrays(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Array, Array]:
        """Each counted transition's pair, next state and probability; and each pair's tries."""
        pairs, nexts = np.array(list(self.counts), dtype=np.intp).reshape(-1, 2).T
        times = np.fromiter(self.counts.values(), float)
        tries = np.bincount(pairs, times, len(self.individual)).astype(float)
        return pairs, nexts, times / tries[pairs] * (1 - _LEAK), tries

    def mean_rewards(self, tries: Array) -> Array:
        return np.asarray(np.array([self.individual, self.ethical]).T / np.maximum(tries, 1)[:, None])

    def momdp(self, gamma: float) -> MOMDP:
        size = len(self.numbers)
        pairs, nexts, chances, tries = self.arrays()
        transitions = np.zeros((2 * size, size))
        transitions[pairs, nexts] = chances
        transitions[tries > 0, END] += _LEAK
        start = np.zeros(size)
        start[list(self.starts)] = list(self.starts.values())
        rewards = self.mean_rewards(tries).reshape(size, 2, 2)
        return MOMDP(transitions.reshape(size, 2, size), rewards, start / start.sum(), gamma)
