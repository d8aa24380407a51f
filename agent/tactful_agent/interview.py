"""A conversation that belongs to a study: it follows its condition's policy, and is stored."""

import secrets
import time
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Literal, TypeVar
from uuid import uuid4

from tactful_agent.arguments import number, whole_number
from tactful_agent.conversation.conversation import Conversation
from tactful_agent.study import Study, load_study
from tactful_survey.errors import MisuseError
from tactful_survey.questionnaire.participants import clean_id, generate_id
from tactful_survey.sleec import Step
from tactful_survey.storage import store
from tactful_survey.storage.records import (
    MOMENTS,
    Consent,
    FailedSave,
    Moment,
    Outcome,
    Playthrough,
    Prompt,
    Record,
    Setting,
    Undo,
)
from tactful_survey.storage.saver import Saver

PATIENCE_SECONDS = 1.5  # how long a save is tried before it counts as failing
CLOSING_PATIENCE_SECONDS = 5.0
RETRY_SECONDS = 1.0
OWN_CLOCK_SECONDS = 5.0  # a first time that is further than this from the interview's age is by another clock
LONGEST_SECONDS = 100 * 86_400
_DECLINES = ("skipped", "na", "ignored")
Timed = TypeVar("Timed", Prompt, Undo, Setting, Step)


