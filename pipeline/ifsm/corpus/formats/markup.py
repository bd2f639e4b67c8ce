"""The prose of HTML and Markdown, without tags, scripts, navigation and blocks of code."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.records import Record
from ifsm.files.text import LONGEST_RECORD, read_blocks, read_lines, too_long

BLOCK_CHARACTERS = 1 << 20
INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|math|nobr|q"
    r"|rp|rt|ruby|s|samp|small|span|strike|strong|su[bp]|svg|time|tt|u|var|wbr|script|\w+:\w+"
)
NOT_PROSE = re.compile(
    "iframe|math|nav|no(embed|frames|script)|pre|script|select|style|sup|svg|template|textarea"
    "|title|xm[lp]"
)
_LAST_TAG = "end-of-page"
_BREAK = "\0"
_BREAK_IN_SENTENCE = re.compile(f"(?<!{_BREAK}){_BREAK}(?=[a-z])")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w#\"-]+.*[:=])(.*\n){1,200}?(\1|\.\.\.) *\n")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def read_html(path: Path, options: ReadOptions) -> Iterator[Record]:
    lines = chain.from_iterable(map(io.StringIO, read_blocks(path)))
    return _Prose(path, 0).read(lines)


def read_markdown(path: Path, options: ReadOptions) -> Iterator[Record]:
    from cmarkgfm.cmark import Options, markdown_to_html_with_extensions

    flags = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough"]
    for lines_above, section in _sections(read_lines(path), path):
        if not lines_above:
            section = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), section)
        page = markdown_to_html_with_extensions(section.replace("\0", ""), flags, extensions)
        yield from _Prose(path, lines_above).read([page])


def _sections(lines: Iterable[str], path: Path) -> Iterator[tuple[int, str]]:
    """Markdown in parts that can be rendered alone, each with the count of lines above it."""
    section: list[str] = []
    size = lines_above = 0
    fence = ""
    for line in lines:
        if size > BLOCK_CHARACTERS and not fence and section[-1].isspace() and line[0] not in " \t":
            yield lines_above, "".join(section)
            section, size, lines_above = [], 0, lines_above + len(section)
        if marker := _FENCE.match(line):
            fence = marker[1] if not fence else "" if marker[1].startswith(fence) else fence
        section.append(line)
        size += len(line)
        if size > LONGEST_RECORD + BLOCK_CHARACTERS:
            raise too_long(f"{path}, line {lines_above + len(section)}", "a block")
    yield lines_above, "".join(section)


class _Prose:
    """Collects the text between block-level tags. lxml builds no tree, so depth costs nothing."""

    def __init__(self, path: Path, lines_above: int) -> None:
        self._path, self._lines_above = path, lines_above
        self._line = self._first_line = self._tag_line = lines_above + 1
        self._ready: list[Record] = []
        self._pieces: list[str] = []
        self._skipped: list[str] = []  # the open tags, from the first that holds no prose
        self._size = 0
        self._is_whole = False

    def read(self, lines: Iterable[str]) -> Iterator[Record]:
        from lxml.etree import HTMLParser

        parser = HTMLParser(target=self, huge_tree=True, encoding="utf-8")
        for line in chain(lines, [f"<{_LAST_TAG}>"]):
            parser.feed(line.replace("\0", "").encode())
            self._size += len(line)
            if self._size > LONGEST_RECORD + len(line):
                raise too_long(f"{self._path}, line {self._line}", "an element")
            self._line += line.endswith("\n")
            yield from self._ready
            self._ready.clear()
        hidden_by = f"<{self._skipped[0]}>" if self._skipped else "a comment or tag"
        where = f"{self._path}, line {self._tag_line}"
        parser.close()
        if not self._is_whole:
            raise InputError(
                f"{where}: {hidden_by} is never closed, which hides the rest of the file. "
                "Close it, or fetch the file again if it is cut off."
            )
        yield from self._ready

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._skipped[:1] == ["sup"] and not INLINE.fullmatch(tag) and tag != "br":
            self._skipped.clear()  # A footnote mark that is left open ends with its paragraph.
        if self._skipped:
            self._skipped.append(tag)
            return
        # Rendered Markdown carries the line numbers of its source.
        if attributes and (position := re.match(r"\d{1,9}", attributes.get("data-sourcepos", ""))):
            self._line = self._lines_above + int(position[0])
        self._is_whole = tag == _LAST_TAG
        if tag == "br" and self._pieces:
            self._pieces.append(_BREAK)
        self.end(tag)
        if NOT_PROSE.fullmatch(tag):
            self._skipped.append(tag)

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped.pop()
            self._size = 0
        elif tag != "br" and not INLINE.fullmatch(tag):
            if self._pieces:
                text = _with_line_breaks("".join(self._pieces))
                self._ready.append(Record(text, f"line {self._first_line}", lines="flowing"))
            self._pieces, self._size = [], 0
        if not self._skipped:
            self._tag_line = self._line

    def data(self, text: str) -> None:
        if self._skipped or (not self._pieces and text.isspace()):
            return
        if not self._pieces:
            self._first_line = self._tag_line
        self._pieces.append(text)

    def close(self) -> None:
        """lxml requires this of a target."""


def _with_line_breaks(text: str) -> str:
    """A <br> ends a paragraph, unless the sentence goes on after it."""
    parts = (filter(None, map(str.strip, part.split("\n"))) for part in text.split(_BREAK))
    text = _BREAK.join(map("\n".join, parts))
    return _BREAK_IN_SENTENCE.sub("\n", text).replace(_BREAK, "\n\n")
