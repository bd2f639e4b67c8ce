"""Progress and notices. They go to stderr, so that stdout holds only results."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

SECONDS_BEFORE_SHOWING = 1.0
SECONDS_BETWEEN_LOG_UPDATES = 15.0


def notify(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, file=sys.stderr)


def progress_bar(label: str, total: int | None, unit: str) -> Any:
    """A tqdm bar that quick work never shows, and that a log file gets only now and then."""
    from tqdm import tqdm

    on_terminal = sys.stderr.isatty()
    return tqdm(
        desc=label,
        total=total,
        unit=unit,
        unit_scale=total is None or total > 9999,
        delay=SECONDS_BEFORE_SHOWING,
        mininterval=0.2 if on_terminal else SECONDS_BETWEEN_LOG_UPDATES,
        maxinterval=SECONDS_BETWEEN_LOG_UPDATES,
        leave=not on_terminal,
    )


def track(items: Iterable[T], label: str, total: int | None, unit: str = "part") -> Iterator[T]:
    with progress_bar(label, total, unit) as bar:
        for item in items:
            yield item
            bar.update()
