"""One participant's playthrough on the server. It takes from the page only replies and moments, and checks each."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from math import inf

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.header import Header
from tactful_agent.host_values import check_name
from tactful_agent.linked_interview import LinkedInterview
from tactful_agent.recorder.link import Link
from tactful_game.pong.physics import TACTFUL
from tactful_game.web import limits, messages
from tactful_game.web.limits import RefusedError
from tactful_game.web.view import View, turn_of, view_of
from tactful_survey.errors import TactfulError
from tactful_survey.storage.records import PONG

LONGEST_SLEEP, SHORTEST_SLEEP = 1.0, 0.02
_AT_ANY_TURN = ("stop", "withdraw")


class Visit:
    """`new_interview` makes an interview for a link, and `arrive` gives the number that picks the condition.

    That number is drawn only on a yes, so somebody who just looks at the page takes no place in a block.
    """

    def __init__(
        self, link: Link, new_interview: Callable[[Link], LinkedInterview], arrive: Callable[[], int], say: Translator
    ) -> None:
        self.link, self.say = link, say
        self.heard = self.stored = 0  # the numbers of the last message taken, and of the last that is on disk
        self.wake: Callable[[str], None] | None = None  # its connection, with a refusal's code or ""
        self.left_at = time.monotonic()
        self._new_interview, self._arrive = new_interview, arrive
        self._paused = self._unplaced = True
        self._began = time.monotonic()
        if link.earlier:
            earlier = link.earlier.playthrough
            self._began -= max(earlier.seconds, (datetime.now().astimezone() - earlier.started_at).total_seconds())
        self._was_cut_off = link.earlier is not None  # if it is ever unplaced from now on
        self._viewed: object = None
        self._begin(link)

    @property
    def now(self) -> float:
        return time.monotonic() - self._began

    @property
    def idle(self) -> bool:
        """All that it has heard is on disk."""
        return self.interview.saved and not self.interview.failure

    @property
    def needs_consent(self) -> bool:
        return self.interview.dialogue.needs_consent

    @property
    def is_through(self) -> bool:
        """The participant has had the last page or, in a study without one, the last form."""
        interview, state = self.interview, self.interview.state
        return state.finished or (state.completed and not (interview.ending or interview.dialogue.waiting))

    @property
    def sleep_seconds(self) -> float:
        """Until `step` may have something to do. The end of a write wakes it sooner."""
        state = self.interview.state
        due = inf if self._stands_still or not self.idle else state.due - self.now
        longest = LONGEST_SLEEP / 4 if state.place.final and not state.finished else LONGEST_SLEEP
        return min(max(due, SHORTEST_SLEEP), longest)

    def connect(self, wake: Callable[[str], None]) -> None:
        """A second tab takes over from the first. Nothing is asked unrequested until the game says where it is."""
        self.turn_away("elsewhere")
        self.step()
        self.wake, self._paused, self._unplaced = wake, False, True

    def leave(self, wake: Callable[[str], None]) -> None:
        if self.wake == wake:
            self.wake, self.left_at, self._unplaced = None, time.monotonic(), True
            if not self.interview.state.finished:
                self.interview.flush(self.now, anyway=True)

    def step(self) -> None:
        self.interview.frame(self.now, paused=self._stands_still)
        self.interview.flush(self.now)
        if self.idle:
            self.stored = self.heard

    def view(self) -> View:
        """It is made afresh only when something in it can have changed."""
        interview, state = self.interview, self.interview.state
        key = interview, interview.dialogue.version, state.requested, interview.failure, self._paused, self.heard
        if key != self._viewed:
            self._viewed, self._view = key, view_of(interview, self._header, self.say, paused=self._paused)
        return self._view

    def withdraw_elsewhere(self) -> None:
        """The participant has withdrawn in another visit, or the researcher has erased them."""
        if not self.interview.state.withdrawn:
            self.interview.withdraw_elsewhere(self.now)
            if self.wake:
                self.wake("")

    def turn_away(self, refusal: str) -> None:
        if self.wake:
            self.wake(refusal)

    def hear(self, message: messages.Message, *, plays_pong: bool) -> None:
        if isinstance(message, messages.Input):
            return self.interview.player_input(self.now - min(message.ago, self.now))
        if isinstance(message, messages.Hello):
            raise RefusedError("bad_message", "hello comes once, and first.")
        if plays_pong:
            self.interview.note_game(PONG)
        if message.n <= self.heard:
            return None
        leaving = isinstance(message, messages.Choose) and message.id == "erase"
        if self.interview.size > limits.EVENTS and not leaving:
            raise RefusedError("too_long", f"A playthrough can have {limits.EVENTS:,} events.")
        if self._stands_still:
            self.step()  # or the time since the last step would count as play
        try:
            self._carry_out(message, plays_pong=plays_pong)
        except TactfulError as error:
            raise RefusedError("bad_message", error.message) from None
        self.heard = message.n

    @property
    def _stands_still(self) -> bool:
        return self._paused or self._unplaced

    def _begin(self, link: Link, like: LinkedInterview | None = None) -> None:
        self.link, self.interview = replace(link, earlier=None), self._new_interview(link)
        self._header = Header(self.interview)
        if like:
            self.interview.take_game_from(like, self.now)

    def _carry_out(self, message: messages.Numbered, *, plays_pong: bool) -> None:
        interview, now = self.interview, self.now
        on_show = message.turn == turn_of(interview)
        if on_show and message.seconds is not None:
            interview.conversation.shown_for(now, message.seconds)
        match message:
            case messages.Tell():
                self._check_order(message, plays_pong=plays_pong)
                place = message.model_dump(exclude={"type", "n", "turn", "seconds"})
                interview.tell(now, **place)
                if self._unplaced and self._was_cut_off:
                    back_in_a_menu = message.moment in ("start", "menu") and (message.level or 0) <= len(
                        interview.state.levels
                    )
                    interview.lose_level_time(afresh=back_in_a_menu)
                self._unplaced, self._was_cut_off = False, True
            case messages.LevelEnded(won=won, count=count) if count > len(interview.state.levels):
                interview.level_ended(now, won)
            case messages.Choose(id=name) if on_show or name in _AT_ANY_TURN:
                self._choose(name, message.draft)
            case messages.Choose(id="erase") if (message.turn or "").startswith("confirming"):
                interview.withdraw(now)  # the server has restarted since it asked whether to
            case messages.Choose(id="stop_now") if (message.turn or "").startswith("stopping"):
                interview.stop(now)
            case messages.Pause(paused=paused):
                self._paused = paused
            case messages.Settings(values=values):
                for name in values:
                    check_name("settings", name)
                interview.change_settings(now, values)
            case messages.Plain(type="play_on"):
                interview.dismiss(now)

    def _choose(self, name: str, draft: object) -> None:
        if name == "agree" and self.interview.dialogue.phase == "consent":
            self._begin(replace(self.link, arrival=self._arrive()), like=self.interview)
        if name == "reconsider" and name in (choice.id for choice in self.interview.dialogue.extras()):
            self._begin(self.link, like=self.interview)
        self.interview.choose(self.now, name, draft)

    def _check_order(self, tell: messages.Tell, *, plays_pong: bool) -> None:
        """The final screen, and so the completion code, comes only after play. In Pong, after each level in turn."""
        state, last = self.interview.state, len(TACTFUL.levels)
        in_turn = (tell.level or 1) <= len(state.levels) + 1 and (not tell.final or tell.level == last)
        unknown = self.link.erased  # nothing is left to tell how far the game had come
        if not unknown and ((tell.final and not state.has_played) or (plays_pong and not in_turn)):
            raise RefusedError("bad_message", "The game cannot be there yet.")
