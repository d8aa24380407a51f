"""All of a server's visits: who gets which, what a withdrawal reaches, and the counts for the terminal."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from uuid import uuid4

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.conversation.chat.words import WORDS
from tactful_agent.linked_interview import LinkedInterview
from tactful_agent.recorder.link import Link
from tactful_agent.study import Study
from tactful_game.pong.words import GAME_WORDS
from tactful_game.web import limits
from tactful_game.web.limits import RefusedError
from tactful_game.web.register import Register
from tactful_game.web.tokens import Browser
from tactful_game.web.visit import Visit
from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.headers import Header
from tactful_survey.storage.records import Record

WRITERS = 8
KEPT_SECONDS = 60  # in memory, after a page has gone. It is then read from its file
UNSTORED_KEPT_SECONDS = 3600  # a visit with no file
RESUMED_SECONDS = 30 * 86_400


@dataclass
class History:
    """The lobby's `BrowserHistory`. `browser` has the secrets that it has signed in with."""

    lobby: "Lobby"
    browser: Browser

    def has_playthroughs(self) -> bool:
        return bool(self.lobby.register.given_by(self.browser))

    def withdraw(self) -> dict[str, bool]:
        return self.lobby.withdraw(self.browser)


class Lobby:
    """`warn` tells the researcher something, once."""

    def __init__(
        self, study: Study, folder: Path, *, pilot: bool, most_playthroughs: int, warn: Callable[[str], None]
    ) -> None:
        self.study, self.warn = study, warn
        self.say = cache(self._translator)
        self.register = Register(folder, study.file.name, pilot=pilot)
        self._writers = ThreadPoolExecutor(WRITERS)
        self._erasers = ThreadPoolExecutor(1)
        self._folder, self._pilot, self._most = folder, pilot, most_playthroughs
        self._visits: dict[tuple[str, int], tuple[Visit, History]] = {}  # by browser key and session
        has_last_page = bool(study.ending(""))
        self._finished = {
            one.id: one.condition
            for one in self.register.counted.values()
            if one.finished or (one.completed and not has_last_page)
        }

    async def find(self, browser: Browser, session: int, language: str | None) -> Visit | None:
        """The visit that this browser began, from memory or from its file.

        One that has not answered the consent counts last, and only if it is in the language that is asked for.
        """
        record = None
        visit = self._in_memory(browser, session)
        if visit is None or visit.needs_consent:
            record = await asyncio.to_thread(self._load, self.register.given_by(browser), session)
            visit = self._in_memory(browser, session)  # another tab may have been quicker
        if visit and not visit.needs_consent:
            return visit
        if record and record.playthrough.id not in self.register.erased:
            return self._open(browser, session, record.playthrough.language or "", earlier=record)
        if self.register.was_erased(browser):
            return self._open(browser, session, language or self.study.language, erased=True)
        if visit and visit.say.language == language:
            return visit
        return None

    def admit(self, browser: Browser, session: int, language: str) -> Visit:
        """A new visit."""
        if not self.register.given_by(browser):  # anybody else must still be able to withdraw
            self._require_room()
        return self._open(browser, session, language)

    def withdraw(self, browser: Browser) -> dict[str, bool]:
        """End the browser's visits. Gives its playthroughs, each with whether its file is sure to have been saved."""
        self.register.note_withdrawal(browser)
        keys = set(browser.keys)
        sessions = range(1, self.study.file.sessions + 1)
        visits = [self._visits[key, n][0] for key in keys for n in sessions if (key, n) in self._visits]
        for visit in visits:
            visit.withdraw_elsewhere()
        under_way = {visit.link.playthrough for visit in visits}
        return {header.id: header.id not in under_way for header in self.register.ever_given_by(browser)}

    async def tidy(self) -> None:
        """Once a second: heed `tactful erase`, try failed saves again, and let go of pages that have long gone."""
        self.register.heed(await asyncio.to_thread(self.register.new_notes))
        for key, (visit, _) in list(self._visits.items()):
            interview = visit.interview
            if visit.link.playthrough in self.register.erased:
                visit.withdraw_elsewhere()
            if visit.is_through and interview.state.consented:
                self._finished[visit.link.playthrough] = interview.condition.name
            if interview.left_behind:
                self.warn(f"'{interview.participant}' has withdrawn. {interview.left_behind}")
            if not visit.wake:
                kept = KEPT_SECONDS if interview.state.consented else UNSTORED_KEPT_SECONDS
                if not visit.idle:
                    visit.step()
                elif time.monotonic() - visit.left_at > kept:
                    del self._visits[key]

    def status(self) -> str:
        visits = [visit for visit, _ in self._visits.values()]
        here = (visit.interview for visit in visits if visit.wake and not visit.is_through)
        playing = Counter(one.condition.name for one in here if one.state.consented)
        finished = Counter(name for one, name in self._finished.items() if one not in self.register.erased)
        parts = [f"{c.name}: {playing[c.name]} playing, {finished[c.name]} finished" for c in self.study.conditions]
        if trouble := next((visit.interview.failure for visit in visits if visit.interview.failure), None):
            parts.append(f"NOT SAVING: {trouble}")
        return " | ".join(parts)

    def close(self) -> None:
        """Wait for every write."""
        self._writers.shutdown()
        self._erasers.shutdown()

    def _translator(self, language: str) -> Translator:
        return self.study.in_language(language).translator({**WORDS, **GAME_WORDS})

    def _in_memory(self, browser: Browser, session: int) -> Visit | None:
        """One that has answered the consent comes first. Each learns of any secret that the browser has gained."""
        visits = []
        for key in browser.keys:
            if (key, session) in self._visits:
                visit, history = self._visits[key, session]
                history.browser = history.browser.joined_with(browser)
                visits.append(visit)
        return min(visits, key=lambda visit: visit.needs_consent, default=None)

    def _open(
        self, browser: Browser, session: int, language: str, earlier: Record | None = None, *, erased: bool = False
    ) -> Visit:
        self._make_room_in_memory()
        study = self.study.in_language(language)
        say = self.say(language)
        history = History(self, browser)
        stored = earlier.playthrough if earlier else None
        link = Link(
            playthrough=stored.id if stored else str(uuid4()),
            browser_key=(stored.browser_key or stored.id) if stored else browser.key,
            history=history,
            writers=self._writers,
            erasers=self._erasers,
            consent_text=f"{study.consent_text}\n\n{say('sent_to_server')}",
            arrival=(stored.arrival or 1) if stored else 1,
            earlier=earlier,
            erased=erased,
        )
        participant = stored.participant if stored else browser.participant
        new_interview = partial(
            LinkedInterview, study=study, participant=participant, data=self._folder, session=session, pilot=self._pilot
        )
        visit = Visit(link, new_interview, partial(self._arrive, link, participant, session), say)
        if replaced := self._visits.get((link.browser_key, session)):
            replaced[0].turn_away("elsewhere")
        self._visits[link.browser_key, session] = visit, history
        return visit

    def _make_room_in_memory(self) -> None:
        if len(self._visits) < limits.VISITS:
            return
        gone = (key for key, (visit, _) in self._visits.items() if not visit.wake and visit.idle)
        oldest = next(gone, None)
        if oldest is None:
            raise RefusedError("busy")
        del self._visits[oldest]

    def _arrive(self, link: Link, participant: str, session: int) -> int:
        """Give a yes its place in the order of arrival."""
        if link.playthrough not in self.register.counted:
            self._require_room()
        arrival = self.register.arrival_for(participant)
        header = Header(
            link.playthrough,
            participant,
            session=session,
            arrival=arrival,
            browser_key=link.browser_key,
            pilot=self._pilot,
        )
        self.register.add(header)
        return arrival

    def _require_room(self) -> None:
        if len(self.register.counted) >= self._most:
            raise RefusedError("full")

    def _load(self, headers: list[Header], session: int) -> Record | None:
        """The newest that can go on: of this session, begun lately, and under the study as it is now."""
        for header in reversed(headers):
            if header.session != session or header.pilot != self._pilot:
                continue
            try:
                record = store.load(store.path_of(self._folder, header.participant or "", header.id))
            except TactfulError:
                continue
            if not isinstance(record, Record) or record.playthrough.study_fingerprint != self.study.fingerprint:
                continue
            if time.time() - record.playthrough.started_at.timestamp() < RESUMED_SECONDS:
                return record
        return None
