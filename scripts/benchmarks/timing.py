"""Timing calls and commands."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

IFSM = Path(sys.executable).with_name("ifsm")
CHECKOUT = Path(__file__).parents[2]
SIX_SENTENCES = CHECKOUT / "docs" / "examples" / "chases.txt"
SECONDS_BETWEEN_MEMORY_SAMPLES = 0.1


@dataclass(frozen=True)
class Result:
    work: str
    detail: str
    figure: float
    unit: str

    def as_row(self) -> dict[str, str]:
        figure = f"{self.figure:,.2f} {self.unit}"
        return {"work": self.work, "measured": self.detail, "figure": figure}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians_in_turn(*works: Callable[[], object], rounds: int) -> list[float]:
    """Each work's median time. They take turns, so that a busy moment falls on all alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def quietly(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def time_and_memory(*command: object) -> tuple[float, float]:
    """A command's seconds, and the peak in GB of the resident memory of all its processes."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(SECONDS_BETWEEN_MEMORY_SAMPLES)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - started, peak / 1e9
