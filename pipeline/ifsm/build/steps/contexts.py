"""The contexts in which a corpus uses each of its words, such as "object of: chase"."""

import numpy as np
import polars as pl

from ifsm.base.arrays import Ragged, Strings
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract
from ifsm.build.usage import Contexts, context_label
from ifsm.store.manifest import Report


def build(job: Job[None]) -> Report:
    contexts = find_contexts(*(job.frame(extract.STEP, table) for table in ("words", "relations")))
    job.save(contexts)
    return Report({"contexts": len(contexts.labels)})


def find_contexts(words: pl.DataFrame, relations: pl.DataFrame) -> Contexts:
    def seen_from(side: int, own: str, other: str) -> pl.DataFrame:
        label = context_label(side, pl.col(other).str.to_lowercase().str.replace_all("_", " "))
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


STEP = Step("contexts", build, (extract.STEP,))
