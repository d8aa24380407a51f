"""Keeping one playthrough's file up to date while it is played, and erasing it after a withdrawal."""

import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Container
from concurrent.futures import Executor, Future
from pathlib import Path
from threading import Lock

from tactful_survey.errors import TactfulError, raise_any
from tactful_survey.files import os_errors_named
from tactful_survey.storage import store
from tactful_survey.storage.records import Record
from tactful_survey.storage.withdrawal import Withdrawal, withdraw

PAUSE_SECONDS = 0.1  # between tries


class Saver:
    """Runs jobs that call `save` or `erase`, on `threads` if given. Each takes the place of those before it.

    A job that fails for `patience` seconds sets `failure`, and one that works clears it.
    """

    def __init__(self, folder: Path, threads: Executor | None) -> None:
        self.folder = folder
        self.failure: str | None = None
        self.cause = ""  # of the last failure, in the system's words and with no path
        self.erased_elsewhere = False  # a save met a note which says that the playthrough is erased
        self.withdrawal: Withdrawal | None = None  # the last one
        self.changed: deque[tuple[Path, bool]] = deque()  # each file saved, or with True erased, for the owner to take
        self._astray: Counter[str] = Counter()  # by playthrough: saved files that were moved, and not found since
        self._in_place: set[str] = set()  # the playthroughs whose last save should still be there
        self._looked_for: set[str] = set()
        self._job: Callable[[], None] | None = None
        self._running: Future[None] | None = None
        self._threads, self._one_at_a_time = threads, Lock()
        store.warm_up()

    @property
    def busy(self) -> bool:
        return self._running is not None and not self._running.done()

    @property
    def astray(self) -> list[str]:
        """The playthroughs with a saved file that somebody moved, and that no erasure has found."""
        return [playthrough for playthrough, files in list(self._astray.items()) if files > 0]

    def wait(self) -> None:
        if self._running:
            self._running.result()

    def finish(self) -> None:
        """Wait for the last job. Any later one runs at once."""
        self.wait()
        self._threads = None

    def when_done(self, tell: Callable[[], object]) -> None:
        """Call `tell`, on any thread, once the last job has ended."""
        if self._running:
            self._running.add_done_callback(lambda _: tell())

    def start(self, job: Callable[[], None], patience: float, threads: Executor | None = None) -> None:
        """`threads` take the place of the usual ones, for this job."""
        self._job = job
        if self._threads:
            self._running = (threads or self._threads).submit(self._persist, job, patience)
        else:
            self._persist(job, patience)

    def _persist(self, job: Callable[[], None], patience: float) -> None:
        with self._one_at_a_time:
            self._keep_trying(job, patience)

    def _keep_trying(self, job: Callable[[], None], patience: float) -> None:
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

    def save(self, record: Record) -> None:
        """A playthrough that has been erased meanwhile, by any program, does not come back."""
        participant, playthrough = record.playthrough.participant, record.playthrough.id
        path = store.path_of(self.folder, participant, playthrough)
        note = store.erasure_path(self.folder, playthrough)
        moved = playthrough in self._in_place and not path.exists()
        if not note.exists():
            store.save(self.folder, record)
        if note.exists():  # it may have come during the save
            with os_errors_named(path, "be deleted"):
                path.unlink(missing_ok=True)
            self.erased_elsewhere = True
            self.changed.append((path, True))
            return
        self._in_place.add(playthrough)
        self._astray[playthrough] += moved
        self.changed.append((path, False))

    def erase(self, study: str, participant: str, playthroughs: Collection[str], saved_earlier: Container[str]) -> None:
        """A file that was moved away is reported as erased too."""
        new = set(playthroughs) - self._looked_for
        noted = {one for one in new if store.erasure_path(self.folder, one).exists()}  # erased by another window
        self._in_place = (self._in_place | {one for one in new if one in saved_earlier}) - noted
        there = {one for one in playthroughs if self._has(participant, one)}
        self.withdrawal = withdraw(self.folder, study, participant, playthroughs)
        deletion = self.withdrawal.deletion
        self._looked_for |= new
        for one in playthroughs:
            deleted, moved = deletion.deleted.get(one, []), one in self._in_place and one not in there
            usual = store.path_of(self.folder, participant, one)
            self._astray[one] += moved - sum(path != usual for path in deleted)
            self.changed += [(path, True) for path in deleted + [usual] * moved]
        self._in_place -= set(playthroughs)
        raise_any(deletion.problems)

    def _has(self, participant: str, playthrough: str) -> bool:
        return store.path_of(self.folder, participant, playthrough).exists()
