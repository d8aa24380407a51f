"""The chatbot with no screen: a conversation that follows a study's policy, and is stored. See docs/your-game.md."""

import logging
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Literal

from tactful_agent.conversation.chat.dialogue import LANGUAGE, Dialogue
from tactful_agent.conversation.chat.messages import Ending
from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import Decision, Events, Notice, Written
from tactful_agent.conversation.progress import carry_over
from tactful_agent.conversation.state import Place, guessed_third, may_ask
from tactful_agent.host_values import HostClock, HostFacts, with_moment, with_progress, with_score
from tactful_agent.recorder.link import Link
from tactful_agent.recorder.memory import Memory
from tactful_agent.recorder.recorder import Recorder
from tactful_agent.recorder.resuming import resume
from tactful_agent.study import Study, study_of_host
from tactful_survey.errors import MisuseError
from tactful_survey.questionnaire.items import Item
from tactful_survey.questionnaire.participants import clean_id, generate_id
from tactful_survey.storage import store
from tactful_survey.storage.records import Moment, Outcome, Prompt, Setting

PATIENCE_SECONDS = 1.5  # how long a save is tried before it counts as failing
CLOSING_PATIENCE_SECONDS = 5.0
RETRY_SECONDS = 1.0
_DECLINES = ("skipped", "na", "ignored")
_NOT_WORTH_A_WRITE = (
    Notice.MOVED_ON,
    Notice.REQUESTED,
    Notice.REQUEST_WAITING,
    Notice.UNDO_REFUSED,
    Notice.FORM_GIVEN_UP,
)


