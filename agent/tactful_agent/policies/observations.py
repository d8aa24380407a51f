"""What a learned policy sees of the conversation's state."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tactful_agent.conversation.state import THIRDS, State, engaged

Observation = tuple[int | str, ...]
EncodingName = Literal["article", "full"]

SLOW_SECONDS = 8.0
LONGEST_RUN_SEEN = 6
REMAINING_STEPS = 12


def quick_answer(response_seconds: float, slow_seconds: float) -> bool:
    """The article's `quick_answer`, whatever the reply was. Its `slow_answer` is the opposite."""
    return response_seconds < slow_seconds


def article_observation(state: State, slow_seconds: float) -> Observation:
    """The article's 48 states."""
    place = state.place
    return place.third, place.moment in ("rally", "pause"), engaged(state), *_last_answer(state, slow_seconds)


def full_observation(state: State, slow_seconds: float) -> Observation:
    """Also the moment, the run and the items that remain: exact for twelve items, else in twelfths."""
    place, queue, third = state.place, state.queue, state.place.third
    if place.moment == "menu":  # as in Pong, the only menu of the last third is the final screen
        third = THIRDS if place.final else min(third, THIRDS - 1)
    run = own if (own := state.run - state.run_in_forms) < LONGEST_RUN_SEEN else LONGEST_RUN_SEEN
    remaining = -(-REMAINING_STEPS * queue.left // (len(queue.entries) or 1))
    valid, slow = _last_answer(state, slow_seconds)
    return third, place.moment, engaged(state), valid, slow, run, remaining


def _last_answer(state: State, slow_seconds: float) -> tuple[bool, bool]:
    """The article's `valid_answer` and `slow_answer`, which hold for the one decision after a reply."""
    reply = state.fresh_reply
    if reply is None or reply.response_seconds is None:
        return False, False
    return reply.outcome == "valid", not quick_answer(reply.response_seconds, slow_seconds)


class Encoding(NamedTuple):
    """A way of observing, with the keys under which a policy file has its parts."""

    observe: Callable[[State, float], Observation]
    fields: tuple[str, ...]


ENCODINGS: dict[EncodingName, Encoding] = {
    "article": Encoding(article_observation, ("level", "in_game", "engaged", "valid_answer", "slow_answer")),
    "full": Encoding(
        full_observation, ("level", "moment", "engaged", "valid_answer", "slow_answer", "run", "remaining")
    ),
}
