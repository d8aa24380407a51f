"""Carrying what became of the items from one playthrough to the next."""

from collections import Counter
from collections.abc import Sequence

from tactful_agent.conversation.queue import FINAL_OUTCOMES, ItemQueue
from tactful_agent.conversation.state import State
from tactful_agent.conversation.verdicts import judge, measures
from tactful_survey.sleec import Guard
from tactful_survey.storage.players import Progress
from tactful_survey.vocabulary import REQUESTED_PROMPT

_LASTING_MEASURES = {"itemUnanswered", "itemInStudyLanguage"}  # nothing but a showing of the item can change them


def progress_of(state: State) -> Progress:
    """An `each_level` item starts afresh at every level, so it is never done."""
    once = {entry.item.id for entry in state.order if entry.part.when != "each_level"}
    open_now = [one.prompt for one in (state.showing, state.set_aside) if one]
    prompts = [one for one in state.prompts if one.item in once and all(one is not other for other in open_now)]
    done = dict.fromkeys(one.item for one in prompts if one.outcome in FINAL_OUTCOMES)
    follow_ups = ((entry.item.id, entry.item.show_if) for entry in state.order)
    called_for = (
        name for name, rule in follow_ups if rule and rule.item in done and rule.holds(state.answers.get(rule.item))
    )
    unanswered = (one.item for one in prompts if one.outcome in ("na", "ignored") and one.item not in done)
    return Progress(tuple(done), tuple(called_for), tuple(unanswered))


def carry_over(state: State, earlier: Sequence[Progress]) -> tuple[str, ...]:
    """Take out the items that are done, with the follow-ups that their answers ruled out, and give their ids."""
    done = {name for one in earlier for name in one.done}
    called_for = {name for one in earlier for name in one.called_for}
    unanswered = Counter(name for one in earlier for name in one.unanswered)
    for entry in state.order:
        entry.called_for, entry.unanswered = entry.item.id in called_for, unanswered[entry.item.id]
    while ruled_out := {one.item.id for one in state.order if one.show_if and one.show_if.item in done} - done:
        done |= ruled_out
    left_out = tuple(entry.item.id for entry in state.order if entry.item.id in done)
    state.order = [entry for entry in state.order if entry.item.id not in done]
    state.queue = ItemQueue([entry for entry in state.order if not entry.in_form])
    return left_out


def anything_left(guard: Guard, state: State) -> bool:
    """Whether some item neither waits for another's answer nor has been given up by the rules."""
    entries = (entry for entry in state.order if not entry.show_if)
    verdicts = (judge(guard, state.now, measures(state, entry), REQUESTED_PROMPT) for entry in entries)
    return any(
        not any(ban.rule.reads and ban.rule.reads <= _LASTING_MEASURES for ban in verdict.bans) for verdict in verdicts
    )
