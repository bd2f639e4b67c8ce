"""The prose of HTML and Markdown, without tags, hidden text, navigation and blocks of code."""

import html
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.records import Record
from ifsm.files.text import LONGEST_RECORD, read_blocks, read_lines, too_long

BLOCK_CHARACTERS = 1 << 20
MOST_LABELS_IN_BAR = 8
MOST_WORDS_IN_CAPTION = 3
INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|math|nobr|q"
    r"|rp|rt|ruby|s|samp|small|span|strike|strong|su[bp]|svg|time|tt|u|var|wbr|script|\w+:\w+"
)
NOT_PROSE = re.compile(
    "iframe|math|no(embed|frames|script)|pre|script|select|style|sup|svg|template|textarea"
    "|title|xm[lp]|datalist|r[pt]"
)
# HTML lets these go without an end tag.
_NEEDS_NO_END = re.compile("[bh]r|img|wbr|p|li|d[dt]|t[dhr]|t(head|body|foot)|col|source|input")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?>")
_SENTENCE = re.compile(r"(\S+\s+){3}.*[.!?][\"')]*\s*", re.DOTALL)
_HIDING_STYLE = re.compile(r"(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))")
_MENU_ROLE = re.compile(r"\b(navigation|menu(bar)?|search|doc-(toc|index|pagelist))\b")
_PAGING = re.compile(r"\b(prev|next|up)\b")
# In a block's outline, these marks stand for the text of links within the site and out of it.
_LOCAL, _REMOTE = "\1", "\2"
_ONLY_LINKS = re.compile(r"[\W\d]*")
_CONTENTS_ENTRY = re.compile(r"\x01+\s*[\u2013\u2014-]\s[^.]*")
_INDEX_ENTRY = re.compile(r"[^\x01]*,\s*\x01[\W\d]*")
_LAST_TAG = "end-of-page"
_BREAK = "\0"
_BREAK_IN_SENTENCE = re.compile(f"(?<!{_BREAK}){_BREAK}(?=[a-z])")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w#\"-]+.*[:=])(.*\n){1,200}?(\1|\.\.\.) *\n")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
# Notes are rewritten line for line. As a list item, an indented note is no block of code.
_NOTES = {
    r'(?m)^( *)(?:(?:!!!|\?\?\?\+?) ?\w[\w -]*+|=== (?="))(?:"(.*)")? *$': r"\1-   # \2",
    r"(?m)^( *>[> ]*)\[!\w+\][+-]?": r"\1# ",
    r"(?m)^ *:::.*": "",
    r"(?m)^(`{3,})\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip"
    r"|warning)\}(.*\n)((?:.*\n){0,200}?)\1$": r"# \2\3",
}


def read_html(path: Path, options: ReadOptions) -> Iterator[Record]:
    return Page(path).read(chain.from_iterable(map(io.StringIO, read_blocks(path))))


def read_markdown(path: Path, options: ReadOptions) -> Iterator[Record]:
    from cmarkgfm.cmark import Options, markdown_to_html_with_extensions

    flags = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough"]
    for lines_above, section in _sections(read_lines(path), path):
        if not lines_above:
            section = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), section)
        for note, plain in _NOTES.items():
            section = re.sub(note, plain, section)
        page = markdown_to_html_with_extensions(section.replace("\0", ""), flags, extensions)
        yield from Page(path, lines_above).read([_with_placeholders_escaped(page)])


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


