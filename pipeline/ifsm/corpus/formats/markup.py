"""The prose of HTML and Markdown, without tags, scripts, navigation and blocks of code."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.cleaning import passages
from ifsm.corpus.documents import Passage
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.wrapping import FLOWING
from ifsm.files.text import LONGEST_RECORD, open_text, too_long

BLOCK_CHARACTERS = 1 << 20
INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|math|nobr|q"
    r"|rp|rt|ruby|s|samp|small|span|strike|strong|su[bp]|svg|time|tt|u|var|wbr|script|\w+:\w+"
)
NOT_PROSE = re.compile(
    "math|nav|noscript|pre|script|select|style|sup|svg|template|textarea|title|xml"
)
_BREAK = "\0"
_BREAK_IN_SENTENCE = re.compile(f"(?<!{_BREAK}){_BREAK}(?=[a-z])")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w#\"-]+.*[:=])(.*\n){1,200}?(\1|\.\.\.) *\n")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def read_html(path: Path, options: ReadOptions) -> Iterator[Passage]:
    with open_text(path, limit_lines=False) as text:
        yield from _Prose(path).read(iter(lambda: text.read(BLOCK_CHARACTERS), ""))


def read_markdown(path: Path, options: ReadOptions) -> Iterator[Passage]:
    from cmarkgfm.cmark import Options, markdown_to_html_with_extensions

    flags = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough"]
    with open_text(path) as text:
        for lines_above, section in _sections(text, path):
            if not lines_above:
                section = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), section)
            page = markdown_to_html_with_extensions(section.replace("\0", ""), flags, extensions)
            yield from _RenderedProse(path, lines_above).read([page])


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


class _Prose(HTMLParser):
    """Collects the text between block-level tags. It builds no tree, so depth costs nothing."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._ready: list[tuple[str, int]] = []
        self._pieces: list[str] = []
        self._size = self._first_line = 0
        self._skipped_tag = ""
        self._skipped_depth = self._skipped_line = 0

    def read(self, blocks: Iterable[str]) -> Iterator[Passage]:
        for block in blocks:
            self.feed(block)
            if self._size + len(self.rawdata) > LONGEST_RECORD:
                raise too_long(f"{self._path}, line {self._line()}", "an element")
            yield from self._take_passages()
        self.feed("<p>")
        if self._skipped_depth or self.rawdata:
            what = f"<{self._skipped_tag}>" if self._skipped_depth else "a comment or tag"
            line = self._skipped_line if self._skipped_depth else self._line()
            raise InputError(
                f"{self._path}, line {line}: {what} is never closed, which hides the rest of the "
                "file. Close it, or fetch the file again if it is cut off."
            )
        yield from self._take_passages()

    def _line(self) -> int:
        return self.getpos()[0]

    def _take_passages(self) -> Iterator[Passage]:
        ready, self._ready = self._ready, []
        for text, line in ready:
            lines = (
                "\n".join(filter(None, map(str.strip, part.split("\n"))))
                for part in text.split(_BREAK)
            )
            text = _BREAK_IN_SENTENCE.sub("\n", _BREAK.join(lines)).replace(_BREAK, "\n\n")
            yield from passages(text, f"line {line}", FLOWING)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._skipped_depth:
            self._skipped_depth += tag == self._skipped_tag
            return
        if tag == "br":
            self._pieces.append(_BREAK)
        else:
            self._end_block_at(tag)
        if NOT_PROSE.fullmatch(tag):
            self._skipped_tag, self._skipped_depth, self._skipped_line = tag, 1, self._line()

    def handle_endtag(self, tag: str) -> None:
        if self._skipped_depth and self._skipped_tag == "sup" and not INLINE.fullmatch(tag):
            self._skipped_depth = 0  # A footnote mark that is left open ends with its paragraph.
        if self._skipped_depth:
            self._skipped_depth -= tag == self._skipped_tag
        elif tag != "br":
            self._end_block_at(tag)

    def handle_data(self, data: str) -> None:
        if self._skipped_depth or (not self._size and data.isspace()):
            return
        if not self._size:
            self._first_line = self._line()
        self._pieces.append(data)
        self._size += len(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Browsers read "<![...>" as a comment, where older Pythons raise an AssertionError.
        return self.parse_bogus_comment(i)

    def _end_block_at(self, tag: str) -> None:
        if self._pieces and not INLINE.fullmatch(tag):
            self._ready.append(("".join(self._pieces), self._first_line))
            self._pieces, self._size = [], 0


class _RenderedProse(_Prose):
    """The same for rendered Markdown, whose tags carry the line numbers of the source."""

    def __init__(self, path: Path, lines_above: int) -> None:
        super().__init__(path)
        self._lines_above = lines_above
        self._source_line = 1

    def _line(self) -> int:
        return self._lines_above + self._source_line

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if position := re.match(r"\d{1,9}", dict(attrs).get("data-sourcepos") or ""):
            self._source_line = int(position[0])
        super().handle_starttag(tag, attrs)
