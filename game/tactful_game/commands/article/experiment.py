"""The article's experiment, as a configuration of the one game, conversation and learner."""

from dataclasses import dataclass
from math import exp
from random import Random

import numpy as np

from tactful_agent.conversation.setup import Setup
from tactful_agent.ethics.embedding import Embedding
from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import tally
from tactful_agent.learning.q_learning import Learner, Settings
from tactful_agent.learning.training import count, embed
from tactful_agent.policies.table import PolicyFile
from tactful_agent.simulation.players import load_players
from tactful_agent.study import default_items
from tactful_game.pong.physics import Game, Level
from tactful_game.simulator import PongSimulator
from tactful_survey.storage.records import Prompt
from tactful_survey.vocabulary import load_game_rules

GAME = Game(
    levels=(
        Level(90, 500, 500, 400, (400, 700), (400, 700)),
        Level(70, 600, 600, 500, (700, 900), (700, 900)),
        Level(65, 800, 800, 700, (900, 1000), (900, 1000)),
    ),
    pause_seconds=0,
    countdown_seconds=0,
    offers_the_rest=False,
)
SETTINGS = Settings(
    "article",
    slow_seconds=3.0,
    alpha=0.7,
    gamma=0.7,
    exploration=lambda episode, _: (0.01 + 0.99 * exp(-0.006 * episode), 0.5),
)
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
    measures: Array  # [episode, MEASURES]
    policy: PolicyFile
    last_prompts: list[Prompt]


def simulator() -> PongSimulator:
    setup = Setup(default_items(), load_game_rules("minimal"), slow_seconds=SETTINGS.slow_seconds, idle_penalty=True)
    return PongSimulator(setup, load_players("paper"), GAME)


def embedding(seed: int) -> Embedding:
    learner, world, rng = Learner(SETTINGS), simulator(), Random(f"article:{seed}")
    return embed(learner, [count(learner, world, rng) for _ in range(COUNTED)])


def run(agent: str, number: int, seed: int) -> Run:
    rng, world = Random(f"article:{seed}:{agent}:{number}"), simulator()
    learner = Learner(SETTINGS, WEIGHTS[agent])
    rows = []
    for episode in range(EPISODES):
        talk, discounted = learner.episode(world, rng, *SETTINGS.exploration(episode, rng))
        one = tally(talk)
        rows.append(
            (
                one.in_rally,
                one.prompts - one.in_rally,
                one.valid,
                one.skipped,
                one.na,
                one.prompts,
                discounted,
            )
        )
    policy = learner.policy({"agent": agent, "ethical_weight": WEIGHTS[agent], "episodes": EPISODES, "seed": seed})
    return Run(np.array(rows, dtype=float), policy, talk.prompts)
