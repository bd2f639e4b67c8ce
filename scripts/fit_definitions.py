"""Fit the weights that tell a definition from a remark, and report each corpus on the others'.

Usage: python -m scripts.fit_definitions RUNS

RUNS has a default model of each corpus in `support/model_labelled_definitions.tsv`, under its name.
A language model judged the sentences there, which are named by their checksums. They are about each
corpus's key terms from the 101st to the 700th.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import polars as pl
import typer

import ifsm
from ifsm.base.fitted import probability
from ifsm.english import definitions
from ifsm.lookup.forms import UNKNOWN
from ifsm.model.definitions import LEAST_CHANCE
from scripts.support.fitting import logistic_regression, write_weights

LABELS = Path(__file__).parent / "support/model_labelled_definitions.tsv"


def labelled(runs: Path) -> Iterator[dict[str, Any]]:
    labels = pl.read_csv(LABELS, separator="\t", quote_char=None, infer_schema=False)
    for (corpus,), of_corpus in labels.group_by("corpus", maintain_order=True):
        model = ifsm.load(runs / corpus)
        for (text,), own in of_corpus.group_by("term", maintain_order=True):
            accepted, term = (
                dict(own["checksum", "accepted"].rows()),
                model.parts.vocabulary.find(text, "n"),
            )
            passages = list(model.definer.passages(term)) if term != UNKNOWN else []
            for found, _ in model.definer.candidates(passages):
                if label := accepted.pop(f"{crc32(found.text.encode()):08x}", None):
                    yield {"corpus": corpus, "accepted": label == "1", **found.signs}


def signs(rows: pl.DataFrame) -> dict[str, Any]:
    return {column.name: column.to_numpy() for column in rows.drop("corpus", "accepted")}


def fitted(rows: pl.DataFrame) -> dict[str, float]:
    return logistic_regression(signs(rows), rows["accepted"].to_numpy())


def main(runs: Path) -> None:
    rows = pl.DataFrame(labelled(runs))
    print("corpus\tsentences\tdefinitions\tprecision\trecall")
    for (corpus,), own in rows.group_by("corpus", maintain_order=True):
        chances = probability(fitted(rows.filter(pl.col("corpus") != corpus)), signs(own))
        right, taken = own["accepted"].to_numpy(), chances >= LEAST_CHANCE
        figures = (f"{share:.2f}" for share in (right[taken].mean(), taken[right].mean()))
        print(corpus, len(own), right.sum(), *figures, sep="\t")
    origin = (
        f"scripts/fit_definitions.py, on {len(rows):,} model-labelled sentences of five corpora"
    )
    write_weights(definitions, origin, {"definition": fitted(rows)})


if __name__ == "__main__":
    typer.run(main)
