"""What the guard's bans mean for the conversation."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from tactful_survey.sleec import Ban
from tactful_survey.vocabulary import ITEM_MEASURES


class Obstacle(NamedTuple):
    bans: tuple[Ban, ...]
    every_item: bool  # no other item would fare better
    until: float  # sure to stand until this time, unless an event comes
    gone_by: float  # when it will have ended by itself. Infinity if a condition has to change


@lru_cache(maxsize=1024)
def obstacle(verdict: tuple[Ban, ...]) -> Obstacle | None:
    """What stands in a prompt's way, if anything. A ban on OfferSkip only takes the Skip button away."""
    bans = tuple(ban for ban in verdict if ban.event != "OfferSkip")
    if not bans:
        return None
    general = [ban for ban in bans if ban.until is not None or ban.rule.reads.isdisjoint(ITEM_MEASURES)]
    until = max((_sure_until(ban) for ban in general), default=-inf)
    gone_by = max(inf if ban.until is None else ban.until for ban in bans)
    return Obstacle(bans, bool(general), until, gone_by)


def _sure_until(ban: Ban) -> float:
    if ban.until is not None:
        return ban.until
    return -inf if "engaged" in ban.rule.reads else inf
