"""Measuring a policy on playthroughs that training never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tactful_agent.learning.environment import Simulator, Tally, follow, tally
from tactful_agent.policies.table import Policy
from tactful_survey.analysis.statistics import Estimate, estimate

MEANS = Tally._fields[: Tally._fields.index("longest_run")]


@dataclass(frozen=True)
class Evaluation:
    means: dict[str, Estimate]
    longest_run: int


def evaluate(
    policy: Policy, simulator: Simulator, episodes: int, seed: int, step: Callable[[], None] = lambda: None
) -> Evaluation:
    """Each playthrough has its own seed, so that policies meet the same players, who leave at the same points."""
    tallies = []
    for number in range(episodes):
        tallies.append(tally(follow(policy, *simulator(Random(f"evaluate:{seed}:{number}")))))
        step()
    means = {name: estimate([getattr(one, name) for one in tallies]) for name in MEANS}
    return Evaluation(means, max(one.longest_run for one in tallies))
