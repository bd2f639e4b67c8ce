"""Hierarchies as text in which each line is indented with spaces under its parent."""

import re
from pathlib import Path

from ifsm.files.text import format_suffix, read_lines
from ifsm.hierarchy.builders import Paths

LINE = re.compile(r"(\s*)(?:[-*+\u2022] )?(.*\S)")
SEPARATOR = re.compile(r"[\t,;|>/]")


def read_outline(path: Path) -> Paths | None:
    """None unless most lines are indented and hold one name, which stray spaces would not give."""
    if format_suffix(path) not in (".txt", ".md", ""):
        return None
    uncommented = (line for line in read_lines(path) if not line.startswith("#"))
    lines = list(filter(None, map(LINE.match, uncommented)))
    margin = len(lines[0][1]) if lines else 0
    indented = sum(len(line[1]) > margin and "\t" not in line[1] for line in lines)
    separated = sum(bool(SEPARATOR.search(line[2])) for line in lines)
    if 2 * indented < len(lines) or 2 * separated >= len(lines):
        return None
    paths = Paths()
    above: list[tuple[int, str]] = []
    for line in lines:
        while above and above[-1][0] >= len(line[1]):
            above.pop()
        above.append((len(line[1]), line[2].strip()))
        paths.add([name for _, name in above])
    return paths
