"""Locks between processes, which the system frees if their holder is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ifsm.progress import notify


@contextmanager
def exclusive(path: Path, notice_if_waiting: str) -> Iterator[None]:
    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        notify(notice_if_waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
