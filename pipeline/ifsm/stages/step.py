"""How a step is declared, and what the runner gives it to work with."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.array_files import ArrayWriter, load_arrays, writing_arrays
from ifsm.base.arrow import read_in_batches, write_tables
from ifsm.base.notices import track
from ifsm.base.workers import Workers
from ifsm.data.cache import Entry
from ifsm.stages.writing import Writer
from ifsm.store.folder import noted_table
from ifsm.store.manifest import Report

S = TypeVar("S")
T = TypeVar("T")


def _all_settings(settings: Any) -> Any:
    return settings and settings.model_dump()


@dataclass(frozen=True, eq=False)
class Step(Generic[S]):
    """Its key covers its identity, its needs' keys, and all the code that `build` can import."""

    name: str
    build: Callable[["Job[S]"], Report]
    needs: tuple["Step[Any]", ...] = ()
    identity: Callable[[S], Any] = _all_settings
    """What decides its result, as JSON: its settings, and digests of the data that they name."""
    calls: tuple[Callable[..., Any], ...] = ()
    """Functions that `build` is handed and does not import. Their code counts too."""
    labels: Callable[[S], Any] = lambda _: None
    """What decides only labels in its tables, which the steps that need it do not copy."""
    cached: Callable[[S], Entry | None] = lambda _: None
    """What it will want from the machine's cache, which can be compiled before its turn."""

    @property
    def modules(self) -> list[str]:
        return [function.__module__ for function in (self.build, *self.calls)]


@dataclass(frozen=True)
class Job(Generic[S]):
    """A step sees only its own settings and its needs, so its key can miss nothing."""

    settings: S
    folder: Path
    """The step's own folder. It may hold parts from an interrupted attempt."""
    inputs: Mapping[Step[Any], Path]
    workers: Workers
    writer: Writer
    opened: dict[Path, Any] = field(default_factory=dict)
    """What the steps of one run share."""

    def frame(self, step: Step[Any], table: str) -> pl.DataFrame:
        return pl.read_parquet(self.inputs[step] / f"{table}.parquet", glob=False)

    def table(self, step: Step[Any], table: str) -> pa.Table:
        return pq.ParquetFile(self.inputs[step] / f"{table}.parquet").read()

    def batches(self, step: Step[Any], table: str) -> Iterator[pl.DataFrame]:
        return map(pl.DataFrame, read_in_batches(self.inputs[step] / f"{table}.parquet"))

    def parts(self, step: Step[Any], table: str) -> list[Path]:
        return sorted((self.inputs[step] / table).glob("part-*.parquet"))

    def arrays(self, step: Step[Any], kind: type[T]) -> T:
        return arrays_in(self.saved(step), kind)

    def saved(self, step: Step[Any]) -> Path:
        """The step's folder, once the arrays that it gave to `save` are there."""
        self.writer.wait_for(self.inputs[step])
        return self.inputs[step]

    def shared(self, step: Step[Any], kind: type[T]) -> T:
        """`arrays` that are opened once in a run, so that what they work out is worked out once."""
        if self.inputs[step] not in self.opened:
            self.opened[self.inputs[step]] = self.arrays(step, kind)
        return cast(T, self.opened[self.inputs[step]])

    def share(self, arrays: Any, pack_all: bool = False) -> None:
        """Save arrays, and hand them as they are to the later steps' `shared`."""
        self.save(arrays, pack_all=pack_all)
        self.opened[self.folder] = arrays

    def save(self, arrays: Any, *more_rows: Any, pack_all: bool = False) -> None:
        """They are written later, so must not change. `pack_all` is for what no query reads."""

        def write() -> None:
            with self.saving(type(arrays), pack_all) as files:
                for part in (arrays, *more_rows):
                    files.add(part)

        self.writer.later(self.folder, write, is_awaited=True)

    def saving(self, kind: type, pack_all: bool = False) -> AbstractContextManager[ArrayWriter]:
        return writing_arrays(kind, self.folder / "arrays", pack_all)

    def write(self, table: str, content: pa.Table | pl.DataFrame) -> None:
        write_tables([content], noted_table(self.folder, table))

    def write_later(self, table: str, content: pa.Table) -> None:
        """For a table that no other step reads."""
        path = noted_table(self.folder, table)
        self.writer.later(self.folder, partial(write_tables, [content], path))

    def write_batches(self, table: str, batches: Iterable[pa.Table | pl.DataFrame]) -> int:
        """Gives the number of rows."""
        write_tables(batches, path := noted_table(self.folder, table))
        return int(pq.read_metadata(path).num_rows)

    def part(self, table: str, number: int) -> Path:
        return self.folder / table / f"part-{number:05d}.parquet"

    def write_part(self, table: str, number: int, content: pl.DataFrame) -> None:
        write_tables([content], self.part(table, number))

    def write_parts(
        self, table: str, make: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]
    ) -> tuple[list[Path], int]:
        """Share out the parts that are not yet written. Gives all parts, and their row count."""
        task_of = {self.part(table, number): task for number, task in enumerate(tasks)}
        missing = [(path, make, task) for path, task in task_of.items() if not path.exists()]
        for _ in track(self.workers.map(_write_part, missing), table, len(missing)):
            pass
        return list(task_of), sum(pq.read_metadata(path).num_rows for path in task_of)


def arrays_in(folder: Path, kind: type[T]) -> T:
    return load_arrays(kind, folder / "arrays")


def _write_part(path: Path, make: Callable[..., Any], task: tuple[Any, ...]) -> None:
    write_tables([make(*task)], path)
