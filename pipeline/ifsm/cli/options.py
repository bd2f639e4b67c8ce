"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[Path, typer.Option("--model", metavar="DIR", help="The run folder.")]
PosOption = Annotated[
    str | None,
    typer.Option("--pos", metavar="n|v|a|r", help="The part of speech. [default: the likeliest]"),
]
TopOption = Annotated[int, typer.Option("--top", metavar="N", min=1, help="How many to show.")]
WordArgument = Annotated[
    str, typer.Argument(metavar="WORD", help="A word, a phrase or a synset such as dog.n.01.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="Worker processes. [default: the cores, up to 4]"),
]
