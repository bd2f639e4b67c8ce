"""Errors that say where in a file they arose."""

from collections.abc import Iterator
from contextlib import contextmanager

from ifsm.base.errors import InputError


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` before the message of an error that does not name it yet."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(place)):
            raise
        raise type(error)(f"{place}: {error}") from None
