"""The `ifsm` command. Command modules import heavy libraries inside their functions."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ifsm.base.errors import IfsmError, cause_and_fix
from ifsm.base.notices import notify, printable, warnings_to
from ifsm.cli import (
    collections,
    context,
    documents,
    evaluate,
    experiment,
    hierarchy,
    queries,
    run,
    study,
    thesaurus,
)


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """A usage error quotes arguments, such as the file names that a glob gave."""
        try:
            return super().invoke(ctx)
        except Exception as error:
            if isinstance(message := getattr(error, "message", None), str):
                vars(error)["message"] = printable(message)
            raise


app = typer.Typer(
    cls=_Commands,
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
    run.export,
    queries.similarity,
    thesaurus.neighbors,
    thesaurus.terms,
    thesaurus.define,
    thesaurus.related,
    thesaurus.thesaurus,
    queries.features,
    context.plausibility,
    context.disambiguate,
    study.sketch,
    study.concordance,
    study.contrast,
    study.serve,
    evaluate.evaluate,
    experiment.experiment,
    hierarchy.hierarchy,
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
    invocation: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    invocation.with_resource(warnings_to(lambda message: notify(f"Note: {message}")))


def main() -> None:
    _leave_ascii_locale()
    _allow_any_character()
    atexit.register(gc.freeze)  # Or Python would search every library's objects for cycles.
    try:
        try:
            app(prog_name="ifsm")
        finally:
            _flush_results()
    except BrokenPipeError:
        sys.exit(1)
    except IfsmError as error:
        sys.exit(printable(f"Error: {error}"))
    except OSError as error:
        sys.exit(printable(f"Error: {cause_and_fix(error)}."))
    except UnicodeEncodeError as error:
        sys.exit(
            f"Error: {error.object[-200:]!r} is not {error.encoding} text. If it is a path, rename "
            "the file or folder."
        )
    except MemoryError:
        sys.exit("Error: There is not enough memory. Free some, or give a smaller input.")


def _leave_ascii_locale() -> None:
    """In an ASCII locale Python cannot name an accented path, so start again in its UTF-8 mode."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.environ["PYTHONUTF8"] = "1"  # for worker processes
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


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
