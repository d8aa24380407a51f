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

MEANS = tuple(name for name in Tally._fields if name != "longest_run")
BATCH = 500  # playthroughs
MOST_IN_ONE_PROCESS = 4 * BATCH  # up to here, starting workers would cost more than it saves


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
    """Play `episodes` playthroughs under each policy, and sum them up by the policy's name.

    Each playthrough has its own seed, so that policies meet the same players, who leave at the same points.
    """
    tasks = []
    for policy in policies.values():
        for first in range(0, episodes, BATCH):
            numbers = range(first, min(first + BATCH, episodes))
            tasks.append((policy, world, slow_seconds, numbers, seed))
    if len(policies) * episodes <= MOST_IN_ONE_PROCESS:
        jobs = 1

    batches = []
    for batch in in_parallel(_play, tasks, jobs):
        batches.append(batch)
        progress(len(batches) / len(tasks))

    by_policy = np.split(np.concatenate(batches), len(policies))
    return {name: _sum_up(tallies) for name, tallies in zip(policies, by_policy, strict=True)}


def _play(policy: Policy, world: World, slow_seconds: float, numbers: range, seed: int) -> Array:
    """[playthrough, Tally]: the tallies of the playthroughs with these numbers."""
    environment = Environment(world, policy.observe, slow_seconds)
    tallies = []
    for number in numbers:
        rng = Random(f"evaluate:{seed}:{number}")
        step = environment.reset(rng)
        while not step.done:
            chance = policy.chance_of_asking(step.observation)
            step = environment.step(ask=toss(chance, rng))
        tallies.append(environment.tally())
    return np.array(tallies, np.float32)


def _sum_up(tallies: Array) -> Evaluation:
    columns = dict(zip(Tally._fields, tallies.T, strict=True))
    means = {name: estimate(columns[name].tolist()) for name in MEANS}
    return Evaluation(means, int(columns["longest_run"].max()))
