"""Playing a batch of training episodes, and counting what happens in them."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import Environment, TimeStep
from tactful_agent.learning.experience import ASK, END, WAIT, Experience, Payment
from tactful_agent.learning.q_learning import epsilon_greedy
from tactful_agent.learning.rewards import Reward
from tactful_agent.policies.observations import ENCODINGS, EncodingName, Observation, memory_in
from tactful_agent.simulation.playthrough import World
from tactful_survey.storage.records import Prompt

EPSILON = 0.2
# The parts of a tally that are kept for each episode, with their titles.
CURVES = {"valid": "Valid answers", "ethical_return": "Ethical return", "prompts": "Prompts"}

QTable = Mapping[Observation, Sequence[float]]


def explore(
    world: World, encoding: EncodingName, slow_seconds: float, table: QTable, episodes: int, seed: str
) -> tuple[Experience, Array]:
    """Play ε-greedily, and at random in the states that the table lacks. Gives the experience and the `CURVES`."""
    observe = ENCODINGS[encoding].observer(slow_seconds)
    environment = Environment(world, observe, slow_seconds, until_no_items=True)
    rng = Random(seed)
    experience = Experience()
    curves = []
    for _ in range(episodes):
        _play_episode(environment, table, experience, rng)
        tally = environment.tally()
        curves.append([getattr(tally, name) for name in CURVES])
    return experience, np.array(curves, np.float32)


def _play_episode(environment: Environment, table: QTable, experience: Experience, rng: Random) -> None:
    """Play one playthrough, and add its steps to the experience."""
    step = environment.reset(rng)
    state = _state_at(step)
    earnings = step.earnings
    experience.starts[state] += 1
    while state != END:
        # Choose an action.
        epsilon = EPSILON if state in table else 1.0
        values = table.get(state, (0.0, 0.0))
        action = epsilon_greedy(values, epsilon, rng)

        # Take it. A table that waits once goes on waiting until it sees something else, so all of that is one step.
        while True:
            step = environment.step(ask=action == ASK)
            earnings += step.earnings
            next_state = _state_at(step)
            if action != WAIT or next_state != state:
                break

        # Count the step, and what it paid.
        experience.moves[state, action, next_state] += 1
        for prompt, reward in earnings:
            if prompt:
                experience.payments[state, action, _payment(state, prompt, reward)] += 1

        # Move on.
        state = next_state
        earnings = []


def _payment(state: Observation, prompt: Prompt, reward: Reward) -> Payment:
    """Prompts in the same place are pooled, and parted by what the policy had heard of the player."""
    heard, missed = memory_in(state)
    level = state[0]
    pool = (prompt.moment, prompt.third, prompt.engaged, prompt.run, prompt.requested, level == 0, missed)
    return Payment(pool, heard, reward)


def _state_at(step: TimeStep) -> Observation:
    return END if step.done else step.observation
