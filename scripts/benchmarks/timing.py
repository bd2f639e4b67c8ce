"""Timing calls and commands."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

IFSM = Path(sys.executable).with_name("ifsm")
CHECKOUT = Path(__file__).parents[2]
SECONDS_BETWEEN_SAMPLES = 0.1


class Cost(NamedTuple):
    """Of all a command's processes."""

    seconds: float
    gigabytes: float
    """The peak of their resident memory."""
    cpu_seconds: float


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


def cost_of(*command: object) -> Cost:
    started, peak, cpu = time.perf_counter(), 0, {}
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - started, peak / 1e9, sum(cpu.values()))
