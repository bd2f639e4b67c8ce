"""Fit the weights that judge a sense for a whole corpus, and report each corpus on the others'.

Usage: python -m scripts.fit_shares RUNS

RUNS has a default model of each corpus in `support/model_labelled_senses.tsv`, under its name. A
language model chose the senses there, from five uses of each word. A corpus's first 100 words are
its commonest key nouns with several senses, and the rest are drawn at random.
"""

import csv
import warnings
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import typer

import ifsm
from ifsm.senses import fit
from scripts.support.fitting import logistic_regression, write_weights

LABELS = Path(__file__).parent / "support/model_labelled_senses.tsv"
COMMONEST = 100
OF_THE_WORD_ITSELF = ("answers", "word", "tag", "like its sentences", "is used as usual")
NOT_FEATURES = ("written", "pos", "concept", "chance", "corpus", "place", "right")


def labelled(runs: Path, overrides: list[str]) -> pl.DataFrame:
    """A row for each sense, with its evidence. `overrides` make a run that reuses the parses."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = pl.DataFrame(list(csv.DictReader(file, delimiter="\t")))
    labels = labels.with_columns(place=pl.int_range(pl.len()).over("corpus"))
    tables = []
    for corpus in labels["corpus"].unique(maintain_order=True):
        model = ifsm.load(runs / corpus)
        if overrides:
            text, out = model.manifest.config["corpus"], runs / f"{corpus}-plain"
            options = {"overrides": overrides, "parses": [runs / corpus], "until": "senses"}
            model = ifsm.run(corpus=text, out=out, **options)
        own = labels.filter(corpus=corpus).rename({"word": "written"})
        rows = pl.DataFrame(model.table("fits")).cast({"concept": pl.String})
        tables.append(rows.join(own, on=["written", "pos"]))
    is_right = pl.col("senses").str.split(" ").list.contains(pl.col("concept"))
    return pl.concat(tables).with_columns(right=is_right).drop("senses")


def columns(rows: pl.DataFrame) -> dict[str, np.ndarray]:
    return {column.name: column.to_numpy() for column in rows.drop(NOT_FEATURES)}


def fitted(rows: pl.DataFrame) -> list[dict[str, float]]:
    """With all the evidence, and with only the word's company."""
    every = columns(rows)
    company = {name: own for name, own in every.items() if not name.startswith(OF_THE_WORD_ITSELF)}
    return [logistic_regression(own, rows["right"].to_numpy()) for own in (every, company)]


def main(runs: Path) -> None:
    warnings.simplefilter("ignore", ifsm.InputWarning)
    sections = {"encoder": labelled(runs, []), "plain": labelled(runs, ['encoder.model=""'])}
    print("weights\tcorpus\twords\tright\twrong\tno sense shown")
    for name, rows in sections.items():
        for (corpus,), own in rows.group_by("corpus", maintain_order=True):
            weights = fitted(rows.filter(pl.col("corpus") != corpus))
            own = own.with_columns(chance=fit.chances(weights, columns(own)))
            best = own.sort("chance").group_by("place").last()
            for words, is_first in (("commonest", True), ("others", False)):
                chosen = best.filter((pl.col("place") < COMMONEST) == is_first)
                shown = chosen.filter(pl.col("chance") >= fit.SURE)["right"]
                counts = shown.sum(), (~shown).sum(), len(chosen) - len(shown)
                print(name, corpus, words, *counts, sep="\t")
    origin = "scripts/fit_shares.py, on the model-labelled senses of 1,200 words in five corpora"
    both = {
        name: zip((name, f"{name}-company"), fitted(own), strict=True)
        for name, own in sections.items()
    }
    write_weights(fit, origin, dict(chain.from_iterable(both.values())))


if __name__ == "__main__":
    typer.run(main)
