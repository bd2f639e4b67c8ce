"""How the regular plurals of some nouns score with their singulars.

Usage: python -m scripts.evaluations.plurals RUN_FOLDER DATA/words/SimLex-999.txt
"""

import re
from pathlib import Path

import numpy as np
import typer

import ifsm
from ifsm.cli.output import print_sections
from ifsm.files.pairs import read_pairs

NEARLY_EQUAL = 0.9


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("([sxz]|[cs]h)$", noun) else "s")


def main(run_folder: Path, pairs: Path) -> None:
    rated = read_pairs(pairs, rated=True)
    nouns = sorted(
        {word for pair in rated if pair.pos == "n" for word in (pair.first, pair.second)}
    )
    model, forms = ifsm.load(run_folder), [(plural(noun), noun) for noun in nouns]
    summary, low = [], []
    for pos in ("n", None):
        scores = np.nan_to_num(model.similarities(forms, pos))
        good = scores >= NEARLY_EQUAL
        row = {"pos": pos or "none given", "nouns": len(nouns), "lowest": float(scores.min())}
        summary.append(row | {f"at least {NEARLY_EQUAL}": float(good.mean())})
        low += [
            {"pos": row["pos"], "plural": forms[i][0], "score": float(scores[i])}
            for i in np.flatnonzero(~good)
        ]
    print_sections(summary, low)


if __name__ == "__main__":
    typer.run(main)
