"""What a front end shows, as plain data: messages, the open item, and choices with ids. It follows the events."""

from collections.abc import Callable, Mapping
from math import inf

from tactful_agent.conversation.chat.drafts import read_draft
from tactful_agent.conversation.chat.messages import DECLINES, Choice, Ending, Message, choices_for
from tactful_agent.conversation.chat.state import ChatState, Phase
from tactful_agent.conversation.chat.transcript import Transcript
from tactful_agent.conversation.chat.words import Line, verbatim
from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import Erased, Event, Events, Notice, Replied, Shown, Written
from tactful_agent.conversation.forms import can_wait, current_form
from tactful_agent.conversation.state import may_ask
from tactful_agent.conversation.verdicts import exhausted, offerable
from tactful_survey.questionnaire.items import Item

LANGUAGE = "language "
RALLY_QUESTION_SECONDS = 10.0  # of play, after which a question goes by itself
OFFER_AFTER_SECONDS = 0.8  # of silence on the final screen, in which the policy has had its turn
LAST_WORDS_SECONDS = 4.0
# Small talk is never said beside an item or the last page, since it is not stored and might sway an answer.
_BESIDE = ("why_", "again", "not_", "saved_again", "withdrawn")
_QUESTIONS = {
    "consent": ("agree", "decline"),
    "sensitive": ("allow_sensitive", "refuse_sensitive"),
    "stopping": ("stop_now", "keep_asking"),
    "confirming": ("erase", "keep"),
    "switching": ("switch_player", "keep_player"),
}
_ASIDES = ("stopping", "confirming", "switching")  # they interrupt another phase, which a no goes back to


