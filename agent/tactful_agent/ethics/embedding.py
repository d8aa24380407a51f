"""The article's ethical embedding (its Algorithm 1): the convex hull, then the least ethical weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tactful_agent.ethics.model import Array


class Value(NamedTuple):
    """A policy's expected return in each objective: one point of the hull."""

    individual: float
    ethical: float


def scalarise(individual: float, ethical: float, ethical_weight: float) -> float:
    """Equation 2: one number for both objectives, in which the ethical one counts `ethical_weight` times."""
    return individual + ethical_weight * ethical


def minimal_ethical_weight(hull: Sequence[Value]) -> float:
    """Equation 3: above this weight, the hull's first policy beats all the others."""
    if len(hull) < 2:
        return 0.0
    best = hull[0]
    second = hull[1]
    return (second.individual - best.individual) / (best.ethical - second.ethical)


def ethical_value_lost(hull: Sequence[Value], weight: float) -> float:
    """How far the best policy at this weight falls short of the most ethical one."""
    chosen = max(hull, key=lambda value: scalarise(value.individual, value.ethical, weight))
    return hull[0].ethical - chosen.ethical


@dataclass(frozen=True)
class Embedding:
    """A hull, most ethical first. `threshold` is the article's least ethical weight: learn with any weight above it."""

    hull: list[Value]
    threshold: float


def ethical_embedding(convex_hull: Array) -> Embedding:
    """Algorithm 1 after its first line: find the least ethical weight from a model's hull.

    The hull is most ethical first, as `convex_hull_value_iteration` or `policy_walk` gives it.
    """
    hull = [Value(*vertex) for vertex in convex_hull.tolist()]
    return Embedding(hull, minimal_ethical_weight(hull))
