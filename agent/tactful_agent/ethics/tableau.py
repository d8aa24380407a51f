"""A policy's action values, kept up to date as its actions are switched one at a time."""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import MOMDP, Array, batches
from tactful_survey.errors import TactfulError

Actions = NDArray[np.intp]

PRECISION = 1e-11
ENDLESS = "the model is non-terminating: at γ = 1 a policy can collect reward for ever. Use a γ below 1."


def policy_values(model: MOMDP, policy: Actions) -> Array:
    """[S, 2]: each state's individual and ethical value under this policy."""
    states = np.arange(len(policy))
    rewards = np.where(model.available[states, policy, None], model.rewards[states, policy], 0.0)
    return np.linalg.solve(_system(model, policy), rewards).astype(float)


def action_values(model: MOMDP, values: Array) -> Array:
    """[S, A, 2]: the value of each action, if the states that it leads to have these values."""
    ahead = model.transitions.reshape(-1, len(values)) @ values
    return model.rewards + model.gamma * ahead.reshape(model.rewards.shape)


class Tableau:
    """`_visits[pair, state]` is how often that state comes after that state and action, discounted.

    A switch changes one row of the policy's linear system, so by the Sherman-Morrison formula it adds one outer
    product to that table. These wait in `_columns` and `_rows`, since adding many at once is much quicker.
    """

    def __init__(self, model: MOMDP, policy: Actions) -> None:
        states, actions, _ = model.transitions.shape
        self.policy = policy.copy()
        q = action_values(model, policy_values(model, policy)) * model.available[..., None]
        self._q = np.ascontiguousarray(q.transpose(2, 0, 1))  # objective first, which numpy gets through sooner
        self._visits = model.transitions.reshape(-1, states) @ (model.gamma * np.linalg.inv(_system(model, policy)))
        self._columns = np.empty((isqrt(states), states * actions))
        self._rows = np.empty((len(self._columns), states))
        self._deferred = 0

    def values(self) -> Array:
        """[S, 2]: the policy's values."""
        return self._q[:, np.arange(len(self.policy)), self.policy].T

    def gains(self) -> Array:
        """[2, S, A]: how much better each action is than the policy's own."""
        return self._q - self.values().T[..., None]

    def switch(self, state: int, action: int) -> None:
        old, new = (state * self._q.shape[2] + one for one in (self.policy[state], action))
        columns, rows = self._columns[: self._deferred], self._rows[: self._deferred]
        row = self._visits[new] - self._visits[old] + (columns[:, new] - columns[:, old]) @ rows
        if 1 - row[state] < PRECISION:
            raise TactfulError(ENDLESS)
        column = (self._visits[:, state] + rows[:, state] @ columns) / (1 - row[state])
        gain = self._q[:, state, action] - self._q[:, state, self.policy[state]]
        self._q += np.outer(gain, column).reshape(self._q.shape)
        self.policy[state] = action
        self._columns[self._deferred], self._rows[self._deferred] = column, row
        self._deferred += 1
        if self._deferred == len(self._rows):
            for pairs in batches(*self._visits.shape):
                self._visits[pairs] += self._columns[:, pairs].T @ self._rows
            self._deferred = 0


def _system(model: MOMDP, policy: Actions) -> Array:
    return np.eye(len(policy)) - model.gamma * model.transitions[np.arange(len(policy)), policy]
