"""Convex hull value iteration (Barrett and Narayanan, 2008), which is the first line of the article's Algorithm 1.

It is value iteration in which a state's value is a hull: the value vectors that are best for some ethical weight.
"""

import numpy as np

from tactful_agent.ethics.model import MOMDP, Array
from tactful_survey.errors import TactfulError

Hull = Array  # [vertices, 2]: individual and ethical value, most ethical first

MOST_SWEEPS = 10_000
CONVERGED = 1e-9
_DIRECTIONS = np.array([np.cos(angles := np.linspace(0, np.pi / 2, 65)), np.sin(angles)])


def convex_hull_value_iteration(model: MOMDP) -> Hull:
    """Start from empty hulls, which hold only (0, 0), and back them up until none changes. Gives the start's hull."""
    hulls = [np.zeros((1, 2))] * len(model.start)
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for state in np.flatnonzero(model.available.any(axis=1)):
            q_hulls = [
                model.rewards[state, action] + model.gamma * expected_hull(model.transitions[state, action], hulls)
                for action in np.flatnonzero(model.available[state])
            ]
            last, hulls[state] = hulls[state], hull_of(np.concatenate(q_hulls))
            change = max(change, np.abs(_reach(hulls[state]) - _reach(last)).max())
        if change <= CONVERGED:
            return hull_of(expected_hull(model.start, hulls))
    raise TactfulError(f"the hull did not converge in {MOST_SWEEPS:,} sweeps.")


def expected_hull(chances: Array, hulls: list[Hull]) -> Hull:
    """The sum of the hulls, each scaled by its chance. Its edges are all of theirs, in the order of their slopes."""
    scaled = [chances[state] * hulls[state] for state in np.flatnonzero(chances)]
    edges = np.concatenate([hull[1:] - hull[:-1] for hull in scaled])
    edges = edges[np.argsort(np.arctan2(-edges[:, 1], edges[:, 0]))]
    return np.cumsum(np.vstack([sum(hull[0] for hull in scaled), edges]), axis=0)


def hull_of(points: Array) -> Hull:
    """Those of the points that are best for some weight, by more than rounding."""
    kept: list[list[float]] = []
    for x, y in points[np.lexsort((-points[:, 0], -points[:, 1]))].tolist():
        if kept and x <= kept[-1][0] + CONVERGED:
            continue
        while kept and _is_needless(kept, x, y):
            kept.pop()
        kept.append([x, y])
    return np.array(kept)


def _is_needless(kept: list[list[float]], x: float, y: float) -> bool:
    """Whether the last vertex is no higher than the line from the one before it to (x, y)."""
    (x0, y0), (x1, y1) = kept[-2:] if len(kept) > 1 else ([kept[0][0] - 1, y], kept[0])
    return (y1 - y0) * (x - x0) - (y - y0) * (x1 - x0) <= CONVERGED * (x - x0 + y0 - y)


def _reach(hull: Hull) -> Array:
    """How far the hull extends in each direction."""
    return np.asarray((hull @ _DIRECTIONS).max(axis=0))
