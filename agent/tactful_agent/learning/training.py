"""The whole pipeline: count transitions, find the ethical weight, then learn on the weighted reward."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tactful_agent.ethics.embedding import Embedding, ethical_embedding
from tactful_agent.learning.environment import Tally
from tactful_agent.learning.q_learning import Exploration, Hyperparameters, Learner
from tactful_agent.simulation.playthrough import World
from tactful_survey.analysis.statistics import estimate

LEAST_COUNTED = 500
PLAN_EVERY = 400
EMBED_EVERY = 2000
MOST_EPSILON = 0.05
RANDOM_SHARE = 0.25
OPTIMISM = 1.0


def asking_rate(rng: Random) -> float:
    """Drawn afresh each episode, and mostly low: a whole break of Waits is otherwise almost never tried."""
    return rng.random() ** 3


def exploration(rng: Random) -> Exploration:
    """Some episodes are wholly at random, so that one unlucky estimate cannot rule out a way of playing for good."""
    return Exploration(1.0 if rng.random() < RANDOM_SHARE else MOST_EPSILON * rng.random(), asking_rate(rng))


def default_parameters(slow_seconds: float) -> Hyperparameters:
    """It values the whole playthrough, since a skipped item is gone for good. Planning does most of the learning."""
    return Hyperparameters(encoding="full", slow_seconds=slow_seconds, alpha=0.002, gamma=1.0, average_rewards=True)


def counted_episodes(episodes: int) -> int:
    return max(LEAST_COUNTED, episodes // 3)


def count(learner: Learner, rng: Random) -> Tally:
    """One playthrough with questions at random, for its transitions."""
    learner.episode(rng, Exploration(epsilon=1.0, asking_rate=asking_rate(rng)))
    return learner.environment.tally()


def embed(learner: Learner, tallies: list[Tally]) -> Embedding:
    """Solve the model that the counts give. The sampling error is the 95% margin of the mean ethical return."""
    error = estimate([one.ethical_return for one in tallies]).margin or 0.0
    return ethical_embedding(learner.transitions.momdp(learner.parameters.gamma), error)


@dataclass(frozen=True)
class Training:
    """What training came to. `counted` has the playthroughs at random that came first."""

    learner: Learner
    embedding: Embedding
    counted: list[Tally]
    tallies: list[Tally]  # of the Q-learning episodes
    cpu_seconds: float  # of those episodes, planning included


def train(world: World, parameters: Hyperparameters, episodes: int, seed: int, step: Callable[[], None]) -> Training:
    """Learning adds counts just where the hull needs them most, so the weight is worked out again as it goes."""
    rng = Random(f"train:{seed}")
    learner = Learner(world, parameters)
    counted: list[Tally] = []
    learned: list[Tally] = []
    for _ in range(counted_episodes(episodes)):
        counted.append(count(learner, rng))
        step()
    cpu_seconds = 0.0
    while True:
        embedding = embed(learner, counted + learned)
        learner.weight = embedding.weight
        if len(learned) == episodes:
            learner.plan()
            return Training(learner, embedding, counted, learned, cpu_seconds)
        began = time.thread_time()
        for number in range(len(learned), min(len(learned) + EMBED_EVERY, episodes)):
            if number % PLAN_EVERY == 0:
                learner.plan(OPTIMISM)
            learner.episode(rng, exploration(rng))
            learned.append(learner.environment.tally())
            step()
        cpu_seconds += time.thread_time() - began
