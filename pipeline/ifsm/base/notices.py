"""Progress, notices and warnings. The logger `ifsm` carries them all, so its level silences them.

They never go to stdout, which holds only results.
"""

import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from ifsm.base.errors import InputWarning

T = TypeVar("T")

SECONDS_BEFORE_SHOWING = 1.0
SECONDS_BETWEEN_LOG_UPDATES = 15.0
# Control characters but line feed and tab, overrides of direction, and bytes that are no text.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Presenter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            warnings.warn(record.getMessage(), InputWarning, stacklevel=1)
        else:
            from tqdm import tqdm

            tqdm.write(record.getMessage(), file=sys.stderr)


_logger = logging.getLogger("ifsm")
# This module is imported late, so a program may have set up the logger already.
_logger.setLevel(_logger.level or logging.INFO)
if not _logger.handlers:
    _logger.addHandler(_Presenter())
    _logger.propagate = False
_receiver: ContextVar[Callable[[str], None]] = ContextVar("receiver", default=_logger.warning)


def printable(text: str) -> str:
    """`text` with whatever could drive a terminal spelt out, as in Python's strings."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def notify(message: str) -> None:
    _logger.info(printable(message))


def warn(message: str) -> None:
    """Say that part of the input was left out, is empty or looks like a slip."""
    _receiver.get()(printable(message))


@contextmanager
def warnings_to(receiver: Callable[[str], None]) -> Iterator[None]:
    """Within the block, this thread's warnings go to `receiver`, whatever the logger's level."""
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)


def progress_bar(label: str, total: int | None, unit: str) -> Any:
    """A tqdm bar that quick work never shows, and that a log file gets only now and then."""
    from tqdm import tqdm

    on_terminal = sys.stderr.isatty()
    return tqdm(
        desc=printable(label),
        total=total,
        unit=unit,
        unit_scale=total is None or total > 9999,
        delay=SECONDS_BEFORE_SHOWING,
        mininterval=0.2 if on_terminal else SECONDS_BETWEEN_LOG_UPDATES,
        maxinterval=SECONDS_BETWEEN_LOG_UPDATES,
        leave=not on_terminal,
        disable=not _logger.isEnabledFor(logging.INFO),
    )


def track(items: Iterable[T], label: str, total: int | None, unit: str = "part") -> Iterator[T]:
    with progress_bar(label, total, unit) as bar:
        for item in items:
            yield item
            bar.update()
