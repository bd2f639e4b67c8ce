"""Checks the output that the README shows against real models.

Usage: python -m scripts.check_readme [--default RUN_FOLDER] [--pg RUN_FOLDER]

The README shortens its output, so each line that it shows must be in the real one, in order. The
examples of the PostgreSQL manual are checked only if its model is given.
"""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import typer
from typer.testing import CliRunner

from ifsm.cli.main import app
from ifsm.store.manifest import DEFAULT_FOLDER

README = Path(__file__).parents[1] / "README.md"
EXAMPLE = re.compile(r"^\$ scripts/ifsm (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def missing_lines(shown: str, printed: str) -> Iterator[str]:
    """A shown line may lack the end of the real one, or some columns at its end."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        start = " ".join(line.removesuffix("...").split())
        if start and not any(real.startswith(start) for real in lines):
            yield line


def main(default: Path = DEFAULT_FOLDER, pg: Path | None = None) -> None:
    failed = False
    for command, shown in EXAMPLE.findall(README.read_text(encoding="utf-8")):
        model = pg if "runs/pg" in command else default
        if not (model and shown.strip()):
            continue
        arguments = [*shlex.split(command, comments=True), "--model", str(model)]
        with patch("ifsm.cli.output.on_terminal", return_value=True):
            printed = CliRunner().invoke(app, arguments, env={"COLUMNS": "200"}).output
        wrong = next(missing_lines(shown, printed), None)
        print(f"ok: {command}" if wrong is None else f"WRONG: {command}\n{wrong}\n{printed}")
        failed |= wrong is not None
    raise typer.Exit(failed)


if __name__ == "__main__":
    typer.run(main)
