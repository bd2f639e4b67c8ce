"""The prose of HTML and Markdown, without tags, scripts, navigation and blocks of code."""

import html
import io
import re
from collections import defaultdict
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
    "iframe|math|no(embed|frames|script)|pre|script|select|style|sup|svg|template|textarea"
    "|title|xm[lp]"
)
# HTML lets these go without an end tag.
_NEEDS_NO_END = re.compile("[bh]r|img|wbr|p|li|d[dt]|t[dhr]|t(head|body|foot)|col|source|input")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?>")
_SENTENCE = re.compile(r"(\S+\s+){3}.*[.!?][\"')]*\s*", re.DOTALL)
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
        yield from _Prose(path, lines_above).read([_with_placeholders_escaped(page)])


def _with_placeholders_escaped(page: str) -> str:
    """In "run add <title>", a bare tag that is never closed is a word of the sentence."""
    unclosed: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _TAG.finditer(page):
        if not tag[1]:
            unclosed[tag[2].lower()].append(tag)
        elif opened := unclosed[tag[2].lower()]:
            opened.pop()
    starts = {
        tag.start()
        for name, tags in unclosed.items()
        for tag in tags
        if "=" not in tag[0] and not _NEEDS_NO_END.fullmatch(name)
        # A tag alone on its line is HTML.
        if page[tag.start() - 1 : tag.end() + 1] != f"\n{tag[0]}\n"
    }
    return _TAG.sub(lambda tag: html.escape(tag[0]) if tag.start() in starts else tag[0], page)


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
        self._size = self._menus = self._links = 0
        self._is_whole = self._has_own_words = False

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
        self._end_paragraph(tag)
        self._links += tag == "a"
        self._menus = 0 if tag in ("main", "article") else self._menus + (tag == "nav")
        if NOT_PROSE.fullmatch(tag):
            self._skipped.append(tag)

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped.pop()
            self._size = 0
            self._tag_line = self._tag_line if self._skipped else self._line
            return
        self._end_paragraph(tag)
        self._links = max(0, self._links - (tag == "a"))
        self._menus = max(0, self._menus - (tag == "nav"))

    def _end_paragraph(self, tag: str) -> None:
        if tag != "br" and not INLINE.fullmatch(tag):
            if self._pieces:
                text = _with_line_breaks("".join(self._pieces))
                # A <nav> that is left open takes in the page's text, so its sentences are read.
                if not self._menus or (self._has_own_words and _SENTENCE.fullmatch(text)):
                    self._ready.append(Record(text, f"line {self._first_line}", lines="flowing"))
            self._pieces, self._size, self._has_own_words = [], 0, False
        self._tag_line = self._line

    def comment(self, text: str) -> None:
        """To an HTML parser, XHTML's CDATA is a comment that ends at the first ">"."""
        if text.startswith("[CDATA["):
            self.data(text[7:-2] if text.endswith("]]") else f"{text[7:]}>")

    def data(self, text: str) -> None:
        if self._skipped or (not self._pieces and text.isspace()):
            return
        if not self._pieces:
            self._first_line = self._tag_line
        self._has_own_words = self._has_own_words or not (self._links or text.isspace())
        self._pieces.append(text.replace("]]>", ""))

    def close(self) -> None:
        """lxml requires this of a target."""


def _with_line_breaks(text: str) -> str:
    """A <br> ends a paragraph, unless the sentence goes on after it."""
    parts = (filter(None, map(str.strip, part.split("\n"))) for part in text.split(_BREAK))
    text = _BREAK.join(map("\n".join, parts))
    return _BREAK_IN_SENTENCE.sub("\n", text).replace(_BREAK, "\n\n")
