"""The encoder's vector for each term, as the corpus writes it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, largest
from ifsm.neural import encoder
from ifsm.neural.vectors import digest, restored, stored
from ifsm.settings import Section
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.manifest import Report

TERMS_IN_PART = 2_000
# Rarer terms than these get no vector, so that the work is bounded.
MOST_TERMS = 100_000
FEWEST_USES_UNLESS_NOUN = 3


class Settings(Section):
    model: str

    def folder(self) -> Path | None:
        return encoder.locate(self.model) if self.model else None


def build(job: Job[Path | None]) -> Report:
    """The setting is the encoder's folder, or None for no encoder."""
    if job.settings is None:
        return Report({})
    terms = job.frame(terms_step.STEP, "terms").with_row_index("row")
    terms = terms.filter((pl.col("pos") == "n") | (pl.col("frequency") >= FEWEST_USES_UNLESS_NOUN))
    chosen = terms[np.sort(largest(terms["frequency"].to_numpy(), MOST_TERMS))]
    starts = range(0, max(len(chosen), 1), TERMS_IN_PART)
    parts = (chosen.select("row", "written").slice(start, TERMS_IN_PART) for start in starts)
    tasks = ((job.settings, *part.to_dict(as_series=False).values()) for part in parts)
    return Report({"terms": job.write_parts("vectors", _vectors, tasks)[1]})


def _vectors(folder: Path, rows: list[int], texts: list[str]) -> pl.DataFrame:
    vectors = stored(encoder.load_encoder(folder).vectors(texts))
    return pl.DataFrame({"term": np.array(rows, np.int32), "vector": vectors})


def vectors_of(parts: Sequence[Path], terms: int) -> Floats:
    """A row for each term, of zeros if it has no vector."""
    vectors = np.zeros((terms, encoder.WIDTH), np.float32)
    for part in (pl.read_parquet(path, glob=False) for path in parts):
        vectors[part["term"].to_numpy()] = restored(part["vector"].to_numpy())
    return vectors


STEP = Step("encode", build, (terms_step.STEP,), identity=lambda folder: folder and digest(folder))
