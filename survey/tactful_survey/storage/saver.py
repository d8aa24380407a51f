"""Keeping one playthrough's file up to date while it is played."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.erasure import erase_playthrough
from tactful_survey.storage.records import Record

PAUSE_SECONDS = 0.1  # between tries


class Saver:
    """Saves or erases one playthrough, on a thread if `background`. It raises nothing.

    A job that fails for `patience` seconds sets `failure`, and one that works clears it.
    """

    def __init__(self, folder: Path, *, background: bool) -> None:
        self.folder = folder
        self.failure: str | None = None
        self.cause = ""  # of the last failure, in the system's words and with no path
        self.files_astray = 0  # saved files that somebody moved, and that no erasure has found
        self._in_place = False  # the last save should still be there
        self._job: Callable[[], None] | None = None
        self._running: Future[None] | None = None
        self._thread = ThreadPoolExecutor(1) if background else None
        if self._thread:
            self._thread.submit(store.warm_up).result()

    @property
    def busy(self) -> bool:
        return self._running is not None and not self._running.done()

    def save(self, record: Record, patience: float) -> None:
        self._start(partial(self._save, record), patience)

    def erase(self, study: str, participant: str, playthrough: str, patience: float) -> None:
        self._start(partial(self._erase, study, participant, playthrough), patience)

    def finish(self) -> None:
        """Wait for the last job. Any later one runs at once."""
        if self._thread:
            self._thread.shutdown()
            self._thread = None

    def _start(self, job: Callable[[], None], patience: float) -> None:
        self._job = job
        if self._thread:
            self._running = self._thread.submit(self._persist, job, patience)
        else:
            self._persist(job, patience)

    def _persist(self, job: Callable[[], None], patience: float) -> None:
        for tries_left in range(round(patience / PAUSE_SECONDS), -1, -1):
            if job is not self._job:  # a newer one holds all that this does
                return
            try:
                job()
            except Exception as error:  # on the thread, anything uncaught would pass for a saved answer
                if tries_left:
                    time.sleep(PAUSE_SECONDS)
                    continue
                self.cause = getattr(error.__cause__, "strerror", None) or type(error.__cause__ or error).__name__
                self.failure = error.message if isinstance(error, TactfulError) else repr(error)
            else:
                self.failure = None
                return

    def _save(self, record: Record) -> None:
        moved = self._in_place and not self._has(record.playthrough.participant, record.playthrough.id)
        store.save(self.folder, record)
        self._in_place = True
        self.files_astray += moved

    def _erase(self, study: str, participant: str, playthrough: str) -> None:
        there = self._has(participant, playthrough)
        self.files_astray += self._in_place and not there
        self._in_place = False
        self.files_astray -= erase_playthrough(self.folder, study, participant, playthrough) - there

    def _has(self, participant: str, playthrough: str) -> bool:
        return store.path_of(self.folder, participant, playthrough).exists()
