"""Bringing a conversation back from its stored record, after the server that held it has stopped."""

from tactful_agent.conversation.conversation import INSTANT, Conversation
from tactful_agent.conversation.forms import follow_answers, open_forms
from tactful_agent.conversation.queue import Entry, ItemQueue
from tactful_agent.conversation.state import THIRDS, Place, Showing, State, may_ask, screen_time
from tactful_survey.sleec import Guard, Step
from tactful_survey.storage.records import MOMENTS, Prompt, Record
from tactful_survey.vocabulary import MOMENT_EVENTS

_MOMENTS = {MOMENT_EVENTS[moment]: moment for moment in MOMENTS if moment in MOMENT_EVENTS}


def restore(conversation: Conversation, record: Record) -> None:
    """The conversation must be new, with the record's study, condition and seed. The open question comes back too."""
    state, stored = conversation.state, record.playthrough
    consented_at = (stored.consent.given_at - stored.started_at).total_seconds()
    conversation.consent(consented_at, given=True, sensitive_items=stored.consent.sensitive_items)
    conversation.guard = _replayed(Guard(conversation.setup.rules, {}), record.trace)
    state.now = state.rally_began = state.due = stored.seconds + INSTANT
    changes = [step for step in record.trace if step.event in _MOMENTS]
    played_at = max((step.t for step in changes if _MOMENTS[step.event] == "rally"), default=-1.0)
    _restore_game(state, record, changes)
    state.prompts[:] = record.prompts
    open_one = None
    for place, prompt in enumerate(record.prompts):
        queue, entry = _entry_of(state, prompt)
        if queue and entry and place == stored.on_show:
            open_one = Showing(entry, queue, prompt, skip_offered=True, since=screen_time(state))
        elif queue and entry:
            queue.settle(entry, prompt.outcome)
        if prompt.value is not None and (entry or not _is_open_again(state, prompt)):
            state.answers[prompt.item] = prompt.value
            follow_answers(state)
        if prompt.t < played_at:
            state.queue.end_break()
        else:
            state.run, state.run_in_forms = state.run + 1, state.run_in_forms + prompt.in_form
        if entry:
            entry.offers += prompt.t >= played_at
        state.requested = stored.completed and prompt.requested and not prompt.in_form and may_ask(state)
    ignored = conversation.guard.measures.get("ignoredInARow")
    state.ignored_in_a_row = ignored or 0
    if open_one:
        conversation.reopen(open_one)


def _replayed(guard: Guard, trace: list[Step]) -> Guard:
    """With the bans that are still running."""
    measures = guard.measures = dict.fromkeys(guard.book.measures)
    for step in trace:
        measures.update(step.measures)
        guard.observe(step.t, step.event)
    guard.trace = trace
    return guard


def _restore_game(state: State, record: Record, changes: list[Step]) -> None:
    """The game's place and results, and the forms that were open there."""
    stored, moments = record.playthrough, [_MOMENTS[step.event] for step in changes]
    third = THIRDS if stored.completed else record.prompts[-1].third if record.prompts else 1
    state.place = Place(moments[-1] if moments else "start", stored.completed, third, stored.last_level)
    state.place.tells_progress = bool(stored.tells_progress)
    state.levels, state.has_played = list(stored.levels), "rally" in moments
    state.completed, state.finished, state.stopped_at = stored.completed, stored.finished, stored.stopped_at
    state.offer_declined = stored.offer_declined
    state.play_seconds = state.play_before_menu = sum(level.seconds or 0.0 for level in stored.levels)
    if state.has_played or not may_ask(state):
        state.forms = []
    in_menu = state.has_played and state.place.moment == "menu"
    level = (stored.last_level - (not in_menu)) if stored.last_level else moments.count("menu") * state.has_played
    state.levels_asked = {result.level for result in stored.levels} | {*range(1, min(level, len(moments)) + 1)}
    if in_menu and may_ask(state):
        state.levels_asked.add(level)
        open_forms(state, "each_level", level)
    if stored.completed and may_ask(state):
        open_forms(state, "after")


def _entry_of(state: State, prompt: Prompt) -> tuple[ItemQueue | None, Entry | None]:
    """There is none for a prompt of a form that is over."""
    for queue in state.forms if prompt.in_form else [state.queue]:
        for entry in queue.entries:
            if entry.item.id == prompt.item and (
                entry.part.when != "each_level" or entry.first_occasion == prompt.occasion
            ):
                return queue, entry
    return None, None


def _is_open_again(state: State, prompt: Prompt) -> bool:
    """Its item is in this level's form too, where the earlier answer calls for no follow-up."""
    return any(entry.item.id == prompt.item for form in state.forms for entry in (*form.entries, *form.follow_ups))
