"""The tree of each passage. spaCy sees only the texts that have no stored tree.

A tree's key is made of its text, the spaCy model and `parser.versions`, and nothing else. So when
this step runs again, after a change of files or of code, it mostly copies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field

from ifsm.base import digests
from ifsm.base.arrow import write_tables
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import progress_bar
from ifsm.corpus.parsing import parser
from ifsm.settings import Section
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import read
from ifsm.store.folder import sound_parts
from ifsm.store.manifest import Report
from ifsm.store.schemas import TREES

KEY_BYTES = 16
# The stored trees of this many parts are fetched together, and held in memory.
PARTS_AT_ONCE = 100
_SLOTS = (pl.col("triple").struct[slot] for slot in ("noun1", "verb", "noun2"))
# The tokens of a row of `sentences_of_part`. Those of a counted triple count from 1.
WORDS = (
    pl.when(pl.col("triple").is_null()).then("words").otherwise(pl.concat_list(pl.lit(""), *_SLOTS))
)


class Settings(Section):
    model: str = Field(min_length=1)


@dataclass(frozen=True)
class Parsing:
    model: Path
    other_runs: Sequence[Path] = ()
    """Run folders whose trees may be copied, beside this run's own."""

    @cached_property
    def method(self) -> str:
        return digests.of_value([digests.of_path(self.model), *parser.versions(self.model)])


def build(job: Job[Parsing]) -> Report:
    model, folders = job.settings.model, [job.folder.parents[1], *job.settings.other_runs]
    files = [file for folder in folders for file in sound_parts(folder, "trees")]
    stored = {file: pq.ParquetFile(file).read(["key"])["key"].to_pylist() for file in files}
    parts = enumerate(job.parts(read.STEP, "passages"))
    missing = [(path, out) for n, path in parts if not (out := job.part("trees", n)).exists()]
    counts = {"passages parsed": 0, "trees reused": 0}

    def tasks() -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(missing), PARTS_AT_ONCE):
            batch = missing[start : start + PARTS_AT_ONCE]
            keyed = {out: _keyed_texts(path, job.settings.method) for path, out in batch}
            trees = _stored_trees(stored, {key for texts in keyed.values() for key, _ in texts})
            row_of = {key: row for row, key in enumerate(trees["key"].to_pylist())}
            for out, texts in keyed.items():
                keys, new = [key for key, _ in texts], {k: t for k, t in texts if k not in row_of}
                known = trees.take(pa.array([row_of[k] for k in keys if k in row_of], "int64"))
                counts["passages parsed"] += len(new)
                counts["trees reused"] += len(known)
                if new:
                    yield out, keys, known, new, model
                else:
                    write_tables([known], out)
                    bar.update()

    with progress_bar("parse", len(missing), "part") as bar:
        for _ in job.workers.map(_parse_part, tasks()):
            bar.update()
    return Report(counts)


def sentences_of_part(passages: Path, trees: Path) -> pl.DataFrame:
    """A row for each sentence or counted `triple`, with its tree's columns and its place."""
    rows, parsed = (pl.read_parquet(path, glob=False) for path in (passages, trees))
    row_of_tree = (rows["text"].is_not_null().cum_sum() - 1).set(rows["text"].is_null(), None)
    rows = rows.with_columns(pl.coalesce("sentences", parsed["sentences"].gather(row_of_tree)))
    return (
        rows.drop("text", "characters")
        .with_row_index("passage")
        .explode("sentences", empty_as_null=False, keep_nulls=True)
        .unnest("sentences")
    )


def _keyed_texts(passages: Path, method: str) -> list[tuple[bytes, str]]:
    texts = pq.ParquetFile(passages).read(["text"])["text"].drop_null().to_pylist()
    return [(blake2b(f"{method}{t}".encode(), digest_size=KEY_BYTES).digest(), t) for t in texts]


def _stored_trees(stored: dict[Path, list[bytes]], wanted: set[bytes]) -> pa.Table:
    found = [TREES.empty_table()]
    for file, keys in stored.items():
        if rows := {key: row for row, key in enumerate(keys) if key in wanted}:
            found.append(pq.ParquetFile(file).read().take(list(rows.values())).cast(TREES))
            wanted.difference_update(rows)
    return pa.concat_tables(found).combine_chunks()


@rare_garbage_collection()
def _parse_part(
    out: Path, keys: list[bytes], known: pa.Table, new: dict[bytes, str], model: Path
) -> None:
    """Write a row for each of `keys`, so that the trees are in the order of their texts."""
    parsed = parser.load_parser(model).parse(list(new.values()))
    sentences = [[tree.columns() for tree in trees] for trees in parsed]
    trees = pa.concat_tables([known, pa.table([list(new), sentences], schema=TREES)])
    row_of = {key: row for row, key in enumerate(trees["key"].to_pylist())}
    write_tables([trees.take([row_of[key] for key in keys])], out)


STEP = Step("parse", build, (read.STEP,), identity=lambda parsing: parsing.method)
