"""Counted transitions: the empirical model behind both the hull and planning."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import MOMDP, Array
from tactful_agent.learning.rewards import Reward

WAIT, ASK = 0, 1
END = 0  # the number of the terminal state

# Sparse counts can hold a rewarding loop that no playthrough has. This chance of ending keeps its value finite.
_LEAK = 1e-6


class Transitions:
    """How often each action led from each state to each other, and what it paid. States are numbers, from `END` up."""

    def __init__(self) -> None:
        self.starts: dict[int, int] = defaultdict(int)
        self._counts: dict[tuple[int, int, int], int] = defaultdict(int)  # by state, action and next state
        self._reward_sums: list[list[list[float]]] = []  # by state, action and objective
        self.add_state()

    def add_state(self) -> None:
        self._reward_sums.append([[0.0, 0.0], [0.0, 0.0]])

    def count(self, state: int, action: int, reward: Reward, next_state: int) -> None:
        self._counts[state, action, next_state] += 1
        sums = self._reward_sums[state][action]
        sums[0] += reward[0]
        sums[1] += reward[1]

    def arrays(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Array, Array]:
        """Each transition's place in a flat [state, action] table, next state and chance; and the tries [S, 2]."""
        shape = len(self._reward_sums), 2
        states, actions, nexts = np.array(list(self._counts), dtype=np.intp).reshape(-1, 3).T
        places = np.ravel_multi_index((states, actions), shape)
        times = np.fromiter(self._counts.values(), float)
        tries = np.bincount(places, times, shape[0] * shape[1]).astype(float)
        return places, nexts, times / tries[places] * (1 - _LEAK), tries.reshape(shape)

    def mean_rewards(self, tries: Array) -> Array:
        """[state, action, objective]"""
        return np.asarray(np.array(self._reward_sums) / np.maximum(tries, 1)[..., None])

    def momdp(self, gamma: float) -> MOMDP:
        places, nexts, chances, tries = self.arrays()
        size = len(tries)
        transitions = np.zeros((size, 2, size))
        transitions.reshape(-1, size)[places, nexts] = chances
        transitions[tries > 0, END] += _LEAK
        start = np.zeros(size)
        start[list(self.starts)] = list(self.starts.values())
        return MOMDP(transitions, self.mean_rewards(tries), start / start.sum(), gamma)
