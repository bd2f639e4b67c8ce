"""The contexts in which a corpus uses each of its words, such as "object of: chase"."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ifsm.base.arrays import Ints
from ifsm.base.sparse import Matrix, row_of_entries, with_data

# How a relation reads from its head, and from its dependent.
READINGS = {
    "subject": ("done by", "subject of"),
    "object": ("done to", "object of"),
    "adjective": ("described as", "describes"),
    "adverb": ("modified by", "modifies"),
    "compound": ("comes after", "comes before"),
    "owner": ("belongs to", "has"),
    "conjunct": ("listed with", "listed with"),
    "complement": ("leads to", "follows"),
}
CONTEXT_SMOOTHING = 0.75


@dataclass(frozen=True, eq=False)
class Contexts:
    counts: Matrix
    """A row for each row of the `words` table, and a column for each label."""
    sentences: Ints
    """An example for each entry of `counts`."""
    labels: list[str]


def find_contexts(words: pl.DataFrame, relations: pl.DataFrame) -> Contexts:
    def seen_from(side: int, own: str, other: str) -> pl.DataFrame:
        word = pl.col(other).str.to_lowercase().str.replace_all("_", " ")
        readings = {relation: both[side] for relation, both in READINGS.items()}
        reading = pl.col("relation").replace_strict(readings, default=None)
        with_preposition = (
            pl.format("followed by: {} {}", "relation", word),
            pl.format("completes: {} {}", word, "relation"),
        )
        label = pl.coalesce(pl.format("{}: {}", reading, word), with_preposition[side])
        return relations.select("frequency", "sentence", form=own, pos=f"{own}_pos", label=label)

    entries = (
        pl.concat([seen_from(0, "head", "dependent"), seen_from(1, "dependent", "head")])
        .join(words.select("form", "pos").with_row_index("row"), on=["form", "pos"])
        .group_by("row", "label")
        .agg(pl.col("frequency").sum(), pl.col("sentence").min())
    )
    labels = entries.select("label").unique().sort("label").with_row_index("column")
    entries = entries.join(labels, on="label").sort("row", "column")
    cells = (
        entries["row"].to_numpy().astype(np.int32),
        entries["column"].to_numpy().astype(np.int32),
    )
    counts = csr_array(
        (entries["frequency"].to_numpy().astype(np.float32), cells), shape=(len(words), len(labels))
    )
    return Contexts(counts, entries["sentence"].to_numpy(), labels["label"].to_list())


def positive_pmi(counts: Matrix, background: Matrix | None = None) -> Matrix:
    """How much likelier each context is in its row than in `background`, as a positive log."""
    smoothed = (counts if background is None else background).sum(axis=0) ** CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[row_of_entries(counts)] * smoothed[counts.indices]
    return with_data(counts, np.log(counts.data * smoothed.sum() / expected).clip(min=0))
