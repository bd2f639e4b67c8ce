"""Filling the machine's cache beside a first run, with a core that its steps leave idle."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from ifsm.base.workers import Workers, follow_parent
from ifsm.data.cache import Entry, cached

# It gives way to the parser, but not so far that a busy machine would starve it.
NICENESS = 5
SECONDS_KEPT_IDLE = 2
WANTED_EARLY = 2


@contextmanager
def preparing(entries: Sequence[Entry], workers: Workers) -> Iterator[None]:
    """`entries` are in the order in which the run wants them.

    Nothing rests on this. A step compiles what it finds missing, and so reports any fault.
    """
    missing = [entry for entry in entries if not entry.exists()]
    if not missing or workers.jobs == 1 or _has_one_core():
        yield
        return
    from joblib.externals.loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        1, timeout=SECONDS_KEPT_IDLE, initializer=_start, initargs=(os.getpid(),)
    )
    try:
        # After the first few it works from the end, until it meets the run.
        # It is one task, since loky may print a traceback if it is stopped with others waiting.
        executor.submit(_compile, [*missing[:WANTED_EARLY], *reversed(missing[WANTED_EARLY:])])
        yield
    finally:
        executor.shutdown(wait=True, kill_workers=True)


def _has_one_core() -> bool:
    from joblib import cpu_count

    return bool(cpu_count() == 1)


def _start(parent: int) -> None:
    follow_parent(parent)
    logging.getLogger("ifsm").setLevel(logging.ERROR)
    if os.name == "posix":
        os.nice(NICENESS)
    # While the run compiles WordNet. After a fresh install, the workers then find its bytecode.
    import_module("spacy")


def _compile(entries: Sequence[Entry]) -> None:
    for entry in entries:
        cached(*entry)
