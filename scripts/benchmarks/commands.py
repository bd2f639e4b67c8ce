"""Each command and its Python call, from a cold start and warm."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from shlex import split
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ifsm.cli.output import print_sections
from scripts.benchmarks.timing import IFSM, medians_in_turn, quietly

ROUNDS = 3
TEXT = "The company sold its shares to the bank."
# Each call is made for one word, and then for others, so that no warm call repeats an answer.
WORDS = ("group", "system", "record", "value", "form", "number")
CALLS = {
    "similarity {word} money": "similarity(word, 'money')",
    "similarity {word} money --explain": "explain(word, 'money')",
    "neighbors {word}": "most_similar(word)",
    "define {word}": "define(word)",
    "features {word}": "features(word)",
    "sketch {word}": "sketch(word)",
    "concordance {word}": "concordance(word)",
    "plausibility --verb open --object {word}": "plausibility(verb='open', object=word)",
    "disambiguate company open {word}": "disambiguate('company', 'open', word)",
    f"disambiguate --text '{TEXT}'": f"tag_senses('{TEXT}')",
    "contrast --against {other}": "contrast(other)",
    "related {word}": "related(word)",
    "terms": "terms(top=20)",
    "thesaurus --terms 10 --format solr": "thesaurus(10, for_search=True)",
    "show surface": "tables.top('surface', 20)",
}
PROGRAM = """
import sys, time, statistics, types
started = time.perf_counter()
import ifsm
model, times = ifsm.load(sys.argv[1]), []
other = ifsm.load(sys.argv[2]) if "other" in sys.argv[3] else None
for word in sys.argv[4:]:
    answer = eval("model." + sys.argv[3])
    list(answer) if isinstance(answer, types.GeneratorType) else answer
    times.append(time.perf_counter() - started)
    started = time.perf_counter()
print(times[0], statistics.median(times[1:]))
"""


def main(
    small: Annotated[Path, typer.Argument(help="A run folder.")],
    large: Annotated[Path, typer.Argument(help="Another.")],
) -> None:
    """Time each command, its first call in Python with the import, and its later calls."""
    rows = [{"command": command.format(word="W", other="DIR")} for command in CALLS]
    for size, model, other in (("small", small, large), ("large", large, small)):
        for row, times in zip(rows, _timed(model, other), strict=True):
            columns = (f"{size}: {what}" for what in ("command s", "first call s", "later ms"))
            row |= dict(zip(columns, times, strict=True))
    with TemporaryDirectory() as scratch:
        exports = {
            f"{size}: export s": medians_in_turn(
                partial(quietly, IFSM, "export", "--model", model, "--out", Path(scratch, size)),
                rounds=1,
            )[0]
            for size, model in (("small", small), ("large", large))
        }
    print_sections(rows, [exports])


def _timed(model: Path, other: Path) -> Iterator[Sequence[float]]:
    lines = (split(command.format(word=WORDS[0], other=other)) for command in CALLS)
    commands = [partial(quietly, IFSM, *line, "--model", model) for line in lines]
    for call, cold in zip(CALLS.values(), medians_in_turn(*commands, rounds=ROUNDS), strict=True):
        program = sys.executable, "-c", PROGRAM, model, other, call, *WORDS
        first, later = map(float, subprocess.check_output(program).split())
        yield round(cold, 2), round(first, 2), round(1000 * later, 1)


if __name__ == "__main__":
    typer.run(main)
