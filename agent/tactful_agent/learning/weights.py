"""Choosing the ethical weight from a hull that was estimated, and is therefore noisy."""

from collections.abc import Mapping
from math import log2

from tactful_agent.ethics.embedding import Value

ETHICS_ALONE = 1000.0  # a weight so large that answers only break ties
RUNGS = (0.0, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0)
LADDER = (*RUNGS, ETHICS_ALONE)  # the weights for which training learns a policy
USUAL_WEIGHT = 2.0  # the least that is chosen, and the one where there is too little experience to choose
LOSS_PER_DOUBLING = 0.1
MOST_LOSS = 0.25
WIDEST_ERROR = 0.3  # of the mean ethical return, at 95%, that is enough to choose


def steady_weight(hull: Mapping[float, Value], best_schedule: float) -> float:
    """The least weight that gives up little ethical value: 0.1 at weight 2, 0.2 at weight 4, and never over 0.25.

    The article's threshold is the slope between the hull's two most ethical points. When they are nearly tied, that
    slope is noise. An allowance that rises meets the falling loss at much the same weight in every run.
    Nor may the policy fall more than 0.1 under `best_schedule`, the ethical value of the best fixed one.
    """
    most_ethical = max(value.ethical for value in hull.values())
    for weight in RUNGS:
        if weight < USUAL_WEIGHT:
            continue
        ethical = hull[weight].ethical
        allowance = min(LOSS_PER_DOUBLING * log2(weight), MOST_LOSS)
        if most_ethical - ethical <= allowance and ethical >= best_schedule - LOSS_PER_DOUBLING:
            return weight
    return RUNGS[-1]
