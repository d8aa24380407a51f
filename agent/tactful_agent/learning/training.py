"""The whole pipeline: play a round of episodes, replay all experience for each weight, choose the weight, repeat."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from tactful_agent.ethics.embedding import Value
from tactful_agent.ethics.model import Array
from tactful_agent.learning.experience import ASK, WAIT, Experience, Steps
from tactful_agent.learning.exploration import CURVES, QTable, explore
from tactful_agent.learning.parallel import in_parallel
from tactful_agent.learning.q_learning import LearnedState, greedy_rows, greedy_values, replay
from tactful_agent.learning.weights import LADDER, USUAL_WEIGHT, WIDEST_ERROR, steady_weight
from tactful_agent.policies.observations import EncodingName
from tactful_agent.policies.schedules import SCHEDULES, Schedule
from tactful_agent.policies.table import Row
from tactful_agent.simulation.playthrough import World

ALPHA = 1.0  # a replayed target is a mean over all tries, so there is no noise left to damp
GAMMA = 1.0  # a skipped item is gone for good, so the whole playthrough counts
ROUNDS = 3  # after the one at random
LEAST_COUNTED = 500  # episodes in the round at random
LEAST_BATCH = 250  # episodes
MOST_BATCHES = 32  # in a round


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
    """Learn a policy for this world, at the given ethical weight or else at the one that the hull calls for.

    Each batch has its own seed, so the result is the same for any number of `jobs`.
    """
    # Listening tells one kind of player from another. With only one kind, it would just thin the experience out.
    encoding: EncodingName = "listening" if world.varies else "plain"
    weights = np.array(sorted({*LADDER, weight or 0.0}))
    counted = max(LEAST_COUNTED, episodes // 4)
    round_sizes = [counted, *_split(episodes, ROUNDS)]
    experience = Experience()
    batch_curves = []
    played = 0
    table: QTable = {}  # it is empty at first, so the first round is at random
    for round_number, round_size in enumerate(round_sizes):
        # Play a round, in batches.
        batches = min(ceil(round_size / LEAST_BATCH), MOST_BATCHES)
        tasks = []
        for batch_number, batch_size in enumerate(_split(round_size, batches)):
            batch_seed = f"train:{seed}:{round_number}:{batch_number}"
            tasks.append((world, encoding, slow_seconds, table, batch_size, batch_seed))
        for new_experience, new_curves in in_parallel(explore, tasks, jobs):
            experience.add(new_experience)
            batch_curves.append(new_curves)
            played += len(new_curves)
            progress(played / sum(round_sizes))
        curves = np.concatenate(batch_curves)

        # Replay all the experience so far, for every weight.
        steps = experience.steps()
        q = replay(steps, weights, alpha=ALPHA, gamma=GAMMA)
        hull = _hull(steps, q, weights)

        # Choose the weight.
        sampling_error = _sampling_error(curves)
        threshold = USUAL_WEIGHT
        if sampling_error <= WIDEST_ERROR:
            threshold = steady_weight(hull, _best_schedule(steps))
        weight_used = threshold if weight is None else weight

        # The next round follows that weight's Q-values, in the states where both actions have been tried.
        states = _learned_states(steps, q, weights, weight_used)
        table = {state.observation: state.values for state in states if all(state.tries)}

    return Training(
        encoding=encoding,
        slow_seconds=slow_seconds,
        counted=counted,
        rows=greedy_rows(encoding, states),
        hull=hull,
        sampling_error=sampling_error,
        threshold=threshold,
        weight=weight_used,
        curves=curves,
    )


def _hull(steps: Steps, q: Array, weights: Array) -> dict[float, Value]:
    """What each weight's greedy policy is worth from the start."""
    values = np.tensordot(steps.start, greedy_values(steps, q, weights), axes=1)
    return {weight: Value(*value) for weight, value in zip(weights.tolist(), values.tolist(), strict=True)}


def _sampling_error(curves: Array) -> float:
    """The 95% margin of the mean ethical return."""
    returns = curves[:, list(CURVES).index("ethical_return")]
    return float(1.96 * float(returns.std()) / len(returns) ** 0.5)


def _learned_states(steps: Steps, q: Array, weights: Array, weight: float) -> list[LearnedState]:
    """Every state but the terminal one, with its Q-values for this weight."""
    vectors = q[:, :, weights.tolist().index(weight)]  # [state, action, 2]
    values = (vectors @ (1.0, weight)).tolist()  # Equation 2, for all of them at once
    tries = steps.tries.tolist()
    return [LearnedState(steps.observations[state], values[state], tries[state]) for state in range(1, len(values))]


def _best_schedule(steps: Steps) -> float:
    """The highest ethical value among `end`, `breaks` and `eager`."""
    return max(_ethical_value(SCHEDULES[name], steps) for name in ("end", "breaks", "eager"))


def _ethical_value(schedule: Schedule, steps: Steps) -> float:
    """What a schedule is worth, by replaying the experience as if only its own actions had been tried."""
    tries = np.zeros_like(steps.tries)
    for state in range(1, len(steps.observations)):
        moment = steps.observations[state][1]
        action = ASK if schedule.chance_of_asking((moment,)) == 1 else WAIT
        tries[state, action] = steps.tries[state, action]
    followed = replace(steps, tries=tries)
    any_weight = np.zeros(1)  # there is no choice left for a weight to sway
    q = replay(followed, any_weight, alpha=ALPHA, gamma=GAMMA)
    return _hull(followed, q, any_weight)[0.0].ethical


def _split(total: int, parts: int) -> list[int]:
    """The sizes of parts that are as even as can be, with no empty one."""
    sizes = [(total + part) // parts for part in range(parts)]
    return [size for size in sizes if size > 0]
