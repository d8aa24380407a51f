"""Measuring a policy on playthroughs that training never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tactful_agent.learning.environment import Environment, Tally
from tactful_agent.policies.policy import Policy
from tactful_agent.simulation.playthrough import World
from tactful_survey.analysis.statistics import Estimate, estimate

MEANS = Tally._fields[: Tally._fields.index("longest_run")]


@dataclass(frozen=True)
class Evaluation:
    """A policy's tallies, summed up over its playthroughs."""

    means: dict[str, Estimate]
    longest_run: int


def evaluate(
    policy: Policy, world: World, slow_seconds: float, episodes: int, seed: int, progress: Callable[[], None]
) -> Evaluation:
    """Each playthrough has its own seed, so that policies meet the same players, who leave at the same points."""
    environment, tallies = Environment(world, policy.observe, slow_seconds), []
    for number in range(episodes):
        step = environment.reset(rng := Random(f"evaluate:{seed}:{number}"))
        while not step.done:
            step = environment.step(ask=policy.asks(step.observation, rng))
        tallies.append(environment.tally())
        progress()
    means = {name: estimate([getattr(one, name) for one in tallies]) for name in MEANS}
    return Evaluation(means, max(one.longest_run for one in tallies))
