"""Corpus formats. Each is a function from a path to records, and a line in `FORMATS`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import choose
from ifsm.corpus.documents import RawItem
from ifsm.corpus.formats.markup import read_html, read_markdown
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.parsed import read_conllu, read_docbin
from ifsm.corpus.formats.plain import read_plain
from ifsm.corpus.formats.tabular import read_json, read_rows, read_triples
from ifsm.files.tables import is_workbook
from ifsm.files.text import PARQUET_SIGNATURE, first_bytes, format_suffix, read_start

Reader = Callable[[Path, ReadOptions], Iterator[RawItem]]

CHARACTERS_TO_RECOGNISE_BY = 4096
_DOCBIN_SIGNATURE = b"x\x9c"


class Format(NamedTuple):
    read: Reader
    suffixes: tuple[str, ...] = ()
    opening: str | None = None  # a pattern for the start of a text that can only be this format


_JSON = r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^\n]*"\s*[,\]]'
_HTML = r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body|div|p|h1)[\s>]"
_CONLLU = r"\s*#\s*global\.columns\s*=|\n*(#.*\n+)*1(-\d+)?(\t[^\t\n]+){9}\n"
_TEXT_HEADER = r'(?=.*[,;\t])("?[\w.]*"?[,;\t])*"?text"?([,;\t]"?[\w.]*"?)*\n'
_TRIPLES_HEADER = r'(?=.*\bverb\b)(?=.*\b(subject|noun1)\b)("?\w*"?[,;\t]){2,}"?\w*"?\n'

FORMATS = {
    "text": Format(read_plain),
    "markdown": Format(read_markdown, (".md", ".markdown")),
    "html": Format(read_html, (".html", ".htm", ".xhtml"), _HTML),
    "jsonl": Format(read_json, (".jsonl", ".ndjson"), _JSON),
    "json": Format(read_json, (".json",)),
    "csv": Format(read_rows, (".csv",), _TEXT_HEADER),
    "tsv": Format(read_rows, (".tsv", ".tab")),
    "xlsx": Format(read_rows, (".xlsx", ".xlsm")),
    "parquet": Format(read_rows, (".parquet", ".pq")),
    "conllu": Format(read_conllu, (".conllu", ".conllup", ".conll"), _CONLLU),
    "docbin": Format(read_docbin, (".spacy",)),
    "triples": Format(read_triples, (), _TRIPLES_HEADER),
}
_BY_SUFFIX = {suffix: entry for entry in FORMATS.values() for suffix in entry.suffixes}


def read_file(path: Path, options: ReadOptions, named: bool) -> Iterator[RawItem]:
    """`named` says that the user gave this very file, and not a folder or glob that holds it."""
    return reader_for(path, options.format)(path, options)


def reader_for(path: Path, name: str | None) -> Reader:
    """The reader for the format that is named, else that of the suffix, else of the content."""
    if name is not None:
        aliases = {".txt": FORMATS["text"], **_BY_SUFFIX}
        return (aliases.get("." + name.lower().lstrip(".")) or choose("format", name, FORMATS)).read
    start = first_bytes(path)
    if not start:
        return read_plain
    if by_suffix := _BY_SUFFIX.get(format_suffix(path)):
        return by_suffix.read
    if start.startswith(PARQUET_SIGNATURE) or is_workbook(start):
        return read_rows
    if start.startswith(_DOCBIN_SIGNATURE):
        return read_docbin
    opening = read_start(path)[:CHARACTERS_TO_RECOGNISE_BY]
    for entry in FORMATS.values():
        if entry.opening and re.match(entry.opening, opening, re.IGNORECASE):
            return entry.read
    return read_plain
