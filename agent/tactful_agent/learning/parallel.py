"""Running batches of episodes on several cores."""

import signal
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

T = TypeVar("T")

MOST_JOBS = 32


def in_parallel(job: Callable[..., T], tasks: Sequence[tuple[Any, ...]], jobs: int | None) -> Iterator[T]:
    """Start `job` on each task's arguments. The results come in the tasks' order. `jobs` None means one a core."""
    parallel = Parallel(n_jobs=min(jobs or cpu_count(), MOST_JOBS), return_as="generator", batch_size=1)
    # The workers inherit this, so Ctrl-C reaches only this process, which then stops them.
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        warnings.filterwarnings("ignore", ".*tasks.*cancelled", module="joblib")
        results: Iterator[T] = parallel(delayed(job)(*task) for task in tasks)
    finally:
        signal.signal(signal.SIGINT, on_ctrl_c)
    return results
