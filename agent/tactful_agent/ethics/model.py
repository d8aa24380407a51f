"""The two-objective model that the ethical embedding solves: the article's MOMDP (its Definition 2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

INDIVIDUAL = 0  # the place of each objective in a vector of rewards or values
ETHICAL = 1


@dataclass(frozen=True)
class MOMDP:
    """A Markov decision process with S states and A actions, whose reward has two objectives.

    An all-zero transition row is an unavailable action, and a state with no action is terminal.
    """

    transitions: Array  # [S, A, S]: the chance of each next state
    rewards: Array  # [S, A, 2]: individual, ethical
    start: Array  # [S]: the chance of starting in each state
    gamma: float

    @cached_property
    def available(self) -> Mask:
        """[S, A]: whether the action can be taken in the state."""
        return np.asarray(self.transitions.any(axis=2))

    def reachable(self) -> "MOMDP":
        """The same model without the states that no policy reaches from the start."""
        leads_to = np.asarray(self.transitions.any(axis=1))  # [S, S]
        reached = self.start > 0
        frontier = reached
        while frontier.any():
            frontier = leads_to[frontier].any(axis=0) & ~reached
            reached = reached | frontier
        if reached.all():
            return self
        transitions = self.transitions.compress(reached, axis=0).compress(reached, axis=2)
        return MOMDP(transitions, self.rewards[reached], self.start[reached], self.gamma)
