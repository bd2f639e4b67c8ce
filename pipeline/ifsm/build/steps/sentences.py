"""The text and source of every sentence. No other step copies the names of files."""

from pathlib import Path

import polars as pl

from ifsm.build.step import Job, Step
from ifsm.build.steps import parse, read
from ifsm.corpus.inputs import Corpus
from ifsm.store.manifest import Report


def build(job: Job[Corpus]) -> Report:
    parts = zip(job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees"), strict=True)
    return Report({"rows": job.write_parts("sentences", _sentences, parts)[1]})


def _sentences(passages: Path, trees: Path) -> pl.DataFrame:
    tokens = parse.sentences_of_part(passages, trees).with_row_index().explode("words", "spaces")
    spaced = pl.col("words") + pl.when("spaces").then(pl.lit(" ")).otherwise(pl.lit(""))
    triple = pl.concat_str(
        [pl.col("triple").struct[s] for s in ("noun1", "verb", "noun2")], separator=" "
    )
    return (
        tokens.group_by("index", maintain_order=True)
        .agg(
            text=pl.coalesce(triple.first(), spaced.str.join().str.strip_chars()),
            source=pl.concat_str("source", "place", separator=", ", ignore_nulls=True).first(),
        )
        .drop("index")
    )


STEP = Step("sentences", build, (read.STEP, parse.STEP), identity=read.names)
