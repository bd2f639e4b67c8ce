"""How a step is declared, and what the runner gives it to work with."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.notices import track
from ifsm.base.storage import load_arrays, save_arrays
from ifsm.base.tables import write_tables
from ifsm.build.workers import Workers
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

    def frame(self, step: Step[Any], table: str) -> pl.DataFrame:
        return pl.read_parquet(self.inputs[step] / f"{table}.parquet", glob=False)

    def table(self, step: Step[Any], table: str) -> pa.Table:
        return pq.ParquetFile(self.inputs[step] / f"{table}.parquet").read()

    def parts(self, step: Step[Any], table: str) -> list[Path]:
        return sorted((self.inputs[step] / table).glob("part-*.parquet"))

    def arrays(self, step: Step[Any], kind: type[T]) -> T:
        return arrays_in(self.inputs[step], kind)

    def save(self, arrays: Any) -> None:
        save_arrays(arrays, self.folder / "arrays")

    def write(self, table: str, content: pa.Table | pl.DataFrame) -> None:
        write_tables([content], noted_table(self.folder, table))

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
