"""What the runner gives a stage to work with, and how its tables reach the disk."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.storage import load_arrays, replacing
from ifsm.build.workers import Workers
from ifsm.lexicon.lexicon import Inventory
from ifsm.settings import Config

if TYPE_CHECKING:
    import polars as pl

ROWS_IN_GROUP = 1 << 17


@dataclass(frozen=True)
class Job:
    config: Config
    folder: Path
    """The stage's own folder. It may hold parts from an interrupted attempt."""
    inputs: Mapping[str, Path]
    """The folder of each stage that this one needs."""
    workers: Workers

    def frame(self, stage: str, table: str) -> "pl.DataFrame":
        import polars as pl

        return pl.read_parquet(self.inputs[stage] / f"{table}.parquet", glob=False)

    def inventory(self) -> Inventory:
        return load_arrays(Inventory, self.inputs["senses"] / "arrays")

    def write(self, table: str, content: "pa.Table | pl.DataFrame") -> None:
        write_tables([content], self.folder / f"{table}.parquet")


def write_tables(parts: Iterable["pa.Table | pl.DataFrame"], path: Path) -> None:
    """Write one or more tables with the same columns as one Parquet file."""
    tables = (part if isinstance(part, pa.Table) else part.to_arrow() for part in parts)
    first = next(tables)
    # Only text gains enough from a dictionary to repay the time.
    text = [field.name for field in first.schema if pa.types.is_large_string(field.type)]
    with (
        replacing(path) as stream,
        pq.ParquetWriter(stream, first.schema, compression="zstd", use_dictionary=text) as writer,
    ):
        writer.write_table(first, ROWS_IN_GROUP)
        for table in tables:
            writer.write_table(table, ROWS_IN_GROUP)
