"""Doing one job for each of many files, on all cores."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
TellProgress = Callable[[float], None]  # is told the share that is done, from 0 to 1

BATCH = 250  # tasks that go to a process together
MANY = 2000  # tasks, from which other processes are worth their start
MOST_PROCESSES = 8
START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a forked process has nothing to import

_job: Callable[[Any], Any]  # in a worker process


def run_all(job: Callable[[Task], Result], tasks: Sequence[Task], progress: TellProgress) -> Iterator[Result]:
    """The job's result for each task, in order. The job, the tasks and the results must be fit to pickle."""
    batches = [tasks[first : first + BATCH] for first in range(0, len(tasks), BATCH)]
    processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    results: Iterator[list[Result]]
    if len(tasks) < MANY or processes == 1:
        results = ([job(task) for task in batch] for batch in batches)
    else:
        results = _in_processes(job, batches, processes)
    for done, of_batch in enumerate(results, 1):
        yield from of_batch
        progress(done / len(batches))


def _in_processes(
    job: Callable[[Task], Result], batches: Sequence[Sequence[Task]], processes: int
) -> Iterator[list[Result]]:
    """The workers stay only a few batches ahead of the caller, so that results do not pile up in memory."""
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context(START_METHOD), _start_worker, (job,))
    under_way: deque[Future[list[Result]]] = deque()
    try:
        for batch in batches:
            under_way.append(pool.submit(_work, batch))
            if len(under_way) > 2 * processes:
                yield under_way.popleft().result()
        for future in under_way:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[Any], Any]) -> None:
    """A worker gets the job once, not with every batch. Ctrl-C is for the main process alone."""
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(batch: Sequence[Any]) -> list[Any]:
    return [_job(task) for task in batch]
