"""All of a server's visits: who gets which, the conditions' blocks, erasures, and the counts for the terminal."""

import asyncio
import os
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from uuid import UUID

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.conversation.chat.words import WORDS
from tactful_agent.linked_interview import LinkedInterview
from tactful_agent.recorder.link import Link
from tactful_agent.study import Study
from tactful_game.pong.words import GAME_WORDS
from tactful_game.web import limits
from tactful_game.web.limits import RefusedError
from tactful_game.web.visit import Visit
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import id_key
from tactful_survey.storage import store
from tactful_survey.storage.earlier_ids import headers_in
from tactful_survey.storage.records import Erasure, Record

WRITERS = 8
KEPT_SECONDS = 60  # in memory, after a page has gone. It is then read from its file
UNSTORED_KEPT_SECONDS = 3600  # a visit with no file
RESUMED_SECONDS = 30 * 86_400


def playthrough_of(token: str) -> str:
    """Only the browser has the token. Its hash names the file, so the server needs no list of them."""
    return str(UUID(bytes=sha256(token.encode()).digest()[:16], version=4))


class Lobby:
    def __init__(self, study: Study, folder: Path, *, pilot: bool, most_playthroughs: int) -> None:
        self.study = study
        self.say = cache(self._translator)
        self.writers = ThreadPoolExecutor(WRITERS)
        self._folder, self._pilot, self._most = folder, pilot, most_playthroughs
        self._visits: dict[str, Visit] = {}  # by playthrough
        self._erased: set[str] = set()
        self._notes_read: set[str] = set()
        own = [one for one in headers_in(folder, study.file.name) if one.arrival and one.pilot == pilot]
        self._arrivals = {id_key(one.participant or ""): one.arrival or 0 for one in own}
        self._last_arrival = max(self._arrivals.values(), default=0)
        has_last_page = bool(study.ending(""))
        self._stored = {one.id for one in own}
        self._finished = {one.id: one.condition for one in own if one.finished or (one.completed and not has_last_page)}
        self._erased = self._new_erasures()

    async def find(self, token: str, participant: str, language: str) -> Visit | None:
        """The visit that this browser began, from memory or from its file."""
        playthrough = playthrough_of(token)
        if playthrough not in self._visits:
            record = await asyncio.to_thread(self._load, participant, playthrough)
            if playthrough in self._erased and playthrough not in self._visits:
                return self._open(playthrough, participant, 1, language, erased=True)
            if record and playthrough not in self._visits:
                stored = record.playthrough
                return self._open(playthrough, stored.participant, stored.session, stored.language or "", record)
        return self._visits.get(playthrough)

    def admit(self, participant: str, session: int, language: str) -> tuple[str, Visit]:
        """A new visit, with its token."""
        self._require_room()
        token = secrets.token_urlsafe(24)
        return token, self._open(playthrough_of(token), participant, session, language)

    async def tidy(self) -> None:
        """Once a second: heed `tactful erase`, try failed saves again, and let go of pages that have long gone."""
        self._erased |= await asyncio.to_thread(self._new_erasures)
        for playthrough, visit in list(self._visits.items()):
            interview = visit.interview
            if visit.is_through and interview.state.consented:
                self._finished[playthrough] = interview.condition.name
            if playthrough in self._erased and interview.state.consented and interview.saved:
                with suppress(OSError):  # a save may have put the file back
                    store.path_of(self._folder, interview.participant, playthrough).unlink(missing_ok=True)
                    visit.erased()
            if not visit.wake:
                kept = KEPT_SECONDS if interview.state.consented else UNSTORED_KEPT_SECONDS
                if not visit.idle:
                    visit.step()
                elif time.monotonic() - visit.left_at > kept:
                    del self._visits[playthrough]

    def status(self) -> str:
        interviews = [visit.interview for visit in self._visits.values()]
        here = (visit.interview for visit in self._visits.values() if visit.wake and not visit.is_through)
        playing = Counter(one.condition.name for one in here if one.state.consented)
        finished = Counter(name for playthrough, name in self._finished.items() if playthrough not in self._erased)
        parts = [f"{c.name}: {playing[c.name]} playing, {finished[c.name]} finished" for c in self.study.conditions]
        trouble = next((one.failure for one in interviews if one.failure), None)
        return " | ".join(parts + [f"NOT SAVING: {trouble}"] * bool(trouble))

    def _translator(self, language: str) -> Translator:
        return self.study.in_language(language).translator({**WORDS, **GAME_WORDS})

    def _open(
        self,
        playthrough: str,
        participant: str,
        session: int,
        language: str,
        earlier: Record | None = None,
        *,
        erased: bool = False,
    ) -> Visit:
        if len(self._visits) >= limits.VISITS:
            gone = (name for name, visit in self._visits.items() if not visit.wake and visit.idle)
            if (oldest := next(gone, None)) is None:
                raise RefusedError("busy")
            del self._visits[oldest]
        study, say = self.study.in_language(language), self.say(language)
        link = Link(
            playthrough=playthrough,
            writers=self.writers,
            consent_text=f"{study.consent_text}\n\n{say('sent_to_server')}",
            arrival=earlier.playthrough.arrival or 1 if earlier else 1,
            earlier=earlier,
            erased=erased,
        )
        new_interview = partial(
            LinkedInterview, study=study, participant=participant, data=self._folder, session=session, pilot=self._pilot
        )
        self._visits[playthrough] = Visit(link, new_interview, partial(self._arrive, participant, playthrough), say)
        return self._visits[playthrough]

    def _arrive(self, participant: str, playthrough: str) -> int:
        """An ID that has been here keeps its number, so that nobody can try again for another condition."""
        self._require_room()
        self._stored.add(playthrough)
        if (key := id_key(participant)) not in self._arrivals:
            self._arrivals[key] = self._last_arrival = self._last_arrival + 1
        return self._arrivals[key]

    def _require_room(self) -> None:
        if len(self._stored) >= self._most:
            raise RefusedError("full")

    def _load(self, participant: str, playthrough: str) -> Record | None:
        """Only one that was played under the study as it is now, and lately."""
        with suppress(TactfulError):
            record = store.load(store.path_of(self._folder, participant, playthrough))
            if isinstance(record, Record) and record.playthrough.study_fingerprint == self.study.fingerprint:
                return record if time.time() - record.playthrough.started_at.timestamp() < RESUMED_SECONDS else None
        return None

    def _new_erasures(self) -> set[str]:
        found: set[str] = set()
        with suppress(OSError):
            notes = {name for name in os.listdir(self._folder) if name.startswith("erased-")}  # noqa: PTH208 - quicker
            for name in notes - self._notes_read:
                self._notes_read.add(name)
                with suppress(TactfulError):
                    if isinstance(note := store.load(self._folder / name), Erasure):
                        found.update(note.playthroughs)
        return found
