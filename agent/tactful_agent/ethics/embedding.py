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
    """Equation 2."""
    return individual + ethical_weight * ethical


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
    """`threshold` is the article's least ethical weight: learn with any weight above it."""

    hull: list[Value]
    threshold: float


def ethical_embedding(convex_hull: Array) -> Embedding:
    """From the hull of a model, most ethical first, as `convex_hull_value_iteration` or `policy_walk` gives it."""
    hull = [Value(*vertex) for vertex in convex_hull.tolist()]
    return Embedding(hull, minimal_ethical_weight(hull))
