"""Corpus formats. Each is a function from a path to records, and a line in `FORMATS`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError, NotProseError, choose
from ifsm.corpus.documents import RawItem
from ifsm.corpus.formats.asciidoc import read_asciidoc
from ifsm.corpus.formats.containers import read_epub
from ifsm.corpus.formats.latex import read_latex
from ifsm.corpus.formats.mail import read_mail
from ifsm.corpus.formats.markup import read_html, read_markdown
from ifsm.corpus.formats.names import kind_by_name
from ifsm.corpus.formats.office import read_opendocument, read_rtf, read_slides, read_word
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.parsed import read_conllu, read_docbin
from ifsm.corpus.formats.pdf import read_pdf
from ifsm.corpus.formats.plain import read_plain
from ifsm.corpus.formats.restructured import read_restructured
from ifsm.corpus.formats.subtitles import TIMING, read_subtitles
from ifsm.corpus.formats.tabular import read_json, read_rows, read_triples
from ifsm.corpus.formats.xml import read_xml
from ifsm.corpus.text import prose
from ifsm.corpus.text.screening import NoProseFoundError, Screen, without_data
from ifsm.files.tables import read_table
from ifsm.files.text import (
    PARQUET_SIGNATURE,
    PDF_SIGNATURE,
    WORD_SIGNATURE,
    first_bytes,
    format_suffix,
    read_start,
)

Reader = Callable[[Path, ReadOptions], Iterator[RawItem]]

CHARACTERS_TO_RECOGNISE_BY = 4096
CHARACTERS_TO_FIND_MARKUP_IN = 50_000


class Format(NamedTuple):
    read: Reader
    suffixes: tuple[str, ...] = ()
    opening: str | None = None  # a pattern for the start of a text that can only be this format
    telltale: str | None = None  # a pattern for a line anywhere that only this markup has
    signature: bytes | None = None  # a pattern for the first bytes of a binary format


_JSON = r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^\n]*"\s*[,\]]'
_HTML = r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body|div|p|h1)[\s>]"
_CONLLU = r"\s*#\s*global\.columns\s*=|\n*(#.*\n+)*1(-\d+)?(\t[^\t\n]+){9}\n"
_TEXT_HEADER = r'(?=.*[,;\t])("?[\w.]*"?[,;\t])*"?text"?([,;\t]"?[\w.]*"?)*\n'
_TRIPLES_HEADER = r'(?=.*\bverb\b)(?=.*\b(subject|noun1)\b)("?\w*"?[,;\t]){2,}"?\w*"?\n'
_XML = r"\s*(<\?xml\s|<!doctype \w|<(TEI|article|book|chapter)[\s>]|<[\w:]+\s+xmlns)"
_SUBTITLES = rf"\s*(WEBVTT\b|\d+ *\n{TIMING})"
# A memo may also open with From and To, so a header that only mail has is required.
_MAIL = (
    r"From \S+ .*\d:\d\d.*\n[\w-]+:|(?=[\w-]+:)(?:[\w-]+:.*\n|[ \t].*\n)*?"
    r"(?:message-id: *<|mime-version: *1|received: *(?:from|by) |from:.*\w@\w.*\n[\w-]+:)"
)
_MARKDOWN = r"^```\w*\n(?:.*\n){1,200}?```$"
_RESTRUCTURED = r"^\.\. (?:[\w:-]+::(?: |$)|_[\w -]+:)"
_LATEX = r"^\\(?:documentclass[\[{]|begin\{document\}|(?:sub)*section\*?\{)"
_ASCIIDOC = (
    r"^(?:include|ifn?def|image)::\S*\[|^\[(?:source,.*|verse|NOTE)\]$|\A= \w.*[^=\n]$"
    r"|\blink\w*:[\w./-]{1,200}\[|^\S.*[^:\s]::\n\n?\t\w|[.:]\n\+\n[-\w]|:\n\n(-{4,})\n\S.*\n\1$"
    r"|^\[\[[\w-]+\]\]\n(?:=+ \w|.+\n[-=~^]{3})|\S;;\n\t\w|^Content-type: text/asciidoc"
)
_ODT = rb".{30}mimetypeapplication/vnd\.oasis\.opendocument\.text"
_PPTX = rb"PK\x03\x04.*ppt/(_rels|slides|presentation)"

FORMATS = {
    "text": Format(read_plain),
    "markdown": Format(read_markdown, (".md", ".markdown", ".rmd", ".qmd"), None, _MARKDOWN),
    "html": Format(read_html, (".html", ".htm", ".xhtml"), _HTML),
    "xml": Format(read_xml, (".xml", ".dbk", ".docbook", ".tei", ".nxml"), _XML),
    "rst": Format(read_restructured, (".rst", ".rest"), None, _RESTRUCTURED),
    "latex": Format(read_latex, (".tex", ".latex", ".ltx"), None, _LATEX),
    "asciidoc": Format(read_asciidoc, (".adoc", ".asciidoc"), None, _ASCIIDOC),
    "subtitles": Format(read_subtitles, (".srt", ".vtt"), _SUBTITLES),
    "mail": Format(read_mail, (".eml", ".mbox"), _MAIL),
    "odt": Format(read_opendocument, (".odt", ".ott"), signature=_ODT),
    "epub": Format(read_epub, (".epub",), signature=rb".{30}mimetypeapplication/epub\+zip"),
    "rtf": Format(read_rtf, (".rtf",), signature=rb"\{\\rtf"),
    "pptx": Format(read_slides, (".pptx", ".pptm", ".ppsx"), signature=_PPTX),
    "docx": Format(read_word, (".docx", ".docm", ".dotx", ".dotm"), signature=WORD_SIGNATURE),
    "pdf": Format(read_pdf, (".pdf",), signature=PDF_SIGNATURE),
    "jsonl": Format(read_json, (".jsonl", ".ndjson"), _JSON),
    "json": Format(read_json, (".json",)),
    "csv": Format(read_rows, (".csv",), _TEXT_HEADER),
    "tsv": Format(read_rows, (".tsv", ".tab")),
    "xlsx": Format(read_rows, (".xlsx", ".xlsm"), signature=rb"PK\x03\x04.*xl/"),
    "parquet": Format(read_rows, (".parquet", ".pq"), signature=PARQUET_SIGNATURE),
    "conllu": Format(read_conllu, (".conllu", ".conllup", ".conll"), _CONLLU),
    "docbin": Format(read_docbin, (".spacy",), signature=rb"x\x9c"),
    "triples": Format(read_triples, (), _TRIPLES_HEADER),
}
_BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}


def read_file(path: Path, options: ReadOptions, named: bool) -> Iterator[RawItem]:
    """A file's English prose, or with `options.format` all that it holds in that format.

    `named` says that the user gave this very file, and not a folder or glob that holds it. A file
    without prose raises `NotProseError`, perhaps after its last record. A part that is left out
    goes to `broken_record`, as the same error.
    """
    name = "text"
    try:
        if options.format is not None:
            yield from named_format(options.format).read(path, options)
            return
        name = format_of(path)
        read = FORMATS[name].read
        if read in (read_json, read_rows) and not (named or options.text_column):
            items = _prose_of_data(path, read, options)
        else:
            items = read(path, options)
        yield from Screen(path, has_bare_code=read in (read_plain, read_pdf)).english(items)
    except NoProseFoundError as error:
        name = "text" if name == "xml" and error.args[0] == prose.DATA else name
        fix = f"To read it anyway, give --format {name}."
        raise NotProseError(f"{path} is {error}. {fix}") from None


def named_format(name: str) -> Format:
    """A format by its name or by one of its suffixes."""
    by_suffix = {".txt": "text", **_BY_SUFFIX}.get("." + name.lower().lstrip("."))
    return choose("format", by_suffix or name, FORMATS)


def format_of(path: Path) -> str:
    """The name of the format that the suffix stands for, or else the content."""
    start = first_bytes(path)
    if not start:
        return "text"
    if by_suffix := _BY_SUFFIX.get(format_suffix(path)):
        return by_suffix
    if kind := kind_by_name(path):
        raise NoProseFoundError(kind)
    for name, entry in FORMATS.items():
        if entry.signature and re.match(entry.signature, start, re.DOTALL):
            return name
    return _format_of_text(read_start(path))


def _format_of_text(start: str) -> str:
    opening = start[:CHARACTERS_TO_RECOGNISE_BY]
    for name, entry in FORMATS.items():
        if entry.opening and re.match(entry.opening, opening, re.IGNORECASE):
            return name
    top = prose.without_comments(start[:CHARACTERS_TO_FIND_MARKUP_IN])
    for name, entry in FORMATS.items():
        if entry.telltale and re.search(entry.telltale, top, re.MULTILINE) and start[:2] != "#!":
            return name
    if kind := prose.kind_of_text(start):
        raise NoProseFoundError(kind)
    return "text"


def _prose_of_data(path: Path, read: Reader, options: ReadOptions) -> Iterator[RawItem]:
    """A table or JSON that nobody pointed to may be there for another purpose."""
    if read is read_json:
        start = read_start(path)
        values = re.findall(r'"((?:[^"\\]|\\.)*)(?:"|\\?\Z)', start)
    else:
        rows = [row.cells for row in read_table(path, header=False).sample()]
        start, values = "\n".join(map(" ".join, rows)), [cell for row in rows for cell in row]
    if prose.is_log(start):
        raise NoProseFoundError(prose.LOG)
    try:
        yield from without_data(read(path, options))
    except InputError:
        # To have no clear column of text is a fault only in a file that has text.
        if prose.has_grammar(filter(prose.is_sentence, values)) or "text" in values:
            raise
        raise NoProseFoundError(prose.DATA) from None
