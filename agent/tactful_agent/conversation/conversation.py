"""The one conversation, driven alike by a person, a simulated player or somebody else's game."""

from math import floor, inf, isnan
from random import Random

from tactful_agent.conversation.events import Decision, Events, Notice, Replied, Shown
from tactful_agent.conversation.forms import current_form, draw_order, follow_answers, move_forms, open_forms
from tactful_agent.conversation.queue import FINAL_OFFERS, FINAL_OUTCOMES, Entry, ItemQueue
from tactful_agent.conversation.setup import Setup
from tactful_agent.conversation.state import Place, Showing, State, engaged, may_ask, screen_time, was_read
from tactful_agent.conversation.verdicts import first_allowed, judge, measures, offerable
from tactful_survey.questionnaire.item_types import Value
from tactful_survey.sleec import Guard
from tactful_survey.storage.records import LevelResult, Outcome, Prompt, Undo
from tactful_survey.vocabulary import MOMENT_EVENTS, REPLY_EVENTS, REQUESTED_PROMPT, UNREQUESTED_PROMPT

DECISION_SECONDS = 1.0
FIRST_LOOK_SECONDS = 0.5  # after the moment changes, so that a two-second pause holds two decisions
INSTANT = 0.001

_MAY_ASK, _MUST_WAIT = (Decision(may_ask=True),), (Decision(may_ask=False),)
_MENU, _MOVED_ON = (Notice.MENU,), (Notice.MOVED_ON,)


