"""Running a stage's tasks through joblib, on this machine or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice, starmap
from typing import Any, TypeVar

from ifsm.base.errors import InputError, RunError

T = TypeVar("T")

# Each worker holds a parser or a partition, about half a gigabyte.
MOST_WORKERS_BY_DEFAULT = 4
SECONDS_BETWEEN_CHECKS = 0.2
# The last stages need no workers, but do need their memory.
SECONDS_KEPT_IDLE = 20


class Workers:
    """Processes on this machine."""

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1 and jobs != -1:
            raise InputError(f"There cannot be {jobs} jobs. Give 1 or more, or -1 for all cores.")
        self.jobs = jobs

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The result of each task, in the order in which they finish."""
        tasks = iter(tasks)
        # Starting a worker costs more than one task.
        if len(first := list(islice(tasks, 2))) < 2:
            yield from starmap(function, first)
            return
        from joblib import Parallel, cpu_count, delayed

        parallel = Parallel(
            self.jobs or min(cpu_count(), MOST_WORKERS_BY_DEFAULT),
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            idle_worker_timeout=SECONDS_KEPT_IDLE,
            initializer=follow_parent,
            initargs=(os.getpid(),),
        )
        try:
            yield from parallel(delayed(function)(*task) for task in chain(first, tasks))
        except BrokenProcessPool as error:
            raise RunError(
                "A worker was killed, perhaps for lack of memory. Repeat the command to resume, "
                "with fewer --jobs if it happens again."
            ) from error


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed without warning."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Elsewhere a process is not handed to another parent, and joblib's idle timeout ends it.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
