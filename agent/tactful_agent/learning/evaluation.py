"""Measuring policies on playthroughs that training never saw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import Environment, Tally
from tactful_agent.learning.parallel import in_parallel
from tactful_agent.policies.policy import Policy, toss
from tactful_agent.simulation.playthrough import World
from tactful_survey.analysis.statistics import Estimate, estimate

MEANS = Tally._fields[: Tally._fields.index("longest_run")]
BATCH = 500


@dataclass(frozen=True)
class Evaluation:
    """A policy's tallies, summed up over its playthroughs."""

    means: dict[str, Estimate]
    longest_run: int


def evaluate(
    policies: Mapping[str, Policy],
    world: World,
    *,
    slow_seconds: float,
    episodes: int,
    seed: int,
    jobs: int | None,
    progress: Callable[[float], None],
) -> dict[str, Evaluation]:
    """Each playthrough has its own seed, so that policies meet the same players, who leave at the same points."""
    batches = [range(first, min(first + BATCH, episodes)) for first in range(0, episodes, BATCH)]
    tasks = [(policy, world, slow_seconds, numbers, seed) for policy in policies.values() for numbers in batches]
    results = []
    for result in in_parallel(_tallies, tasks, jobs if len(policies) * episodes > 4 * BATCH else 1):
        results.append(result)
        progress(len(results) / len(tasks))
    by_policy = np.concatenate(results).reshape(len(policies), episodes, -1)
    return {
        name: Evaluation(
            {measure: estimate(tallies[:, place].tolist()) for place, measure in enumerate(MEANS)},
            int(tallies[:, len(MEANS)].max()),
        )
        for name, tallies in zip(policies, by_policy, strict=True)
    }


def _tallies(policy: Policy, world: World, slow_seconds: float, numbers: range, seed: int) -> Array:
    environment, tallies = Environment(world, policy.observe, slow_seconds), []
    for number in numbers:
        step = environment.reset(rng := Random(f"evaluate:{seed}:{number}"))
        while not step.done:
            step = environment.step(ask=toss(policy.chance_of_asking(step.observation), rng))
        tallies.append(environment.tally())
    return np.array(tallies, np.float32)