class Interview(Conversation):
    """`saving` is "at_once" (a call returns when its change is on disk), "background" (watch `saved`) or "at_close".

    A write that fails raises nothing. It sets `failure`, and nothing is asked until `update` has managed to save.
    """

    def __init__(
        self,
        study: Study | str | Path | None = None,
        *,
        participant: str | None = None,
        data: str | Path | None = None,
        seed: int | None = None,
        pilot: bool = False,
        simulated: bool = False,
        saving: Literal["at_once", "background", "at_close"] = "at_once",
    ) -> None:
        self.study = study if isinstance(study, Study) else load_study(study)
        self.participant = generate_id() if participant is None else clean_id(participant)
        self.condition = self.study.condition_for(self.participant)
        self.folder = store.data_folder(data)
        self.id = str(uuid4())
        self.completed = False
        self._seed = secrets.randbits(32) if seed is None else seed
        self._trace: list[Step] = []
        super().__init__(self.condition.setup, Random(self._seed), self._trace)
        self._order = tuple(card.item.id for card in self.pool.cards)
        self._started_at = datetime.now().astimezone()
        self._pilot, self._simulated, self._saving = pilot, simulated, saving
        self._consent: Consent | None = None
        self._settings: list[Setting] = []
        self._revision = 0
        self._closed = False
        self._fingerprint = self.study.fingerprint
        self._made_at = time.monotonic()
        self._origin: float | None = None  # the start of the playthrough, by the caller's clock
        self._saver = Saver(self.folder, background=saving == "background")
        self._written_at = 0.0
        self._failing = False
        self._failed_saves: list[FailedSave] = []

    @property
    def saved(self) -> bool:
        """Whether every write so far has ended, well or in `failure`."""
        return not self._saver.busy

    @property
    def failure(self) -> str | None:
        if self._saver.failure or not self.moved_away:
            return self._saver.failure
        return (
            f"{self.folder}: the player withdrew, but a file of playthrough {self.id} had been moved from here. "
            "Find the file with that in its name, and delete it."
        )

    @property
    def moved_away(self) -> bool:
        """The player withdrew, and a file that was saved could not be found to be erased."""
        return not self.facts["consented"] and self.saved and not self._saver.failure and self._saver.files_astray > 0

    def tick(self, t: float) -> float:
        t = number("The time", t)
        if self._origin is None:
            age = time.monotonic() - self._made_at
            self._origin = self.now = 0.0 if abs(t - age) <= OWN_CLOCK_SECONDS else t - age
        if t - self._origin > LONGEST_SECONDS:
            raise MisuseError(f"The time {t} is over 100 days after the start. Pass seconds, always by the same clock.")
        return super().tick(t)

    def update(self, t: float) -> None:
        """Make the decision that is due, if any. A new question waits until the last answer is on disk."""
        self.keep_saving(t)
        if self.now >= self.due and self.saved and not (self.failure or self._closed) and self.consider(self.now):
            self.act(self.condition.policy.asks(self))

    def keep_saving(self, t: float) -> None:
        """Try a failed write again, once a second."""
        if self.tick(t) >= self._written_at + RETRY_SECONDS and self.saved and self._saver.failure:
            self._write(patience=0)

    def consent(self, t: float, given: bool, sensitive_items: bool = False) -> None:
        self._require_open()
        if self._consent:
            raise MisuseError("Consent was already given. withdraw() takes it back.")
        now = self.tick(t)
        if given:
            form, at = self.study.file.consent, self._started_at + timedelta(seconds=self._since_start(now))
            self._consent = Consent(form.version, form.text, at, bool(sensitive_items))
        super().consent(now, bool(given), bool(sensitive_items))

    def reply(self, t: float, outcome: Outcome, value: int | None = None) -> None:
        self._require_open()
        if self.prompt is None:
            raise MisuseError("No question is open. Check `item` before you reply.")
        values = self.study.instrument.scale.values
        if value not in values if outcome == "valid" else (outcome not in _DECLINES or value is not None):
            raise MisuseError(f"Reply 'valid' with {values[0]} to {values[-1]}, or one of {_DECLINES} with no value.")
        super().reply(t, outcome, None if value is None else int(value))

    def enter(self, t: float, moment: Moment, final: bool = False) -> None:
        if moment not in MOMENTS or (final and moment != "menu"):
            raise MisuseError(f"The moment must be one of {MOMENTS}, and only a menu can be final.")
        super().enter(self.tick(t), moment, bool(final))
        self.completed |= bool(final)
        if moment == "menu":
            self._changed()

    def set_progress(self, progress: float, level: int | None = None) -> None:
        super().set_progress(number("progress", progress), None if level is None else whole_number("level", level))

    def set_score(self, score: float | None, opponent_score: float | None = None) -> None:
        super().set_score(*(None if one is None else number("A score", one) for one in (score, opponent_score)))

    def player_input(self, t: float) -> None:
        super().player_input(number("The time", t))

    def note_settings(self, t: float, **settings: object) -> None:
        """Store the player's settings, or a change to them, with the playthrough."""
        self._settings += [Setting(self.tick(t), name, str(value)) for name, value in settings.items()]
        self._changed()

    def withdraw(self, t: float) -> None:
        """It works after `close` too."""
        consented = self.facts["consented"]
        super().withdraw(t)
        if consented:
            self._write(PATIENCE_SECONDS)

    def close(self, t: float) -> None:
        """Save for the last time, and wait until it is done. If that fails, calling it again tries again."""
        if not self._closed:
            super().close(t)
        self._saver.finish()
        if self._saver.failure or (self.facts["consented"] and not self._closed):
            self._write(CLOSING_PATIENCE_SECONDS)
        self._closed = True

    def _require_open(self) -> None:
        if self._closed:
            raise MisuseError("The interview is closed, so it can store no more. Make one for each playthrough.")

    def _changed(self) -> None:
        if self._saving != "at_close" and self.facts["consented"] and not self._closed:
            self._write(0 if self._saver.failure else PATIENCE_SECONDS)

    def _write(self, patience: float) -> None:
        if self._saver.failure:
            since = self._failed_saves.pop().t if self._failing else self._since_start(self._written_at)
            self._failed_saves.append(FailedSave(since, self._since_start(self.now) - since, self._saver.cause))
        self._failing, self._written_at = bool(self._saver.failure), self.now
        if self._consent and self.facts["consented"]:
            self._saver.save(self._snapshot(self._consent), patience)
        else:
            self._saver.erase(self.study.file.name, self.participant, self.id, patience)

    def _since_start(self, t: float) -> float:
        return t - (self._origin or 0.0)

    def _snapshot(self, consent: Consent) -> Record:
        self._revision += 1
        policy, rules = self.condition.policy, self.setup.rules
        playthrough = Playthrough(
            id=self.id,
            participant=self.participant,
            study=self.study.file.name,
            condition=self.condition.name,
            conditions=len(self.study.conditions),
            simulated=self._simulated,
            pilot=self._pilot,
            started_at=self._started_at,
            seconds=self._since_start(self.now),
            completed=self.completed,
            revision=self._revision,
            seed=self._seed,
            consent=consent,
            policy=policy.name,
            policy_fingerprint=policy.fingerprint,
            rules_fingerprint=rules.fingerprint,
            rules=rules.text,
            instrument=self.study.instrument,
            order=self._order,
            study_fingerprint=self._fingerprint,
            stopped_at=None if self.stopped_at is None else self._since_start(self.stopped_at),
            failed_saves=tuple(self._failed_saves),
        )
        prompts = [replace(p, undone=tuple(map(self._shifted, p.undone))) for p in map(self._shifted, self.prompts)]
        settings, trace = list(map(self._shifted, self._settings)), list(map(self._shifted, self._trace))
        return Record(playthrough, prompts, settings, trace)

    def _shifted(self, timed: Timed) -> Timed:
        return replace(timed, t=self._since_start(timed.t)) if self._origin else timed
