"""The encoder's vector for each term, as the corpus writes it."""

from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base import digests
from ifsm.base.arrays import Floats, largest
from ifsm.neural import encoder
from ifsm.settings import Section
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.manifest import Report

TERMS_IN_PART = 2_000
# Rarer terms than these get no vector, so that the work is bounded.
MOST_TERMS = 100_000
# Vectors are stored in 8 bits. Hardly any of their numbers is beyond a quarter.
SCALE = 500


class Settings(Section):
    model: str

    def folder(self) -> Path | None:
        return encoder.locate(self.model) if self.model else None


def build(job: Job[Path | None]) -> Report:
    """The setting is the encoder's folder, or None for no encoder."""
    if job.settings is None:
        return Report({})
    terms = job.frame(terms_step.STEP, "terms").with_row_index("row")
    chosen = terms[np.sort(largest(terms["frequency"].to_numpy(), MOST_TERMS))]
    parts = chosen.select("row", "written").iter_slices(TERMS_IN_PART)
    tasks = ((job.settings, *part.to_dict(as_series=False).values()) for part in parts)
    return Report({"terms": job.write_parts("vectors", _vectors, tasks)[1]})


def _vectors(folder: Path, rows: list[int], texts: list[str]) -> pl.DataFrame:
    vectors = (SCALE * encoder.load_encoder(folder).vectors(texts)).round().clip(-127, 127)
    return pl.DataFrame({"term": np.array(rows, np.int32), "vector": vectors.astype(np.int8)})


def vectors_of(parts: list[Path], terms: int, width: int) -> Floats:
    """A row for each term, of zeros if it has no vector."""
    vectors = np.zeros((terms, width), np.float32)
    for part in (pl.read_parquet(path, glob=False) for path in parts):
        vectors[part["term"].to_numpy()] = part["vector"].to_numpy() / np.float32(SCALE)
    return vectors


def identity(folder: Path | None) -> list[str]:
    return list(map(digests.of_path, encoder.files_in(folder))) if folder else []


STEP = Step("encode", build, (terms_step.STEP,), identity=identity)
