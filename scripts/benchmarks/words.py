"""Run ifsm and its peers on the same work, and print each ratio."""

import platform
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import joblib
import psutil
import typer

import ifsm
from ifsm.cli.output import print_sections
from scripts.benchmarks import building, queries, release
from scripts.benchmarks.corpus import write_corpora


class Part(StrEnum):
    PARSING = "parsing"
    WORKERS = "workers"
    REUSE = "reuse"
    SCALE = "scale"
    QUERIES = "queries"
    RELEASE = "release"


def main(
    parts: Annotated[list[Part] | None, typer.Argument(help="[default: all]")] = None,
    gcide: Annotated[Path, typer.Option(help="From Debian's dict-gcide.")] = Path(
        "/usr/share/dictd/gcide.dict.dz"
    ),
    model: Annotated[
        Path | None, typer.Option(help="A default model to query. [default: build one]")
    ] = None,
    text: Annotated[
        list[Path] | None,
        typer.Option(help="Files for `scale`, which builds the first and then all."),
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(help="A new folder for the models of `scale`.")
    ] = None,
) -> None:
    """Run ifsm and its peers on the same work. All parts take about an hour on two cores."""
    parts = parts or list(Part)
    results, stages = [], []
    with TemporaryDirectory(prefix="ifsm-benchmark-") as scratch:
        folder = Path(scratch)
        if set(parts) - {Part.QUERIES, Part.RELEASE, text and Part.SCALE}:
            small, large = write_corpora(gcide, folder)
        if Part.PARSING in parts:
            results += building.parsing(small)
        if Part.WORKERS in parts:
            results += building.workers(small, folder)
        if Part.REUSE in parts:
            results += building.reuse(small, folder)
        if Part.SCALE in parts:
            corpora = (text[:1], text) if text else ([small], [large])
            found, stages = building.scale(*corpora, keep or folder)
            results += [*found, queries.thesaurus(ifsm.load((keep or folder) / "small"))]
        if Part.RELEASE in parts:
            results += release.against_release(folder)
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
