"""Timing calls and commands, and setting the figures beside their targets."""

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
SECONDS_BETWEEN_MEMORY_SAMPLES = 0.1


@dataclass(frozen=True)
class Result:
    work: str
    detail: str
    figure: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def as_row(self) -> dict[str, str]:
        if self.at_least is None:
            target, met = f"at most {self.at_most:g}", self.figure <= self.at_most
        else:
            target, met = f"at least {self.at_least:g}", self.figure >= self.at_least
        return {
            "work": self.work,
            "measured": self.detail,
            "figure": f"{self.figure:,.2f} {self.unit}",
            "target": target,
            "met": "yes" if met else "NO",
        }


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
