"""Plain text, hard-wrapped or with one text on each line."""

from collections.abc import Iterator
from pathlib import Path

from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.records import Record
from ifsm.files.text import read_lines

BLOCK_CHARACTERS = 1 << 16


def read_plain(path: Path, options: ReadOptions) -> Iterator[Record]:
    yield Record(_blocks(path), "")


def _blocks(path: Path) -> Iterator[str]:
    block = ""
    for line in read_lines(path):
        block += line
        if len(block) > BLOCK_CHARACTERS:
            yield block
            block = ""
    yield block
