"""Reading many stored files on all cores. Only a little is kept of each, so memory grows slowly."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tactful_survey.errors import TactfulError
from tactful_survey.storage import store
from tactful_survey.storage.records import Erasure, Record

Examine = Callable[[Record], Any]
Progress = Callable[[float], None]  # is told the share that is done

BATCH = 250
MANY = 2000  # files, from which other processes are worth their start
MOST_PROCESSES = 8


class Stored(NamedTuple):
    """A playthrough in a file, with what was found out about it."""

    id: str
    participant: str
    study: str
    condition: str
    conditions: int | None
    session: int
    arrival: int | None
    simulated: bool
    pilot: bool
    started_at: datetime
    recency: tuple[int, int, int, bool]  # orders its copies. The revision leads, as an undo leaves fewer answers
    path: str
    finding: Any

    def load(self) -> Record:
        if not isinstance(record := store.load(Path(self.path)), Record):
            raise TactfulError(f"{self.path}: it has changed while it was being read. Try again.")
        return record

    def load_unless_gone(self) -> Record | None:
        try:
            return self.load()
        except TactfulError:
            if is_gone(self.path):
                return None
            raise


class Unreadable(NamedTuple):
    """A file that is damaged or, if `foreign`, of some other kind."""

    path: str
    problem: str
    foreign: bool = False


class Gone(NamedTuple):
    """A file that was deleted after its folder was listed, as when somebody withdraws."""

    path: str


Found = Stored | Erasure | Unreadable | Gone


def is_gone(path: str | Path) -> bool:
    """Whether nothing has this name any more. A dead link is not gone, and nor is a file in a closed folder."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def read_all(paths: Sequence[str], examine: Examine | None, progress: Progress) -> Iterator[Found]:
    """In the order given. `examine` sees each record, and it and its findings must be fit to pickle."""
    batches = [paths[first : first + BATCH] for first in range(0, len(paths), BATCH)]
    job, cores = partial(_read_batch, examine), min(os.cpu_count() or 1, MOST_PROCESSES)
    if len(paths) < MANY or cores == 1:
        for done, batch in enumerate(batches, 1):
            yield from job(batch)
            progress(done / len(batches))
        return

    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    start = multiprocessing.get_context("fork" if sys.platform == "linux" else None)  # which needs no imports
    pool = ProcessPoolExecutor(cores, start, _start_worker, (job,))
    try:
        for done, results in enumerate(pool.map(_work, batches), 1):
            yield from results
            progress(done / len(batches))
    finally:
        pool.shutdown(cancel_futures=True)


_job: Callable[[Sequence[str]], list[Found]]


def _start_worker(job: Callable[[Sequence[str]], list[Found]]) -> None:
    """The job is handed over once, since it keeps what it has worked out. Ctrl-C is for the main process alone."""
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # nothing that is read is cyclic


def _work(paths: Sequence[str]) -> list[Found]:
    return _job(paths)


def _read_batch(examine: Examine | None, paths: Sequence[str]) -> list[Found]:
    for path in paths if sys.platform == "linux" else ():
        _fetch_ahead(path)
    return [_read(examine, path) for path in paths]


def _fetch_ahead(path: str) -> None:
    """Asking for a whole batch at once makes a cold disk three times as quick."""
    with suppress(OSError):
        file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            os.posix_fadvise(file, 0, 0, os.POSIX_FADV_WILLNEED)
        finally:
            os.close(file)


def _read(examine: Examine | None, name: str) -> Found:
    try:
        record = store.load(path := Path(name))
    except TactfulError as error:
        if is_gone(name):
            return Gone(name)
        return Unreadable(name, error.message.splitlines()[0], store.is_foreign(path))
    if isinstance(record, Erasure):
        return record
    try:
        finding = examine(record) if examine else None
    except TactfulError as error:
        return Unreadable(name, f"{name}: {error.message}")
    one = record.playthrough
    return Stored(
        one.id,
        one.participant,
        sys.intern(one.study),
        sys.intern(one.condition),
        one.conditions,
        one.session,
        one.arrival,
        one.simulated,
        one.pilot,
        one.started_at,
        (one.revision, len(record.prompts), len(record.answers()), one.completed),
        name,
        finding,
    )
