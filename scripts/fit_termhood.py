"""Fit the weights of termhood to ACTER's annotated texts, and report each domain on the other's.

Usage: python -m scripts.fit_termhood DATA [--runs FOLDER]

YAKE is run beside it, so this needs the extra `benchmarks`.
"""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import typer
import yake

import ifsm
from ifsm.base.fitted import probability
from ifsm.corpus.terms import termhood
from ifsm.model.key_terms import USUAL_KINDS
from ifsm.stages.steps.termhood import LEAST_KEYNESS, LEAST_TERMHOOD
from scripts.support.fitting import logistic_regression, write_weights
from scripts.support.thesauri import AnnotatedTerms, folded

DOMAINS = ("dressage", "wind")
OF_ENCODER = ("near the domain", "has rare words")
YAKE_TERMS = 1_000


class Domain(NamedTuple):
    gold: AnnotatedTerms
    rows: pl.DataFrame
    text: str

    @property
    def labels(self) -> np.ndarray:
        return np.array([folded(text) in self.gold.terms for text in self.rows["written"]])

    def listed(self, weights: dict[str, float]) -> list[str]:
        chance = probability(weights, {c.name: c.to_numpy() for c in self.rows})
        rows = self.rows.with_columns(termhood=chance).sort("termhood", descending=True)
        return rows.filter(
            pl.col("termhood") >= LEAST_TERMHOOD, pl.col("keyness").exp() >= LEAST_KEYNESS
        )["written"].to_list()


def read_domain(name: str, data: Path, runs: Path) -> Domain:
    corpus = data / f"terms/{name}.jsonl.xz"
    model = ifsm.run(corpus=corpus, out=runs / name, until="termhood")
    rows = pl.DataFrame(model.table("termhood")).filter(pl.col("kind").is_in(USUAL_KINDS), pos="n")
    text = "\n".join(model.table("sentences")["text"].to_pylist())
    return Domain(AnnotatedTerms.read(data / f"terms/{name}-terms.tsv"), rows, text)


def fit(domains: list[Domain], has_encoder: bool) -> dict[str, float]:
    rows = pl.concat(domain.rows for domain in domains).drop(
        "written", "pos", "kind", "termhood", "key"
    )
    rows = rows if has_encoder else rows.drop(OF_ENCODER)
    labels = np.concatenate([domain.labels for domain in domains])
    return logistic_regression({c.name: c.to_numpy() for c in rows}, labels)


def main(data: Path, runs: Path = Path("runs")) -> None:
    warnings.simplefilter("ignore", ifsm.InputWarning)
    domains = {name: read_domain(name, data, runs) for name in DOMAINS}
    print("domain\tsystem\tprecision of the first 200\tF1 of the list\tits length")
    for name, own in domains.items():
        others = [domain for domain in domains.values() if domain is not own]
        keywords = yake.KeywordExtractor(top=YAKE_TERMS).extract_keywords(own.text)
        lists = {
            "ifsm": own.listed(fit(others, has_encoder=True)),
            "ifsm without the encoder": own.listed(fit(others, has_encoder=False)),
            "YAKE": [text for text, _ in keywords],
        }
        for system, terms in lists.items():
            figures = (f"{figure:.3f}" for figure in own.gold.judged(terms))
            print(name, system, *figures, len(terms), sep="\t")
    both = list(domains.values())
    write_weights(
        termhood,
        "scripts/fit_termhood.py, on ACTER's texts about dressage and wind energy",
        {"encoder": fit(both, has_encoder=True), "plain": fit(both, has_encoder=False)},
    )


if __name__ == "__main__":
    typer.run(main)
