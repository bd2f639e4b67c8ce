"""Section 4.1: the corpus's surface triples, with its words, relations and example sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import Ints
from ifsm.corpus.terms import Term
from ifsm.corpus.triples import Relation, Triple

KEYS = {"words": Term._fields, "surface": Triple._fields, "relations": Relation._fields}
SHARDS_MERGED_AT_ONCE = 32


def _rows(text_columns: Iterable[str], *number_columns: str) -> pa.DataType:
    text = [(name, pa.string()) for name in text_columns]
    return pa.list_(pa.struct([*text, *((name, pa.int64()) for name in number_columns)]))


# A shard has one row for each piece of the corpus. Its sentences are numbered within the piece.
SHARD_SCHEMA = pa.schema(
    {
        "piece": pa.string(),
        "totals": _rows(["name"], "count"),
        "drops": _rows(["name"], "count"),
        "words": _rows(KEYS["words"], "frequency"),
        "surface": _rows(KEYS["surface"], "frequency", "sentence"),
        "relations": _rows(KEYS["relations"], "frequency", "sentence"),
        "sentences": _rows(["text", "source"]),
    }
)


@dataclass(frozen=True)
class Extracted:
    tables: dict[str, pl.DataFrame]
    """`words`, `surface` and `relations`."""
    cited: Ints
    """Which of all the shards' sentences the tables' `sentence` columns count through."""
    totals: Counter[str]
    drops: Counter[str]


def merge_shards(shards: Iterable[pl.DataFrame]) -> Extracted:
    """Sum the counts, and keep the first example of each triple and relation."""
    merged: dict[str, list[pl.DataFrame]] = {name: [] for name in KEYS}
    counters: dict[str, Counter[str]] = {"totals": Counter(), "drops": Counter()}
    sentences_before = 0
    remaining = iter(shards)
    while batch := list(islice(remaining, SHARDS_MERGED_AT_ONCE)):
        pieces = pl.concat(batch)
        sizes = pieces["sentences"].list.len().cast(pl.Int64)
        pieces = pieces.with_columns(first=sentences_before + sizes.cum_sum() - sizes)
        sentences_before += int(sizes.sum())
        for name, parts in merged.items():
            parts.append(_summed(_unpacked(pieces, name), name))
            # Merging only once the newer parts outweigh the first keeps the work near linear.
            if sum(map(len, parts[1:])) > len(parts[0]):
                parts[:] = [_summed(pl.concat(parts), name)]
        for name, counter in counters.items():
            for what, count in _unpacked(pieces, name).iter_rows():
                counter[what] += count

    tables = {
        name: _summed(pl.concat(parts), name).sort(KEYS[name]) for name, parts in merged.items()
    }
    citing = ("surface", "relations")
    cited = np.unique(np.concatenate([tables[name]["sentence"].to_numpy() for name in citing]))
    for name in citing:
        numbers = np.searchsorted(cited, tables[name]["sentence"].to_numpy()).astype(np.int32)
        tables[name] = tables[name].with_columns(sentence=numbers)
    return Extracted(tables, cited, counters["totals"], counters["drops"])


def cited_sentences(shards: Iterable[pl.DataFrame], cited: Ints) -> Iterator[pl.DataFrame]:
    before = 0
    for shard in shards:
        sentences = _unpacked(shard.with_columns(first=0), "sentences")
        start, end = np.searchsorted(cited, [before, before + len(sentences)])
        yield sentences[cited[start:end] - before]
        before += len(sentences)


def _unpacked(pieces: pl.DataFrame, name: str) -> pl.DataFrame:
    rows = pieces.select(name, "first").filter(pl.col(name).list.len() > 0)
    rows = rows.explode(name).unnest(name)
    if "sentence" in rows.columns:
        rows = rows.with_columns(pl.col("sentence") + pl.col("first"))
    return rows.drop("first")


def _summed(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    first_example = [pl.col("sentence").min()] if "sentence" in rows.columns else []
    return rows.group_by(KEYS[name]).agg(pl.col("frequency").sum(), *first_example)
