"""Documents from users' files: a file, a row of a table or a JSON record each."""

import csv
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ifsm.base.errors import InputError, NotProseError
from ifsm.base.notices import warn
from ifsm.corpus.documents import CountedTriple, Passage
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.idle_options import check_options
from ifsm.corpus.inputs import TextSource, open_corpus
from ifsm.corpus.left_out import Notes
from ifsm.corpus.text.cleaning import record_passages
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.documents.texts import Documents
from ifsm.english.grammar.trees import ParsedSentence, tree_of
from ifsm.files.faults import broken_records_to
from ifsm.files.frames import frame_rows, is_frame
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.manifest import is_run_folder

PARTS_NAMED = 5

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]
Texts = dict[tuple[str, str], list[Passage]]
"""The passages of each document, by its place and its id. Either may be empty."""


def read_documents(
    paths: Paths | Any,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    format: str | None = None,
    lines: bool = False,
) -> Documents:
    """{id: text} from files, folders, globs, a data frame, `nltk:NAME`, or `-` for standard input.

    A table has a document in each row, and JSON in each record. Any other file is one document,
    or with `lines`, if it is plain text, one on each line. A file that a folder or glob brings and
    that cannot be read, or is no English prose, is left out with a warning. So is a record or a
    paragraph in another language, unless `format` is given.

    >>> ifsm.read_documents("docs/examples/notes.csv")["n5"]
    'Heavy rain flooded the village overnight.'
    """
    if is_frame(paths):
        return _of_frame(paths, text_column, id_column)
    specs = [fspath(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    options = ReadOptions(text_column, format, "separate" if lines else "auto", id_column or None)
    documents, notes = Documents(), Notes()
    with TemporaryDirectory() as scratch:
        corpus = open_corpus(specs, options, Path(scratch), is_run_folder)
        check_options(corpus.sources, options)
        faults, lexicon = list(corpus.left_out), load_wordnet()
        for source in corpus.sources:
            try:
                with broken_records_to(partial(_pass_over, parts := list[str]())):
                    texts = _texts(source, options, lexicon)
                more = [f"{len(parts) - PARTS_NAMED:,} more parts of {source.path}."]
                for part in parts[:PARTS_NAMED] + more * (len(parts) > PARTS_NAMED):
                    notes.add(source.path, part)
                for id, passages in _by_id(texts, source, id_column, len(corpus.sources) == 1):
                    documents[id] = "\n\n".join(passage.text for passage in passages)
                    starts = accumulate((len(own.text) + 2 for own in passages), initial=0)
                    places = list(zip(starts, (own.place for own in passages), strict=False))
                    documents.places[id] = [own for own in places if not id.endswith(own[1])]
            except InputError as error:
                if source.named:
                    raise
                notes.add(source.path, str(error))
    faults += notes.lines()
    if not any(documents.values()):
        raise InputError(" ".join([*faults[:10], f"There is no text in {', '.join(specs)}."]))
    for fault in faults:
        warn(f"Left out: {fault}")
    return documents


def _of_frame(frame: Any, text_column: str | None, id_column: str | None) -> Documents:
    """As the file that it would be saved as."""
    with (
        TemporaryDirectory() as scratch,
        (path := Path(scratch, "data frame.csv")).open("w", encoding="utf-8", newline="") as file,
    ):
        csv.writer(file).writerows(row.cells for row in frame_rows(frame))
        file.close()
        found = read_documents(path, text_column=text_column, id_column=id_column)
    return Documents((id.removeprefix(f"{path}, "), text) for id, text in found.items())


def _pass_over(notes: list[str], error: InputError) -> None:
    if not isinstance(error, NotProseError):
        raise error
    notes.append(str(error))


def _texts(source: TextSource, options: ReadOptions, lexicon: Lexicon) -> Texts:
    texts: Texts = {}
    for item in source.raw_items(options):
        if isinstance(item, CountedTriple):
            raise InputError(f"{source.path} holds triples, not text. Give --text-column.")
        if isinstance(item, ParsedSentence):
            texts.setdefault(("", ""), []).append(Passage(tree_of(item).text(), ""))
            continue
        passages = record_passages(item, lexicon, options.lines)
        if options.lines == "separate" and not item.place:
            for passage in passages:
                texts.setdefault((passage.place, ""), []).append(passage)
        else:
            document = ("", "") if item.id is None else (item.place, item.id)
            texts.setdefault(document, []).extend(passages)
    return texts or {("", ""): []}


def _by_id(
    texts: Texts, source: TextSource, id_column: str | None, is_alone: bool
) -> list[tuple[str, list[Passage]]]:
    has_ids = any(id for _, id in texts)
    if has_ids and (fault := _fault_in_ids(texts)):
        if id_column:
            raise InputError(f"{source.path}, {fault}. Give each document an id of its own.")
        warn(f"{source.path}, {fault}, so its documents are named by their places.")
        has_ids = False
    file = "" if has_ids and is_alone else source.name
    return [
        (", ".join(filter(None, (file, id if has_ids else place))), passages)
        for (place, id), passages in texts.items()
    ]


def _fault_in_ids(texts: Texts) -> str | None:
    seen = set()
    for place, id in texts:
        if not id or id in seen:
            return f"{place}: the id {f'{id!r} is repeated' if id else 'is missing'}"
        seen.add(id)
    return None
