"""Loops that are written once, and compiled only when there is enough work to repay it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

Loop = TypeVar("Loop", bound=Callable[..., Any])

# Python runs about this many steps in the time that importing Numba takes.
STEPS_THAT_REPAY_IMPORT = 200_000

_interpreted_steps = 0


def fastest(loop: Loop, steps: int, otherwise: Loop | None = None) -> Loop:
    """`loop` as plain Python while little has been asked of it, and compiled from then on.

    A one-off query so starts quickly. `loop` must give the same result either way: convert array
    items with `float()` or `int()` before doing arithmetic on them. `otherwise` is the same work
    in NumPy, to stand in for plain Python.
    """
    global _interpreted_steps
    _interpreted_steps += steps
    if _interpreted_steps < STEPS_THAT_REPAY_IMPORT:
        return otherwise or loop
    return cast(Loop, _compiled(loop))


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    import numba

    unsaved = numba.njit(loop, nogil=True)
    try:
        chosen = numba.njit(loop, cache=True, nogil=True)
    except RuntimeError:  # Numba has no folder that it may write to.
        return unsaved

    def run(*arguments: Any) -> Any:
        nonlocal chosen
        try:
            return chosen(*arguments)
        except (OSError, EOFError, UnpicklingError):  # Numba's cache is full or damaged.
            with suppress(OSError):
                chosen.recompile()  # This empties it, for the next process to fill.
            chosen = unsaved
            return chosen(*arguments)

    return run
