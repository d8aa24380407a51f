"""What a learned policy sees of the conversation's state."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from tactful_agent.conversation.state import THIRDS, State, engaged, play_time

Observation = tuple[int | str, ...]
EncodingName = Literal["article", "full", "plain", "listening"]
Pauses = Literal["even", "well", "badly"]

SLOW_SECONDS = 8.0
LONGEST_RUN_SEEN = 6
REMAINING_STEPS = 12
MOST_SKIPS_SEEN = 2
LONG_PLAY_SECONDS = 120.0  # since the last menu
LONGEST_THIRD_SECONDS = 1200.0  # progress that is slower than this is nothing to wait for
QUARTER = REMAINING_STEPS // 4
MISSED_TOO_OFTEN = 2


def quick_answer(response_seconds: float, slow_seconds: float) -> bool:
    """The article's `quick_answer`, whatever the reply was. Its `slow_answer` is the opposite."""
    return response_seconds < slow_seconds


def article_observation(slow_seconds: float, state: State) -> Observation:
    """The article's 48 states."""
    place = state.place
    return place.third, place.moment in ("rally", "pause"), engaged(state), *_last_answer(state, slow_seconds)


def full_observation(slow_seconds: float, state: State) -> Observation:
    """What format 1 policies see: also the moment, the run and the items that remain."""
    place, third = state.place, state.place.third
    if place.moment == "menu":  # as in Pong, the only menu of the last third is the final screen
        third = THIRDS if place.final else min(third, THIRDS - 1)
    return third, place.moment, engaged(state), *_last_answer(state, slow_seconds), _run(state), _twelfths_left(state)


def plain_observation(state: State) -> Observation:
    """Where the game is, and how the asking stands. docs/training.md defines each part."""
    place, played = state.place, play_time(state)
    level = place.third if place.tells_progress and played <= place.third * LONGEST_THIRD_SECONDS else 0
    long_play = played - state.play_before_menu > LONG_PLAY_SECONDS
    remaining = _twelfths_left(state)
    if long_play or not level:  # there is no telling how many breaks are to come, so the exact number is no help
        remaining += -remaining % QUARTER
    else:  # the first items count as whole twelfths, or a long questionnaire would leave the states of a short one
        remaining = min(remaining, REMAINING_STEPS - min(len(state.queue.entries) - state.queue.left, QUARTER))
    return level, "final" if place.final else place.moment, engaged(state), long_play, _run(state), remaining


def listening_observation(state: State) -> Observation:
    """Also how this player has taken the policy's questions so far."""
    menu_skips = pause_balance = missed = 0
    for prompt in state.prompts:
        if prompt.requested:
            continue
        outcome, moment = prompt.outcome, prompt.moment
        if moment == "menu":
            menu_skips += outcome == "skipped"
        elif moment == "pause":
            pause_balance += 1 if outcome == "valid" else -(outcome in ("skipped", "ignored", "unseen"))
        if moment == state.place.moment:
            missed += 1 if outcome in ("unseen", "ignored") else -1
    if missed >= MISSED_TOO_OFTEN:
        return *plain_observation(state), 0, "even", True
    pauses: Pauses = "well" if pause_balance > 0 else "badly" if pause_balance else "even"
    return *plain_observation(state), min(menu_skips, MOST_SKIPS_SEEN), pauses, False


def memory_in(observation: Observation) -> tuple[Observation, bool]:
    """`menu_skips` with `pauses`, and `missed`. A plain observation has none of them."""
    memory = observation[len(_PLAIN_FIELDS) :]
    return memory[:-1], memory[-1:] == (True,)


def _run(state: State) -> int:
    return min(state.run - state.run_in_forms, LONGEST_RUN_SEEN)


def _twelfths_left(state: State) -> int:
    return -(-REMAINING_STEPS * state.queue.left // (len(state.queue.entries) or 1))


def _last_answer(state: State, slow_seconds: float) -> tuple[bool, bool]:
    """The article's `valid_answer` and `slow_answer`, which hold for the one decision after a reply."""
    reply = state.last_reply
    if reply is None:
        return False, False
    return reply.valid, not quick_answer(reply.seconds, slow_seconds)


class Encoding(NamedTuple):
    """A way of observing, given the seconds from which an answer is slow, and its parts' keys in a policy file."""

    observer: Callable[[float], Callable[[State], Observation]]
    fields: tuple[str, ...]


_PLAIN_FIELDS = ("level", "moment", "engaged", "long_play", "run", "remaining")
ENCODINGS: dict[EncodingName, Encoding] = {
    "article": Encoding(
        lambda slow: partial(article_observation, slow), ("level", "in_game", "engaged", "valid_answer", "slow_answer")
    ),
    "full": Encoding(
        lambda slow: partial(full_observation, slow),
        ("level", "moment", "engaged", "valid_answer", "slow_answer", "run", "remaining"),
    ),
    "plain": Encoding(lambda _: plain_observation, _PLAIN_FIELDS),
    "listening": Encoding(lambda _: listening_observation, (*_PLAIN_FIELDS, "menu_skips", "pauses", "missed")),
}
