"""Whether Lucene's own parser loads a synonyms file, behind its standard and English analysers.

Usage: python -m scripts.evaluations.lucene SYNONYMS.txt

It needs a JDK, and Debian's liblucene8-java or another folder of Lucene's jars.
"""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

JARS = Path("/usr/share/java")


def java(program: str, jars: Path = JARS) -> list[str]:
    """The command that runs a program of `scripts/support`."""
    found = [sorted(jars.glob(f"lucene-{name}-[89]*.jar")) for name in ("core", "analy*-common")]
    if not all(found):
        raise SystemExit(f"{jars} lacks Lucene. Run `apt install liblucene8-java`, or give --jars.")
    path = os.pathsep.join(str(own[-1]) for own in found)
    return ["java", "-cp", path, str(Path(__file__).parents[1] / f"support/{program}.java")]


def search(documents: list[str], queries: list[str], rules: list[str]) -> list[list[int]]:
    """Each query's first ten by BM25, behind the English analyser and the rules."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("documents", "queries", "rules")]
        for file, lines in zip(files, (documents, queries, rules), strict=True):
            file.write_text("".join(" ".join(line.split()) + "\n" for line in lines), "utf-8")
        printed = subprocess.check_output([*java("Search"), *files], text=True)
    return [list(map(int, line.split())) for line in printed.splitlines()]


def main(synonyms: Path, jars: Path = JARS) -> None:
    raise SystemExit(subprocess.run([*java("Load", jars), synonyms]).returncode)


if __name__ == "__main__":
    typer.run(main)
