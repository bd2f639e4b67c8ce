"""Parquet files, and Arrow's lists as ragged arrays."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ifsm.base.arrays import Ints, Ragged, Strings
from ifsm.base.partitions import in_ranges
from ifsm.base.storage import replacing

ROWS_IN_GROUP = 1 << 17
GROUPS_READ_AT_ONCE = 4
PARTS_SUMMED_AT_ONCE = 32
_SUMS = pl.col("frequency").sum(), pl.col("sentence").min()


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
        del first
        for table in tables:
            writer.write_table(table, ROWS_IN_GROUP)


def summed(parts: Sequence[Path | pl.LazyFrame], *keys: str) -> pl.DataFrame:
    """The total `frequency` and the first `sentence` of each key, sorted."""
    totals = list(partial_sums(parts, *keys))
    return (totals[0] if len(totals) == 1 else _sum(pl.concat(totals).lazy(), keys)).sort(keys)


def summed_in_ranges(
    parts: Iterable[pl.DataFrame], scratch: Path, *keys: str, leading: pl.Expr | None = None
) -> Iterator[pl.DataFrame]:
    """As `summed`, a range at a time: of the first key, or of `leading`, which sorts alike."""
    ranges = in_ranges(parts, pl.col(keys[0]) if leading is None else leading, scratch)
    return (_sum(rows.lazy(), keys).sort(keys) for rows in ranges)


def summed_by_number(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    """As `summed`, for a key that is a number. Sorting those is twice as quick as hashing them."""
    return rows.sort(key).group_by(key, maintain_order=True).agg(_SUMS)


def partial_sums(parts: Sequence[Path | pl.LazyFrame], *keys: str) -> Iterator[pl.DataFrame]:
    """The sums of a few parts at a time."""
    for start in range(0, len(parts), PARTS_SUMMED_AT_ONCE):
        some = parts[start : start + PARTS_SUMMED_AT_ONCE]
        frames = (pl.scan_parquet(p, glob=False) if isinstance(p, Path) else p for p in some)
        yield _sum(pl.concat(frames), keys)


def _sum(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    return rows.group_by(keys).agg(_SUMS).collect()


def read_in_batches(path: Path, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """There is always a first, even if it is empty."""
    file = pq.ParquetFile(path)
    groups = range(file.num_row_groups)
    for start in groups[::GROUPS_READ_AT_ONCE] or [0]:
        yield file.read_row_groups(groups[start : start + GROUPS_READ_AT_ONCE], columns)


def as_lists(ragged: Ragged) -> pa.Array:
    return pa.ListArray.from_arrays(ragged.offsets.astype(np.int32), ragged.values)


def as_ragged(column: pa.ChunkedArray) -> Ragged:
    lists = column.combine_chunks()
    offsets = lists.offsets.to_numpy().astype(np.int64)
    return Ragged(offsets - offsets[0], lists.flatten().to_numpy())


def as_text(strings: Strings) -> pa.Array:
    buffers = map(pa.py_buffer, (strings.offsets.astype(np.int64), strings.utf8))
    return pa.LargeStringArray.from_buffers(len(strings), *buffers)


def as_strings(column: pl.Series) -> Strings:
    """As `Strings.of`, without a Python string for each."""
    texts = column.rechunk().to_arrow().cast(pa.large_string())
    _, offsets, utf8 = texts.buffers()
    ends = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return Strings(ends - ends[0], np.frombuffer(utf8 or b"", np.uint8)[ends[0] : ends[-1]])


def positions(wanted: Strings | pa.Array, among: Strings) -> Ints:
    """The index of each wanted string among distinct ones, or -1."""
    if isinstance(wanted, Strings) and _are_same(wanted, among):
        return np.arange(len(among), dtype=np.int32)
    texts = as_text(wanted) if isinstance(wanted, Strings) else wanted
    found: Ints = pc.index_in(texts, as_text(among)).fill_null(-1).to_numpy()
    return found


def _are_same(a: Strings, b: Strings) -> bool:
    return np.array_equal(a.offsets, b.offsets) and np.array_equal(a.utf8, b.utf8)
