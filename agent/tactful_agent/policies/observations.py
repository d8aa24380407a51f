"""What a policy sees."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.state import STAGES

State = tuple[int | str, ...]
EncodingName = Literal["article", "full"]

LONGEST_RUN_SEEN = 6
REMAINING_STEPS = 12


def article_state(talk: Conversation, slow_seconds: float) -> State:
    """The article's 48 states."""
    return (
        talk.stage,
        talk.moment in ("rally", "pause"),
        talk.facts["engaged"],
        *_last_answer(talk, slow_seconds),
    )


def full_state(talk: Conversation, slow_seconds: float) -> State:
    """Also the moment, the run and the items that remain: exact for twelve items, else in twelfths."""
    facts, pool, stage = talk.facts, talk.pool, talk.stage
    if facts["inMenu"]:  # in Pong the only menu of the last stage is the final screen, so make that so in any game
        stage = STAGES if facts["finalScreen"] else min(stage, STAGES - 1)
    run = facts["promptsInRun"] if facts["promptsInRun"] < LONGEST_RUN_SEEN else LONGEST_RUN_SEEN
    remaining = -(-REMAINING_STEPS * pool.left // (pool.size or 1))
    valid, slow = _last_answer(talk, slow_seconds)
    return stage, talk.moment, facts["engaged"], valid, slow, run, remaining


def _last_answer(talk: Conversation, slow_seconds: float) -> tuple[bool, bool]:
    reply = talk.fresh_reply
    if reply is None or reply.response_seconds is None:
        return False, False
    return reply.outcome == "valid", reply.response_seconds >= slow_seconds


class Encoding(NamedTuple):
    encode: Callable[[Conversation, float], State]
    fields: tuple[str, ...]


ENCODINGS: dict[EncodingName, Encoding] = {
    "article": Encoding(article_state, ("level", "in_game", "engaged", "valid_answer", "slow_answer")),
    "full": Encoding(full_state, ("level", "moment", "engaged", "valid_answer", "slow_answer", "run", "remaining")),
}
