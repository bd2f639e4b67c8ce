"""Every headline figure on the tuning sets, without the peers. It builds the models that it needs.

Usage: python -m scripts.evaluations.headline DATA POSTGRESQL_HTML [--runs FOLDER] [--only NAME]...
           [--set KEY=VALUE]...
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import ifsm
from ifsm import DocumentIndex
from ifsm.experiments.data.context_gold import read_rated, read_tagged
from ifsm.experiments.data.gold import load_gold
from ifsm.experiments.trials.context import sense_trials
from ifsm.experiments.trials.metrics import pearson, spearman
from ifsm.experiments.trials.neighbors import search_pairs
from ifsm.files.pairs import Pair
from scripts.evaluations import documents, extraction, phenotypes, search, thesaurus, words
from scripts.support.thesauri import AnnotatedTerms, Thesaurus

Figures = Iterator[tuple[str, float]]


def general_words(model: ifsm.Model, data: Path) -> Figures:
    score = words.with_model(model)
    for name, pairs in words.rated_sets(data / "words", model, words.TUNING_SETS).items():
        yield name, spearman(score(pairs), np.array([pair.rating for pair in pairs]))


def general_english(model: ifsm.Model, data: Path) -> Figures:
    yield from general_words(model, data)
    for rated in map(read_rated, sorted(data.glob("plausibility/*.tsv"))):
        scores = model.plausibility(**rated.words)
        filled = np.nan_to_num(scores, nan=np.nanmedian(scores))
        yield f"plausibility, {rated.name}", spearman(filled, rated.ratings)
    tagged = [text for file in sorted(data.glob("senses/*.data.xml")) for text in read_tagged(file)]
    yield "senses", next(sense_trials(model, tagged)).estimate[0]


def reciprocal_rank(model: ifsm.Model, pairs: list[Pair]) -> float:
    searches = search_pairs(model, pairs, "ifsm", "n")
    return float(np.mean([search.reciprocal_rank for both in searches for search in both]))


def postgres_pairs(model: ifsm.Model, data: Path) -> Figures:
    pairs = load_gold(data / "domain/postgres-pairs.csv").pairs
    yield "reciprocal rank", reciprocal_rank(model, pairs)


def synonyms(name: str, model: ifsm.Model, data: Path) -> Figures:
    listed = sorted(
        Thesaurus(data / f"thesauri/{name}.tsv", thesaurus.sentences_of(model)).synonyms
    )
    # In a thesaurus, a label's first capital marks no name.
    pairs = [[label.lower() if label[1:].islower() else label for label in own] for own in listed]
    vocabulary = model.parts.vocabulary
    terms = np.transpose(vocabulary.pairs(pairs, "n")).tolist()
    known = [p for p, own in zip(pairs, terms, strict=True) if all(map(vocabulary.count, own))]
    yield "synonyms known", len(known) / len(pairs)
    yield "reciprocal rank", reciprocal_rank(model, [Pair(*pair, None, None, 0) for pair in known])


def medicine(model: ifsm.Model, data: Path) -> Figures:
    places = thesaurus.read_mesh(data / "domain/mesh-2021.tsv.gz")
    uses = thesaurus.count_uses(places, thesaurus.sentences_of(model))
    yield "MeSH precision", next(thesaurus.precision_rows(model, places, uses))["MeSH precision"]
    for name in ("Bio-SimLex", "UMNSRS-sim"):
        row = thesaurus.rating_row(model, load_gold(data / f"domain/{name}.txt"))
        yield name, row["Spearman, unknown at the median"]


def key_terms(name: str, model: ifsm.Model, data: Path) -> Figures:
    gold = AnnotatedTerms.read(data / f"terms/{name}-terms.tsv")
    figures = gold.judged(term.term for term in model.terms(None))
    yield from zip(("precision of key terms", "F1 of key terms"), figures, strict=True)


def without_a_model(data: Path) -> Figures:
    yield "diagnoses, reciprocal rank", phenotypes.headline(data / "collections")
    rated = documents.read_sts(data / "documents")
    yield "STS dev", pearson(next(documents.ifsm_scores(rated, []))[1], rated.ratings)
    for name, task in search.tasks(data).items():
        yield name, task.of_ifsm(DocumentIndex(task.documents))
    yield "triples, F1", extraction.headline(data / "triples/en_ewt-ud-dev.conllu")


# Each model's corpus, under DATA, and its figures.
MODELS: dict[str, tuple[str | None, Callable[[ifsm.Model, Path], Figures]]] = {
    "default": (None, general_english),
    "corpus-only": (None, general_words),
    "paper": (None, general_words),
    "postgres": ("{postgres}", postgres_pairs),
    "business": ("corpora/business.jsonl.xz", partial(synonyms, "stw")),
    "economics": ("corpora/economics.jsonl.xz", partial(synonyms, "stw")),
    "astronomy": ("corpora/astronomy.jsonl.xz", partial(synonyms, "uat")),
    "trials": ("corpora/trials.jsonl.xz", medicine),
    "dressage": ("terms/dressage.jsonl.xz", partial(key_terms, "dressage")),
    "wind": ("terms/wind.jsonl.xz", partial(key_terms, "wind")),
}
NO_MODEL = "others"


def built(name: str, data: Path, postgres: Path, runs: Path, overrides: list[str]) -> ifsm.Model:
    if (corpus := MODELS[name][0]) is None:
        return ifsm.run(name, out=runs / name, overrides=overrides)
    path = data / corpus.format(postgres=postgres.absolute())
    return ifsm.run(corpus=path, out=runs / name, overrides=overrides)


def main(
    data: Path,
    postgres: Path,
    runs: Path = Path("runs"),
    only: Annotated[list[str] | None, typer.Option(help=", ".join([*MODELS, NO_MODEL]))] = None,
    overrides: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    warnings.simplefilter("ignore", ifsm.InputWarning)
    for name in only or [*MODELS, NO_MODEL]:
        if name == NO_MODEL:
            figures = without_a_model(data)
        else:
            figures = MODELS[name][1](built(name, data, postgres, runs, overrides or []), data)
        for figure, value in figures:
            print(name, figure, f"{value:.4f}", sep="\t", flush=True)


if __name__ == "__main__":
    typer.run(main)
