"""Correlate the document measures, MiniLM and TF-IDF with people's ratings of pairs of texts."""

import argparse
import csv
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

from ifsm import DocumentComparer, DocumentIndex
from ifsm.base.arrays import Floats
from ifsm.experiments.trials.metrics import bootstrap, interval, pearson
from ifsm.measures.collections import COLLECTION_MEASURES
from scripts.support.search_peers import MiniLM

TFIDF_SETTINGS = {
    "tf-idf, no stop words, sublinear": {"stop_words": "english", "sublinear_tf": True},
    "tf-idf, 3 to 5 characters, sublinear": {
        "analyzer": "char_wb",
        "ngram_range": (3, 5),
        "sublinear_tf": True,
    },
}


class Rated(NamedTuple):
    texts: list[str]
    pairs: list[tuple[int, int]]
    ratings: Floats


def read_sts(folder: Path) -> Rated:
    with (folder / "stsb-en-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    texts = [text for row in rows for text in row[:2]]
    pairs = [(first, first + 1) for first in range(0, len(texts), 2)]
    return Rated(texts, pairs, np.array([float(row[2]) for row in rows]))


def read_lee(folder: Path) -> Rated:
    texts = (folder / "lee.cor").read_text("latin-1").strip().split("\n")
    ratings = np.loadtxt(folder / "similarities0-1.txt")
    pairs = list(combinations(range(len(texts)), 2))
    return Rated(texts, pairs, np.array([ratings[pair] for pair in pairs]))


SETS = {"sts": read_sts, "lee": read_lee}


def peer_scores(rated: Rated) -> Iterator[tuple[str, Floats]]:
    """The IDF comes from the set's own texts, as it does for the index."""
    first, second = np.transpose(rated.pairs)
    embedded = MiniLM(rated.texts).vectors
    yield "MiniLM", (embedded[first] * embedded[second]).sum(axis=1)
    for name, settings in TFIDF_SETTINGS.items():
        vectors = TfidfVectorizer(**settings).fit_transform(rated.texts)
        yield name, np.asarray(vectors[first].multiply(vectors[second]).sum(axis=1)).ravel()


def ifsm_scores(rated: Rated, measures: list[str]) -> Iterator[tuple[str, Floats]]:
    """Through the public calls with their defaults. An undefined `pearson` counts as 0."""
    index, alone = DocumentIndex(rated.texts), DocumentComparer()
    pairs = [(rated.texts[first], rated.texts[second]) for first, second in rated.pairs]
    yield "default, in an index", np.array([index.similarity(*pair) for pair in pairs])
    yield "default, each pair alone", np.array([alone.similarity(*pair) for pair in pairs])
    scores = np.array([[index.similarity(*pair, name) for name in measures] for pair in pairs])
    yield from zip(measures, np.nan_to_num(scores.T), strict=True)


def lead(rated: Rated, ours: Floats, theirs: Floats) -> tuple[float, float]:
    """A 95% bootstrap interval, over pairs, for the difference between two Pearson correlations."""

    def difference(samples):
        ratings = rated.ratings[samples]
        return pearson(ours[samples], ratings) - pearson(theirs[samples], ratings)

    return interval(bootstrap(difference, np.arange(len(ours))))[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds stsb-en-dev.csv, lee.cor and similarities0-1.txt"
    )
    parser.add_argument("--set", action="append", choices=SETS, help="default: both")
    parser.add_argument("--measure", action="append", help="default: all")
    arguments = parser.parse_args()

    for name in arguments.set or SETS:
        rated = SETS[name](arguments.folder)
        print(f"{name}: {len(rated.pairs):,} pairs\nmethod\tpearson\tspearman", flush=True)
        peers = dict(peer_scores(rated))
        ours = dict(ifsm_scores(rated, arguments.measure or list(COLLECTION_MEASURES)))
        for method, scores in (ours | peers).items():
            figures = (correlate(scores, rated.ratings)[0] for correlate in (pearsonr, spearmanr))
            print(method, *(f"{figure:.3f}" for figure in figures), sep="\t")
        for peer, scores in peers.items():
            low, high = lead(rated, ours["default, in an index"], scores)
            print(f"The default's lead in Pearson over {peer}: {low:+.3f} to {high:+.3f}")


if __name__ == "__main__":
    main()
