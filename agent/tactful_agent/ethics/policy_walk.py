"""A faster way to the hull than value iteration: parametric policy iteration, which walks from corner to corner.

Value iteration needs thousands of sweeps when γ is near 1. The walk starts with the most ethical policy, lowers the
weight until one action somewhere becomes better, switches to it, and goes on to weight 0. Both give the same hull.
"""

from collections.abc import Callable, Iterator
from math import atan2, pi

import numpy as np

from tactful_agent.ethics.model import ETHICAL, INDIVIDUAL, MOMDP, Array, Mask
from tactful_agent.ethics.tableau import ENDLESS, PRECISION, Actions, Tableau, action_values, policy_values
from tactful_survey.errors import TactfulError

Progress = Callable[[float], None]  # is told the share of the work that is done

NO_ROUTE = -1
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
    available = model.available.ravel()
    angle = pi / 2  # an infinite weight
    tolerance = 0.0
    most_tempting = 0
    for _ in range(MOST_SWITCHES + 1):
        # Find the pairs of a state and an action that would gain individual value. With none, the walk is over.
        values = tableau.values()
        individual_gain, ethical_gain = tableau.gains().reshape(2, -1)
        tolerance = max(tolerance, _tolerance(values[:, INDIVIDUAL]))
        tempting = np.flatnonzero(available & (individual_gain > tolerance))
        if not len(tempting):
            progress(1.0)
            yield values
            return
        most_tempting = max(most_tempting, len(tempting))
        progress(1 - len(tempting) / most_tempting)

        # Each breaks even at some weight. As the weight falls, the highest of those comes first.
        break_even = np.arctan2(individual_gain[tempting], -ethical_gain[tempting])
        pair = int(tempting[break_even.argmax()])
        next_angle = atan2(individual_gain[pair], -ethical_gain[pair])

        # The policy is a corner if it was the best over a range of weights.
        if next_angle < angle - PRECISION:
            yield values
            angle = next_angle
        tableau.switch(pair)
    raise TactfulError(_TOO_LARGE)


def _ethical_optimal_policy(model: MOMDP) -> Actions:
    """Of the policies with the most ethical value, one with the most individual value."""
    policy = _first_policy(model)
    policy, most_ethical_actions = _policy_iteration(model, policy, model.available, ETHICAL)
    policy, _ = _policy_iteration(model, policy, most_ethical_actions, INDIVIDUAL)
    return policy


def _policy_iteration(model: MOMDP, policy: Actions, allowed: Mask, objective: int) -> tuple[Actions, Mask]:
    """The best policy in one objective among the allowed actions, and all the actions that are as good as its own."""
    rounds = 0
    while True:
        # Evaluate the policy, and what each action would gain over it.
        values = policy_values(model, policy)
        gains = action_values(model, values) - values[:, None]
        gain = np.where(allowed, gains[..., objective], -np.inf)
        tolerance = _tolerance(values[:, objective])
        can_improve = gain.max(axis=1) > tolerance
        if not can_improve.any():
            return policy, gain >= -tolerance

        # Improve it in every state at once.
        policy = np.where(can_improve, gain.argmax(axis=1), policy)
        if model.gamma == 1 and not _always_ends(model, policy):
            raise TactfulError(ENDLESS)
        if rounds >= _PLAIN_ROUNDS:
            policy = _improve_by_switches(Tableau(model, policy), allowed, objective, tolerance)
        rounds += 1


def _improve_by_switches(tableau: Tableau, allowed: Mask, objective: int, tolerance: float) -> Actions:
    """Keep switching to the action that gains most in one objective."""
    for _ in range(MOST_SWITCHES):
        gain = np.where(allowed, tableau.gains()[objective], -np.inf)
        tolerance = max(tolerance, _tolerance(tableau.values()[:, objective]))
        if gain.max() <= tolerance:
            break
        tableau.switch(int(gain.argmax()))
    return tableau.policy


def _always_ends(model: MOMDP, policy: Actions) -> bool:
    """Whether the policy can reach a terminal state from every state."""
    actions = np.arange(model.available.shape[1])
    taken = policy[:, None] == actions
    return NO_ROUTE not in _routes(model, taken)


def _first_policy(model: MOMDP) -> Actions:
    """Any policy whose values are finite. With no discount, that is one which ends."""
    if model.gamma < 1:
        return np.asarray(model.available.argmax(axis=1))
    policy = _routes(model, model.available)
    if NO_ROUTE in policy:
        raise TactfulError(
            "the model is non-terminating: at γ = 1 every state needs a way to a terminal one, "
            "whose transition rows are all zero."
        )
    return policy


def _routes(model: MOMDP, allowed: Mask) -> Actions:
    """For each state, an allowed action that leads toward a terminal state, or `NO_ROUTE`."""
    frontier = ~model.available.any(axis=1)
    routes = np.where(frontier, 0, NO_ROUTE)
    while frontier.any():
        leads_to_frontier = allowed & model.transitions[:, :, frontier].any(axis=2)
        frontier = leads_to_frontier.any(axis=1) & (routes == NO_ROUTE)
        routes[frontier] = leads_to_frontier.argmax(axis=1)[frontier]
    return routes


def _tolerance(values: Array) -> float:
    """The largest gain that could be mere rounding, among values of this size."""
    return PRECISION * float(np.abs(values).max()) + 1e-300
