"""Sparing the garbage collector work that finds nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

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
