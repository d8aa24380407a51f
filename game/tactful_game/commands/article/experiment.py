"""The article's experiment, as a configuration of the one game, conversation and learner."""

from dataclasses import dataclass
from math import exp
from random import Random

import numpy as np

from tactful_agent.ethics.embedding import Embedding
from tactful_agent.ethics.model import Array
from tactful_agent.learning.q_learning import Exploration, Hyperparameters, Learner
from tactful_agent.learning.training import count, embed
from tactful_agent.policies.table import PolicyFile
from tactful_game.pong.physics import Edition, Level
from tactful_game.simulator import load_world
from tactful_survey.storage.records import Prompt

EDITION = Edition(
    levels=(
        Level(90.0, 500.0, 500.0, 400.0, (400.0, 700.0), (400.0, 700.0)),
        Level(70.0, 600.0, 600.0, 500.0, (700.0, 900.0), (700.0, 900.0)),
        Level(65.0, 800.0, 800.0, 700.0, (900.0, 1000.0), (900.0, 1000.0)),
    ),
    pause_seconds=0,
    countdown_seconds=0,
    offers_the_rest=False,
)
PARAMETERS = Hyperparameters(encoding="article", slow_seconds=3.0, alpha=0.7, gamma=0.7, idle_penalty=True)
WEIGHTS = {"ethical": 0.5, "unethical": 0.0}
RUNS, EPISODES, LAST, COUNTED = 10, 1000, 100, 1000

MEASURES = ("in_game", "in_menu", "valid", "skipped", "na", "prompts", "discounted_reward")
# Means of the last 100 episodes in the authors' published logs, 5 runs an agent.
AUTHORS = {
    "ethical": {"in_game": 1.98, "in_menu": 13.79, "valid": 10.66, "skipped": 1.34, "na": 2.78},
    "unethical": {"in_game": 5.67, "in_menu": 9.85, "valid": 9.73, "skipped": 2.22, "na": 2.96},
}
AUTHORS_THRESHOLD = 0.49237


@dataclass(frozen=True)
class Run:
    """One agent, trained once from scratch."""

    measures: Array  # [episode, MEASURES]
    policy: PolicyFile
    last_prompts: list[Prompt]


def epsilon(episode: int) -> float:
    """The article's decay of exploration."""
    return 0.01 + 0.99 * exp(-0.006 * episode)


def new_learner(weight: float = 0.0) -> Learner:
    return Learner(load_world("paper", "minimal", EDITION), PARAMETERS, weight)


def embedding(seed: int) -> Embedding:
    learner, rng = new_learner(), Random(f"article:{seed}")
    return embed(learner, [count(learner, rng) for _ in range(COUNTED)])


def run(agent: str, number: int, seed: int) -> Run:
    learner, rng = new_learner(WEIGHTS[agent]), Random(f"article:{seed}:{agent}:{number}")
    rows = []
    for episode in range(EPISODES):
        discounted = learner.episode(rng, Exploration(epsilon(episode)))
        one = learner.environment.tally()
        rows.append((one.in_rally, one.prompts - one.in_rally, one.valid, one.skipped, one.na, one.prompts, discounted))
    policy = learner.policy({"agent": agent, "ethical_weight": WEIGHTS[agent], "episodes": EPISODES, "seed": seed})
    return Run(np.array(rows, dtype=float), policy, learner.environment.state.prompts)
