"""A head start for convex hull value iteration: the weights at which the best policy changes.

From zero, value iteration needs thousands of sweeps when γ is near 1. So walk along the hull first. Start with the
most ethical policy, lower the weight until one action somewhere becomes better, switch to it, and go on to weight 0.
"""

from collections.abc import Iterator
from math import atan2, pi

import numpy as np
from numpy.typing import NDArray

from tactful_agent.model import MOMDP, Array
from tactful_survey.errors import TactfulError

Actions = NDArray[np.intp]
Mask = NDArray[np.bool_]

INDIVIDUAL, ETHICAL = 0, 1
PRECISION = 1e-11
_ENDLESS = "the model is non-terminating: at γ = 1 a policy can collect reward for ever. Use a γ below 1."


def walk(model: MOMDP) -> Iterator[tuple[float, Array]]:
    """Give the value vectors [S, 2] of each policy on the hull, most ethical first.

    With them comes a direction for which they are best, as an angle whose tangent is the ethical weight.
    """
    available = model.available
    policy = _ethical_optimal_policy(model, available)
    visits = np.linalg.inv(_system(model, policy))
    values = visits @ _rewards(model, policy)
    upper = pi / 2
    while True:
        gain = _advantage(model, values)
        tempting = available & (gain[..., INDIVIDUAL] > _tolerance(values[:, INDIVIDUAL]))
        if not tempting.any():
            yield upper / 2, values
            return
        angles = np.where(tempting, np.arctan2(gain[..., INDIVIDUAL], -gain[..., ETHICAL]), -1)
        state, action = np.unravel_index(angles.argmax(), angles.shape)
        lower = atan2(gain[state, action, INDIVIDUAL], -gain[state, action, ETHICAL])
        if lower < upper - PRECISION:
            yield (lower + upper) / 2, values
            upper = lower
        # One row of the linear system changes, so its inverse follows by the Sherman-Morrison formula.
        change = model.gamma * (model.transitions[state, action] - model.transitions[state, policy[state]]) @ visits
        if 1 - change[state] < PRECISION:
            raise TactfulError(_ENDLESS)
        column = visits[:, state] / (1 - change[state])
        visits += np.outer(column, change)
        values = values + np.outer(column, gain[state, action])
        policy[state] = action


def _ethical_optimal_policy(model: MOMDP, available: Mask) -> Actions:
    """Of the policies with the most ethical value, one with the most individual value."""
    policy = available.argmax(axis=1) if model.gamma < 1 else _ending_policy(model, available)
    for objective in (ETHICAL, INDIVIDUAL):
        while True:
            values = np.linalg.solve(_system(model, policy), _rewards(model, policy)).astype(float)
            gain = np.where(available, _advantage(model, values)[..., objective], -np.inf)
            tolerance = _tolerance(values[:, objective])
            better = gain.max(axis=1) > tolerance
            if not better.any():
                break
            policy = np.where(better, gain.argmax(axis=1), policy)
            if model.gamma == 1 and (_routes(model, np.eye(gain.shape[1], dtype=bool)[policy]) < 0).any():
                raise TactfulError(_ENDLESS)
        available = gain >= -tolerance
    return policy


def _ending_policy(model: MOMDP, available: Mask) -> Actions:
    policy = _routes(model, available)
    if (policy < 0).any():
        raise TactfulError(
            "the model is non-terminating: at γ = 1 every state needs a way to a terminal one, "
            "whose transition rows are all zero."
        )
    return policy


def _routes(model: MOMDP, allowed: Mask) -> Actions:
    """For each state, an allowed action that leads toward a terminal state, or -1."""
    frontier = ~model.available.any(axis=1)
    routes = np.where(frontier, 0, -1)
    while frontier.any():
        leads = allowed & model.transitions[:, :, frontier].any(axis=2)
        frontier = leads.any(axis=1) & (routes < 0)
        routes[frontier] = leads.argmax(axis=1)[frontier]
    return routes


def _system(model: MOMDP, policy: Actions) -> Array:
    return np.eye(len(policy)) - model.gamma * model.transitions[np.arange(len(policy)), policy]


def _rewards(model: MOMDP, policy: Actions) -> Array:
    states = np.arange(len(policy))
    return np.where(model.available[states, policy, None], model.rewards[states, policy], 0.0)


def _advantage(model: MOMDP, values: Array) -> Array:
    ahead = model.transitions.reshape(-1, len(values)) @ values
    return model.rewards + model.gamma * ahead.reshape(model.rewards.shape) - values[:, None]


def _tolerance(values: Array) -> float:
    return PRECISION * float(np.abs(values).max()) + 1e-300
