"""Documents from users' files: a file, a row of a table or a JSON record each."""

from collections import defaultdict
from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory

from ifsm.base.errors import InputError
from ifsm.base.notices import warn
from ifsm.corpus import nltk_corpora
from ifsm.corpus.documents import ParsedSentence, Passage
from ifsm.corpus.formats import reader_for
from ifsm.corpus.formats.columns import TEXT_NAMES, listed_columns
from ifsm.corpus.formats.json_records import read_json
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.plain import read_plain
from ifsm.corpus.formats.tabular import read_rows
from ifsm.corpus.inputs import Source, open_corpus
from ifsm.corpus.trees import tree_of
from ifsm.documents.records import ID_NAMES, Record, json_records
from ifsm.files.tables import read_table
from ifsm.store.manifest import is_run_folder

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


def read_documents(
    paths: Paths,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    format: str | None = None,
    lines: bool = False,
) -> dict[str, str]:
    """{id: text} from files, folders, globs, `nltk:NAME`, or `-` for standard input.

    A table has a document in each row, and JSON in each record. Any other file is one document,
    or with `lines`, if it is plain text, one on each line. A file that a folder or glob brings and
    that cannot be read is left out with a warning.
    """
    specs = [fspath(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    options = ReadOptions(text_column, format, "separate" if lines else "auto")
    documents: dict[str, str] = {}
    with TemporaryDirectory() as scratch:
        corpus = open_corpus(specs, options, Path(scratch), is_run_folder)
        faults = list(corpus.left_out)
        for source in corpus.sources:
            try:
                records = _records(source, options, id_column)
                documents |= _by_id(records, source, id_column, len(corpus.sources) == 1)
            except InputError as error:
                if source.named:
                    raise
                faults.append(str(error))
    if not any(documents.values()):
        raise InputError(" ".join([*faults[:10], f"There is no text in {', '.join(specs)}."]))
    for fault in faults:
        warn(f"Left out: {fault}")
    return documents


def _records(source: Source, options: ReadOptions, id_column: str | None) -> list[Record]:
    is_nltk = source.named and source.name.startswith(nltk_corpora.PREFIX)
    reader = None if is_nltk else reader_for(source.path, options.format)
    if reader is read_json:
        return json_records(source.path, options.text_column, id_column)
    parts: dict[str, list[str]] = defaultdict(list)
    is_split = reader in (None, read_rows) or (reader is read_plain and options.lines == "separate")
    for item in source.items(options):
        if not isinstance(item, Passage | ParsedSentence):
            raise InputError(f"{source.path} holds triples, not text. Give --text-column.")
        text = item.text if isinstance(item, Passage) else tree_of(item).text()
        parts[item.place if is_split else ""].append(text)
    if reader is read_rows:
        ids = _row_ids(source.path, options, id_column)
    else:
        ids = dict.fromkeys(parts or [""], "")
    return [
        Record(place, ids.get(place, ""), "\n\n".join(parts[place]))
        for place in dict.fromkeys([*ids, *parts])
    ]


def _row_ids(path: Path, options: ReadOptions, id_column: str | None) -> dict[str, str]:
    """Every row's id by its place. A row without text is a document too, and is reported later."""
    chosen = listed_columns(f"{options.text_column or ''},{id_column or ''}")
    named = [name for name in chosen if not name.isdecimal()]
    table = read_table(path, names=(*TEXT_NAMES, *ID_NAMES, *named, "title", "label"))
    column = table.column(id_column) if id_column else table.find(*ID_NAMES)
    return {table.place(row): "" if column is None else row.cells[column] for row in table}


def _by_id(
    records: list[Record], source: Source, id_column: str | None, is_alone: bool
) -> dict[str, str]:
    has_ids = any(record.id for record in records)
    if has_ids and not id_column and all(record.id == record.text for record in records):
        raise InputError(f"{source.path} has ids but no text. Add a column named text.")
    if has_ids and (fault := _fault_in_ids(records)):
        if id_column:
            raise InputError(f"{source.path}, {fault}. Give each document an id of its own.")
        warn(f"{source.path}, {fault}, so its documents are named by their places.")
        has_ids = False
    if has_ids and is_alone:
        return {record.id: record.text for record in records}
    return {
        ", ".join(filter(None, (source.name, record.id if has_ids else record.place))): record.text
        for record in records
    }


def _fault_in_ids(records: list[Record]) -> str | None:
    seen = set()
    for place, id, _ in records:
        if not id or id in seen:
            return f"{place}: the id {f'{id!r} is repeated' if id else 'is missing'}"
        seen.add(id)
    return None
