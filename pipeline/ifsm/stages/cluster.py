"""A Dask cluster as a run's workers, through joblib's dask backend.

That backend waits for ever on a task that Dask has given up, or once the scheduler or the last
worker has gone. So a daemon thread waits for joblib, while the run's own watches the cluster.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cache, partial
from importlib.metadata import version
from itertools import chain, takewhile
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port
from distributed.utils import silence_logging_cmgr
from joblib import Parallel, delayed, parallel_config

from ifsm.base import code
from ifsm.base.errors import DataError, InputError, RunError
from ifsm.base.notices import notify
from ifsm.base.storage import UNFINISHED_SUFFIX
from ifsm.base.workers import SECONDS_BETWEEN_CHECKS, Workers

T = TypeVar("T")

RESUME = "Then repeat the command to resume."
# A process has one parser and one limit on BLAS threads, which its tasks must not share.
_ONE_TASK_AT_A_TIME = threading.Lock()


class _WatchfulClient(Client):  # type: ignore[misc]
    """Notes the tasks that Dask gave up. What a task itself raises, joblib passes on."""

    failure: BaseException | None = None

    def submit(self, *args: Any, **kwargs: Any) -> Any:
        future = super().submit(*args, **kwargs)
        future.add_done_callback(self._note_failure)
        return future

    def _note_failure(self, future: Any) -> None:
        if future.status == "cancelled":
            self.failure = CancelledError("it was cancelled")
        elif future.status == "error":
            self.failure = future.exception()


@contextmanager
def connected(address: str, folder: Path) -> Iterator["Cluster"]:
    patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    example = "Give one such as tcp://HOST:8786, as `dask scheduler` prints it."
    if not address.strip():
        raise InputError(f"The scheduler's address is empty. {example}")
    # Checked first, because a client that fails to start can block the next one.
    try:
        get_address_host_port(address)
    except (ValueError, TypeError) as error:
        raise InputError(f"{address} is no scheduler's address ({error}). {example}") from error
    notify(f"Connecting to {address}")
    try:
        client = _WatchfulClient(address, timeout=patience, set_as_default=False)
    except OSError as error:
        raise RunError(
            f"No Dask scheduler answered at {address} within {patience:g} s. Check the address, "
            "and that `dask scheduler` is running there."
        ) from error
    try:
        cluster = Cluster(client, address, folder.absolute(), patience)
        if max(cluster.wait_for_workers()) > 1:
            notify("Each Dask worker runs one task at a time, so --nthreads 1 suits them best.")
        yield cluster
    finally:
        # Closing without a scheduler logs a traceback, which would bury the run's own error.
        with suppress(OSError), silence_logging_cmgr(logging.CRITICAL):
            client.close(timeout=patience)


class Cluster(Workers):
    def __init__(self, client: Any, address: str, folder: Path, patience: float) -> None:
        super().__init__()
        self._client, self._address, self._patience = client, address, patience
        self._folder = folder

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        tasks = iter(tasks)
        if (first := next(tasks, None)) is None:
            return
        if sum(self.wait_for_workers()) == 1:
            notify("The cluster has only one thread, so joblib runs its tasks on this machine.")
        with parallel_config(backend="dask", client=self._client):
            parallel = Parallel(-1, return_as="generator_unordered", batch_size=1)
        marker = self._folder / f".cluster.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}"
        marker.touch()
        try:
            # Bound arguments travel with their task. joblib would scatter large ones, and those
            # are lost with a worker.
            work = partial(_work, marker, _software(), function)
            calls = (delayed(partial(work, task))() for task in chain([first], tasks))
            yield from self._results(parallel, calls)
        finally:
            marker.unlink(missing_ok=True)

    def _results(self, parallel: Any, calls: Iterable[Any]) -> Iterator[Any]:
        arrivals: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        abandoned = threading.Event()

        def collect() -> None:
            try:
                for result in parallel(takewhile(lambda _: not abandoned.is_set(), calls)):
                    arrivals.put((result, None))
                arrivals.put((None, StopIteration()))
            except BaseException as error:
                arrivals.put((None, error))

        threading.Thread(target=copy_context().run, args=[collect], daemon=True).start()
        try:
            while True:
                try:
                    result, error = arrivals.get(timeout=SECONDS_BETWEEN_CHECKS)
                except Empty:
                    self._check(self._client.failure)
                    continue
                if isinstance(error, StopIteration):
                    return
                if isinstance(error, CancelledError):
                    self._check(error)
                if error is not None:
                    raise error
                yield result
        finally:
            abandoned.set()

    def wait_for_workers(self) -> list[int]:
        """How many threads each worker has, once there is a worker."""
        if not (threads := self._threads()):
            notify(f"Waiting up to {self._patience:g} s for a Dask worker")
        deadline = time.monotonic() + self._patience
        while not threads:
            if time.monotonic() > deadline:
                raise RunError(
                    f"The Dask cluster at {self._address} has no workers. Start some with "
                    f"`dask worker {self._address} --nworkers auto --nthreads 1`. {RESUME}"
                )
            time.sleep(SECONDS_BETWEEN_CHECKS)
            threads = self._threads()
        return threads

    def _threads(self) -> list[int]:
        lost = RunError(
            f"The Dask scheduler at {self._address} stopped answering. Start it again. {RESUME}"
        )
        if self._client.status != "running":
            raise lost
        try:
            return list(self._client.nthreads(callback_timeout=self._patience).values())
        except (OSError, RuntimeError, AttributeError, CancelledError) as error:
            raise lost from error

    def _check(self, failure: BaseException | None) -> None:
        if isinstance(failure, KilledWorker):
            raise RunError(
                "A task was given up after its Dask workers died, perhaps for lack of memory. "
                f"Read their logs, and give them more. {RESUME}"
            )
        self.wait_for_workers()
        if failure is not None:
            raise RunError(
                f"The Dask cluster could not run a task: {failure}\nCheck that the scheduler and "
                f"the workers are up, and have the same ifsm and Dask as this machine. {RESUME}"
            )


@cache
def _software() -> str:
    # The runner imports every step.
    return f"spaCy {version('spacy')} and ifsm code {code.digest('ifsm.stages.runner')}"


def _work(marker: Path, software: str, function: Callable[..., T], task: tuple[Any, ...]) -> T:
    """A worker must share the run's folder and software. One may join late, so each task checks."""
    worker = f"A Dask worker on {socket.gethostname()}"
    if not marker.exists():
        raise RunError(
            f"{worker} does not see the run folder {marker.parent}. Give --out a folder "
            "on shared storage that has the same path on every machine."
        )
    with _ONE_TASK_AT_A_TIME:  # In Python 3.11, two threads cannot run ast.parse at once.
        own = _software()
    if own != software:
        raise RunError(
            f"{worker} has {own}, but this machine has {software}. Install "
            f"the same versions everywhere, and restart the workers. {RESUME}"
        )
    try:
        with _ONE_TASK_AT_A_TIME:
            return function(*task)
    except DataError as error:
        raise DataError(
            f"{worker} failed: {error}\nWorkers need the spaCy model at the same path as this "
            "machine. Put IFSM_CACHE, or the folder in extract.model, on shared storage."
        ) from error
