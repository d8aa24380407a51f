"""A faster way to the hull than value iteration: parametric policy iteration, which walks from corner to corner.

Value iteration needs thousands of sweeps when γ is near 1. The walk starts with the most ethical policy, lowers the
weight until one action somewhere becomes better, switches to it, and goes on to weight 0. Both give the same hull.
"""

from collections.abc import Callable, Iterator
from itertools import count
from math import atan2, pi

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import MOMDP, Array
from tactful_agent.ethics.tableau import ENDLESS, PRECISION, Actions, Tableau, action_values, policy_values
from tactful_survey.errors import TactfulError

Mask = NDArray[np.bool_]
Progress = Callable[[float], None]  # is told the share of the work that is done

INDIVIDUAL, ETHICAL = 0, 1
ROUNDING = 1e-10
MOST_SWITCHES = 20_000
_PLAIN_ROUNDS = 6  # of policy iteration. Along a corridor it needs a round for each state, and switches are quicker
_TOO_LARGE = f"its hull is over the limit of {MOST_SWITCHES:,} switches of one action. Merge similar states or actions."


def policy_walk(model: MOMDP, progress: Progress = lambda _: None) -> Array:
    """The start's hull, most ethical first, without the points that differ from a neighbour by rounding alone."""
    model = model.reachable()
    points = np.array([model.start @ values for values in _corners(model, progress)])
    blur = ROUNDING * np.abs(points).max(axis=0)
    hull: list[Array] = []
    for point in points:
        if hull and point[INDIVIDUAL] <= hull[-1][INDIVIDUAL] + blur[INDIVIDUAL]:
            continue
        while hull and point[ETHICAL] >= hull[-1][ETHICAL] - blur[ETHICAL]:
            hull.pop()
        hull.append(point)
    return np.array(hull)


def _corners(model: MOMDP, progress: Progress) -> Iterator[Array]:
    """The value vectors [S, 2] of each policy on the hull. A weight is held as the angle whose tangent it is."""
    tableau = Tableau(model, _ethical_optimal_policy(model))
    upper, tolerance, most_left = pi / 2, 0.0, 0
    for _ in range(MOST_SWITCHES + 1):
        values, (individual, ethical) = tableau.values(), tableau.gains().reshape(2, -1)
        tolerance = max(tolerance, _tolerance(values[:, INDIVIDUAL]))
        tempting = np.flatnonzero(model.available.ravel() & (individual > tolerance))
        if not len(tempting):
            progress(1.0)
            yield values
            return
        most_left = max(most_left, len(tempting))
        progress(1 - len(tempting) / most_left)
        pair = tempting[np.arctan2(individual[tempting], -ethical[tempting]).argmax()]
        lower = atan2(individual[pair], -ethical[pair])
        if lower < upper - PRECISION:
            yield values
            upper = lower
        tableau.switch(*divmod(int(pair), model.available.shape[1]))
    raise TactfulError(_TOO_LARGE)


def _ethical_optimal_policy(model: MOMDP) -> Actions:
    """Of the policies with the most ethical value, one with the most individual value."""
    available = model.available
    policy = available.argmax(axis=1) if model.gamma < 1 else _ending_policy(model)
    for objective in (ETHICAL, INDIVIDUAL):
        for rounds in count():
            values = policy_values(model, policy)
            gain = np.where(available, (action_values(model, values) - values[:, None])[..., objective], -np.inf)
            tolerance = _tolerance(values[:, objective])
            better = gain.max(axis=1) > tolerance
            if not better.any():
                break
            policy = np.where(better, gain.argmax(axis=1), policy)
            if model.gamma == 1 and (_routes(model, policy[:, None] == np.arange(gain.shape[1])) < 0).any():
                raise TactfulError(ENDLESS)
            if rounds >= _PLAIN_ROUNDS:
                policy = _improved(Tableau(model, policy), available, objective, tolerance)
        available = gain >= -tolerance
    return policy


def _improved(tableau: Tableau, available: Mask, objective: int, tolerance: float) -> Actions:
    """Keep switching to the action that gains most in one objective."""
    for _ in range(MOST_SWITCHES):
        gain = np.where(available, tableau.gains()[objective], -np.inf)
        tolerance = max(tolerance, _tolerance(tableau.values()[:, objective]))
        if gain.max() <= tolerance:
            break
        tableau.switch(*divmod(int(gain.argmax()), gain.shape[1]))
    return tableau.policy


def _ending_policy(model: MOMDP) -> Actions:
    policy = _routes(model, model.available)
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


def _tolerance(values: Array) -> float:
    return PRECISION * float(np.abs(values).max()) + 1e-300
