"""The article's three rewards (its section 6). The ethical reward is the normative plus the evaluative."""

from functools import cache

Reward = tuple[float, float]  # individual, ethical


def individual_reward(*, asked: bool, valid: bool) -> int:
    """R0: a valid answer."""
    return 1 if asked and valid else 0


def normative_reward(*, asked: bool, engaged: bool, valid: bool, quick: bool) -> int:
    """RN: disturbing the player, or waiting while the player is idle."""
    disturbed = asked and (engaged or not valid or not quick)
    waited_while_idle = not asked and not engaged
    return -2 if disturbed or waited_while_idle else 0


def evaluative_reward(*, asked: bool, engaged: bool, valid: bool, quick: bool) -> int:
    """RE: a quick, valid answer that interrupted nothing."""
    return 1 if asked and valid and quick and not engaged else 0


@cache
def reward_vector(*, asked: bool, engaged: bool, valid: bool = False, quick: bool = False) -> Reward:
    """The reward in both objectives: (R0, RN + RE)."""
    individual = individual_reward(asked=asked, valid=valid)
    normative = normative_reward(asked=asked, engaged=engaged, valid=valid, quick=quick)
    evaluative = evaluative_reward(asked=asked, engaged=engaged, valid=valid, quick=quick)
    return individual, normative + evaluative
