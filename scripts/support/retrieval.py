"""A test collection for search: documents, queries, and which are relevant to which."""

import json
import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

HITS = 10


class Collection(NamedTuple):
    documents: list[str]
    queries: list[str]
    relevant: list[set[int]]
    """For each query, places in `documents`."""

    @classmethod
    def read(cls, folder: Path, name: str) -> "Collection":
        with lzma.open(folder / f"{name}.jsonl.xz") as lines:
            rows = list(map(json.loads, lines))
        queries, judgements = (
            pl.read_csv(folder / f"{name}-{part}.tsv", separator="\t", quote_char=None)
            for part in ("queries", "judgements")
        )
        places = {int(row["id"]): place for place, row in enumerate(rows)}
        relevant = [
            set(
                map(
                    places.__getitem__,
                    judgements.filter(pl.col("relevance") > 0, query_id=own)["doc_id"],
                )
            )
            for own in queries["id"]
        ]
        return cls([row["text"] for row in rows], queries["text"].to_list(), relevant)

    def ndcg(self, hits: Iterable[Sequence[int]]) -> float:
        """Of the first ten hits of each query."""
        gains = 1 / np.log2(np.arange(HITS) + 2)
        each = [
            sum(gain for gain, hit in zip(gains, own, strict=False) if hit in wanted)
            / gains[: len(wanted)].sum()
            for own, wanted in zip(hits, self.relevant, strict=True)
        ]
        return float(np.mean(each))