class Conversation:
    """Each method takes something that happened at time `t`, and gives back the events that follow from it.

    Whenever `state.due` has come, the driver calls `consider`. If that gives a decision at which the policy may ask,
    it calls `act`. The conversation reads no clock, disk or screen.
    """

    def __init__(self, setup: Setup, rng: Random, guard: Guard | None = None) -> None:
        order = draw_order(setup, rng)
        self.setup = setup
        self.state = State(order, ItemQueue([entry for entry in order if not entry.in_form]))
        self._has_forms = any(part.when != "during" for part in setup.parts)
        self.guard = guard or Guard(setup.rules, {})

    def tick(self, t: float) -> float:
        """Move the clock on, never back, and give the time."""
        state = self.state
        if t > state.now:
            state.now = t
        return state.now

    def translate(self, setup: Setup) -> None:
        """Take the same items in another language, before any has been asked."""
        self.setup, items = setup, {item.id: item for item in setup.items}
        for entry in self.state.order:
            entry.item = items[entry.item.id]

    # What the game says

    def tell(self, t: float, place: Place) -> Events:
        """Where the game is now. Outside a rally, a new level is a new break."""
        old = self.state.place
        if place.moment != old.moment or place.final != old.final or self._is_new_level(place):
            return self.enter(t, place)
        self.update_place(place)
        return ()

    def update_place(self, place: Place) -> None:
        """The progress or the score changed, within one moment."""
        if self._is_new_level(place):
            self.state.undoable = None
        self.state.place = place

    def enter(self, t: float, place: Place) -> Events:
        """A new moment begins. A question from a break that is now over is dismissed, and its replies are final."""
        state = self.state
        events = self.dismiss(t) if state.showing and state.place.moment != "rally" else ()
        self._count_play(self.tick(t))
        if state.place.moment == "menu":
            state.play_before_menu = state.play_seconds
        if self._has_forms:
            move_forms(state, place)
        state.place, state.requested, state.undoable = place, False, None
        state.completed |= place.final
        if place.moment == "rally":
            state.has_played = True
            self._end_run()
        self._observe(t, MOMENT_EVENTS.get(place.moment), FIRST_LOOK_SECONDS)
        return events + (_MENU if place.moment == "menu" else _MOVED_ON)

    def level_ended(self, t: float, *, won: bool) -> Events:
        state, place = self.state, self.state.place
        self._count_play(self.tick(t))
        level = len(state.levels) + 1 if place.level is None else place.level
        seconds = None if isnan(state.rally_seconds) else state.rally_seconds
        state.levels.append(LevelResult(level, won, place.score, place.opponent_score, seconds))
        state.rally_seconds = 0.0
        self._observe(t, "LevelWon" if won else "LevelLost", FIRST_LOOK_SECONDS)
        return (Notice.LEVEL_ENDED,)

    def pause(self, until: float) -> None:
        """The game stands still from now until this time, which is therefore no play time."""
        self._count_play(self.state.now)
        self.state.rally_began = self.tick(until)

    def player_input(self, t: float) -> None:
        """The player used the game's controls."""
        state = self.state
        state.last_input_at = t
        if state.run and state.place.moment == "rally":
            self._end_run()

    def set_visible(self, t: float, *, visible: bool) -> None:
        """Whether the player can see the question. Only that time counts toward reading and answering it."""
        state, now = self.state, self.tick(t)
        if state.hidden_at is not None:
            state.hidden_seconds += now - state.hidden_at
        state.hidden_at = None if visible else now

    def shown_for(self, t: float, seconds: float) -> None:
        """A screen elsewhere has shown the open question for this long. It cannot be longer than since it was asked."""
        state, now = self.state, self.tick(t)
        if showing := state.showing:
            showing.since = min(showing.since, screen_time(state) - min(seconds, now - showing.prompt.t))

    def reopen(self, showing: Showing) -> None:
        """Bring back the question that was open when the playthrough was last saved, if the guard allows."""
        if not self._show_again(showing, undoing=False):
            showing.queue.settle(showing.entry, showing.prompt.outcome)

    # What the player says

    def consent(self, t: float, *, given: bool, sensitive_items: bool = False) -> Events:
        state = self.state
        state.consented, state.sensitive_opt_in = given, given and sensitive_items
        state.consented_at = self.tick(t) if given else None
        state.declined = not given
        if given and not sensitive_items:
            state.order = [entry for entry in state.order if not entry.item.sensitive]
            state.queue = ItemQueue([entry for entry in state.order if not entry.in_form])
        if may_ask(state) and self._has_forms and (state.completed or not state.has_played):
            open_forms(state, "after" if state.completed else "before")
        self._observe(t, "ConsentGiven" if given else "ConsentDeclined", FIRST_LOOK_SECONDS)
        return (Notice.AGREED if given else Notice.DECLINED,)

    def reply(self, t: float, outcome: Outcome, value: Value | None = None) -> Events:
        state, now = self.state, self.tick(t)
        showing = self._take_down(outcome)
        entry, prompt = showing.entry, showing.prompt
        outcome, prompt.value, state.fresh_reply = prompt.outcome, value, None if entry.in_form else prompt
        if outcome == "ignored":
            state.ignored_in_a_row += 1
        elif outcome != "unseen":
            state.ignored_in_a_row, state.undoable = 0, showing
            prompt.response_seconds = screen_time(state) - showing.since
            prompt.reply_moment, prompt.reply_level = state.place.moment, state.place.level
        showing.queue.settle(entry, outcome)
        self._observe(now, REPLY_EVENTS[outcome], DECISION_SECONDS if outcome == "unseen" else 0.0, entry)
        kept = outcome != "valid" or self._store(showing)
        events: Events = (Replied(entry.item, prompt, kept),)
        if value is not None and kept:
            state.answers[prompt.item] = value
            follow_answers(state)
        if prompt.undone:
            self._forget_ruled_out_follow_ups(prompt)
        if waiting := state.set_aside:
            state.set_aside = None
            if waiting.entry is not entry and waiting.entry in waiting.queue.entries:
                events += self._show_again(waiting, undoing=False)
        return events

    def dismiss(self, t: float) -> Events:
        """The player played on."""
        state = self.state
        state.requested, state.set_aside = False, None
        return self.reply(t, "ignored") if state.showing else ()

    def undo(self, t: float) -> Events:
        """Take back this break's last reply and show its prompt again, if the guard allows."""
        self.tick(t)
        shown = self._show_again(self.state.undoable, undoing=True) if self.state.undoable else ()
        return (Notice.UNDONE, *shown) if shown else (Notice.UNDO_REFUSED,)

    def request(self, t: float) -> Events:
        """The player asks for one more question or, on the final screen, for all that are left."""
        for entry in self.state.queue.entries:
            entry.offers = 0
        self.state.requested = may_ask(self.state) and not self.setup.control
        self.state.offer_declined = False
        self._observe(t, "MoreRequested", 0)
        return (Notice.REQUESTED,)

    def decline_offer(self, t: float) -> Events:
        """The player says no to the leftovers on the final screen."""
        self.tick(t)
        self.state.offer_declined = True
        return (Notice.OFFER_DECLINED,)

    def stop(self, t: float) -> Events:
        state, now = self.state, self.tick(t)
        if state.set_aside:
            state.set_aside.prompt.outcome = "stopped"
        self._end_asking("stopped")
        state.forms = []
        state.stopped_at = now if state.stopped_at is None else state.stopped_at
        self._observe(now, "StopRequested", 0)
        return (Notice.STOPPED,)

    def withdraw(self, t: float) -> Events:
        self._end_asking("stopped")
        self.state.forms = []
        self.state.consented, self.state.withdrawn = False, True
        self.state.prompts.clear()
        self.state.answers.clear()
        self._observe(t, "ConsentWithdrawn", 0)
        self._observe(t, "EraseAnswers", 0)
        return (Notice.WITHDRAWN,)

    def finish(self, t: float) -> Events:
        """The player goes on to the study's last page. It may give the purpose away, so nothing is asked after it."""
        self.tick(t)
        self._end_asking("ignored")
        self.state.forms = []
        self.state.finished = True
        return (Notice.FINISHED,)

    def close(self, t: float) -> None:
        """The playthrough is over. A question still open was ignored, or unseen. An open form stays unfinished."""
        self.tick(t)
        self._end_asking("ignored")
        self.state.over = True
        self._observe(t, "PlaythroughEnded", inf)

    # What the chatbot decides

    def consider(self, t: float) -> Events:
        """Try the items against the guard. A question that the player asked for needs no policy, and is shown now."""
        state, now = self.state, self.tick(t)
        state.allowed, state.due = None, now + DECISION_SECONDS
        events: Events = _MUST_WAIT
        if state.showing or not may_ask(state):
            state.due = inf
        elif state.forms and (form := current_form(state)):
            events = self._serve_form(form) + events
        elif state.requested:
            events = self._serve_request() + events
        else:
            state.allowed, verdict = first_allowed(self.guard, state, state.queue.entries, UNREQUESTED_PROMPT)
            state.verdict = verdict
            if state.allowed:
                return _MAY_ASK
            # Pass over the decisions that are sure to be banned too. In a rally, input may end the run at any time.
            if verdict.sure_until > now and not (state.run and state.place.moment == "rally"):
                state.due = inf if verdict.sure_until == inf else state.due + floor(verdict.sure_until - now)
        state.fresh_reply = None
        return events

    def act(self, *, ask: bool) -> Events:
        """Carry out Ask or Wait. Only the item that the guard has just allowed can be shown."""
        state = self.state
        entry, state.allowed, state.fresh_reply = state.allowed, None, None
        return self._show(entry, state.queue, UNREQUESTED_PROMPT) if ask and entry else ()

    def _serve_request(self) -> Events:
        state = self.state
        shown, worth_waiting = self._serve(state.queue)
        state.requested = state.place.final if shown else worth_waiting
        return shown or (Notice.REQUEST_WAITING,) * worth_waiting

    def _serve_form(self, form: ItemQueue) -> Events:
        shown, worth_waiting = self._serve(form)
        if shown or worth_waiting:
            return shown
        form.given_up, self.state.due = True, self.state.now
        return (Notice.FORM_GIVEN_UP,)

    def _serve(self, queue: ItemQueue) -> tuple[Events, bool]:
        """Show the next item as a requested one. If the guard allows none, say whether it soon will."""
        state = self.state
        entries = [entry for entry in queue.remaining() if entry.offers < FINAL_OFFERS]
        entry, state.verdict = first_allowed(self.guard, state, entries, REQUESTED_PROMPT)
        if entry:
            return self._show(entry, queue, REQUESTED_PROMPT), False
        return (), offerable(self.guard, state, entries) > 0

    def _show(self, entry: Entry, queue: ItemQueue, events: tuple[str, ...]) -> Events:
        state, place = self.state, self.state.place
        prompt = Prompt(
            entry.item.id,
            state.now,
            place.moment,
            place.level,
            place.third,
            place.score,
            place.opponent_score,
            state.run,
            state.requested or entry.in_form,
            engaged(state),
            occasion=entry.first_occasion + len(entry.settled),
            block=entry.part.id,
            in_form=entry.in_form,
            context=state.context,
        )
        state.prompts.append(prompt)
        state.run += 1
        state.run_in_forms += entry.in_form
        entry.offers += 1
        return self._put_up(entry, queue, prompt, events)

    def _show_again(self, showing: Showing, *, undoing: bool) -> Events:
        """Bring a prompt back, in its own place in the run, if the guard allows it. A newer one waits behind it."""
        state, entry, prompt = self.state, showing.entry, showing.prompt
        requested = undoing or prompt.requested
        events = ("AnswerUndone",) * undoing + (REQUESTED_PROMPT if requested else UNREQUESTED_PROMPT)
        values = measures(state, entry.without(prompt.outcome)) | {"requested": requested, "promptsInRun": prompt.run}
        values["itemsLeft"] += prompt.outcome in FINAL_OUTCOMES and len(entry.settled) == 1 and not entry.in_form
        state.verdict = judge(self.guard, state.now, values, events)
        if state.verdict.bans:
            return ()
        if undoing:
            state.undoable, state.set_aside = None, self._take_down("ignored") if state.showing else None
            showing.queue.take_back(entry, prompt.outcome)
            state.answers.pop(prompt.item, None)
            follow_answers(state)
            prompt.undone += (Undo(state.now, prompt.outcome),)
        prompt.outcome = "ignored"
        prompt.value = prompt.response_seconds = prompt.reply_moment = prompt.reply_level = None
        return self._put_up(entry, showing.queue, prompt, events)

    def _put_up(self, entry: Entry, queue: ItemQueue, prompt: Prompt, events: tuple[str, ...]) -> Events:
        """The only place where an item goes on show. The guard has just allowed it, with the measures that it holds."""
        state, skip_offered = self.state, self.state.verdict.skip_offered
        for event in events if skip_offered else events[:-1]:
            self.guard.observe(state.now, event)
        state.showing, state.allowed, state.due = (
            Showing(entry, queue, prompt, skip_offered, screen_time(state)),
            None,
            inf,
        )
        state.now += INSTANT  # whatever comes next is later, so it cannot ban this prompt in hindsight
        return (Shown(entry.item, prompt),)

    def _take_down(self, outcome: Outcome) -> Showing:
        state = self.state
        showing, state.showing = state.showing, None
        assert showing, "no question is open"
        prompt = showing.prompt
        prompt.outcome = "unseen" if outcome == "ignored" and not was_read(state, showing) else outcome
        prompt.shown_seconds = (prompt.shown_seconds or 0.0) + screen_time(state) - showing.since
        return showing

    def _forget_ruled_out_follow_ups(self, changed: Prompt) -> None:
        """A follow-up that was shown for an answer which has since been changed counts as never asked."""
        state = self.state
        ruled_out = {
            entry.item.id: entry
            for queue in (state.queue, *state.forms)
            for entry in queue.follow_ups
            if entry not in queue.entries
        }
        for prompt in list(state.prompts):
            if prompt.t > changed.t and (entry := ruled_out.get(prompt.item)):
                state.prompts.remove(prompt)
                entry.offers = entry.unanswered = 0
                entry.put_off = False

    def _store(self, showing: Showing) -> bool:
        state = self.state
        if self.guard.bans(state.now, ("StoreAnswer",)):
            state.prompts.remove(showing.prompt)
            state.undoable = None
            return False
        self.guard.observe(state.now, "StoreAnswer")
        state.now += INSTANT
        return True

    def _end_asking(self, outcome: Outcome) -> None:
        state = self.state
        if state.showing:
            prompt = self._take_down(outcome).prompt
            if prompt.undone:
                self._forget_ruled_out_follow_ups(prompt)
        state.requested = False
        state.allowed = state.undoable = state.set_aside = state.fresh_reply = None

    def _is_new_level(self, place: Place) -> bool:
        level = self.state.place.level
        return place.level != level and None not in (place.level, level) and place.moment != "rally"

    def _count_play(self, now: float) -> None:
        state = self.state
        if state.place.moment == "rally":
            state.rally_seconds += now - state.rally_began
            state.play_seconds += now - state.rally_began
        state.rally_began = now

    def _end_run(self) -> None:
        self.state.run = self.state.run_in_forms = 0
        self.state.queue.end_break()

    def _observe(self, t: float, event: str | None, next_look: float, entry: Entry | None = None) -> None:
        now, guard = self.tick(t), self.guard
        if event:
            if entry or guard.needs_measures(event):
                guard.measures = measures(self.state, entry)
            guard.observe(now, event)
        self.state.allowed, self.state.due = (
            None,
            now + (0 if self.state.forms and current_form(self.state) else next_look),
        )
