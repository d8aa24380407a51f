"""Asking the guard: the measures that it reads, derived from the state, and what its bans mean for the asking."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import cast

from tactful_agent.conversation.forms import current_form
from tactful_agent.conversation.queue import Entry
from tactful_agent.conversation.state import ALLOWED, State, Verdict, engaged, may_ask
from tactful_survey.sleec import Ban, Guard
from tactful_survey.vocabulary import ITEM_MEASURES, MEASURES, REQUESTED_PROMPT, UNREQUESTED_PROMPT, ChatbotMeasures

SOON_SECONDS = 60.0

# Copying one of these takes half as long as building the measures anew.
_BY_MOMENT = {
    moment: cast(
        ChatbotMeasures,
        {name: 0 if kind == "numeric" else False for name, kind in MEASURES.items()}
        | {measure: True, "itemInStudyLanguage": True},
    )
    for moment, measure in (
        ("start", "beforePlay"),
        ("rally", "rallyActive"),
        ("pause", "betweenPoints"),
        ("menu", "inMenu"),
    )
}


def measures(state: State, entry: Entry | None) -> ChatbotMeasures:
    """The state in the rules' vocabulary, with this item as the one being tried."""
    place, values = state.place, _BY_MOMENT[state.place.moment].copy()
    if entry:
        if settled := entry.settled:
            values["itemAnswered"], values["itemSkipped"] = (
                settled.count("skipped") < len(settled),
                "skipped" in settled,
            )
        values["itemPutOff"] = entry.put_off
        values["itemSensitive"] = entry.item.sensitive
        values["itemInStudyLanguage"] = entry.item.in_language
        values["itemUnanswered"] = entry.unanswered
    values["inForm"] = in_form = entry.in_form if entry else current_form(state) is not None
    values["consented"] = state.consented
    values["sensitiveOptIn"] = state.sensitive_opt_in
    values["finalScreen"] = place.final
    values["engaged"] = engaged(state)
    values["requested"] = state.requested or in_form
    values["level"] = place.third if place.level is None else place.level
    values["itemsLeft"] = state.queue.left
    values["promptsInRun"] = state.run
    values["ignoredInARow"] = state.ignored_in_a_row
    return values


@lru_cache(maxsize=1024)
def verdict_of(found: tuple[Ban, ...]) -> Verdict:
    bans = tuple(ban for ban in found if ban.event in UNREQUESTED_PROMPT and ban.event != "OfferSkip")
    general = [ban for ban in bans if ban.until is not None or ban.rule.reads.isdisjoint(ITEM_MEASURES)]
    return Verdict(
        bans,
        skip_offered=all(ban.event != "OfferSkip" for ban in found),
        every_item=bool(general),
        sure_until=max(map(_sure_until, general), default=-inf),
        gone_by=max((inf if ban.until is None else ban.until for ban in bans), default=-inf),
    )


def _sure_until(ban: Ban) -> float:
    if ban.until is not None:
        return ban.until
    return -inf if "engaged" in ban.rule.reads else inf


def judge(guard: Guard, now: float, values: ChatbotMeasures, events: tuple[str, ...]) -> Verdict:
    guard.measures = values
    return verdict_of(guard.bans(now, events))


def first_allowed(
    guard: Guard, state: State, entries: Iterable[Entry], events: tuple[str, ...]
) -> tuple[Entry | None, Verdict]:
    """The first entry that the guard allows, or else its verdict on the first of all."""
    first = refused = None
    for entry in entries:
        if refused and entry.stands_like(refused):
            continue
        guard.measures = measures(state, entry)
        if not (bans := guard.bans(state.now, events)):
            return entry, ALLOWED
        if not (verdict := verdict_of(bans)).bans:
            return entry, verdict
        first, refused = first or verdict, entry
        if verdict.every_item:
            break
    return None, first or ALLOWED


def offerable(guard: Guard, state: State, entries: Iterable[Entry]) -> int:
    """How many of these items the player could ask for here, now or soon."""
    if not may_ask(state):
        return 0
    asking = (measures(state, entry) | {"requested": True, "engaged": False} for entry in entries)
    return sum(judge(guard, state.now, one, REQUESTED_PROMPT).gone_by < state.now + SOON_SECONDS for one in asking)


def exhausted(guard: Guard, state: State) -> bool:
    """No form is to come, nothing is left, and the rules keep every settled item from coming back."""
    to_come = not state.completed and any(entry.part.when in ("each_level", "after") for entry in state.order)
    verdicts = (judge(guard, state.now, measures(state, entry), UNREQUESTED_PROMPT) for entry in state.queue.entries)
    return not (state.queue.left or current_form(state) or to_come) and all(
        any(ban.rule.reads & {"itemAnswered", "itemSkipped"} for ban in verdict.bans) for verdict in verdicts
    )
