"""Document search beside bm25s, MiniLM and their sum.

Usage: python -m scripts.evaluations.search DATA [--models FOLDER] [--vary]

DATA holds retrieval/ and documents/banking77-train.csv. With --models, a model of each retrieval
collection is built in FOLDER, to show what its thesaurus adds. --vary changes each weight.
"""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

import ifsm
from ifsm.base.arrays import largest
from ifsm.documents.hybrid import Weights
from scripts.benchmarks.timing import IFSM, quietly
from scripts.support.retrieval import HITS, Collection
from scripts.support.search_peers import Peers

COLLECTIONS = ("cranfield", "med")
ONE_QUERY_IN = 10


class Task(NamedTuple):
    documents: list[str]
    queries: list[str]
    score: Callable[[Sequence[Sequence[int]]], float]
    """Of each query's first hits."""

    def of_ifsm(self, index: ifsm.DocumentIndex, measure: str | None = None) -> float:
        """A query without a usable word has no hits."""
        hits = (
            index.search(own, measure, HITS) if index.is_usable(own, measure or "hybrid") else []
            for own in self.queries
        )
        return self.score([[id for id, _ in own] for own in hits])

    def of_peers(self) -> dict[str, float]:
        peers, hits = Peers(self.documents), {}
        for query in self.queries:
            for name, scores in peers.scores(query).items():
                hits.setdefault(name, []).append(largest(scores, HITS).tolist())
        return {name: self.score(own) for name, own in hits.items()}


def intents(questions: Path) -> Task:
    """How often a question's best match among the others has its intent."""
    with questions.open(encoding="utf-8", newline="") as file:
        texts, labels = map(np.array, zip(*list(csv.reader(file))[1:], strict=True))
    is_query = np.arange(len(texts)) % ONE_QUERY_IN == 0
    stored, wanted = labels[~is_query], labels[is_query]

    def accuracy(hits: Sequence[Sequence[int]]) -> float:
        pairs = zip(hits, wanted, strict=True)
        return float(np.mean([bool(own) and stored[own[0]] == label for own, label in pairs]))

    return Task(texts[~is_query].tolist(), texts[is_query].tolist(), accuracy)


def tasks(data: Path) -> dict[str, Task]:
    read = {name: Collection.read(data / "retrieval", name) for name in COLLECTIONS}
    found = {name: Task(own.documents, own.queries, own.ndcg) for name, own in read.items()}
    return found | {"banking77": intents(data / "documents/banking77-train.csv")}


def weigh(index: ifsm.DocumentIndex, weights: Weights) -> ifsm.DocumentIndex:
    searcher = index._searcher
    index._searcher = replace(searcher, hybrid=replace(searcher.hybrid, weights=weights))
    return index


def variations() -> Iterator[tuple[str, Weights]]:
    for field in fields(Weights):
        if field.name != "thesaurus":
            for factor in (0.5, 1.5):
                value = type(field.default)(factor * field.default)
                yield f"{field.name} = {value:g}", Weights(**{field.name: value})
    yield "no near words", Weights(near=0)
    yield "no first hits", Weights(feedback=0)


def main(data: Path, models: Path | None = None, vary: bool = False) -> None:
    def show(name: str, figures: Sequence[float]) -> None:
        print(name, *(f"{own:.3f}" for own in figures), sep="\t", flush=True)

    found = tasks(data)
    print("method", *found, sep="\t")
    indexes = [(task, ifsm.DocumentIndex(task.documents)) for task in found.values()]
    show("hybrid", [task.of_ifsm(index) for task, index in indexes])
    if models:
        for name in COLLECTIONS:
            corpus = data / f"retrieval/{name}.jsonl.xz"
            quietly(IFSM, "run", "--corpus", corpus, "--out", models / name)
        own = ((found[name], models / name) for name in COLLECTIONS)
        show("with a model", [t.of_ifsm(ifsm.DocumentIndex(t.documents, model=m)) for t, m in own])
    peers = [task.of_peers() for task in found.values()]
    for name in peers[0]:
        show(name, [own[name] for own in peers])
    for name, weights in variations() if vary else ():
        show(name, [task.of_ifsm(weigh(index, weights)) for task, index in indexes])


if __name__ == "__main__":
    typer.run(main)
