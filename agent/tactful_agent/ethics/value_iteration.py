"""Convex hull value iteration (Barrett and Narayanan, 2008), which is the first line of the article's Algorithm 1.

It is value iteration in which a state's value is a hull: the value vectors that are best for some ethical weight.
"""

import numpy as np

from tactful_agent.ethics.model import ETHICAL, INDIVIDUAL, MOMDP, Array
from tactful_survey.errors import TactfulError

Hull = Array  # [vertices, 2]: individual and ethical value, most ethical first

MOST_SWEEPS = 10_000
CONVERGED = 1e-9
_ANGLES = np.linspace(0, np.pi / 2, 65)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])  # from individual value alone to ethical value alone


def convex_hull_value_iteration(model: MOMDP) -> Hull:
    """Start from empty hulls, which hold only (0, 0), and back them up until none changes. Gives the start's hull."""
    hulls = [np.zeros((1, 2)) for _ in model.start]
    states_with_actions = np.flatnonzero(model.available.any(axis=1))
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for state in states_with_actions.tolist():
            new_hull = back_up(model, state, hulls)
            change = max(change, _distance(new_hull, hulls[state]))
            hulls[state] = new_hull
        if change <= CONVERGED:
            return hull_of(expected_hull(model.start, hulls))
    raise TactfulError(f"the hull did not converge in {MOST_SWEEPS:,} sweeps.")


def back_up(model: MOMDP, state: int, hulls: list[Hull]) -> Hull:
    """The Bellman backup: the hull, over all actions, of the reward plus γ times the expected next hull."""
    action_hulls = []
    for action in np.flatnonzero(model.available[state]):
        next_hull = expected_hull(model.transitions[state, action], hulls)
        action_hulls.append(model.rewards[state, action] + model.gamma * next_hull)
    return hull_of(np.concatenate(action_hulls))


def expected_hull(chances: Array, hulls: list[Hull]) -> Hull:
    """The sum of the hulls, each scaled by its chance. Its edges are all of theirs, in the order of their slopes."""
    scaled = [chances[state] * hulls[state] for state in np.flatnonzero(chances)]
    first_vertex = sum(hull[0] for hull in scaled)
    edges = np.concatenate([hull[1:] - hull[:-1] for hull in scaled])
    steepness = np.arctan2(-edges[:, ETHICAL], edges[:, INDIVIDUAL])
    flattest_first = edges[np.argsort(steepness)]
    return np.cumsum(np.vstack([first_vertex, flattest_first]), axis=0)


def hull_of(points: Array) -> Hull:
    """Those of the points that are best for some weight, by more than rounding."""
    most_ethical_first = np.lexsort((-points[:, INDIVIDUAL], -points[:, ETHICAL]))
    kept: list[list[float]] = []
    for individual, ethical in points[most_ethical_first].tolist():
        if kept and individual <= kept[-1][INDIVIDUAL] + CONVERGED:  # it is better in neither objective
            continue
        while kept and _last_is_needless(kept, individual, ethical):
            kept.pop()
        kept.append([individual, ethical])
    return np.array(kept)


def _last_is_needless(kept: list[list[float]], x: float, y: float) -> bool:
    """Whether the last vertex is no higher than the line from the one before it to (x, y)."""
    x1, y1 = kept[-1]
    if len(kept) > 1:
        x0, y0 = kept[-2]
    else:  # with no vertex before it, the line is level
        x0 = x1 - 1
        y0 = y
    cross_product = (y1 - y0) * (x - x0) - (y - y0) * (x1 - x0)
    line_length = x - x0 + y0 - y  # across plus down
    return cross_product <= CONVERGED * line_length


def _distance(hull: Hull, other: Hull) -> float:
    """The most by which the two hulls differ in how far they extend in any direction."""
    reach = (hull @ _DIRECTIONS).max(axis=0)
    other_reach = (other @ _DIRECTIONS).max(axis=0)
    return float(np.abs(reach - other_reach).max())
