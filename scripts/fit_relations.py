"""Fit the weights that tell relations apart, and report each corpus on weights fitted without it.

Usage: python -m scripts.fit_relations RUNS [--without SIGN]...

RUNS has a default model of each corpus in `support/model_labelled_relations.tsv`, under its name.
A language model labelled the pairs there. They were drawn by their signs, where an earlier fit was
in doubt, or as the commonest terms' neighbours. Most likely synonyms were judged beside sentences
with each term, as rules for search.

Beside the corpora of the headline figures, they are manuals from Debian: git-doc, gnucash-docs,
debian-handbook, maxima-doc, postfix-doc, r-doc-html and sqlite3-doc.

--without leaves out the signs whose names start so, and writes nothing.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
import typer
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import average_precision_score

import ifsm
from ifsm.base.fitted import CONSTANT
from ifsm.cli.output import print_sections
from ifsm.lookup.forms import UNKNOWN
from ifsm.model.relations import classifier
from ifsm.model.relations.classifier import INVERTED, JUDGED, OUTCOMES, PLAIN, Weights, chances
from ifsm.model.relations.signs import SignReader, Signs
from ifsm.model.relations.stated import statements
from ifsm.model.thesaurus.suggestions import decided
from ifsm.neural import judge
from scripts.support.fitting import write_weights

LABELS = Path(__file__).parent / "support/model_labelled_relations.tsv"
# On standardised signs. The judge's states are many, and each says little.
RIDGE, RIDGE_OF_STATES = 15, 400
FOLDS = 4


class Labelled(NamedTuple):
    corpora: np.ndarray
    outcomes: np.ndarray
    signs: Signs
    """Of the pairs, and then of the same in the other order."""
    of_judge: list[str]

    def where(self, kept: np.ndarray) -> "Labelled":
        signs = {name: own[np.tile(kept, 2)] for name, own in self.signs.items()}
        return Labelled(self.corpora[kept], self.outcomes[kept], signs, self.of_judge)


def labelled(runs: Path) -> Labelled:
    labels = pl.read_csv(LABELS, separator="\t", quote_char=None, infer_schema=False)
    corpora, outcomes, found = [], [], []
    for (corpus,), rows in labels.group_by("corpus", maintain_order=True):
        model = ifsm.load(runs / corpus)
        parts, uses, find = model.parts, model.study.uses, model.parts.vocabulary.find_word
        reader = SignReader(parts, uses)
        a, b = (np.array(list(map(find, rows[name], rows["pos"]))) for name in ("term", "other"))
        kept = (a != UNKNOWN) & (b != UNKNOWN) & (a != b)
        first, second = np.append(a[kept], b[kept]), np.append(b[kept], a[kept])
        of_judge = classifier.signs_of_judge(judge.DEFAULT, reader.texts(first, second))
        stated = statements(parts, uses, np.unique(first))
        found.append(reader.signs(first, second, stated) | of_judge)
        corpora += [corpus] * kept.sum()
        outcomes += map(OUTCOMES.index, rows["relation"].filter(kept))
    signs = {
        name: np.hstack([own[name].reshape(2, -1) for own in found]).ravel() for name in found[0]
    }
    return Labelled(np.array(corpora), np.array(outcomes), signs, list(of_judge))


def regression(signs: Signs, outcomes: np.ndarray) -> Weights:
    table = np.array(list(signs.values()), np.float32).T
    ridges = [RIDGE_OF_STATES if name.startswith(judge.STATE) else RIDGE for name in signs]
    mean, spread = table.mean(axis=0), table.std(axis=0).clip(min=0.05) * np.sqrt(ridges)
    table = np.column_stack([np.ones(len(table)), (table - mean) / spread]).astype(np.float32)
    wanted = np.eye(len(OUTCOMES))[outcomes]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(OUTCOMES))
        forward, back = np.split(table @ weights.astype(np.float32), 2)
        logs = log_softmax((forward + back[:, INVERTED]).astype(float), axis=1)
        errors = (np.exp(logs) - wanted).astype(np.float32)
        slope = table.T @ np.vstack([errors, errors[:, INVERTED]]) + weights
        return flat @ flat / 2 - (logs * wanted).sum(), slope.ravel()

    start = np.zeros(table.shape[1] * len(OUTCOMES))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    constant, *scaled = best.reshape(-1, len(OUTCOMES))
    weights = scaled / spread[:, None]
    rows = np.vstack([constant - mean @ weights, weights]).round(4).tolist()
    return dict(zip([CONSTANT, *signs], rows, strict=True))


def fitted(pairs: Labelled) -> Mapping[str, Weights]:
    plain = {name: own for name, own in pairs.signs.items() if name not in pairs.of_judge}
    return {
        PLAIN: regression(plain, pairs.outcomes),
        JUDGED: regression(pairs.signs, pairs.outcomes),
    }


def figures(found: np.ndarray, outcomes: np.ndarray) -> dict[str, float]:
    """The average precision of each relation, and how the stated ones bear out their confidence."""
    both = np.vstack([found, found[:, INVERTED]]), np.append(outcomes, np.take(INVERTED, outcomes))
    row = {"loss": -np.log(found[np.arange(len(found)), outcomes]).mean()}
    for name in ("synonym", "broader", "sibling", "opposite"):
        i = OUTCOMES.index(name)
        row[name] = average_precision_score(both[1] == i, both[0][:, i])
    said, confidence = decided(found)
    is_typed = said < OUTCOMES.index("related")
    return row | {
        "confidence": confidence[is_typed].mean(),
        "right": (said == outcomes)[is_typed].mean(),
    }


def main(runs: Path, without: Annotated[list[str] | None, typer.Option()] = None) -> None:
    pairs = labelled(runs)
    for name in [name for name in pairs.signs if name.startswith(tuple(without or ()))]:
        del pairs.signs[name]
    found = {name: np.zeros((len(pairs.outcomes), len(OUTCOMES))) for name in (PLAIN, JUDGED)}
    corpora = sorted(set(pairs.corpora))
    for fold in range(FOLDS):
        is_held = np.isin(pairs.corpora, corpora[fold::FOLDS])
        for name, weights in fitted(pairs.where(~is_held)).items():
            found[name][is_held] = chances(weights, pairs.where(is_held).signs)
    each = {corpus: pairs.corpora == corpus for corpus in corpora}
    rows = [
        {"pairs of": corpus, **figures(found[JUDGED][is_own], pairs.outcomes[is_own])}
        for corpus, is_own in each.items()
    ]
    rows += [{"pairs of": f"all, {k}", **figures(own, pairs.outcomes)} for k, own in found.items()]
    print_sections(rows)
    if not without:
        origin = (
            f"scripts/fit_relations.py, on {len(pairs.outcomes):,} model-labelled pairs of "
            f"{len(corpora)} corpora.\n# The columns are {', '.join(OUTCOMES)}"
        )
        write_weights(classifier, origin, fitted(pairs))


if __name__ == "__main__":
    typer.run(main)
