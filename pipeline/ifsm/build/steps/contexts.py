"""The contexts in which a corpus uses each of its words, such as "object of: chase"."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, Ragged, Strings
from ifsm.base.sparse import Matrix, from_ragged, row_of_entries, with_data
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract
from ifsm.store.manifest import Report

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
    of_word: Ragged
    """The contexts of each row of the `words` table, as numbers of labels."""
    frequency: Floats
    sentences: Ints
    """An example for each value of `of_word`."""
    labels: Strings

    @cached_property
    def counts(self) -> Matrix:
        return from_ragged(self.of_word, self.frequency, len(self.labels))


def build(job: Job[None]) -> Report:
    contexts = find_contexts(*(job.frame(extract.STEP, table) for table in ("words", "relations")))
    job.save(contexts)
    return Report({"contexts": len(contexts.labels)})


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
    return Contexts(
        Ragged.from_pairs(entries["row"].to_numpy(), entries["column"].to_numpy(), len(words)),
        entries["frequency"].to_numpy().astype(np.float32),
        entries["sentence"].to_numpy(),
        Strings.of(labels["label"]),
    )


def positive_pmi(counts: Matrix, background: Matrix | None = None) -> Matrix:
    """How much likelier each context is in its row than in `background`, as a positive log."""
    smoothed = (counts if background is None else background).sum(axis=0) ** CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[row_of_entries(counts)] * smoothed[counts.indices]
    return with_data(counts, np.log(counts.data * smoothed.sum() / expected).clip(min=0))


STEP = Step("contexts", build, (extract.STEP,))
