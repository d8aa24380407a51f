"""What happened in simulated playthroughs, counted so that it can be replayed."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful_agent.ethics.model import ETHICAL, INDIVIDUAL, MOMDP, Array
from tactful_agent.learning.rewards import Reward
from tactful_agent.policies.observations import Observation

WAIT = 0
ASK = 1
END: Observation = ()  # the terminal state. Its number is 0
PRIOR_PROMPTS = 50  # what a pool's mean counts for, in the mean of one of its parts
# A few counts can hold a rewarding loop that no playthrough has. So each action also ends the episode in this much
# of an imagined try, and in a whole one if it can lead straight back to its own state.
LEAK = 0.05


class Payment(NamedTuple):
    """A reward, with the pool of rewards like it, and the part of that pool in which it lies."""

    pool: Hashable
    part: Hashable
    reward: Reward


@dataclass(frozen=True)
class Steps:
    """Experience as arrays, for S numbered states and the two actions.

    A pair is a state and an action, numbered `2 * state + action`. A move is a pair with a next state that was seen.
    """

    observations: list[Observation]  # by state
    start: Array  # [S]: the share of episodes that began there
    tries: Array  # [S, 2]: how often each action was taken
    rewards: Array  # [S, 2, 2]: its mean individual and ethical reward
    pairs: NDArray[np.intp]  # [moves], ascending
    next_states: NDArray[np.intp]  # [moves]
    chances: Array  # [moves]: the article's T

    def momdp(self, gamma: float) -> MOMDP:
        """The same as a model, in which whatever chance a tried action has left over leads to the end."""
        size = len(self.observations)
        states, actions = np.divmod(self.pairs, 2)
        transitions = np.zeros((size, 2, size))
        transitions[states, actions, self.next_states] = self.chances
        left_over = 1 - transitions.sum(axis=2)
        transitions[:, :, 0] += np.where(self.tries > 0, left_over, 0.0)
        return MOMDP(transitions, self.rewards, self.start, gamma)


@dataclass
class Experience:
    """How often each action led from each observation to each other, and what it paid."""

    starts: Counter[Observation] = field(default_factory=Counter)
    moves: Counter[tuple[Observation, int, Observation]] = field(default_factory=Counter)
    payments: Counter[tuple[Observation, int, Payment]] = field(default_factory=Counter)

    def add(self, other: "Experience") -> None:
        self.starts.update(other.starts)
        self.moves.update(other.moves)
        self.payments.update(other.payments)

    def steps(self) -> Steps:
        """Turn the counts into chances and mean rewards."""
        # Number the states, in the order in which they were met.
        states = {END: 0}
        for observation, _, _ in self.moves:
            states.setdefault(observation, len(states))

        # List the moves, and count the tries of each pair.
        moves = []
        for (observation, action, next_observation), count in self.moves.items():
            moves.append((2 * states[observation] + action, states[next_observation], count))
        pairs, next_states, counts = np.array(sorted(moves), np.intp).reshape(-1, 3).T
        pair_tries = np.bincount(pairs, weights=counts, minlength=2 * len(states)).astype(float)
        tries = pair_tries.reshape(len(states), 2)

        # A move's chance is its share of the pair's tries, the imagined one included.
        leads_back = pairs // 2 == next_states
        imagined_tries = np.where(leads_back, 1.0, LEAK)
        chances = counts / (pair_tries[pairs] + imagined_tries)

        starts = np.array([self.starts[observation] for observation in states])
        return Steps(
            observations=list(states),
            start=starts / self.starts.total(),
            tries=tries,
            rewards=self._total_rewards(states) / np.maximum(tries, 1)[:, :, None],
            pairs=pairs,
            next_states=next_states,
            chances=chances,
        )

    def _total_rewards(self, states: dict[Observation, int]) -> Array:
        """[S, 2, 2]: all that each action was paid, if each payment is replaced by the mean of those like it."""
        means = self._mean_rewards()
        totals = np.zeros((len(states), 2, 2))
        for (observation, action, payment), count in self.payments.items():
            state = states[observation]
            individual, ethical = means[payment.pool, payment.part]
            totals[state, action, INDIVIDUAL] += count * individual
            totals[state, action, ETHICAL] += count * ethical
        return totals

    def _mean_rewards(self) -> dict[tuple[Hashable, Hashable], Reward]:
        """The mean reward in each part of each pool, drawn toward the mean of the whole pool.

        Paying the mean takes the luck out: playthroughs differ by whole points, and ways of playing by tenths.
        """
        pools: dict[Hashable, _Sums] = defaultdict(_Sums)
        parts: dict[tuple[Hashable, Hashable], _Sums] = defaultdict(_Sums)
        for (_, _, payment), count in self.payments.items():
            pools[payment.pool].add(payment.reward, count)
            parts[payment.pool, payment.part].add(payment.reward, count)
        return {(pool, part): sums.mean_drawn_toward(pools[pool]) for (pool, part), sums in parts.items()}


@dataclass(slots=True)
class _Sums:
    """A number of rewards, and their sum in each objective."""

    count: int = 0
    individual: float = 0.0
    ethical: float = 0.0

    def add(self, reward: Reward, count: int) -> None:
        self.count += count
        self.individual += count * reward[INDIVIDUAL]
        self.ethical += count * reward[ETHICAL]

    def mean_drawn_toward(self, pool: "_Sums") -> Reward:
        """The mean, as if there were also `PRIOR_PROMPTS` rewards at the pool's mean."""
        count = self.count + PRIOR_PROMPTS
        individual = self.individual + PRIOR_PROMPTS * pool.individual / pool.count
        ethical = self.ethical + PRIOR_PROMPTS * pool.ethical / pool.count
        return individual / count, ethical / count
