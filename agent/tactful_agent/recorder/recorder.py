"""Turning a conversation's state into its stored record, and keeping that on disk."""

from concurrent.futures import Executor
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from uuid import uuid4

from tactful_agent.conversation.endings import ending_of, step_of
from tactful_agent.conversation.events import Erased, Event, Notice, Written
from tactful_agent.conversation.progress import progress_of
from tactful_agent.conversation.state import State, was_read
from tactful_agent.recorder.link import Link
from tactful_agent.recorder.memory import Memory
from tactful_agent.study import Condition, Study
from tactful_survey import __version__
from tactful_survey.errors import TactfulError
from tactful_survey.sleec import Step
from tactful_survey.storage.players import Progress
from tactful_survey.storage.records import Consent, FailedSave, Playthrough, Record, Setting
from tactful_survey.storage.saver import Saver


class Recorder:
    """One playthrough's place in the store. It writes nothing without consent, and erases after a withdrawal.

    A remembered player did not agree just now, so their playthrough is stored only once it holds a prompt, or once they
    have played with something left to ask.
    """

    def __init__(
        self,
        study: Study,
        condition: Condition,
        participant: str,
        state: State,
        folder: Path,
        *,
        session: int,
        condition_given: bool,
        seed: int,
        pilot: bool,
        simulated: bool,
        threads: Executor | None,
        link: Link | None,
        memory: Memory | None,
        done_earlier: tuple[str, ...],
    ) -> None:
        self.saver = Saver(folder, threads)
        self.trace: list[Step] = []
        self.settings: list[Setting] = []
        self.written_at = 0.0
        self.memory = memory
        self._state, self._link = state, link
        self._of_browser: dict[str, bool] = {}  # what a withdrawal by link erases, as `BrowserHistory` gives it
        self._failing = self._begun = self._resumed = self._anything_left = False
        started_at = datetime.now().astimezone()
        consent_text = link.consent_text if link else study.consent_text
        self.playthrough = Playthrough(
            id=link.playthrough if link else str(uuid4()),
            participant=participant,
            study=study.file.name,
            condition=condition.name,
            conditions=len(study.conditions),
            session=session,
            sessions=study.file.sessions,
            browser=link is not None,
            arrival=link.arrival if link else None,
            browser_key=link.browser_key if link else None,
            simulated=simulated,
            pilot=pilot,
            started_at=started_at,
            seconds=0.0,
            completed=False,
            revision=0,
            seed=seed,
            consent=Consent(study.file.consent.version, consent_text, started_at, sensitive_items=False),
            policy=condition.policy.name,
            policy_fingerprint=condition.policy.fingerprint,
            rules_fingerprint=condition.rules.fingerprint,
            rules=condition.rules.text,
            instrument=None if study.file.block else study.blocks[0].instrument,
            blocks=study.blocks if study.file.block else (),
            language=study.language,
            condition_given=condition_given,
            order=tuple(entry.item.id for entry in state.order),
            study_fingerprint=study.fingerprint,
            done_earlier=done_earlier,
            version=__version__,
        )

    @property
    def result(self) -> Written | None:
        """What became of the last write, or None while it is under way or is about to turn into a withdrawal."""
        if self.saver.busy or (self.saver.erased_elsewhere and not self._state.withdrawn):
            return None
        if self.saver.failure:
            return Written.NOT_ERASED if self._state.withdrawn else Written.NOT_SAVED
        return Written.NOT_FOUND if self._state.withdrawn and self.saver.astray else Written.DONE

    @property
    def erased(self) -> Erased | None:
        """What a withdrawal has left, once it has done all that it can."""
        withdrawal = self.saver.withdrawal
        if not (withdrawal and self._state.withdrawn and self.result is Written.DONE):
            return None
        return Erased(others_remain=withdrawal.others_remain, backups_remain=bool(withdrawal.out_of_reach))

    @property
    def left_behind(self) -> str | None:
        """The copies that a withdrawal could not reach, for whoever runs the game."""
        withdrawal = self.saver.withdrawal
        if not (withdrawal and self._state.withdrawn) or self.saver.busy:
            return None
        moved = [
            f"{self.saver.folder}: the player withdrew, but a file of playthrough {playthrough} had been moved "
            "from here. Find the file with that in its name, and delete it."
            for playthrough in self.saver.astray
        ]
        return "\n".join(moved + withdrawal.out_of_reach) or None

    def resume(self, consent: Consent, *, anything_left: bool) -> None:
        """The player agreed in an earlier playthrough."""
        self.playthrough.consent, self._resumed, self._anything_left = consent, True, anything_left

    def go_on_from(self, record: Record) -> None:
        """The record is this playthrough's own, from before the server stopped."""
        self.playthrough, self.trace, self.settings, self._begun = (
            record.playthrough,
            record.trace,
            record.settings,
            True,
        )

    def finish_erasing(self) -> None:
        """Try again to erase what an earlier withdrawal could not. The player was told of that failure at the time."""
        if self.memory and self.memory.to_erase:
            with suppress(TactfulError):
                self._erase(own=False)

    def hear(self, event: Event) -> None:
        """Note the player's word, for the next write."""
        state, last, memory = self._state, self.playthrough, self.memory
        if event is Notice.AGREED:
            given_at = last.started_at + timedelta(seconds=state.consented_at or 0.0)
            last.consent = replace(last.consent, given_at=given_at, sensitive_items=state.sensitive_opt_in)
        if event is Notice.WITHDRAWN and self._link:
            self._of_browser |= self._link.history.withdraw()
        if memory is None:
            return
        if event in (Notice.AGREED, Notice.DECLINED):
            memory.note_answer(last.consent if event is Notice.AGREED else None, last.language or "")
        elif event is Notice.STOPPED:
            memory.note_stop()
        elif event is Notice.WITHDRAWN and not memory.withdrawn:
            memory.note_withdrawal()

    def write(self, patience: float) -> None:
        state = self._state
        has_news = not self._resumed or bool(state.prompts) or (self._anything_left and state.has_played)
        self._begun |= state.consented and has_news
        if state.withdrawn:
            self.saver.start(
                partial(self._erase, own=self._begun), patience, self._link.erasers if self._link else None
            )
        elif self._begun:
            self.saver.start(partial(self._save, self._record(), progress_of(state) if self.memory else None), patience)
        elif self.memory:
            self.saver.start(self.memory.flush, patience)
        self.written_at = state.now

    def _record(self) -> Record:
        state, last = self._state, self.playthrough
        failures = last.failed_saves
        if self.saver.failure:
            since = failures[-1].t if self._failing else self.written_at
            failures = (
                *failures[: len(failures) - self._failing],
                FailedSave(since, state.now - since, self.saver.cause),
            )
        self._failing = bool(self.saver.failure)
        prompts, showing = list(map(copy, state.prompts)), state.showing
        on_show = next(n for n, one in enumerate(state.prompts) if one is showing.prompt) if showing else None
        if last.browser and showing and on_show is not None and not was_read(state, showing):
            prompts[on_show].outcome = "unseen"  # it may still be on its way
        self.playthrough = replace(
            last,
            seconds=state.now,
            completed=state.completed,
            revision=last.revision + 1,
            stopped_at=state.stopped_at,
            failed_saves=failures,
            levels=tuple(state.levels),
            last_level=state.place.level,
            finished=state.finished,
            ending=ending_of(state),
            step=step_of(state),
            offer_declined=state.offer_declined,
            on_show=on_show,
            tells_progress=state.place.tells_progress,
        )
        return Record(self.playthrough, prompts, self.settings[:], self.trace[:])

    def _save(self, record: Record, progress: Progress | None) -> None:
        if self.memory is None or progress is None:
            self.saver.save(record)
            return
        session = self.memory.before_save(record.playthrough)
        if not self.memory.withdrawn:
            self.saver.save(replace(record, playthrough=replace(record.playthrough, session=session)))
            self.memory.after_save(record.playthrough.id, progress)

    def _erase(self, *, own: bool) -> None:
        last, memory = self.playthrough, self.memory
        if memory:
            memory.flush()
        saved = dict(self._of_browser)
        if memory:
            saved |= {name: launch.saved for name, launch in memory.to_erase.items()}
        if own:
            saved.setdefault(last.id, False)
        self.saver.erase(last.study, last.participant, list(saved), {name for name in saved if saved[name]})
        if memory:
            memory.after_erasure(set(saved))
