"""Records that cannot be read. A run goes on without them, and other readers stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ifsm.base.errors import InputError

_receiver: ContextVar[Callable[[InputError], None] | None] = ContextVar("faults", default=None)


def broken_record(error: InputError) -> None:
    """Raise the error, which names the file and the place, unless such records are collected."""
    if (receiver := _receiver.get()) is None:
        raise error
    receiver(error)


@contextmanager
def own_fault() -> Iterator[None]:
    """An `InputError` in the block is a fault of just the record that the block reads."""
    try:
        yield
    except InputError as error:
        broken_record(error)


@contextmanager
def broken_records_to(receiver: Callable[[InputError], None]) -> Iterator[None]:
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)
