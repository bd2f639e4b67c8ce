"""How much of a score its named reasons cover, and a sample of them to read.

Usage: python -m scripts.evaluations.reasons RUN_FOLDER [--pairs FILE] [--sample FILE]

Without --pairs, each of the first 100 key terms is paired with its first neighbour. With it, 60
pairs are drawn from the half of the file's that people rated highest.
"""

import random
from pathlib import Path
from statistics import median, quantiles

import typer

import ifsm
from ifsm.cli.output import print_rows
from ifsm.files.pairs import read_pairs

TERMS, DRAWN = 100, 60


def main(
    run_folder: Path, pairs: Path | None = None, sample: Path | None = None, seed: int = 0
) -> None:
    model, chance = ifsm.load(run_folder), random.Random(seed)
    if pairs:
        rated = sorted(read_pairs(pairs, rated=True), key=lambda pair: -pair.rating)
        known = [p for p in rated[: len(rated) // 2] if p.first in model and p.second in model]
        asked = [(pair.first, pair.second, pair.pos) for pair in chance.sample(known, DRAWN)]
    else:
        neighbors = model.neighbors([term.term for term in model.terms(TERMS)], "n", 1)
        asked = [(term, near[0][0], "n") for term, near in neighbors.items() if near]
    found = [model.explain(*pair) for pair in asked]
    covered = [
        sum(r.weight for r in why.shared if r.key and r.weight > 0)
        / sum(r.weight for r in why.shared if r.weight > 0)
        for why in found
    ]
    row = {"pairs": len(found), "median": median(covered), "lowest quarter": quantiles(covered)[0]}
    print_rows(list(row), [row], decimals=3)
    if sample:
        sample.write_text("\n".join(map(_as_text, chance.sample(found, DRAWN))))


def _as_text(why: "ifsm.Explanation") -> str:
    lines = [f"{why.a} / {why.b} ({why.score:.2f}): {why.summary}"]
    lines += [f"  {r.weight:+.3f} {r.label}" for r in why.shared if r.key]
    first = {feature.holder: feature.label for feature in reversed(why.distinctive)}
    return "\n".join([*lines, *(f"  typical of {who}: {what}" for who, what in first.items()), ""])


if __name__ == "__main__":
    typer.run(main)
