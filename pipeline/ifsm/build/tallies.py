"""Merging the tallies of a corpus's parts into its tables."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import Ints
from ifsm.corpus.lemmas import Lemma
from ifsm.corpus.triples import Relation, Triple

KEYS = {"words": Lemma._fields, "surface": Triple._fields, "relations": Relation._fields}
TALLIES_MERGED_AT_ONCE = 32


def _rows(text_columns: Iterable[str], *number_columns: str) -> pa.DataType:
    text = [(name, pa.string()) for name in text_columns]
    return pa.list_(pa.struct([*text, *((name, pa.int64()) for name in number_columns)]))


# One row for a part of the corpus. Its sentences are numbered within the part.
TALLY = pa.schema(
    {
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
    """Which of all the tallies' sentences the tables' `sentence` columns count through."""
    totals: Counter[str]
    drops: Counter[str]


def merge_tallies(tallies: Iterable[pl.DataFrame]) -> Extracted:
    """Sum the counts, and keep the first example of each triple and relation."""
    merged: dict[str, list[pl.DataFrame]] = {name: [] for name in KEYS}
    counters: dict[str, Counter[str]] = {"totals": Counter(), "drops": Counter()}
    sentences_before = 0
    remaining = iter(tallies)
    while batch := list(islice(remaining, TALLIES_MERGED_AT_ONCE)):
        nested = pl.concat(batch)
        sizes = nested["sentences"].list.len().cast(pl.Int64)
        nested = nested.with_columns(first=sentences_before + sizes.cum_sum() - sizes)
        sentences_before += int(sizes.sum())
        for name, parts in merged.items():
            parts.append(_summed(_unpacked(nested, name), name))
            # Merging only once the newer parts outweigh the first keeps the work near linear.
            if sum(map(len, parts[1:])) > len(parts[0]):
                parts[:] = [_summed(pl.concat(parts), name)]
        for name, counter in counters.items():
            for what, count in _unpacked(nested, name).iter_rows():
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


def cited_sentences(tallies: Iterable[pl.DataFrame], cited: Ints) -> Iterator[pl.DataFrame]:
    before = 0
    for tally in tallies:
        sentences = _unpacked(tally.with_columns(first=0), "sentences")
        start, end = np.searchsorted(cited, [before, before + len(sentences)])
        yield sentences[cited[start:end] - before]
        before += len(sentences)


def _unpacked(nested: pl.DataFrame, name: str) -> pl.DataFrame:
    rows = nested.select(name, "first").filter(pl.col(name).list.len() > 0)
    rows = rows.explode(name).unnest(name)
    if "sentence" in rows.columns:
        rows = rows.with_columns(pl.col("sentence") + pl.col("first"))
    return rows.drop("first")


def _summed(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    first_example = [pl.col("sentence").min()] if "sentence" in rows.columns else []
    return rows.group_by(KEYS[name]).agg(pl.col("frequency").sum(), *first_example)
