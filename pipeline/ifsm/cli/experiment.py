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
from ifsm.base.notices import notify
from ifsm.cli.options import JobsOption, JsonOption, flag, option
from ifsm.cli.output import on_terminal, print_rows

NUMBERS = ("value", "low", "high", "difference", "p_adjusted")


def experiment(
    config: Annotated[
        str,
        typer.Argument(
            help="A TOML file, or paper-tables, abstraction-level, feature-sources, "
            "triples-in-context or collection-agreement."
        ),
    ],
    out: Annotated[Path | None, option("DIR", "The folder. [default: runs/CONFIG]")] = None,
    overrides: Annotated[
        list[str] | None,
        option(
            "KEY=VALUE",
            "Change a key of the experiment, or of every variant. Can be repeated.",
            "--set",
        ),
    ] = None,
    parses: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A run folder, whose parses are reused.")
    ] = None,
    dry_run: Annotated[
        bool, flag("--dry-run", "List the variants and the stages that each will run.")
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
    if figures and on_terminal() and not as_json:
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
    notify(f"\nThe report is {results.report}, beside results.csv and results.json.")
    if results.failed:
        causes = (f"  {variant.name}: {variant.error}" for variant in results.failed)
        count = f"{len(results.failed)} of {len(results.variants)} variants failed:"
        raise RunError("\n".join([count, *causes]))
