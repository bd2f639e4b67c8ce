"""Tables that are too large for memory, a range of their keys at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import partitions

ROWS_AT_ONCE = 1_500_000
RANGES = 256
SAMPLED_KEYS = 50_000

Piece = tuple[int, int, int]
"""Its place in the file, its bytes and its rows."""


def in_ranges(
    frames: Iterable[pl.DataFrame], key: pl.Expr, scratch: Path
) -> Iterator[pl.DataFrame]:
    """The rows of one or more frames, so that those of a key come together and lower keys first.

    The frames are all read before this returns. If they are large, they wait in a file in
    `scratch` that has no name, and so is gone however the process ends.
    """
    batches = _batches(frames)
    if len(first := next(batches)) <= ROWS_AT_ONCE:
        return iter([first])
    keys = first.gather_every(len(first) // SAMPLED_KEYS + 1).select(key).to_series()
    bounds = keys.sort().gather_every(len(keys) // RANGES + 1).unique().sort()
    scratch.mkdir(parents=True, exist_ok=True)
    file = TemporaryFile(dir=scratch)  # noqa: SIM115 (`_read_back` closes it)
    pieces: dict[int, list[Piece]] = defaultdict(list)

    def set_aside(batch: pl.DataFrame) -> None:
        ranged = batch.with_columns(_range=bounds.search_sorted(batch.select(key).to_series()))
        for (number,), own in ranged.partition_by(
            "_range", as_dict=True, include_key=False
        ).items():
            content = _packed(own)
            pieces[number].append((file.tell(), file.write(content), len(own)))

    set_aside(first)
    schema = first.schema
    del first
    deque(map(set_aside, batches), maxlen=0)
    return _read_back(file, [pieces[number] for number in sorted(pieces)], schema)


def _batches(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """All but the last have more than `ROWS_AT_ONCE` rows."""
    waiting: list[pl.DataFrame] = []
    for frame in frames:
        waiting.append(frame)
        if sum(map(len, waiting)) > ROWS_AT_ONCE:
            yield pl.concat(waiting, rechunk=True)
            waiting = []
    if waiting:
        yield pl.concat(waiting, rechunk=True)


def _packed(piece: pl.DataFrame) -> pa.Buffer:
    """Arrow's own writer and reader take a third of Polars' time for a small piece."""
    table, sink = piece.to_arrow(), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
        stream.write_table(table)
    return sink.getvalue()


def _read_back(
    file: IO[bytes], ranges: list[list[Piece]], schema: pl.Schema
) -> Iterator[pl.DataFrame]:
    def read(start: int, size: int, _: int) -> pa.Table:
        file.seek(start)
        return pa.ipc.open_stream(file.read(size)).read_all()

    with file:
        rows = np.array([sum(rows for *_, rows in pieces) for pieces in ranges], float)
        for numbers in partitions(rows, ROWS_AT_ONCE):
            tables = (read(*piece) for n in numbers for piece in ranges[n])
            yield pl.DataFrame(pa.concat_tables(tables)).rechunk().cast(schema)
