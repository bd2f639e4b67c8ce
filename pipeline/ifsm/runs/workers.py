"""Running a stage's tasks through joblib, on this machine or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from ifsm.errors import InputError, RunError

T = TypeVar("T")

# Each worker holds a parser or a partition, about half a gigabyte.
MOST_WORKERS_BY_DEFAULT = 4


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(
                f"There cannot be {self.jobs} jobs. Give 1 or more, or -1 for all cores."
            )

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The result of each task, in the order in which they finish."""
        from joblib import Parallel, cpu_count, delayed

        tasks = iter(tasks)
        first = list(islice(tasks, 2))
        # Starting a worker costs more than one task.
        jobs = (self.jobs or min(cpu_count(), MOST_WORKERS_BY_DEFAULT)) if len(first) > 1 else 1
        parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        try:
            yield from parallel(delayed(function)(*task) for task in chain(first, tasks))
        except BrokenProcessPool as error:
            raise RunError(
                "A worker was killed, perhaps for lack of memory. Repeat the command to resume, "
                "with fewer --jobs if it happens again."
            ) from error
