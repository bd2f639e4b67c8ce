"""The last commit beside the last release, each in a fresh clone with nothing cached."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scripts.benchmarks.timing import CHECKOUT, Cost, Result, cost_of, medians_in_turn, quietly

RELEASE = "986d4c2"
ROUNDS = 9
QUERIES = (("similarity", "dog", "cat"), ("neighbors", "dog"))


class Build(NamedTuple):
    cost: Cost
    megabytes: float
    stages: dict

    @property
    def extract_seconds(self) -> float:
        return self.stages["extract"]["seconds"]


class Clone:
    def __init__(self, folder: Path, commit: str) -> None:
        self.folder = folder / commit
        quietly("git", "clone", CHECKOUT, self.folder)
        quietly("git", "-C", self.folder, "checkout", commit)
        self._variables = "env", "PIP_NO_CACHE_DIR=1", f"IFSM_CACHE={self.folder / 'cache'}"

    def build(self, name: str, corpus: Sequence[Path] = (), *options: str) -> Build:
        shutil.rmtree(out := self.folder / name, ignore_errors=True)
        files = chain.from_iterable(("--corpus", file) for file in corpus)
        command = self.folder / "scripts/ifsm", "run", "--out", out, *files, *options
        cost = cost_of(*self._variables, *command)
        size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        return Build(cost, size / 1e6, json.loads((out / "manifest.json").read_text())["stages"])

    def ask(self, query: Sequence[str]) -> None:
        program = self.folder / ".venv/bin/ifsm"
        quietly(*self._variables, program, *query, "--model", self.folder / "default")


def against_release(
    folder: Path, manual: Path | None, large: Sequence[Path]
) -> tuple[list[Result], list[dict]]:
    """The results, and the time and disk of each step on the large corpus."""
    clones = [Clone(folder, commit) for commit in ("HEAD", RELEASE)]
    results = [*_default(clones), *(_manual(clones, manual) if manual else ())]
    if not large:
        return results, []
    builds = [clone.build("large", large) for clone in clones]
    work = f"{builds[0].stages['extract']['counts']['tokens'] / 1e6:.1f}M tokens"
    results += [
        _compared(f"{work}: time", [own.cost.seconds for own in builds], "s"),
        _compared(f"{work}: `extract`", [own.extract_seconds for own in builds], "s"),
        _compared(f"{work}: memory", [own.cost.gigabytes for own in builds], "GB"),
        _compared(f"{work}: disk", [own.megabytes / 1e3 for own in builds], "GB"),
    ]
    return results, [
        {
            "step": step,
            "seconds": record["seconds"],
            "MB": round(sum(size for size, _ in record["files"].values()) / 1e6),
            "rows": max(record["counts"].values(), default=0),
        }
        for step, record in builds[0].stages.items()
    ]


def _default(clones: list[Clone]) -> Iterator[Result]:
    builds = [clone.build("default") for clone in clones]
    yield _compared("The first `scripts/ifsm run`", [own.cost.seconds for own in builds], "s")
    yield _compared("The default folder", [own.megabytes for own in builds], "MB")
    for query in QUERIES:
        times = medians_in_turn(*(partial(clone.ask, query) for clone in clones), rounds=ROUNDS)
        yield _compared(f"`{query[0]}` from a cold start", times, "s")


def _manual(clones: list[Clone], manual: Path) -> Iterator[Result]:
    for _ in ("to fill the cache", "to measure"):
        builds = [clone.build("manual", [manual]) for clone in clones]
    yield _compared("The manual: CPU time", [own.cost.cpu_seconds for own in builds], "s")
    yield _compared("The manual: `extract`", [own.extract_seconds for own in builds], "s")
    builds[0] = clones[0].build("manual", [manual], "--set", 'encoder.model=""')
    yield _compared("The same CPU time with no encoder", [b.cost.cpu_seconds for b in builds], "s")


def _compared(work: str, figures: Sequence[float], unit: str) -> Result:
    ours, theirs = figures
    detail = f"{ours:,.2f} against {theirs:,.2f} {unit}"
    return Result(work, detail, ours / theirs, f"times {RELEASE}")
