"""Plain text, hard-wrapped or with one text on each line."""

from collections.abc import Iterator
from pathlib import Path

from ifsm.corpus.cleaning import paragraphs
from ifsm.corpus.documents import Passage
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.text import open_text

BLOCK_CHARACTERS = 1 << 16


def read_plain(path: Path, options: ReadOptions) -> Iterator[Passage]:
    with open_text(path) as text:
        blocks = iter(lambda: text.read(BLOCK_CHARACTERS) + text.readline(), "")
        for line, paragraph in paragraphs(blocks, options.lines):
            yield Passage(paragraph, f"line {line}")
