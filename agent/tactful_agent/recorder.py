"""Turning a conversation's state into its stored record, and keeping that on disk."""

from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

from tactful_agent.conversation.events import Written
from tactful_agent.conversation.state import State
from tactful_agent.study import Condition, Study
from tactful_survey.sleec import Step
from tactful_survey.storage.records import Consent, FailedSave, Playthrough, Record, Setting
from tactful_survey.storage.saver import Saver


class Recorder:
    """One playthrough's place in the store. It writes nothing without consent, and erases after a withdrawal."""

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
        background: bool,
    ) -> None:
        self.saver = Saver(folder, background=background)
        self.trace: list[Step] = []
        self.settings: list[Setting] = []
        self.written_at = 0.0
        self._state = state
        self._failing = False
        started_at = datetime.now().astimezone()
        self.playthrough = Playthrough(
            id=str(uuid4()),
            participant=participant,
            study=study.file.name,
            condition=condition.name,
            conditions=len(study.conditions),
            session=session,
            simulated=simulated,
            pilot=pilot,
            started_at=started_at,
            seconds=0.0,
            completed=False,
            revision=0,
            seed=seed,
            consent=Consent(study.file.consent.version, study.consent_text, started_at, sensitive_items=False),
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
        )

    @property
    def result(self) -> Written | None:
        """What became of the last write, or None while it is under way."""
        if self.saver.busy:
            return None
        if self.saver.failure:
            return Written.NOT_SAVED if self._state.consented else Written.NOT_ERASED
        return Written.NOT_FOUND if self.saver.files_astray > 0 and not self._state.consented else Written.DONE

    @property
    def failure(self) -> str | None:
        if self.result is not Written.NOT_FOUND:
            return self.saver.failure
        return (
            f"{self.saver.folder}: the player withdrew, but a file of playthrough {self.playthrough.id} had been moved "
            "from here. Find the file with that in its name, and delete it."
        )

    def write(self, patience: float) -> None:
        state, last = self._state, self.playthrough
        if state.consented_at is None:
            return
        failures = last.failed_saves
        if self.saver.failure:
            since = failures[-1].t if self._failing else self.written_at
            failures = (
                *failures[: len(failures) - self._failing],
                FailedSave(since, state.now - since, self.saver.cause),
            )
        self._failing, self.written_at = bool(self.saver.failure), state.now
        given_at = last.started_at + timedelta(seconds=state.consented_at)
        self.playthrough = replace(
            last,
            seconds=state.now,
            completed=state.completed,
            revision=last.revision + 1,
            consent=replace(last.consent, given_at=given_at, sensitive_items=state.sensitive_opt_in),
            stopped_at=state.stopped_at,
            failed_saves=failures,
            levels=tuple(state.levels),
            last_level=state.place.level,
        )
        if state.consented:
            prompts = list(map(copy, state.prompts))
            self.saver.save(Record(self.playthrough, prompts, self.settings[:], self.trace[:]), patience)
        else:
            self.saver.erase(last.study, last.participant, last.id, patience)
