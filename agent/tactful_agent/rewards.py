"""The article's three rewards (its section 6). The ethical reward is the normative plus the evaluative."""

SLOW_SECONDS = 8.0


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


def scalarise(individual: float, ethical: float, ethical_weight: float) -> float:
    """Equation 2."""
    return individual + ethical_weight * ethical
