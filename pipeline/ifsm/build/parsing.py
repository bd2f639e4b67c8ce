"""The extract stage in shards, each of which is a checkpoint.

A shard holds the tallies of some pieces of the corpus. A piece that an earlier run in the same
folder has parsed is copied from there, so adding a file parses only that file.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base import digests
from ifsm.base.notices import progress_bar
from ifsm.base.storage import load_arrays
from ifsm.build.job import Job, write_tables
from ifsm.build.steps.extract import SHARD_SCHEMA, cited_sentences, merge_shards
from ifsm.corpus.extraction import Extractor
from ifsm.corpus.inputs import CHARACTERS_IN_PIECE, Corpus, Piece
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.folder import finished_record
from ifsm.store.manifest import Report

SHARDS_FOLDER = "shards"


def build_extract(job: Job, corpus: Corpus, model: Path, method: str) -> Report:
    """`method` is the fingerprint of everything but the text that decides a piece's tally."""
    corpus, size = corpus.checked()
    earlier = _earlier_pieces(job.folder.parent)
    shards: list[Path] = []
    parsed = 0

    def tasks() -> Iterator[tuple[Any, ...]]:
        for pieces in _packed(corpus.pieces()):
            keys = [digests.of_value([method, piece.digest]) for piece in pieces]
            work = [(key, earlier.get(key, piece)) for key, piece in zip(keys, pieces, strict=True)]
            shards.append(job.folder / SHARDS_FOLDER / f"{len(shards):06d}.parquet")
            weight = sum(piece.size for piece in pieces)
            if all(earlier.get(key) == shards[-1] for key in keys):
                bar.update(weight)
            else:
                yield shards[-1], work, weight, job.inputs["lexicon"], model

    with progress_bar("parse", size, " chars") as bar:
        for weight, newly_parsed in job.workers.map(_write_shard, tasks()):
            bar.update(weight)
            parsed += newly_parsed

    def read_shards() -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(shard, glob=False) for shard in shards)

    extracted = merge_shards(read_shards())
    for name, table in extracted.tables.items():
        job.write(name, table)
    write_tables(cited_sentences(read_shards(), extracted.cited), job.folder / "sentences.parquet")
    counts = {
        "sources": len(corpus.sources),
        "pieces parsed": parsed,
        **extracted.totals,
        "surface triples": len(extracted.tables["surface"]),
        "relations": len(extracted.tables["relations"]),
    }
    return Report(counts, dict(extracted.drops), corpus.left_out)


def _packed(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Pieces in shards, so that thousands of small files do not make thousands of checkpoints."""
    shard: list[Piece] = []
    size = 0
    for piece in pieces:
        shard.append(piece)
        size += piece.size
        if size >= CHARACTERS_IN_PIECE:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _earlier_pieces(stages: Path) -> dict[str, Path]:
    """The shard that holds each piece parsed so far, by the piece's key."""
    found = {}
    for shards in sorted(stages.glob(f"*/{SHARDS_FOLDER}"), key=lambda path: path.stat().st_mtime):
        finished_record(shards.parent)  # removes shards that were damaged since
        for shard in shards.glob("*.parquet"):
            try:
                keys = pq.ParquetFile(shard).read(["piece"])["piece"].to_pylist()
            except (OSError, pa.ArrowException):
                continue
            found.update(dict.fromkeys(keys, shard))
    return found


def _write_shard(
    path: Path, work: list[tuple[str, Piece | Path]], weight: int, lexicon: Path, model: Path
) -> tuple[int, int]:
    earlier = {
        source: pq.ParquetFile(source).read() for _, source in work if isinstance(source, Path)
    }
    rows = []
    for key, source in work:
        if isinstance(source, Path):
            shard = earlier[source]
            rows.append(shard.slice(shard["piece"].index(key).as_py(), 1).cast(SHARD_SCHEMA))
        else:
            tally = _extractor(lexicon, model).tally(source)
            rows.append(pa.Table.from_pylist([{"piece": key, **tally.as_row()}], SHARD_SCHEMA))
    write_tables([pa.concat_tables(rows)], path)
    return weight, sum(isinstance(source, Piece) for _, source in work)


@lru_cache(maxsize=1)
def _extractor(lexicon: Path, model: Path) -> Extractor:
    return Extractor(load_arrays(Lexicon, lexicon / "arrays"), model)
