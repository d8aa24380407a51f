"""A conversation that belongs to a study: it follows its condition's policy, and is stored."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Literal
from uuid import uuid4

from tactful_agent.conversation import Conversation
from tactful_agent.study import Study, load_study
from tactful_survey import store
from tactful_survey.erasure import erase_playthrough
from tactful_survey.errors import TactfulError
from tactful_survey.participants import clean_id, generate_id
from tactful_survey.records import MOMENTS, OUTCOMES, Consent, Moment, Outcome, Playthrough, Record, Setting
from tactful_survey.sleec import Step


class Interview(Conversation):
    """`saving` is "at_once" (a call returns when its change is on disk), "background" (watch `saved`) or "at_close".

    A write that fails raises nothing. It sets `failure`, and no more is asked.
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
        self.failure: str | None = None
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
        self._writer = ThreadPoolExecutor(1) if saving == "background" else None
        self._writing: Future[None] | None = None
        if self._writer:
            self._writer.submit(store.warm_up).result()

    @property
    def saved(self) -> bool:
        """Whether every write so far has ended, well or in `failure`."""
        return self._writing is None or self._writing.done()

    def update(self, t: float) -> None:
        """Make the decision that is due, if any. A new question waits until the last answer is on disk."""
        t = self.tick(t)
        if self.failure:
            self.prompt = None
        elif t >= self.due and self.saved and not self._closed and self.consider(t):
            self.act(self.condition.policy.asks(self))

    def consent(self, t: float, given: bool, sensitive_items: bool = False) -> None:
        if self._consent:
            raise ValueError("consent was already given; withdraw() takes it back")
        if given:
            form, at = self.study.file.consent, self._started_at + timedelta(seconds=self.tick(t))
            self._consent = Consent(form.version, form.text, at, bool(sensitive_items))
        super().consent(t, bool(given), bool(sensitive_items))

    def reply(self, t: float, outcome: Outcome, value: int | None = None) -> None:
        values = self.study.instrument.scale.values
        if outcome not in OUTCOMES or (value not in values if outcome == "valid" else value is not None):
            raise ValueError(f"reply 'valid' with {values[0]} to {values[-1]}, or {OUTCOMES[1:]} with no value")
        super().reply(t, outcome, None if value is None else int(value))

    def enter(self, t: float, moment: Moment, final: bool = False) -> None:
        if moment not in MOMENTS or (final and moment != "menu"):
            raise ValueError(f"the moment must be one of {MOMENTS}, and only a menu can be final")
        self.completed |= bool(final)
        super().enter(t, moment, bool(final))
        if moment == "menu":
            self._changed()

    def note_settings(self, t: float, **settings: object) -> None:
        """Store the player's settings, or a change to them, with the playthrough."""
        self._settings += [Setting(self.tick(t), name, str(value)) for name, value in settings.items()]
        self._changed()

    def withdraw(self, t: float) -> None:
        super().withdraw(t)
        self._write()

    def close(self, t: float) -> None:
        """Save for the last time, which also tries a failed write again, and wait until it is done."""
        if not self._closed:
            self._closed = True
            super().close(t)
            self._write()
            if self._writer:
                self._writer.shutdown()

    def _changed(self) -> None:
        if self._saving != "at_close" and self.facts["consented"] and not (self.failure or self._closed):
            self._write()

    def _write(self) -> None:
        if self._consent is None:
            return
        record = self._snapshot(self._consent) if self.facts["consented"] else None
        if self._writer:
            self._writing = self._writer.submit(self._put, record)
        else:
            self._put(record)

    def _put(self, record: Record | None) -> None:
        try:
            if record:
                store.save(self.folder, record)
            else:
                erase_playthrough(self.folder, self.study.file.name, self.participant, self.id)
        except Exception as error:  # on the writer's thread, anything uncaught would pass for a saved answer
            self.failure = error.message if isinstance(error, TactfulError) else repr(error)
        else:
            if record is None or self._closed:
                self.failure = None

    def _snapshot(self, consent: Consent) -> Record:
        self._revision += 1
        policy, rules = self.condition.policy, self.setup.rules
        playthrough = Playthrough(
            id=self.id,
            participant=self.participant,
            study=self.study.file.name,
            condition=self.condition.name,
            simulated=self._simulated,
            pilot=self._pilot,
            started_at=self._started_at,
            seconds=self.now,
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
        )
        return Record(playthrough, list(map(copy, self.prompts)), self._settings[:], self._trace[:])
