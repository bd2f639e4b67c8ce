"""The encoder's vector for each term, as the corpus writes it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, largest
from ifsm.neural import encoder
from ifsm.neural.memo import key_of
from ifsm.neural.vectors import digest, restored, stored
from ifsm.settings import Pretrained, Section
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.folder import sound_parts
from ifsm.store.manifest import Report

TERMS_IN_PART = 2_000
# Rarer terms than these get no vector, so that the work is bounded.
MOST_TERMS = 100_000
FEWEST_USES_UNLESS_NOUN = 3


class Settings(Section):
    model: Pretrained

    def folder(self) -> Path | None:
        return encoder.locate(self.model) if self.model else None


def build(job: Job[Path | None]) -> Report:
    """The setting is the encoder's folder, or None for no encoder."""
    if job.settings is None:
        return Report({})
    terms = job.frame(terms_step.STEP, "terms").with_row_index("row")
    terms = terms.filter((pl.col("pos") == "n") | (pl.col("frequency") >= FEWEST_USES_UNLESS_NOUN))
    chosen = terms[np.sort(largest(terms["frequency"].to_numpy(), MOST_TERMS))]
    prefix = digest(job.settings)
    keys = pl.Series([key_of(prefix + text) for text in chosen["written"]], dtype=pl.Binary)
    chosen = chosen.select("written", term=pl.col("row").cast(pl.Int32), key=keys)
    chosen = chosen.join(_stored(job), on="key", how="left", maintain_order="left")
    starts = range(0, max(len(chosen), 1), TERMS_IN_PART)
    tasks = ((job.settings, chosen.slice(start, TERMS_IN_PART)) for start in starts)
    reused = chosen["vector"].count()
    return Report(
        {"terms": job.write_parts("vectors", _vectors, tasks)[1], "vectors reused": reused}
    )


def _stored(job: Job[Path | None]) -> pl.DataFrame:
    """The vectors of earlier runs in this folder, by the digest of the encoder and the text."""
    schema = pl.Schema({"key": pl.Binary(), "vector": pl.Array(pl.Int8, encoder.WIDTH)})
    parts = (pl.read_parquet(p, glob=False) for p in sound_parts(job.folder.parents[1], "vectors"))
    return pl.concat([schema.to_frame(), *(own.select(*schema) for own in parts)]).unique("key")


def _vectors(folder: Path, terms: pl.DataFrame) -> pl.DataFrame:
    is_new = terms["vector"].is_null().to_numpy()
    vectors = np.zeros((len(terms), encoder.WIDTH), np.int8)
    vectors[~is_new] = terms["vector"].drop_nulls().to_numpy()
    vectors[is_new] = stored(
        encoder.load_encoder(folder).vectors(terms["written"].filter(is_new).to_list())
    )
    return terms.select("term", pl.Series("vector", vectors), "key")


def vectors_of(parts: Sequence[Path], terms: int) -> Floats:
    """A row for each term, of zeros if it has no vector."""
    vectors = np.zeros((terms, encoder.WIDTH), np.float32)
    for part in (pl.read_parquet(path, glob=False) for path in parts):
        vectors[part["term"].to_numpy()] = restored(part["vector"].to_numpy())
    return vectors


STEP = Step("encode", build, (terms_step.STEP,), identity=lambda folder: folder and digest(folder))
