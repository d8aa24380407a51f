"""The whole pipeline: play a round of episodes, replay all experience for each weight, choose the weight, repeat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from tactful_agent.ethics.embedding import Value
from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import Environment, TimeStep
from tactful_agent.learning.experience import END, Experience, Payment, Steps
from tactful_agent.learning.parallel import in_parallel
from tactful_agent.learning.q_learning import epsilon_greedy, greedy_rows, greedy_values, replay
from tactful_agent.learning.rewards import Reward
from tactful_agent.learning.weights import LADDER, USUAL_WEIGHT, WIDEST_ERROR, steady_weight
from tactful_agent.policies.observations import ENCODINGS, EncodingName, Observation, memory_in
from tactful_agent.policies.schedules import SCHEDULES
from tactful_agent.policies.table import Row
from tactful_agent.simulation.playthrough import World
from tactful_survey.storage.records import Prompt

ALPHA = 1.0  # a replayed target is a mean over all tries, so there is no noise left to damp
GAMMA = 1.0  # a skipped item is gone for good, so the whole playthrough counts
EPSILON = 0.2
ROUNDS = 3  # after the one at random
LEAST_COUNTED = 500
LEAST_BATCH = 250
MOST_BATCHES = 32  # in a round
CURVES = {"valid": "Valid answers", "ethical_return": "Ethical return", "prompts": "Prompts"}

QTable = Mapping[Observation, list[float]]


@dataclass(frozen=True)
class Training:
    """What training came to."""

    encoding: EncodingName
    slow_seconds: float
    counted: int  # the episodes at random, which came first
    rows: tuple[Row, ...]
    hull: dict[float, Value]  # what each weight's policy is worth, by the experience that it was learned from
    sampling_error: float  # the 95% margin of the mean ethical return
    threshold: float  # the weight that the hull calls for
    weight: float  # the one used
    curves: Array  # [episode, CURVES]

    @property
    def too_short(self) -> bool:
        """The hull is mostly noise."""
        return self.sampling_error > WIDEST_ERROR


def train(
    world: World,
    *,
    slow_seconds: float,
    episodes: int,
    weight: float | None,
    seed: int,
    jobs: int | None,
    progress: Callable[[float], None],
) -> Training:
    """Each batch has its own seed, so the result is the same for any number of `jobs`."""
    # Listening tells one kind of player from another. With only one kind, it would just thin the experience out.
    encoding: EncodingName = "listening" if world.varies else "plain"
    weights = np.array(sorted({*LADDER, weight or 0.0}))
    rounds = [max(LEAST_COUNTED, episodes // 4), *_split(episodes, ROUNDS)]
    experience, curves = Experience(), []
    table: QTable = {}
    for number, size in enumerate(rounds):
        sizes = _split(size, min(-(-size // LEAST_BATCH), MOST_BATCHES))
        tasks = [(world, encoding, slow_seconds, table, n, f"train:{seed}:{number}:{k}") for k, n in enumerate(sizes)]
        for batch, curve in in_parallel(explore, tasks, jobs):
            experience.add(batch)
            curves.append(curve)
            progress(sum(map(len, curves)) / sum(rounds))
        steps, so_far = experience.steps(), np.concatenate(curves)
        q = replay(steps, weights, alpha=ALPHA, gamma=GAMMA)
        hull = _hull(steps, q, weights)
        error = 1.96 * float(so_far[:, [*CURVES].index("ethical_return")].std()) / len(so_far) ** 0.5
        threshold = USUAL_WEIGHT if error > WIDEST_ERROR else steady_weight(hull, _best_schedule(steps))
        used = threshold if weight is None else weight
        values = (q[:, :, list(hull).index(used)] @ (1.0, used)).tolist()
        states = list(zip(steps.observations, values, steps.tries.tolist(), strict=True))[1:]
        table = {observation: values for observation, values, tries in states if all(tries)}
    return Training(
        encoding, slow_seconds, rounds[0], greedy_rows(encoding, states), hull, error, threshold, used, so_far
    )


def explore(
    world: World, encoding: EncodingName, slow_seconds: float, table: QTable, episodes: int, seed: str
) -> tuple[Experience, Array]:
    """Play ε-greedily, and at random in the states that the table lacks. Gives the experience and the `CURVES`."""
    environment = Environment(world, ENCODINGS[encoding].observer(slow_seconds), slow_seconds, until_no_items=True)
    rng, experience, curves = Random(seed), Experience(), []
    for _ in range(episodes):
        step = environment.reset(rng)
        state = _state_at(step)
        earnings = step.earnings
        experience.starts[state] += 1
        while state != END:
            action = epsilon_greedy(table.get(state, ()), EPSILON if state in table else 1.0, rng)
            # A table that waits once goes on waiting until it sees something else, so all of that is one step.
            while True:
                step = environment.step(ask=bool(action))
                earnings += step.earnings
                next_state = _state_at(step)
                if action or next_state != state:
                    break
            experience.moves[state, action, next_state] += 1
            for prompt, reward in earnings:
                if prompt:
                    experience.payments[state, action, _payment(state, prompt, reward)] += 1
            state = next_state
            earnings = []
        tally = environment.tally()
        curves.append([getattr(tally, name) for name in CURVES])
    return experience, np.array(curves, np.float32)


def _payment(state: Observation, prompt: Prompt, reward: Reward) -> Payment:
    """Prompts in the same place are pooled, and parted by what the policy had heard of the player."""
    heard, missed = memory_in(state)
    pool = prompt.moment, prompt.third, prompt.engaged, prompt.run, prompt.requested, state[0] == 0, missed
    return Payment(pool, heard, reward)


def _state_at(step: TimeStep) -> Observation:
    return END if step.done else step.observation


def _hull(steps: Steps, q: Array, weights: Array) -> dict[float, Value]:
    values = np.tensordot(steps.start, greedy_values(steps, q, weights), axes=1)
    return {weight: Value(*value) for weight, value in zip(weights.tolist(), values.tolist(), strict=True)}


def _best_schedule(steps: Steps) -> float:
    """The highest ethical value among `end`, `breaks` and `eager`, by replaying only the actions that each takes."""
    values = []
    no_weight = np.zeros(1)
    for name in ("end", "breaks", "eager"):
        asks = [SCHEDULES[name].chance_of_asking(one[1:2]) == 1 for one in steps.observations[1:]]
        own = replace(steps, tries=steps.tries * np.eye(2)[np.array([False, *asks], int)])
        values.append(_hull(own, replay(own, no_weight, alpha=ALPHA, gamma=GAMMA), no_weight)[0].ethical)
    return max(values)


def _split(total: int, parts: int) -> list[int]:
    """As evenly as can be, with no empty part."""
    return [size for part in range(parts) if (size := (total + part) // parts)]
