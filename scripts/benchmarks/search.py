"""Indexing and searching passages, beside the encoder alone.

Usage: python -m scripts.benchmarks.search CORPUS... --model RUN

The passages are the corpus's first paragraphs of 20 to 100 words. RUN is any built model, for the
start of `ifsm similarity`.
"""

import json
import random
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

import ifsm
from ifsm.base.arrays import largest
from ifsm.base.workers import Workers
from ifsm.cli.output import print_sections
from ifsm.neural import vectors
from ifsm.neural.encoder import LONGEST_READ, MINILM, locate
from scripts.benchmarks.timing import (
    IFSM,
    Result,
    cost_of,
    medians_in_turn,
    quietly,
    seconds,
)
from scripts.support.search_peers import Bm25, MiniLM

FEWEST_WORDS, MOST_WORDS = 20, 100
QUERIES, WORDS_IN_QUERY, ROUNDS = 100, 8, 5


def indexing(passages: list[str], folder: Path) -> tuple[float, float]:
    (file := folder.with_suffix(".json")).write_text(json.dumps([{"text": t} for t in passages]))
    return cost_of(IFSM, "documents", "index", file, "--format", "json", "--out", folder)[:2]


def searching(passages: list[str], unseen: list[str], folder: Path, model: Path) -> list[Result]:
    """No query is asked twice, so no cache of its vector helps."""
    index, bm25 = ifsm.DocumentIndex.load(folder), Bm25(passages)
    minilm = MiniLM(passages, vectors.restored(index._searcher.postings.vectors.rows))
    queries = [" ".join(text.split()[:WORDS_IN_QUERY]) for text in unseen]
    queries = random.Random(0).sample(list(filter(index.is_usable, queries)), QUERIES + 1)
    index.search(queries.pop())
    ours, dense, sparse = map(iter, [queries] * 3)
    with threadpool_limits(1):
        times = medians_in_turn(
            lambda: index.search(next(ours)),
            lambda: largest(minilm.scores(next(dense)), 10),
            lambda: largest(bm25.scores(next(sparse)), 10),
            rounds=QUERIES,
        )
    cold, other = medians_in_turn(
        partial(quietly, IFSM, "documents", "search", "--text", queries[0], "--index", folder),
        partial(quietly, IFSM, "similarity", "dog", "cat", "--model", model),
        rounds=ROUNDS,
    )
    warm, exact, words = (1000 * own for own in times)
    count = f"among {len(passages):,}"
    detail = f"{warm:.1f} against {exact:.1f} ms; bm25s takes {words:.1f}"
    return [
        Result(f"A warm query {count}, against MiniLM", detail, warm / exact, "times"),
        Result(
            f"A cold query {count}, against `similarity`",
            f"{cold:.2f} against {other:.2f} s",
            cold / other,
            "times",
        ),
    ]


def main(corpus: list[Path], model: Annotated[Path, typer.Option()], most: int = 100_000) -> None:
    lines = (own for text in ifsm.read_documents(corpus).values() for own in text.split("\n\n"))
    fitting = dict.fromkeys(own for own in lines if FEWEST_WORDS <= len(own.split()) <= MOST_WORDS)
    passages = list(islice(fitting, most + 10 * QUERIES))
    passages, unseen = passages[: -10 * QUERIES], passages[-10 * QUERIES :]
    few = passages[::10]
    with TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        (time, memory), (longer, more) = indexing(few, small), indexing(passages, large)
        encode = partial(vectors.encoded, locate(MINILM.name), few, Workers().map, LONGEST_READ)
        alone = seconds(encode)
        measured = {
            f"Indexing {len(few):,}, against encoding alone": (time, alone, "s"),
            f"Indexing {len(passages):,}, against a tenth: time": (longer, time, "s"),
            f"Indexing {len(passages):,}, against a tenth: memory": (more, memory, "GB"),
        }
        results = [
            Result(work, f"{ours:.1f} against {theirs:.1f} {unit}", ours / theirs, "times")
            for work, (ours, theirs, unit) in measured.items()
        ]
        results += searching(few, unseen, small, model) + searching(passages, unseen, large, model)
    print_sections([result.as_row() for result in results])


if __name__ == "__main__":
    typer.run(main)
