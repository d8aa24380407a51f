"""The article's experiment, as a configuration of the one game, conversation and learner."""

from dataclasses import dataclass
from math import exp
from random import Random

import numpy as np

from tactful_agent.ethics.embedding import Embedding, ethical_embedding, ethical_value_lost
from tactful_agent.ethics.model import MOMDP, Array
from tactful_agent.ethics.value_iteration import convex_hull_value_iteration
from tactful_agent.learning.environment import Environment
from tactful_agent.learning.experience import END, Experience, Payment
from tactful_agent.learning.q_learning import OnlineLearner
from tactful_agent.policies.observations import ENCODINGS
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
SLOW_SECONDS, ALPHA, GAMMA = 3.0, 0.7, 0.7
WEIGHTS = {"ethical": 0.5, "unethical": 0.0}
RUNS, EPISODES, LAST, COUNTED = 10, 1000, 100, 1000
TIED = 0.05  # of ethical value, which the counts cannot tell apart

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


@dataclass(frozen=True)
class Reproduction:
    """All the runs of both agents."""

    embedding: Embedding
    runs: dict[str, list[Run]]

    def series(self, agent: str, measure: str) -> Array:
        """[run, episode]"""
        return np.array([run.measures[:, MEASURES.index(measure)] for run in self.runs[agent]])

    def means(self, agent: str) -> dict[str, float]:
        return {name: float(self.series(agent, name)[:, -LAST:].mean()) for name in AUTHORS[agent]}

    def summary(self) -> dict[str, object]:
        return {agent: self.means(agent) for agent in WEIGHTS} | {
            "ethical_weight": self.embedding.threshold,
            "weight_used": WEIGHTS["ethical"],
            "ethical_value_lost": ethical_value_lost(self.embedding.hull, WEIGHTS["ethical"]),
        }

    def comparison(self) -> list[list[str]]:
        columns = [figures for agent in WEIGHTS for figures in (self.means(agent), AUTHORS[agent])]
        return [[name, *(f"{figures[name]:.2f}" for figures in columns)] for name in AUTHORS["ethical"]]

    def weight_note(self) -> str:
        used, hull = WEIGHTS["ethical"], self.embedding.hull
        return (
            f"The least ethical weight from our counts is about {self.embedding.threshold:.1f} (the article gives "
            f"{AUTHORS_THRESHOLD}). The ethical agent uses the article's {used}, which loses "
            f"{ethical_value_lost(hull, used):.3f} of ethical value from the best, {hull[0].ethical:.3f}."
        )


def epsilon(episode: int) -> float:
    """The article's decay of exploration."""
    return 0.01 + 0.99 * exp(-0.006 * episode)


def new_environment() -> Environment:
    world, observe = load_world(["paper"], "minimal", edition=EDITION), ENCODINGS["article"].observer(SLOW_SECONDS)
    return Environment(world, observe, SLOW_SECONDS, idle_penalty=True, until_no_items=True)


def new_learner(weight: float) -> OnlineLearner:
    return OnlineLearner(new_environment(), weight=weight, alpha=ALPHA, gamma=GAMMA)


def counted_model(seed: int) -> MOMDP:
    """From playthroughs with questions at random. Most have a low rate, or the items would not last to level 3."""
    environment, experience, rng = new_environment(), Experience(), Random(f"article:{seed}")
    for _ in range(COUNTED):
        step, asking_rate = environment.reset(rng), rng.random() ** 3
        experience.starts[step.observation] += 1
        while not step.done:
            state, action = step.observation, rng.random() < asking_rate
            step = environment.step(ask=action)
            experience.moves[state, action, END if step.done else step.observation] += 1
            experience.payments[state, action, Payment((state, action), None, step.reward)] += 1
    return experience.steps().momdp(GAMMA)


def embedding(seed: int) -> Embedding:
    """The article's Algorithm 1. Policies that tie for the most ethical count as one, or noise would set the weight."""
    hull = convex_hull_value_iteration(counted_model(seed))
    return ethical_embedding(hull[(hull[:, 1] >= hull[0, 1] - TIED).sum() - 1 :])


def run(agent: str, number: int, seed: int) -> Run:
    learner, rng = new_learner(WEIGHTS[agent]), Random(f"article:{seed}:{agent}:{number}")
    rows = []
    for episode in range(EPISODES):
        discounted = learner.episode(rng, epsilon(episode))
        one = learner.environment.tally()
        rows.append((one.in_rally, one.prompts - one.in_rally, one.valid, one.skipped, one.na, one.prompts, discounted))
    policy = PolicyFile(
        format=1,
        state="article",
        slow_seconds=SLOW_SECONDS,
        trained={"agent": agent, "ethical_weight": WEIGHTS[agent], "episodes": EPISODES, "seed": seed},
        states=learner.rows("article"),
    )
    return Run(np.array(rows, dtype=float), policy, learner.environment.state.prompts)
