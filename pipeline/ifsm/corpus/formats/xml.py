"""The prose of XML, such as DocBook, TEI and JATS, without listings, formulas and metadata."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.text import prose
from ifsm.corpus.text.screening import NoProseFoundError
from ifsm.files.records import Record
from ifsm.files.text import LONGEST_RECORD, read_lines, read_start, too_long

# An element with another name may be a field of data, so it must look like a sentence.
PROSE = re.compile(r"p|(sim)?para|(sub|article-)?title|head|l|ab|s|term|refpurpose|h[1-6]")
BLOCK = re.compile(
    r"p|(sim)?para|lg?|s|(list-?)?item|entry|cell|t[dh]|\w*(list|table|example|figure)|fig|note"
    r"|(table-wrap|disp-quote|boxed-text)|warning|tip|caution|important|blockquote|sidebar|[uod]l"
)
SPACED = ("lb", "pb", "cb", "br", "break", "sbr", "w")
BETWEEN_CHILDREN = {"keycombo": "+", "menuchoice": " > "}
NOT_PROSE = re.compile(
    r"programlisting|screen|literallayout|\w*synopsis|preformat|pre|eg|egXML|script|style|svg"
    r"|(tex-)?math|(disp-|inline-)?formula|\w*equation|indexterm|footnote|fn|remark|del|rdg|fw"
    r"|teiHeader|journal-meta|contrib-group|author(group|-notes)?|aff|address|permissions"
    r"|ref-list|bibliography|listBibl|shortcut|password|speaker"
)
# Within a sentence the first are words of it, and in a <choice> the others have a better form.
LONE, REPLACED = ("email",), ("sic", "orig", "abbr")
LONGEST_ENTITY = 2000
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]{0,100});")
_TOKEN = re.compile(r"(<!\[CDATA\[|\]\]>|&[A-Za-z_][\w.-]{0,100};)")
_DECLARATION = re.compile(rf"""<!ENTITY\s+([\w.-]+)\s+(["'])((?s:.){{0,{LONGEST_ENTITY}}}?)\2""")
# XML cannot hold these control characters, so they can mark citations and breaks in words.
_BREAK_IN_WORD = re.compile(r" ?\x03 ?")
_NAMED_CITATION = re.compile(r"\x01([^\x01\x02]{1,200}\(\d{4}\w?\)|[^\x01\x02\d]{4,200})\x02")
_MARKS = r"\x01[^\x01\x02]*\x02(?:[ ,;\u2013-]*\x01[^\x01\x02]*\x02)*+"
_CITATIONS = re.compile(rf" ?(?:[\[(] ?{_MARKS} ?[\])]|{_MARKS}(?!\w))|{_MARKS}|[\x01\x02]")


def read_xml(path: Path, options: ReadOptions) -> Iterator[Record]:
    from lxml.etree import XMLParser, XMLSyntaxError

    # Entities are replaced here, once, so the parser expands none and fetches none.
    declared: dict[str, str] = {}

    def expanded(match: re.Match[str]) -> str:
        return html.escape(declared.get(match[1], html5.get(f"{match[1]};", match[1])))

    for name, _, text in _DECLARATION.findall(read_start(path)):
        text = html.unescape(_ENTITY.sub(expanded, re.sub("<[^<>]*>", "", text)))
        declared.setdefault(name, " ".join(text[:LONGEST_ENTITY].split("\n")))

    target = _Elements(path)
    parser = XMLParser(target=target, encoding="utf-8", resolve_entities=False, huge_tree=True)
    lines = dropwhile(lambda pair: pair[1].isspace(), enumerate(read_lines(path), 1))
    is_literal = False
    try:
        for target.line, line in lines:
            for piece in _TOKEN.split(line):
                is_literal = piece == "<![CDATA[" or (is_literal and piece != "]]>")
                parser.feed((piece if is_literal else _ENTITY.sub(expanded, piece)).encode())
            yield from target.ready
            target.ready.clear()
        if not target.line:
            return
        parser.close()
    except XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {target.line}: this is not well-formed XML ({error.msg}). "
            "Mend it, or give --format html to read it loosely."
        ) from None
    if not target.has_prose:
        raise NoProseFoundError(prose.DATA)
    yield from target.ready


class _Open(NamedTuple):
    name: str = ""
    is_inline: bool = False
    is_prose: bool = False
    holds_text: bool = False
    is_citation: bool = False


class _Elements:
    """Collects paragraphs. An element that has text beside it is a part of that text."""

    def __init__(self, path: Path) -> None:
        self.line = self._first_line = 0
        self.ready: list[Record] = []
        self._path = path
        self._open = [_Open()]
        self._pieces: list[str] = []
        self._size = self._skipped = 0
        self.has_prose = self._may_end = self._is_prose = self._follows_sibling = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parent = tag.rpartition("}")[2], self._open[-1]
        follows_text = bool(self._pieces) and not self._may_end
        is_inline = (follows_text or parent.holds_text) and not BLOCK.fullmatch(name)
        is_footnote = name == "note" and (
            "place" in attributes or ("tei-c" in tag and follows_text)
        )
        is_aside = name in REPLACED if parent.name == "choice" else name in LONE and not is_inline
        if self._skipped or is_footnote or is_aside or NOT_PROSE.fullmatch(name):
            self._skipped += 1
            return
        is_citation = is_inline and attributes.get("ref-type") in ("bibr", "fn")
        if not is_inline:
            self.close()
        elif is_citation or attributes.get("break") == "no":
            self.data("\x01" if is_citation else "\x03")
        elif name in SPACED:
            self.data(" ")
        elif self._follows_sibling:
            self.data(BETWEEN_CHILDREN.get(parent.name, ""))
        self._follows_sibling = False
        is_prose = bool(PROSE.fullmatch(name))
        is_cell = name in ("cell", "td") or (name, parent.name) == ("entry", "row")
        holds_text = is_inline or is_prose or is_cell
        self._open.append(
            _Open(name, is_inline, is_prose or parent.is_prose, holds_text, is_citation)
        )

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
            return
        element = self._open.pop()
        if element.is_citation:
            self.data("\x02")
        elif not element.is_inline:
            self._may_end = True
            if BLOCK.fullmatch(element.name) or PROSE.fullmatch(element.name):
                self.close()
        self._follows_sibling = True

    def data(self, text: str) -> None:
        text = text if self._pieces else text.lstrip()
        if self._skipped or not text:
            return
        if not self._pieces:
            self._first_line, self._is_prose = self.line, self._open[-1].is_prose
        self._may_end = self._may_end and text.isspace()
        self._follows_sibling = False
        self._pieces.append(text)
        self._size += len(text)
        if self._size > LONGEST_RECORD:
            raise too_long(f"{self._path}, line {self._first_line}", "an element")

    def close(self) -> None:
        text = _BREAK_IN_WORD.sub("", " ".join("".join(self._pieces).split()))
        if "\x01" in text or "\x02" in text:
            text = _CITATIONS.sub("", _NAMED_CITATION.sub(r"\1", text)).strip()
        if text and (self._is_prose or (prose.is_sentence(text) and prose.has_grammar([text]))):
            self.ready.append(Record(text, f"line {self._first_line}", lines="flowing"))
            self.has_prose = True
        self._pieces, self._size, self._may_end = [], 0, False
