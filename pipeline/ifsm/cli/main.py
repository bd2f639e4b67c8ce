"""The `ifsm` command. Command modules import heavy libraries inside their functions."""

import io
import os
import sys
from typing import Annotated

import typer

from ifsm.base.errors import IfsmError, cause_and_fix
from ifsm.base.notices import notify, warnings_to
from ifsm.cli import collections, documents, evaluate, experiment, queries, run, thesaurus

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
    thesaurus.neighbors,
    thesaurus.terms,
    thesaurus.thesaurus,
    queries.features,
    queries.disambiguate,
    evaluate.evaluate,
    experiment.experiment,
):
    app.command()(command)
app.add_typer(collections.app, name="collections")
app.add_typer(documents.app, name="documents")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"ifsm {version('ifsm-pipeline')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    context.with_resource(warnings_to(lambda message: notify(f"Note: {message}")))


def main() -> None:
    _allow_any_character()
    try:
        try:
            app(prog_name="ifsm")
        finally:
            _flush_results()
    except BrokenPipeError:
        sys.exit(1)
    except IfsmError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {cause_and_fix(error)}.")
    except MemoryError:
        sys.exit("Error: There is not enough memory. Free some, or give a smaller input.")


def _allow_any_character() -> None:
    """The locale's encoding, which Windows uses for pipes, may lack a letter of the user's text."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")


def _flush_results() -> None:
    """Python would flush at exit, and answer a closed pipe or a full disk with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
