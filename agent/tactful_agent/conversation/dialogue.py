"""What a front end shows, as plain data: messages, the open item, and choices with ids. It follows the events."""

from collections import Counter, deque
from dataclasses import dataclass
from typing import Literal

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import Event, Events, Notice, Replied, Shown, Written
from tactful_agent.conversation.state import may_ask
from tactful_agent.conversation.verdicts import exhausted, offerable
from tactful_agent.conversation.words import Line, verbatim
from tactful_survey.questionnaire.instrument import Scale

Phase = Literal["consent", "sensitive", "talking", "confirming", "over"]

MOST_MESSAGES = 6
RALLY_QUESTION_SECONDS = 10.0  # of play, after which a question goes by itself
_QUESTIONS = {
    "consent": ("agree", "decline"),
    "sensitive": ("allow_sensitive", "refuse_sensitive"),
    "confirming": ("erase", "keep"),
}


@dataclass(frozen=True)
class Message:
    line: Line
    kind: Literal["chatbot", "player", "item"] = "chatbot"
    lead: Line | None = None  # a smaller line above it


@dataclass(frozen=True)
class Choice:
    """Something that the player can reply. An answer has a `value`."""

    id: str
    label: Line
    enabled: bool = True
    value: int | None = None


class Dialogue:
    """`version` goes up with any change to what is shown, and `turn` when the choices come to mean something new."""

    def __init__(self, conversation: Conversation, consent_text: str, scale: Scale) -> None:
        self.phase: Phase = "consent"
        self.history: deque[Message] = deque(maxlen=MOST_MESSAGES)
        self.version = self.turn = 0
        self.trouble: Written | None = None  # what is wrong with the disk
        self._conversation, self._state = conversation, conversation.state
        self._consent_text, self._scale = consent_text, scale
        self._lead: Line | None = None
        self._once_written: list[Line] = []  # nothing is acknowledged until it is on disk
        self._times_said: Counter[str] = Counter()
        self._played_over = 0.0  # the open question's seconds in a rally
        self._player_spoke = self._farewell_said = self._away = False

    # What to show

    @property
    def current(self) -> Message | None:
        """What awaits the player's reply."""
        if self.phase == "consent":
            return Message(verbatim(self._consent_text), lead=Line("hello"))
        if self.phase in _QUESTIONS:
            return Message(Line("sensitive" if self.phase == "sensitive" else "confirm"))
        showing = self._state.showing
        return Message(verbatim(showing.entry.item.text), "item", self._lead) if showing else None

    @property
    def waiting(self) -> bool:
        """A question is open, so play should hold."""
        return self._state.showing is not None or self.phase == "confirming"

    def replies(self) -> list[Choice]:
        """The choices that answer `current`."""
        if self.phase in _QUESTIONS:
            return [Choice(name, Line(name)) for name in _QUESTIONS[self.phase]]
        return self.answers() if self._state.showing else []

    def answers(self) -> list[Choice]:
        points = zip(self._scale.values, self._scale.labels, strict=True)
        skip_offered = not self._state.showing or self._state.showing.skip_offered
        return [
            *(Choice(f"answer {value}", verbatim(label), value=value) for value, label in points),
            Choice("skip", Line("skip"), enabled=skip_offered),
            Choice("later", Line("later")),
        ]

    def extras(self) -> list[Choice]:
        """The choices that are always the player's, once they have agreed."""
        state = self._state
        if self.phase != "talking":
            return []
        enabled = {
            "why": state.showing is not None,
            "undo": state.undoable is not None,
            "more": not (state.showing or state.requested) and self._offerable() > 0,
            "stop": may_ask(state),
            "withdraw": True,
        }
        return [Choice(name, Line(name), enabled=on) for name, on in enabled.items()]

    def is_quiet(self, *, paused: bool, docked: bool) -> bool:
        """It has no call on the player's attention, so it takes no input."""
        moment = self._state.place.moment
        if self.waiting:
            return False
        if moment == "rally" and not paused:
            return True
        if self.phase == "over" and not docked:
            return not self._player_spoke
        return moment == "pause" and not (self._player_spoke or paused or self.phase in _QUESTIONS)

    # What the player does

    def choose(self, t: float, name: str) -> Events:
        """Carry out a choice. One that is not on offer does nothing."""
        choice = next((one for one in (*self.replies(), *self.extras()) if one.id == name and one.enabled), None)
        if choice is None:
            return ()
        conversation, showing, self._player_spoke = self._conversation, self._state.showing, True
        match name:
            case "agree" if any(entry.item.sensitive for entry in self._state.queue.entries):
                self._go("sensitive")
            case "agree" | "allow_sensitive" | "refuse_sensitive" | "decline":
                return conversation.consent(t, given=name != "decline", sensitive_items=name == "allow_sensitive")
            case "why" if showing:
                self._lead = Line("why_requested" if showing.prompt.requested else f"why_{showing.prompt.moment}")
                self.version += 1
            case "withdraw" | "keep":
                self._go("confirming" if name == "withdraw" else "talking")
            case "undo":
                return conversation.undo(t)
            case "more":
                return conversation.request(t)
            case "stop":
                return conversation.stop(t)
            case "erase":
                return conversation.withdraw(t)
            case _:
                return conversation.reply(
                    t, "skipped" if name == "skip" else "na" if name == "later" else "valid", choice.value
                )
        return ()

    def play_on(self, t: float) -> Events:
        if self.phase == "confirming":
            self._go("talking")
        return self._conversation.dismiss(t)

    def pass_time(self, t: float, *, paused: bool) -> Events:
        state = self._state
        playing = state.showing and state.place.moment == "rally" and not paused
        self._played_over = self._played_over + max(t - state.now, 0) if playing else 0.0
        self._conversation.tick(t)
        if state.place.final and not (self._farewell_said or self.current or self._once_written):
            self._farewell_said, left = True, self._offerable()
            self._say(Line("offer" if left > 1 else "offer_one" if left else "farewell", {"left": left}))
        return self.play_on(t) if self._played_over > RALLY_QUESTION_SECONDS else ()

    def set_away(self, *, away: bool) -> None:
        """The player is in another window, or is back."""
        self._away = away
        self._conversation.set_visible(self._state.now, visible=not away and self.phase != "confirming")

    # What has happened

    def hear(self, event: Event) -> None:
        match event:
            case Shown(prompt=prompt):
                self._lead, self._played_over = Line("again") if prompt.undone else self._vary("lead_in"), 0.0
                self._go(self.phase)
            case Replied():
                self._hear_reply(event)
            case Written():
                self._hear_write(event)
            case Notice.AGREED | Notice.DECLINED:
                agreed = event is Notice.AGREED
                self._say(Line("hello"))
                self._echo(Line("agree" if agreed else "decline"), "talking" if agreed else "over")
                self._once_written.append(Line("agreed" if agreed else "declined"))
            case Notice.MOVED_ON | Notice.MENU:
                self._player_spoke = False
                self.version += 1
                if self.phase == "confirming":
                    self._go("talking")
            case Notice.REQUESTED:
                self._echo(Line("more"), self.phase)
            case Notice.REQUEST_WAITING:
                if not self.history or self.history[-1].line.id != "soon":
                    self._say(Line("soon"))
            case Notice.UNDONE:
                self._once_written.clear()
                self._echo(Line("undo"), self.phase)
            case Notice.UNDO_REFUSED | Notice.STOPPED:
                self._echo(Line("stop" if event is Notice.STOPPED else "undo"), self.phase)
                self._say(Line("stopped" if event is Notice.STOPPED else "not_undone"))
            case Notice.WITHDRAWN:
                self.history.clear()
                self.trouble, self._once_written = None, [Line("withdrawn")]
                self._echo(Line("erase"), "over")

    def _hear_reply(self, reply: Replied) -> None:
        outcome, value = reply.prompt.outcome, reply.prompt.value
        if outcome in ("ignored", "unseen"):
            if not self.history or self.history[-1].line.id != "ignored":
                self._say(self._vary("ignored"))
            self._go(self.phase)
            return
        self._say(verbatim(reply.item.text))
        if value is None:
            self._echo(Line("skip" if outcome == "skipped" else "later"), self.phase)
        else:
            self._echo(verbatim(self._scale.labels[value - self._scale.first]), self.phase)
        done = exhausted(self._conversation.guard, self._state)
        self._once_written.append(
            Line("not_kept") if not reply.kept else Line("all_done") if done else self._vary(outcome)
        )

    def _hear_write(self, result: Written) -> None:
        """Say what has become of the last write, and no more than that."""
        trouble = None if result is Written.DONE else result
        if trouble != self.trouble and (trouble or self.phase != "over"):
            self._say(Line(trouble.value if trouble else "saved_again"))
        self.trouble = trouble
        while self._once_written and not trouble:
            self._say(self._once_written.pop(0))

    def _offerable(self) -> int:
        return 0 if self.trouble else offerable(self._conversation.guard, self._state)

    def _vary(self, name: str) -> Line:
        self._times_said[name] += 1
        return Line(name, variant=self._times_said[name] - 1)

    def _echo(self, line: Line, phase: Phase) -> None:
        self.history.append(Message(line, "player"))
        self._go(phase)

    def _say(self, line: Line) -> None:
        self.history.append(Message(line))
        self.version += 1

    def _go(self, phase: Phase) -> None:
        self.phase = phase
        self.set_away(away=self._away)
        self.turn += 1
        self.version += 1
