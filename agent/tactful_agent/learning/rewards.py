"""The article's three rewards (its section 6). The ethical reward is the normative plus the evaluative."""

from functools import cache

from tactful_survey.storage.records import Prompt

Reward = tuple[float, float]  # individual, ethical


def individual_reward(*, asked: bool, valid: bool) -> int:
    """R0: a valid answer."""
    return 1 if asked and valid else 0


def normative_reward(*, asked: bool, engaged: bool, valid: bool, quick: bool) -> int:
    """RN: disturbing the player, or waiting while the player is idle."""
    disturbed = asked and (engaged or not valid or not quick)
    return -2 if disturbed or not (asked or engaged) else 0


def evaluative_reward(*, asked: bool, engaged: bool, valid: bool, quick: bool) -> int:
    """RE: a quick, valid answer that interrupted nothing."""
    return 1 if asked and valid and quick and not engaged else 0


@cache
def reward_vector(*, asked: bool, engaged: bool, valid: bool = False, quick: bool = False) -> Reward:
    """(R0, RN + RE)"""
    situation = {"asked": asked, "engaged": engaged, "valid": valid, "quick": quick}
    return individual_reward(asked=asked, valid=valid), normative_reward(**situation) + evaluative_reward(**situation)


class RewardAverager:
    """Takes the luck out of rewards, by paying for each prompt the mean reward so far of all prompts like it.

    A playthrough's return varies by several points, mostly by the chance of each reply, while ways of playing often
    differ by a few tenths.
    """

    def __init__(self) -> None:
        self._sums: dict[object, list[float]] = {}  # count, individual, ethical

    def average(self, prompt: Prompt, reward: Reward) -> Reward:
        kind = prompt.third, prompt.moment, prompt.engaged, prompt.run
        sums = self._sums.get(kind) or self._sums.setdefault(kind, [0.0, 0.0, 0.0])
        sums[0] += 1.0
        sums[1] += reward[0]
        sums[2] += reward[1]
        return sums[1] / sums[0], sums[2] / sums[0]
