"""Run ifsm and its peers on the same work, and print each ratio."""

import platform
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import joblib
import psutil
import typer

from ifsm.cli.output import print_sections
from scripts.benchmarks import building, queries
from scripts.benchmarks.corpus import write_corpora


class Part(StrEnum):
    PARSING = "parsing"
    WORKERS = "workers"
    REUSE = "reuse"
    SCALE = "scale"
    QUERIES = "queries"


def main(
    parts: Annotated[list[Part] | None, typer.Argument(help="[default: all]")] = None,
    gcide: Annotated[Path, typer.Option(help="From Debian's dict-gcide.")] = Path(
        "/usr/share/dictd/gcide.dict.dz"
    ),
    model: Annotated[
        Path | None, typer.Option(help="A default model to query. [default: build one]")
    ] = None,
) -> None:
    """Run ifsm and its peers on the same work. All parts take about half an hour on two cores."""
    parts = parts or list(Part)
    results, stages = [], []
    with TemporaryDirectory(prefix="ifsm-benchmark-") as scratch:
        folder = Path(scratch)
        if set(parts) != {Part.QUERIES}:
            small, large = write_corpora(gcide, folder)
        if Part.PARSING in parts:
            results += building.parsing(small)
        if Part.WORKERS in parts:
            results += building.workers(small, folder)
        if Part.REUSE in parts:
            results += building.reuse(small, folder)
        if Part.SCALE in parts:
            found, stages = building.scale(small, large, folder)
            results += found
        if Part.QUERIES in parts:
            results += queries.queries(model or folder / "default")
    machine = {
        "system": f"{platform.system()} {platform.machine()}",
        "cores": joblib.cpu_count(),
        "memory GB": round(psutil.virtual_memory().total / 2**30),
        "python": platform.python_version(),
    }
    print_sections([result.as_row() for result in results], stages, [machine])


if __name__ == "__main__":
    typer.run(main)
