"""Parquet files, and Arrow's lists as ragged arrays."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.arrays import Ragged
from ifsm.base.storage import replacing

ROWS_IN_GROUP = 1 << 17
PARTS_SUMMED_AT_ONCE = 64


def write_tables(parts: Iterable[pa.Table | pl.DataFrame], path: Path) -> None:
    """Write one or more tables with the same columns as one Parquet file."""
    tables = (part if isinstance(part, pa.Table) else part.to_arrow() for part in parts)
    first = next(tables)
    # Only text gains enough from a dictionary to repay the time.
    has_text = any("string" in str(field.type) for field in first.schema)
    with (
        replacing(path) as stream,
        pq.ParquetWriter(
            stream, first.schema, compression="zstd", use_dictionary=has_text
        ) as writer,
    ):
        writer.write_table(first, ROWS_IN_GROUP)
        for table in tables:
            writer.write_table(table, ROWS_IN_GROUP)


def summed(parts: Sequence[Path | pl.LazyFrame], *keys: str) -> pl.DataFrame:
    """The total `frequency` and the first `sentence` of each key, sorted."""
    while True:
        frames = [pl.scan_parquet(p, glob=False) if isinstance(p, Path) else p for p in parts]
        totals = [
            pl.concat(frames[start : start + PARTS_SUMMED_AT_ONCE])
            .group_by(keys)
            .agg(pl.col("frequency").sum(), pl.col("sentence").min())
            .collect()
            for start in range(0, len(frames), PARTS_SUMMED_AT_ONCE)
        ]
        if len(totals) == 1:
            return totals[0].sort(keys)
        parts = [total.lazy() for total in totals]


def as_lists(ragged: Ragged) -> pa.Array:
    return pa.ListArray.from_arrays(ragged.offsets.astype(np.int32), ragged.values)


def as_ragged(column: pa.ChunkedArray) -> Ragged:
    lists = column.combine_chunks()
    offsets = lists.offsets.to_numpy().astype(np.int64)
    return Ragged(offsets - offsets[0], lists.flatten().to_numpy())
