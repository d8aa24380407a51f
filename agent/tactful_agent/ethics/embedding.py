"""The article's ethical embedding (its Algorithm 1): the convex hull, then the least ethical weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tactful_agent.ethics.hull_walk import Progress, walk
from tactful_agent.ethics.model import MOMDP, Array, batches
from tactful_survey.errors import TactfulError

CONVERGED = 1e-10
MOST_SWEEPS = 100_000
MARGIN = 0.01  # how far "just above" a threshold is


class Value(NamedTuple):
    """A policy's expected return in each objective: one point of the hull."""

    individual: float
    ethical: float


def scalarise(individual: float, ethical: float, ethical_weight: float) -> float:
    """Equation 2."""
    return individual + ethical_weight * ethical


def _unwatched(_share: float) -> None:
    pass


def convex_hull_value_iteration(model: MOMDP, angles: Array, hulls: Array, progress: Progress = _unwatched) -> Array:
    """Back up every state's hull, in place, until none changes.

    A hull is held as its farthest point in each direction, so `hulls` is [S, directions, 2]. In that form the
    weighted sum of the next states' hulls is a matrix product, and the hull of a union is a maximum.
    """
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for batch in batches(len(angles), model.available.size):
            backed_up = _back_up(model, directions[batch], hulls[:, batch])
            change = max(change, np.abs(((backed_up - hulls[:, batch]) * directions[batch]).sum(axis=2)).max())
            hulls[:, batch] = backed_up
            progress(batch.stop / len(angles))
        if change <= CONVERGED * max(hulls.max(), -hulls.min()):
            return hulls
    raise TactfulError(f"the hull did not converge in {MOST_SWEEPS} sweeps.")


def _back_up(model: MOMDP, directions: Array, hulls: Array) -> Array:
    states, actions, _ = model.transitions.shape
    available = model.available[:, :, None]
    ahead = model.transitions.reshape(-1, states) @ hulls.reshape(states, -1)
    ahead = ahead.reshape(states, actions, -1, 2)
    later = ahead[..., 0] * directions[:, 0] + ahead[..., 1] * directions[:, 1]
    reach = model.rewards @ directions.T + model.gamma * later
    best = np.where(available, reach, -np.inf).argmax(axis=1)
    state, direction = np.indices(best.shape, sparse=True)
    q = model.rewards[state, best] + model.gamma * ahead[state, best, direction]
    return np.where(available[state, best], q, 0.0)


def convex_hull(model: MOMDP, progress: Progress = _unwatched) -> list[Value]:
    """The start distribution's hull, most ethical first."""
    model = model.reachable()
    angles, guesses = [], []
    last = None
    for angle, values in walk(model, lambda share: progress(share / 2)):
        point = model.start @ values
        if last is None or not np.array_equal(point, last):
            angles.append(angle)
            guesses.append(values)
        last = point
    hulls = np.stack(guesses, axis=1)
    convex_hull_value_iteration(model, np.array(angles), hulls, lambda share: progress((1 + share) / 2))
    return _vertices(np.tensordot(model.start, hulls, axes=1))


def _vertices(points: Array) -> list[Value]:
    """Drop the points that differ from a neighbour by rounding alone."""
    blur = CONVERGED * np.abs(points).max(axis=0)
    hull: list[Value] = []
    for point in (Value(*map(float, pair)) for pair in points):
        if hull and point.individual <= hull[-1].individual + blur[0]:
            continue
        while hull and point.ethical >= hull[-1].ethical - blur[1]:
            hull.pop()
        hull.append(point)
    return hull


def minimal_ethical_weight(hull: Sequence[Value]) -> float:
    """Equation 3: above this weight, the hull's first policy beats all the others."""
    if len(hull) < 2:
        return 0.0
    best, second = hull[:2]
    return (second.individual - best.individual) / (best.ethical - second.ethical)


def ethical_value_lost(hull: Sequence[Value], weight: float) -> float:
    """How far the best policy at this weight falls short of the most ethical one."""
    return hull[0].ethical - max(hull, key=lambda value: scalarise(value.individual, value.ethical, weight)).ethical


@dataclass(frozen=True)
class Embedding:
    """`threshold` is the article's least ethical weight, and `weight` the one to learn with."""

    hull: list[Value]
    threshold: float
    sampling_error: float
    weight: float


def ethical_embedding(model: MOMDP, sampling_error: float = 0.0, progress: Progress = _unwatched) -> Embedding:
    """The weight is just above the least at which no more ethical value is lost than the sampling error."""
    hull = convex_hull(model, progress)
    tied = sum(value.ethical >= hull[0].ethical - sampling_error for value in hull)
    least = minimal_ethical_weight(hull[tied - 1 :])
    return Embedding(hull, minimal_ethical_weight(hull), sampling_error, least + MARGIN * max(least, 1))
