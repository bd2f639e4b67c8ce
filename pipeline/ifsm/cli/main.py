"""The `ifsm` command. Command modules import heavy libraries inside their functions."""

import sys

import typer

from ifsm.cli import collections, queries, run
from ifsm.errors import IfsmError

app = typer.Typer(
    help="How similar two words, concepts or collections are, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    run.run,
    run.show,
    queries.similarity,
    queries.neighbors,
    queries.features,
    queries.disambiguate,
    queries.evaluate,
):
    app.command()(command)
app.add_typer(collections.app, name="collections")


def main() -> None:
    try:
        app(prog_name="ifsm")
    except (IfsmError, OSError) as error:
        sys.exit(f"Error: {error}")
