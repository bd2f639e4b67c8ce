"""The last commit beside the first release, each in a fresh clone with nothing cached."""

import shutil
from functools import partial
from pathlib import Path

from scripts.benchmarks.timing import (
    CHECKOUT,
    SIX_SENTENCES,
    Result,
    medians_in_turn,
    quietly,
    seconds,
)

FIRST_RELEASE = "20694ad"
ROUNDS = 5


def against_release(folder: Path) -> list[Result]:
    clones = [folder / commit for commit in ("HEAD", FIRST_RELEASE)]
    for clone in clones:
        quietly("git", "clone", CHECKOUT, clone)
        quietly("git", "-C", clone, "checkout", clone.name)

    def run(clone: Path, name: str, *options: object) -> None:
        shutil.rmtree(clone / name, ignore_errors=True)
        variables = "PIP_NO_CACHE_DIR=1", f"IFSM_CACHE={clone / 'cache'}"
        quietly("env", *variables, clone / "scripts/ifsm", "run", "--out", clone / name, *options)

    def megabytes(clone: Path) -> float:
        return sum(path.stat().st_size for path in (clone / "default").rglob("*")) / 1e6

    first = [seconds(partial(run, clone, "default")) for clone in clones]
    small = (partial(run, clone, "six", "--corpus", SIX_SENTENCES) for clone in clones)
    measured = {
        "The first `scripts/ifsm run`": (first, "s"),
        "A run on six sentences, with the cache warm": (
            medians_in_turn(*small, rounds=ROUNDS),
            "s",
        ),
        "The default folder": (list(map(megabytes, clones)), "MB"),
    }
    return [
        Result(
            f"{work}, against {FIRST_RELEASE}",
            f"{ours:.1f} against {theirs:.1f} {unit}",
            ours / theirs,
            "times",
        )
        for work, ((ours, theirs), unit) in measured.items()
    ]
