"""Running the jobs that save or erase one playthrough, and trying them again when they fail."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from threading import Lock

from tactful_survey.errors import TactfulError

PAUSE_SECONDS = 0.1  # between tries

Job = Callable[[], None]


class Writer:
    """Each job takes the place of those before it. With no threads, it runs at once.

    A job that fails for `patience` seconds sets `failure`, and one that works clears it. A server gives erasures
    threads of their own, so that they hold nobody's answer up.
    """

    def __init__(self, threads: Executor | None = None, erasing_threads: Executor | None = None) -> None:
        self.failure: str | None = None
        self.cause = ""  # of the last failure, in the system's words and with no path
        self._threads = threads
        self._erasing_threads = erasing_threads or threads
        self._job: Job | None = None
        self._running: Future[None] | None = None
        self._one_at_a_time = Lock()

    @property
    def busy(self) -> bool:
        return self._running is not None and not self._running.done()

    def start(self, job: Job, patience: float, *, erases: bool = False) -> None:
        self._job = job
        threads = self._erasing_threads if erases else self._threads
        if threads:
            self._running = threads.submit(self._keep_trying, job, patience)
        else:
            self._keep_trying(job, patience)

    def wait(self) -> None:
        if self._running:
            self._running.result()

    def finish(self) -> None:
        """Wait for the last job. Any later one runs at once."""
        self.wait()
        self._threads = None
        self._erasing_threads = None

    def when_done(self, tell: Callable[[], object]) -> None:
        """Call `tell`, on any thread, once the last job has ended."""
        if self._running:
            self._running.add_done_callback(lambda _: tell())

    def _keep_trying(self, job: Job, patience: float) -> None:
        with self._one_at_a_time:
            for tries_left in range(round(patience / PAUSE_SECONDS), -1, -1):
                if job is not self._job:  # a newer one holds all that this does
                    return
                try:
                    job()
                except Exception as error:  # on the thread, anything uncaught would pass for a saved answer
                    if tries_left:
                        time.sleep(PAUSE_SECONDS)
                    else:
                        self._fail(error)
                else:
                    self.failure = None
                    return

    def _fail(self, error: Exception) -> None:
        self.cause = getattr(error.__cause__, "strerror", None) or type(error.__cause__ or error).__name__
        self.failure = error.message if isinstance(error, TactfulError) else repr(error)
