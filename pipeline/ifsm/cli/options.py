"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, help: str, *names: str) -> Any:
    """An option that takes a value. Without `names`, it is named after its parameter."""
    return typer.Option(*names, metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


ModelOption = Annotated[Path, option("DIR", "The run folder.")]
DecisionsOption = Annotated[
    str | None, option("FILE", "A table of your corrections. [default: the config's]")
]
PosOption = Annotated[str | None, option("n|v|a|r", "The part of speech. [default: the likeliest]")]
TopOption = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many to show.")]
WordArgument = Annotated[
    str, typer.Argument(metavar="WORD", help="A word, a phrase or a synset such as dog.n.01.")
]
JobsOption = Annotated[int | None, option("N", "Worker processes. [default: the cores, up to 4]")]
JsonOption = Annotated[bool, flag("--json", "Print JSON.")]
ExplainOption = Annotated[bool, flag("--explain", "Show where the score comes from.")]
OffensiveOption = Annotated[bool, flag("--offensive", "Include slurs, obscenities and insults.")]
FormatOption = Annotated[str | None, option("NAME", "Read all files as this format.", "--format")]
