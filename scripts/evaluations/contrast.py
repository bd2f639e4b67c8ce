"""Two halves of one corpus should show no contrast, and words that are swapped in one should lead.

Usage: python -m scripts.evaluations.contrast RUN_FOLDER
"""

import random
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import ifsm
from ifsm.cli.output import print_rows

PAIRS_SWAPPED = 5
# The swapped nouns are drawn from these ranks by frequency.
RANKS = slice(30, 200)
# Contrasts rest on counts alone, so the slow sources are left out.
QUICK = {
    f"features.{name}.weight": 0 for name in ("translations", "relations", "glosses", "mentions")
}


def main(run_folder: Path) -> None:
    """The run's documents are dealt into halves, so each half has topics of its own."""
    model, chance = ifsm.load(run_folder), random.Random(0)
    documents = defaultdict(list)
    for row in model.table("sentences").to_pylist():
        documents[re.sub(r", line \d+$", "", row["source"])].append(row["text"])
    texts = ["\n\n".join(own) for own in chance.sample(list(documents.values()), len(documents))]
    nouns = [
        t for t in model.table("terms").to_pylist() if t["pos"] == "n" and t["written"].islower()
    ]
    nouns = [t["term"] for t in sorted(nouns, key=lambda t: -t["frequency"]) if t["term"].isalpha()]
    chosen = chance.sample(nouns[RANKS], 2 * PAIRS_SWAPPED)
    other = dict(zip(chosen, chosen[::-1], strict=True))
    pattern = re.compile(rf"\b({'|'.join(chosen)})(?=s?\b)", re.IGNORECASE)
    halves = {"first": "\n\n".join(texts[::2]), "second": "\n\n".join(texts[1::2])}
    halves["swapped"] = pattern.sub(lambda word: other[word[1].lower()], halves["second"])
    with TemporaryDirectory() as scratch:
        models = {}
        for name, text in halves.items():
            (path := Path(scratch, f"{name}.txt")).write_text(text, encoding="utf-8")
            earlier = [own.folder for own in models.values()]
            models[name] = ifsm.run(
                corpus=path, out=path.with_suffix(""), overrides=QUICK, parses=earlier
            )
        rows = []
        for name in ("second", "swapped"):
            found = models["first"].contrast(models[name], top=None)
            leading = [shift.word.lower() for shift in found.shifted]
            rows.append(
                {
                    "against": name,
                    "typical": len(found.typical) + len(found.typical_of_other),
                    "used differently": len(leading),
                    f"swapped words among the first {len(chosen)}": len(
                        other.keys() & leading[: len(chosen)]
                    ),
                    "first": leading[:12],
                }
            )
    print_rows(list(rows[0]), rows)


if __name__ == "__main__":
    typer.run(main)
