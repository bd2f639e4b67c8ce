"""Sparing the garbage collector work that finds nothing, and sparing memory."""

import ctypes
import gc
import mmap
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ifsm.base.arrays import Floats

OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """For work that keeps many small objects, which the collector would scan over and over."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def untouched_zeros(rows: int, columns: int) -> Floats:
    """Only rows that are written take memory. NumPy's own would clear two megabytes for each."""
    memory = mmap.mmap(-1, max(4 * rows * columns, 1), access=mmap.ACCESS_COPY)
    return np.ndarray((rows, columns), np.float32, memory)


def release_freed_memory() -> None:
    """Arrow and glibc keep what is freed, which Polars, with its own allocator, cannot use."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
