"""`ifsm experiment`."""

import json
import sys
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import typer

import ifsm
from ifsm.base.cells import without_nan
from ifsm.base.errors import RunError
from ifsm.cli.options import JobsOption
from ifsm.cli.output import JsonOption, print_rows

NUMBERS = ("value", "low", "high", "difference", "p_adjusted")


def experiment(
    config: Annotated[
        str,
        typer.Argument(
            help="A TOML file, or paper-tables, abstraction-level, feature-sources or "
            "collection-agreement."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder. [default: runs/CONFIG]")
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Change a key of the experiment, or of every variant. Can be repeated.",
        ),
    ] = None,
    parses: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A run folder, whose parses are reused.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the variants and the stages that each will run.")
    ] = False,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare variants of a config, and write a report. Finished work in the folder is reused."""
    if parses:
        overrides = [*(overrides or []), f"parses={json.dumps([str(parses)], ensure_ascii=False)}"]
    results = ifsm.experiment(
        config, out=out, overrides=overrides or (), dry_run=dry_run, jobs=jobs
    )
    if dry_run:
        rows = [{"variant": v.name, "runs": v.built, "reuses": v.reused} for v in results.variants]
        print_rows(list(rows[0]), rows, as_json)
        return
    figures = list(map(asdict, results.figures))
    if figures and sys.stdout.isatty() and not as_json:
        # A terminal is too narrow for the whole table.
        main = [row for row in figures if row["subset"] == "all"]
        for (task, metric), group in groupby(without_nan(main), itemgetter("task", "metric")):
            print(f"\n{metric} on {task!r}")
            rows = list(group)
            names = ["variant", "measure"] if rows[0]["measure"] else ["variant"]
            print_rows([*names, *NUMBERS], rows)
    elif figures or as_json:
        print_rows(list(figures[0]) if figures else [], figures, as_json)
    sys.stdout.flush()
    print(
        f"\nThe report is {results.report}, beside results.csv and results.json.", file=sys.stderr
    )
    if results.failed:
        causes = (f"  {variant.name}: {variant.error}" for variant in results.failed)
        count = f"{len(results.failed)} of {len(results.variants)} variants failed:"
        raise RunError("\n".join([count, *causes]))
