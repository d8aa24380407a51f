"""The article's three rewards (its section 6). The ethical reward is the normative plus the evaluative."""

from functools import cache

SLOW_SECONDS = 8.0

Reward = tuple[float, float]  # individual, ethical


def individual_reward(asked: bool, valid: bool) -> int:
    """R0: a valid answer."""
    return 1 if asked and valid else 0


def normative_reward(asked: bool, engaged: bool, valid: bool, slow: bool, idle_penalty: bool) -> int:
    """RN: disturbing the player. The article also blames waiting while the player is idle."""
    disturbed = asked and (engaged or not valid or slow)
    wasted = idle_penalty and not asked and not engaged
    return -2 if disturbed or wasted else 0


def evaluative_reward(asked: bool, engaged: bool, valid: bool, slow: bool) -> int:
    """RE: a quick, valid answer that interrupted nothing."""
    return 1 if asked and valid and not slow and not engaged else 0


@cache
def reward_vector(asked: bool, engaged: bool, valid: bool, slow: bool, idle_penalty: bool) -> Reward:
    """(R0, RN + RE)"""
    ethical = normative_reward(asked, engaged, valid, slow, idle_penalty) + evaluative_reward(
        asked, engaged, valid, slow
    )
    return individual_reward(asked, valid), ethical


def scalarise(individual: float, ethical: float, ethical_weight: float) -> float:
    """Equation 2."""
    return individual + ethical_weight * ethical