class Dialogue:
    """`version` goes up with any change to what is shown, and `turn` when the choices come to mean something new."""

    def __init__(self, conversation: Conversation, chat: ChatState, consent_text: str, ending: Ending) -> None:
        self.transcript = Transcript(chat)
        self.ending = ending
        self.consent_text = consent_text
        self.greeting = Line("hello")  # beside the consent
        self.remembers = False  # the player, from one playthrough to the next
        self.erases_all = False  # a withdrawal reaches the player's earlier playthroughs too
        self.can_withdraw: Callable[[], bool] = lambda: self._state.consented
        self._conversation = conversation
        self._state = conversation.state
        self._chat = chat
        self._languages: Mapping[str, str] = {}
        self._changes = 0
        self._away = False

    @property
    def phase(self) -> Phase:
        return self._chat.phase

    @property
    def turn(self) -> int:
        return self._chat.turn

    @property
    def problem(self) -> Line | None:
        return self._chat.problem

    # What to show

    @property
    def version(self) -> int:
        return self._changes + self.transcript.lines_said

    @property
    def current(self) -> Message | None:
        """What awaits the player's reply."""
        if self.phase == "language":
            return Message(verbatim(""))
        if self.phase == "consent":
            return Message(verbatim(self.consent_text), lead=self.greeting)
        if self.phase == "confirming":
            return Message(Line("confirm_all" if self.erases_all else "confirm"))
        if self.phase in _QUESTIONS:
            return Message(Line(self.phase))
        if self._chat.on_offer:
            return Message(Line("offer", {"count": self._chat.on_offer}))
        if self.shows_ending:
            return Message(verbatim(self.ending.debrief) if self.ending.debrief else Line("farewell"))
        item = self.item
        return (
            Message(verbatim(item.text), "item", verbatim(item.instructions) if item.instructions else None)
            if item
            else None
        )

    @property
    def remark(self) -> Line | None:
        """What Pip says beside its face."""
        current, line = self.current, self._chat.latest
        if self.transcript.trouble:
            return Line(self.transcript.trouble.value)
        if current and current.kind != "item" and not self.shows_ending:
            return current.lead
        return line if line and (not current or line.id.startswith(_BESIDE)) else None

    @property
    def needs_consent(self) -> bool:
        return self.phase in ("language", "consent", "sensitive")

    @property
    def may_speak(self) -> bool:
        return self.needs_consent or may_ask(self._state)

    @property
    def is_done(self) -> bool:
        """It will ask no more, and its last words have been on show for long enough."""
        busy = self.may_speak or self.current or self.transcript.trouble or self._chat.once_written
        unfinished = self.has_last_page and self._state.place.final and not self._state.finished
        return not (busy or unfinished) and self._state.now - self._chat.spoke_at > LAST_WORDS_SECONDS

    @property
    def item(self) -> Item | None:
        """The item that awaits a reply. Its `answer_type` says which widget it needs."""
        return self._conversation.item if self.phase == "talking" else None

    @property
    def form_progress(self) -> tuple[int, int] | None:
        """While this break's forms last: how many of their items are done, and how many there are."""
        state = self._state
        if state.over or not (state.showing.form is not None if state.showing else current_form(state)):
            return None
        size = sum(len(form.entries) for form in state.forms)
        return size - sum(form.left for form in state.forms if not form.given_up), size

    @property
    def has_last_page(self) -> bool:
        """The debrief, the code and the link are for participants, and somebody who said no is none."""
        return bool(self.ending) and not self._state.declined

    @property
    def shows_ending(self) -> bool:
        return self._chat.ending_open and self.phase not in _QUESTIONS

    @property
    def fills_window(self) -> bool:
        """A form or the last page is open, which leaves the game no room and no input."""
        return self._chat.ending_open or self.form_progress is not None

    @property
    def waiting(self) -> bool:
        """A question is open, so play should hold."""
        return self._state.showing is not None or self.phase in _ASIDES or self.fills_window

    def replies(self) -> list[Choice]:
        """The choices that answer `current`."""
        if self.phase == "language":
            return [Choice(f"{LANGUAGE}{tag}", verbatim(name)) for tag, name in self._languages.items()]
        if self.phase in _QUESTIONS:
            return [Choice(name, Line(name)) for name in _QUESTIONS[self.phase]]
        if self._chat.on_offer:
            return [Choice(name, Line(name)) for name in ("take_offer", "refuse_offer")]
        if self.shows_ending:
            return [Choice(name, Line(name)) for name in ("open_link",) * bool(self.ending.exit_link) + ("close_page",)]
        showing = self._state.showing
        item = self._conversation.item
        if showing is None or item is None:
            return []
        later_offered = can_wait(self._conversation.setup, self._state, showing)
        return choices_for(item, skip_offered=showing.skip_offered, later_offered=later_offered)

    def extras(self) -> list[Choice]:
        """The choices that are about taking part, and not about `current`."""
        state, names = self._state, []
        if self.phase not in ("consent", "talking", "over"):
            return []
        if self.phase == "consent" and self._languages:
            names.append("change_language")
        if self.phase != "talking" and self.can_withdraw():
            names.append("withdraw")
        if self.phase != "consent" and self.has_last_page and state.place.final and not self.fills_window:
            names.append("finish")
        settled = not (self.transcript.trouble or self._chat.once_written)
        if settled and (self.remembers or self._chat.may_take_back_no) and not (self.may_speak or state.finished):
            names.append("reconsider")
        if settled and self.remembers and not state.has_played and (self.phase != "consent" or self.can_withdraw()):
            names.append("new_player")
        return self._always_on_offer() + [Choice(name, Line(name)) for name in names]

    def _always_on_offer(self) -> list[Choice]:
        """The player has these from their yes on. Those that do not apply just now are disabled."""
        state = self._state
        if self.phase != "talking":
            return []
        enabled = {
            "why": state.showing is not None,
            "undo": state.undoable is not None,
            "more": not (self.waiting or state.requested) and self._offerable() > 0,
            "stop": may_ask(state),
            "withdraw": True,
        }
        return [Choice(name, Line(name), enabled=on) for name, on in enabled.items()]

    def is_hidden(self, *, paused: bool) -> bool:
        """In a control condition it is off the screen from the start of play to the final screen, but for forms.

        It shows while the game is paused, so that the player can always stop or withdraw.
        """
        state = self._state
        in_play = not (state.place.final or paused or self.waiting or self.current or self.transcript.trouble)
        return self._conversation.setup.control and (state.has_played or self._chat.played_on) and in_play

    def is_quiet(self, *, paused: bool) -> bool:
        """It has no call on the player's attention, so it takes no input."""
        moment = self._state.place.moment
        if self.waiting:
            return False
        if (moment == "rally" and not paused) or self.is_hidden(paused=paused):
            return True
        breath = moment == "pause" or (moment == "start" and self._chat.played_on)
        return breath and not (self._chat.player_spoke or paused or self.current)

    # What the player does

    def offer_languages(self, names: Mapping[str, str]) -> None:
        """Before consent, ask which it is to be. A choice's id is `LANGUAGE` and then the tag."""
        self._languages = names
        self._go("language")

    def resume(self) -> None:
        """The state holds what the player said before, so consent is not asked for."""
        if may_ask(self._state) and self.remembers:
            self.transcript.say(Line("welcome_back"))
        self._chat.ending_open, self._chat.farewell_said = self._state.finished, self._state.requested
        self._chat.farewell_said |= self._state.offer_declined
        self._go("talking" if self._state.consented else "over")

    def choose(self, t: float, name: str, draft: object = None) -> Events:
        """Carry out a choice, with the `draft` of an answer for "submit". One that is not on offer does nothing."""
        choice = next((one for one in (*self.replies(), *self.extras()) if one.id == name and one.enabled), None)
        if choice is None:
            return ()
        conversation = self._conversation
        item = conversation.item
        prompt = conversation.prompt
        self._chat.player_spoke = True
        self._chat.spoke_at = self._state.now
        self._chat.farewell_said |= name in ("take_offer", "more") and self._state.place.final
        match name:
            case "agree" if any(conversation.setup.item_by_id[one].sensitive for one in self._state.order):
                self._go("sensitive")
            case "agree" | "allow_sensitive" | "refuse_sensitive" | "decline":
                return conversation.consent(t, given=name != "decline", sensitive_items=name == "allow_sensitive")
            case "why" if prompt:
                self.transcript.say(
                    Line(f"why_{'form' if prompt.in_form else 'requested' if prompt.requested else prompt.moment}")
                )
            case "submit" if item:
                if not isinstance(value := read_draft(item.answer_type, draft), Line):
                    return conversation.reply(t, "valid", value)
                self._chat.problem = value
                self._changes += 1
            case _ if name.startswith(LANGUAGE):
                self._go("consent")
            case "change_language":
                self._go("language")
            case "finish" if self._offerable():
                return conversation.decline_offer(t) + conversation.finish(t)
            case "finish":
                return conversation.finish(t)
            case "close_page":
                self._chat.ending_open = False
                self._go(self.phase)
            case "refuse_offer":
                self._echo(Line(name), self.phase)
                self._say_farewell()
                events = conversation.decline_offer(t)
                if self.has_last_page:
                    events += conversation.finish(t)
                return events
            case "open_link" | "reconsider" | "switch_player":
                pass  # the front end's job
            case "withdraw":
                self._step_aside("confirming")
            case "new_player":
                self._step_aside("switching")
            case "stop" if self.fills_window:
                self._step_aside("stopping")
            case "keep" | "keep_player" | "keep_asking":
                self._go(self._chat.interrupted)
            case "undo":
                return conversation.undo(t)
            case "more" | "take_offer":
                return conversation.request(t)
            case "stop" | "stop_now":
                return conversation.stop(t)
            case "erase":
                return conversation.withdraw(t)
            case _:
                return conversation.reply(t, DECLINES.get(name, "valid"), choice.value)
        return ()

    def play_on(self, t: float) -> Events:
        self._chat.played_on, self._chat.player_spoke = True, False
        if self.phase in _ASIDES:
            self._go(self._chat.interrupted)
        return self._conversation.dismiss(t)

    def pass_time(self, t: float, *, paused: bool) -> Events:
        state = self._state
        playing = state.showing and state.place.moment == "rally" and not paused
        self._chat.played_over = self._chat.played_over + max(t - state.now, 0) if playing else 0.0
        if paused:
            self._conversation.pause(until=t)
        self._conversation.tick(t)
        if state.place.final and not (self.waiting or self.current or self._chat.once_written or state.finished):
            if (
                not (self._chat.farewell_said or state.requested)
                and state.now > self._chat.turn_began + OFFER_AFTER_SECONDS
            ):
                self._offer_the_rest()
            if self.has_last_page and not (self.transcript.trouble or self._offerable()):
                return self._conversation.finish(t)
        return self.play_on(t) if self._chat.played_over > RALLY_QUESTION_SECONDS else ()

    def set_away(self, *, away: bool) -> None:
        """The player is in another window, or is back."""
        self._away = away
        self._conversation.set_visible(self._state.now, visible=not away and self.phase not in _ASIDES)

    # What has happened

    def hear(self, event: Event) -> None:
        match event:
            case Shown(prompt=prompt):
                self._chat.played_over = 0.0
                if self._chat.latest and self._chat.latest.id != "not_kept":
                    self._chat.latest = None
                if prompt.undone:
                    self.transcript.say(Line("again"))
                self._go(self.phase)
            case Replied():
                self.transcript.hear_reply(
                    event, was_last=exhausted(self._conversation.setup, self._conversation.guard, self._state)
                )
                self._go(self.phase)
            case Erased():
                self.transcript.hear_erased(event)
            case Written():
                self.transcript.hear_write(event, storing=self.phase != "over")
            case Notice.AGREED:
                self._chat.may_take_back_no = False
                self.transcript.say(Line("hello"))
                self._echo(Line("agree"), "talking")
                self._chat.once_written.append(Line("agreed_form" if self.fills_window else "agreed"))
            case Notice.DECLINED:
                self._chat.may_take_back_no = True
                self.transcript.say(Line("hello"))
                self._echo(Line("decline"), "over")
                self._chat.once_written.append(Line("declined_study" if self.ending else "declined"))
            case Notice.MOVED_ON | Notice.MENU:
                self._chat.player_spoke, self._chat.latest = False, None
                self._chat.turn_began, self._chat.spoke_at = self._state.now, -inf
                if self._state.place.moment == "rally":
                    self._chat.may_take_back_no = False
                self._changes += 1
                if self.phase in _ASIDES or self._chat.on_offer:
                    self._go(self.phase if self._chat.on_offer else self._chat.interrupted)
            case Notice.FINISHED | Notice.FORM_GIVEN_UP:
                self._chat.ending_open = event is Notice.FINISHED
                self._go(self.phase)
            case Notice.REQUESTED:
                self._echo(Line("more"), self.phase)
            case Notice.REQUEST_WAITING:
                self.transcript.say_once(Line("soon"))
            case Notice.UNDONE:
                self._chat.once_written.clear()
                self._echo(Line("undo"), self.phase)
            case Notice.UNDO_REFUSED:
                self._echo(Line("undo"), self.phase)
                self.transcript.say(Line("not_undone"))
            case Notice.STOPPED:
                self._echo(Line("stop"), self._chat.interrupted if self.phase == "stopping" else self.phase)
                self.transcript.say(Line("stopped"))
            case Notice.WITHDRAWN:
                self._chat.may_take_back_no = False
                self.transcript.erase()
                self._echo(Line("erase"), "over")

    def _offer_the_rest(self) -> None:
        if left := self._offerable():
            self._go(self.phase)
            self._chat.on_offer = left
        else:
            self._say_farewell()

    def _say_farewell(self) -> None:
        self._chat.farewell_said = True
        if self.phase != "over":
            self.transcript.say(Line("farewell"))

    def _offerable(self) -> int:
        return (
            0
            if self.transcript.trouble
            else offerable(self._conversation.guard, self._state, self._state.queue.remaining())
        )

    def _step_aside(self, phase: Phase) -> None:
        self._chat.interrupted = self.phase
        self._go(phase)

    def _echo(self, line: Line, phase: Phase) -> None:
        self.transcript.echo(line)
        self._go(phase)

    def _go(self, phase: Phase) -> None:
        self._chat.phase = phase
        self._chat.problem = None
        self._chat.on_offer = 0
        self._chat.turn_began = self._state.now
        self.set_away(away=self._away)
        self._chat.turn += 1
        self._changes += 1