class Page:
    """Collects the text between block-level tags. lxml builds no tree, so depth costs nothing."""

    def __init__(self, path: Path, lines_above: int = 0, unread: str = "") -> None:
        """Elements whose tag is `unread` are left out."""
        self._path, self._lines_above, self._unread = path, lines_above, unread
        self._line = self._first_line = self._tag_line = lines_above + 1
        self._ready: list[Record] = []
        self._pieces: list[str] = []
        self._outline: list[str] = []
        self._blocks: list[str] = []  # the open block-level tags
        self._skipped: list[str] = []  # the open tags, from the first that holds no prose
        self._link = ""
        self._size = self._menu_depth = self._cells = 0
        self._is_whole = self._turns_page = self._is_bar = self._is_redirect = False
        self._follows_label = self._opens_list = False

    def read(self, lines: Iterable[str]) -> Iterator[Record]:
        from lxml.etree import HTMLParser

        parser = HTMLParser(target=self, huge_tree=True, encoding="utf-8")
        for line in chain(lines, [f"<{_LAST_TAG}>"]):
            parser.feed(line.replace("\0", "").encode())
            self._size += len(line)
            if self._size > LONGEST_RECORD + len(line):
                raise too_long(f"{self._path}, line {self._line}", "an element")
            self._line += line.endswith("\n")
            if len(self._ready) > MOST_LABELS_IN_BAR:  # The last few may yet prove to be labels.
                yield from self._ready[:-MOST_LABELS_IN_BAR]
                del self._ready[:-MOST_LABELS_IN_BAR]
        hidden_by = self._skipped[0] if self._skipped else ""
        where = f"{self._path}, line {self._tag_line}"
        parser.close()
        yield from self._ready
        if not (self._is_whole or _NEEDS_NO_END.fullmatch(hidden_by)):
            raise InputError(
                f"{where}: {f'<{hidden_by}>' if hidden_by else 'a comment or tag'} is never "
                "closed, which hides the rest of the file. "
                "Close it, or fetch the file again if it is cut off."
            )

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        is_block = _is_block(tag)
        if is_block and self._skipped[:1] == ["sup"]:
            self._skipped.clear()  # A footnote mark that is left open ends with its paragraph.
        if self._skipped:
            self._skipped.append(tag)
            return
        attributes = attributes or {}  # lxml's empty mapping is slow.
        # Rendered Markdown carries the line numbers of its source.
        if "data-sourcepos" in attributes and (
            at := re.match(r"\d{1,9}", attributes["data-sourcepos"])
        ):
            self._line = self._lines_above + int(at[0])
        self._is_whole = tag == _LAST_TAG
        if tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
            # A page that sends its reader on at once only says where to.
            self._is_redirect = bool(re.match(r"0\s*[;,]", attributes.get("content", "")))
        is_hidden = _is_hidden(tag, attributes) or (self._is_redirect and tag == "body")
        if is_block and not is_hidden:
            self._end_paragraph()
        self._tag_line = self._line
        if is_hidden or tag == self._unread or NOT_PROSE.fullmatch(tag):
            self._skipped.append(tag)
        elif is_block:
            self._open_block(tag, attributes.get("role", ""))
        elif tag == "br" and self._pieces:
            self._pieces.append(_BREAK)
        elif tag == "a" and ("href" in attributes or self._menu_depth):
            self._link = _REMOTE if "//" in attributes.get("href", "") else _LOCAL
            if "accesskey" in attributes or _PAGING.search(attributes.get("rel", "")):
                self._turns_page = self._is_bar = True

    def _open_block(self, tag: str, role: str) -> None:
        self._blocks.append(tag)
        if tag in ("main", "article") or role == "main":
            self._menu_depth = 0
        elif tag == "nav" or (role and _MENU_ROLE.search(role)):
            self._menu_depth = self._menu_depth or len(self._blocks)
        elif tag == "table":
            self._cells, self._is_bar = 0, False
        elif tag in ("ul", "ol", "dl"):
            self._opens_list = True

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped.pop()
            self._size = 0
            self._tag_line = self._tag_line if self._skipped else self._line
            return
        self._tag_line = self._line
        if tag == "a":
            self._link = ""
        elif _is_block(tag):
            self._end_paragraph()
            del self._blocks[-1:]
            if len(self._blocks) < self._menu_depth:
                self._menu_depth = 0
            # A small table with links that turn the page also holds the titles of those pages.
            if tag == "table" and self._is_bar and 0 < self._cells <= MOST_LABELS_IN_BAR:
                cells = self._ready[-self._cells :]
                if not any(_is_statement(str(cell.text)) for cell in cells):
                    del self._ready[-self._cells :]
                self._is_bar = self._follows_label = False

    def _end_paragraph(self) -> None:
        if self._pieces:
            text = _with_line_breaks("".join(self._pieces))
            outline = "".join(self._outline).strip()
            is_kept = not self._is_navigation(text, outline)
            if is_kept:
                self._ready.append(Record(text, f"line {self._first_line}", lines="flowing"))
                self._cells += 1
            elif (
                self._opens_list
                and self._follows_label
                and _LOCAL in outline
                and not self._menu_depth
            ):
                self._ready.pop()  # The caption of a list of contents.
                self._cells = max(0, self._cells - 1)
            self._follows_label = is_kept and self._may_be_caption(text)
            self._pieces, self._outline, self._opens_list, self._turns_page = [], [], False, False
        self._size = 0

    def _may_be_caption(self, text: str) -> bool:
        is_short = len(text.split(maxsplit=MOST_WORDS_IN_CAPTION)) <= MOST_WORDS_IN_CAPTION
        return is_short and text[-1:] not in ".!?" and not self._is_in_heading()

    def _is_in_heading(self) -> bool:
        return bool(self._blocks) and self._blocks[-1] in ("h1", "h2", "h3", "h4", "h5", "h6")

    def _is_navigation(self, text: str, outline: str) -> bool:
        if self._menu_depth:  # One that is left open takes in the page, so its sentences are read.
            return bool(_ONLY_LINKS.fullmatch(outline)) or not _SENTENCE.fullmatch(text)
        if _LOCAL not in outline and _REMOTE not in outline:
            return False
        block = self._blocks[-1] if self._blocks else ""
        is_entry = (
            self._turns_page
            or _ONLY_LINKS.fullmatch(outline)
            or (block in ("li", "dt") and _CONTENTS_ENTRY.fullmatch(outline))
            or (block == "dt" and _INDEX_ENTRY.fullmatch(outline))
        )
        # Headings often link to themselves.
        return bool(is_entry) and not self._is_in_heading() and not _is_statement(text)

    def comment(self, text: str) -> None:
        """To an HTML parser, XHTML's CDATA is a comment that ends at the first ">"."""
        if text.startswith("[CDATA["):
            self.data(text[7:-2] if text.endswith("]]") else f"{text[7:]}>")

    def data(self, text: str) -> None:
        if self._skipped and not (self._skipped == ["sup"] and text in ("st", "nd", "rd", "th")):
            return
        if not self._pieces:
            if text.isspace():
                return
            self._first_line = self._tag_line
        if not (self._link and text in "#\xb6\u21a9"):  # Marks of permalinks and footnotes.
            self._outline.append(self._link or text)
            self._pieces.append(text.replace("]]>", ""))

    def close(self) -> None:
        """lxml requires this of a target."""


@lru_cache
def _is_block(tag: str) -> bool:
    return tag != "br" and not INLINE.fullmatch(tag)


def _is_hidden(tag: str, attributes: dict[str, str]) -> bool:
    is_hidden = (
        attributes.get("hidden", "until-found") != "until-found"
        or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]))
        or (tag == "dialog" and "open" not in attributes)
    )
    # Scripts reveal a hidden page, and lxml takes what follows some empty tags for their content.
    return bool(is_hidden) and tag not in ("html", "body", "embed", "source", "track", "wbr")


def _is_statement(text: str) -> bool:
    """Titles are often questions, but seldom end in a full stop."""
    return text.rstrip("\"')").endswith(".") and bool(_SENTENCE.fullmatch(text))


def _with_line_breaks(text: str) -> str:
    """A <br> ends a paragraph, unless the sentence goes on after it."""
    if "\n" not in text and _BREAK not in text:
        return text.strip()
    parts = (filter(None, map(str.strip, part.split("\n"))) for part in text.split(_BREAK))
    text = _BREAK.join(map("\n".join, parts))
    return _BREAK_IN_SENTENCE.sub("\n", text).replace(_BREAK, "\n\n")
