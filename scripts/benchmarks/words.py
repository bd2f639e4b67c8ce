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
from scripts.benchmarks.corpus import write_corpus


class Part(StrEnum):
    PARSING = "parsing"
    WORKERS = "workers"
    REUSE = "reuse"
    ADDING = "adding"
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
        typer.Option(help="A .jsonl.xz file. `adding` builds the first, and `release` all."),
    ] = None,
    manual: Annotated[Path | None, typer.Option(help="A manual for `release` to build.")] = None,
    keep: Annotated[Path | None, typer.Option(help="A new folder for the models.")] = None,
) -> None:
    """Run ifsm and its peers on the same work. All parts take about 90 minutes on two cores."""
    parts = parts or list(Part)
    if Part.ADDING in parts and not text:
        raise typer.BadParameter("The part `adding` needs --text.")
    results, stages = [], []
    with TemporaryDirectory(prefix="ifsm-benchmark-") as scratch:
        (folder := (keep or Path(scratch)).absolute()).mkdir(exist_ok=True)
        if {Part.PARSING, Part.WORKERS, Part.REUSE} & set(parts):
            corpus = write_corpus(gcide, folder)
        if Part.PARSING in parts:
            results += building.parsing(corpus)
        if Part.WORKERS in parts:
            results += building.workers(corpus, folder)
        if Part.REUSE in parts:
            results += building.reuse(corpus, folder)
        if Part.ADDING in parts:
            results += building.adding(text[0], folder)
            results.append(queries.thesaurus(ifsm.load(folder / "fresh")))
        if Part.RELEASE in parts:
            found, stages = release.against_release(folder, manual, text or ())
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