class Interview:
    """It checks what the host passes, hands it to the conversation, and has each change stored.

    `saving` is "at_once" (a call returns when its change is on disk), "background" (watch `saved`) or "at_close".
    A write that fails raises nothing. It sets `failure`, and nothing is asked until `update` has managed to save.
    `on_saved(path, erased)` is called for each file saved or erased, from within the host's own calls.
    With `remember`, this computer's player goes on where they left off. See docs/remembering.md.
    """

    _link: Link | None = None  # see LinkedInterview

    def __init__(
        self,
        study: Study | str | Path | None = None,
        *,
        participant: str | int | None = None,
        data: str | Path | None = None,
        session: int | None = None,
        condition: str | None = None,
        language: str | None = None,
        seed: int | None = None,
        pilot: bool = False,
        simulated: bool = False,
        saving: Literal["at_once", "background", "at_close"] = "at_once",
        policy: str | Path | None = None,
        remember: bool = False,
        on_saved: Callable[[Path, bool], object] | None = None,
    ) -> None:
        if not (on_saved is None or callable(on_saved)):
            raise MisuseError(f"`on_saved` must be a function that takes (path, erased), not {on_saved!r}.")
        if remember not in (True, False):
            raise MisuseError(f"`remember` must be True or False, not {remember!r}.")
        study, link = study_of_host(study, data), self._link
        study = study if policy is None else study.with_policy(policy)
        study = study if language is None else study.in_language(language)
        participant = None if participant is None else clean_id(participant)
        self.folder = store.data_folder(data)
        memory = Memory(study, self.folder, participant, rehearsal=bool(pilot or simulated)) if remember else None
        remembered = memory.language if memory and language is None else None
        self.study = study.in_language(remembered) if remembered else study
        self.language_known = bool(language or remembered)
        self.remembers = memory is not None
        self.participant = participant or (memory.earlier.participant if memory else generate_id())
        planned = self.study.checked_session(session)
        self.session = memory.session(planned) if memory else planned
        self.condition = self.study.condition_for(str(link.arrival) if link else self.participant, planned, condition)
        seed = secrets.randbits(32) if seed is None else seed
        self._rng = Random(seed)
        self.conversation = Conversation(self.study.setup(self.condition), self._rng)
        self.state = self.conversation.state
        ending = self.study.ending(self.participant)
        self.dialogue = Dialogue(self.conversation, link.consent_text if link else self.study.consent_text, ending)
        self.dialogue.remembers, self.dialogue.can_withdraw = self.remembers, lambda: self.can_withdraw
        self.dialogue.erases_all = self.remembers or link is not None
        self._recorder = Recorder(
            self.study,
            self.condition,
            self.participant,
            self.state,
            self.folder,
            session=self.session,
            condition_given=condition is not None,
            seed=seed,
            pilot=pilot,
            simulated=simulated,
            threads=link.writers if link else ThreadPoolExecutor(1) if saving == "background" else None,
            link=link,
            memory=memory,
            done_earlier=carry_over(self.state, memory.progress(planned)) if memory else (),
        )
        self.conversation.guard.trace = self._recorder.trace
        self.id = self._recorder.playthrough.id
        self._clock, self._facts, self._on_saved = HostClock(), HostFacts(), on_saved
        self._saves_each_change = saving != "at_close"
        self._closed = self._write_unheard = False
        if memory and resume(self.conversation, self._recorder, memory.earlier):
            self.dialogue.resume()
            if language is not None:
                memory.note_language(self.study.language)

    # What the host may want to know

    @property
    def item(self) -> Item | None:
        """The item on show."""
        return self.state.showing.entry.item if self.state.showing else None

    @property
    def prompt(self) -> Prompt | None:
        return self.state.showing.prompt if self.state.showing else None

    @property
    def prompts(self) -> list[Prompt]:
        return self.state.prompts

    @property
    def ending(self) -> Ending:
        """The study's last page. It is empty for somebody who said no."""
        return self.dialogue.ending if self.dialogue.has_last_page else Ending()

    @property
    def game(self) -> str | None:
        """The game's name, if it is our own."""
        return self._recorder.playthrough.game

    @property
    def now(self) -> float:
        """The latest time, by the host's clock."""
        return self.state.now + (self._clock.origin or 0.0)

    @property
    def saved(self) -> bool:
        """Whether every write so far has ended, well or in `failure`."""
        return not self._recorder.saver.busy

    @property
    def failure(self) -> str | None:
        return self._recorder.saver.failure or self._recorder.left_behind

    @property
    def can_withdraw(self) -> bool:
        """The player has agreed, or has answers from before a no."""
        memory = self._recorder.memory
        return self.state.consented or bool(memory and memory.launches and not self.state.withdrawn)

    # What the game says

    def update(self, t: float) -> None:
        """Make the decision that is due, if any. A new question waits until the last answer is on disk."""
        now, state, policy = self._keep_saving(t), self.state, self.condition.policy
        if now >= state.due and self._recorder.result is Written.DONE and not self._closed:
            self._follow(events := self.conversation.consider(now))
            if Notice.FORM_GIVEN_UP in events:
                self.update(t)
            if state.allowed:
                self._follow(self.conversation.act(ask=policy.asks(policy.observe(state), self._rng)))

    def frame(self, t: float, *, paused: bool) -> None:
        """`update`, for a front end that shows `dialogue`. While the game is paused, nothing is asked unrequested."""
        self._follow(self.dialogue.pass_time(self._clock.since_start(t), paused=paused))
        if self.dialogue.phase == "talking" and (self.state.requested or self.dialogue.fills_window or not paused):
            self.update(t)
        else:
            self._keep_saving(t)

    def tell(
        self,
        t: float,
        moment: Moment,
        *,
        progress: float | None = None,
        level: int | None = None,
        score: float | None = None,
        opponent_score: float | None = None,
        final: bool = False,
        context: Mapping[str, object] | None = None,
    ) -> None:
        """All of the game's place at once. Unlike `enter`, it may be called every frame."""
        place = with_progress(with_moment(Place(third=guessed_third(self.state)), moment, final=final), progress, level)
        now, place = self._clock.since_start(t), with_score(place, score, opponent_score)
        if context is not None:
            self.set_context(context)
        self._follow(self.conversation.tell(now, place))

    def enter(self, t: float, moment: Moment, final: bool = False) -> None:
        place = with_moment(self.state.place, moment, final=final)
        self._follow(self.conversation.enter(self._clock.since_start(t), place))

    def set_progress(self, progress: float, level: int | None = None) -> None:
        self.conversation.update_place(with_progress(self.state.place, progress, level))

    def set_score(self, score: float | None, opponent_score: float | None = None) -> None:
        self.conversation.update_place(with_score(self.state.place, score, opponent_score))

    def set_context(self, context: Mapping[str, object]) -> None:
        """The game's own facts, in place of the last ones. They are stored with each prompt from now on."""
        self.state.context = self._facts.checked(context)

    def level_ended(self, t: float, won: bool) -> None:
        self._follow(self.conversation.level_ended(self._clock.since_start(t), won=bool(won)))

    def player_input(self, t: float) -> None:
        self.conversation.player_input(self._clock.since_start(t))

    def set_visible(self, t: float, visible: bool) -> None:
        self._tick(t)
        self.dialogue.set_away(away=not visible)

    def note_game(self, name: str) -> None:
        """For the report's methods paragraph."""
        self._recorder.playthrough.game = name

    def note_settings(self, t: float, **settings: object) -> None:
        """Store the player's settings, or a change to them, with the playthrough."""
        self._recorder.settings += [Setting(self._tick(t), name, str(value)) for name, value in settings.items()]
        self._save()

    # What the player says

    def choose(self, t: float, choice: str, draft: object = None) -> None:
        """One of the choices of `dialogue`, by its id. "submit" needs the `draft` of the answer."""
        self._require_open()
        if choice.startswith(LANGUAGE) and self.dialogue.phase == "language":
            self._speak(choice.removeprefix(LANGUAGE))
        self._follow(self.dialogue.choose(self._tick(t), choice, draft))

    def consent(self, t: float, given: bool, sensitive_items: bool = False) -> None:
        self._require_open()
        if self.state.consented_at is not None:
            raise MisuseError("Consent was already given. withdraw() takes it back.")
        if self.state.withdrawn:
            raise MisuseError("The player withdrew in this playthrough. Make a new Interview to ask again.")
        if given not in (True, False) or sensitive_items not in (True, False):
            raise MisuseError("`given` and `sensitive_items` must each be True or False.")
        self._follow(self.conversation.consent(self._tick(t), given=bool(given), sensitive_items=bool(sensitive_items)))

    def reply(self, t: float, outcome: Outcome, value: object = None) -> None:
        self._require_open()
        if (item := self.item) is None:
            raise MisuseError("No question is open. Check `item` before you reply.")
        answer, declines = (
            item.answer_type.checked(value),
            _DECLINES + ("not_applicable",) * (item.not_applicable is not None),
        )
        if answer is None if outcome == "valid" else (outcome not in declines or value is not None):
            raise MisuseError(f"Reply 'valid' with {item.answer_type.wanted()}, or one of {declines} with no value.")
        self._follow(self.conversation.reply(self._tick(t), outcome, answer))

    def dismiss(self, t: float) -> None:
        """The player played on."""
        self._follow(self.dialogue.play_on(self._tick(t)))

    def undo(self, t: float) -> bool:
        self._follow(events := self.conversation.undo(self._tick(t)))
        return Notice.UNDONE in events

    def request(self, t: float) -> None:
        self._follow(self.conversation.request(self._tick(t)))

    def stop(self, t: float) -> None:
        self._follow(self.conversation.stop(self._tick(t)))

    def withdraw(self, t: float) -> None:
        """It works after `close` too."""
        if self.can_withdraw:
            self._follow(self.conversation.withdraw(self._tick(t)))

    def wait_for_the_disk(self) -> None:
        """Until every write so far has ended, well or in `failure`."""
        self._recorder.saver.wait()

    def reconsider(self) -> None:
        """Clear a remembered no or stop. It holds from the next Interview on."""
        if memory := self._recorder.memory:
            self.wait_for_the_disk()
            memory.reconsider()

    def forget_player(self) -> None:
        """The next Interview starts afresh, under a new ID unless it is given one. The answers stay."""
        if memory := self._recorder.memory:
            self.wait_for_the_disk()
            memory.forget()

    def close(self, t: float) -> None:
        """Save for the last time, and wait until it is done. If that fails, calling it again tries again."""
        saver = self._recorder.saver
        if not self.state.over:
            self.conversation.close(self._tick(t))
        saver.finish()
        if saver.failure or not (self._closed or self.state.withdrawn):
            self._write(CLOSING_PATIENCE_SECONDS)
        self._closed = True
        self._follow_other_windows()
        self._report_files()

    def _speak(self, language: str) -> None:
        self.study = study = self.study.in_language(language)
        self.conversation.translate(study.setup(self.condition))
        self.dialogue.ending = study.ending(self.participant)
        self.dialogue.consent_text, playthrough = study.consent_text, self._recorder.playthrough
        playthrough.language, playthrough.consent = (
            study.language,
            replace(playthrough.consent, text=study.consent_text),
        )

    def _follow(self, events: Events) -> None:
        for event in events:
            self.dialogue.hear(event)
            self._recorder.hear(event)
        if Notice.WITHDRAWN in events:
            self._write(PATIENCE_SECONDS)
        elif any(not isinstance(event, Decision) and event not in _NOT_WORTH_A_WRITE for event in events):
            self._save()

    def _save(self) -> None:
        if self._saves_each_change and not (self._closed or self.state.withdrawn):
            self._write(0 if self._recorder.saver.failure else PATIENCE_SECONDS)

    def _keep_saving(self, t: float) -> float:
        """Tell the dialogue how the last write ended, and try a failed one again once a second. Gives the time."""
        now, recorder = self._tick(t), self._recorder
        self._follow_other_windows()
        if recorder.saver.failure and self.saved and now >= recorder.written_at + RETRY_SECONDS:
            self._write(patience=0)
        if self._write_unheard and (result := recorder.result):
            self._write_unheard = False
            if erased := recorder.erased:
                self.dialogue.hear(erased)
            self.dialogue.hear(result)
        self._report_files()
        return now

    def _write(self, patience: float) -> None:
        self._write_unheard = True
        self._recorder.write(patience)
        self._report_files()

    def _follow_other_windows(self) -> None:
        """The same player may have withdrawn or stopped there, or the researcher may have erased them."""
        state, memory = self.state, self._recorder.memory
        if state.consented and (self._recorder.saver.erased_elsewhere or (memory and memory.withdrawn)):
            self._follow(self.conversation.withdraw(state.now))
        elif memory and may_ask(state) and memory.stopped and not state.over:
            self._follow(self.conversation.stop(state.now))

    def _report_files(self) -> None:
        changed = self._recorder.saver.changed
        while changed:
            path, erased = changed.popleft()
            try:
                if self._on_saved:
                    self._on_saved(path, erased)
            except Exception:  # the host's upload must not end the game, nor keep the next answer from the disk
                logging.getLogger("tactful").exception("on_saved failed for %s.", path)

    def _tick(self, t: float) -> float:
        return self.conversation.tick(self._clock.since_start(t))

    def _require_open(self) -> None:
        if self._closed:
            raise MisuseError("The interview is closed, so it can store no more. Make one for each playthrough.")
