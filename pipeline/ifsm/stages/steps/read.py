"""The corpus as passages. It is read first, so that a fault shows before hours of parsing."""

import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any, Literal

import pyarrow as pa

from ifsm.base.arrow import write_tables
from ifsm.base.errors import InputError, NotProseError
from ifsm.base.notices import progress_bar
from ifsm.corpus.documents import CountedTriple, Item, Passage
from ifsm.corpus.inputs import Corpus, TextSource
from ifsm.corpus.left_out import Notes
from ifsm.corpus.text.repeats import Repeats
from ifsm.dictionaries import wordnet
from ifsm.english.capitals.casing import in_usual_case, recased
from ifsm.english.grammar.trees import tree_of
from ifsm.english.resolver import Resolver
from ifsm.files.faults import broken_records_to
from ifsm.files.text import format_suffix
from ifsm.settings import Fraction, Section
from ifsm.stages.step import Job, Step
from ifsm.store.manifest import Report
from ifsm.store.schemas import PASSAGES

# A part is one task of parsing, and one checkpoint. This is its mean size.
CHARACTERS_IN_PART = 200_000
CHARACTERS_IN_TOKEN = 5
FAULTS_SHOWN = 10
OTHER_PARTS_SHOWN = 3
READ, EMPTY, COPY, NOT_PROSE, UNREADABLE = "read", "empty", "copy", "not prose", "unreadable"


class Settings(Section):
    format: str
    text_column: str
    lines: Literal["auto", "wrapped", "separate"]
    most_lost: Fraction


class _PartWriter:
    """Rows on their way to the step's parts. Those of a file that fails can be taken back."""

    def __init__(self, job: Job[Corpus]) -> None:
        self._job = job
        self._rows: list[dict[str, Any]] = []
        self._size = self._written = 0

    def add(self, row: dict[str, Any], size: int) -> None:
        self._rows.append(row)
        self._size += size
        # The text decides where a part ends, so that a new file changes only the parts around it.
        chance = (
            zlib.crc32(str(row.get("text") or row.get("triple") or row["place"]).encode()) / 2**32
        )
        is_cut = self._size >= CHARACTERS_IN_PART / 2 and chance < 2 * size / CHARACTERS_IN_PART
        if is_cut or self._size >= 3 * CHARACTERS_IN_PART:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            table = pa.Table.from_pylist(self._rows, PASSAGES)
            write_tables([table], self._job.part("passages", self._written))
            self._rows, self._size, self._written = [], 0, self._written + 1

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        rows, length, size, written = self._rows, len(self._rows), self._size, self._written
        try:
            yield
        except InputError:
            for number in range(written, self._written):
                self._job.part("passages", number).unlink()
            self._rows, self._size, self._written = rows[:length], size, written
            raise


@dataclass
class _SourceReport:
    """How one source fared. It is a row of the table `sources`."""

    source: str
    bytes: int
    characters: int = 0
    items: int = 0
    broken: int = 0
    """The records that could not be read."""
    not_prose: int = 0
    """The parts that are code, data or in another language."""
    status: str = READ


def build(job: Job[Corpus]) -> Report:
    # Without the user's terms, so that no edit of them changes a text that was parsed.
    corpus, resolver = job.settings, Resolver(wordnet.load_wordnet())
    for stale in job.folder.glob("passages/part-*.parquet"):
        stale.unlink()
    readings = [_SourceReport(source.name, _size(source)) for source in corpus.sources]
    parts, repeats, notes = _PartWriter(job), Repeats(), Notes()
    with progress_bar("read", None, " chars") as bar:
        for source, reading in zip(corpus.sources, readings, strict=True):
            items = _counted(source, source.items(corpus.options, resolver.lexicon), reading, notes)
            try:
                with parts.all_or_none(), source.unchanged(), closing(items):
                    for item in repeats.without(items, source.name):
                        row, length = _row(item, resolver)
                        parts.add({"source": source.name, "characters": length, **row}, length)
                        reading.characters += length
                        bar.update(length)
            except InputError as error:
                if source.named:
                    raise
                reading.status = NOT_PROSE if isinstance(error, NotProseError) else UNREADABLE
                reading.characters = reading.items = reading.broken = reading.not_prose = 0
                notes.add(source.path, str(error))
            if reading.status == READ and not reading.items:
                reading.status = EMPTY
                notes.add(source.path, f"{source.path} is empty: it holds no text.")
            elif reading.status == READ and not reading.characters:
                reading.status = COPY
                note = f"has only text that earlier files have, such as {repeats.last_repeated}."
                notes.add(source.path, f"{source.path} {note}", COPY)
    if not (characters := sum(reading.characters for reading in readings)):
        fix = "Give --corpus a file with English text."
        raise InputError("\n".join([*notes.lines()[:FAULTS_SHOWN], fix]))
    parts.flush()
    job.write("sources", pa.Table.from_pylist(list(map(asdict, readings))))
    counts = {"sources": sum(reading.items > 0 for reading in readings), "characters": characters}
    repeats.dropped["broken record"] = sum(reading.broken for reading in readings)
    repeats.dropped["not English prose"] = sum(reading.not_prose for reading in readings)
    left_out = notes.lines(" `ifsm show sources --top 0` lists all.")
    return Report(counts, dict(+repeats.dropped), left_out=left_out)


def _counted(
    source: TextSource, items: Iterator[Item], reading: _SourceReport, notes: Notes
) -> Generator[Item, None, None]:
    """A broken record costs only itself. A file of nothing else is a fault of the file."""
    faults: list[InputError] = []
    others: list[InputError] = []

    def note(error: InputError) -> None:
        if isinstance(error, NotProseError):
            reading.not_prose += 1
            others.extend([error][: OTHER_PARTS_SHOWN - len(others)])
        else:
            reading.broken += 1
            faults.extend([error][: FAULTS_SHOWN - len(faults)])

    with broken_records_to(note):
        for item in items:
            reading.items += 1
            yield item
    if (faults or others) and not reading.items:
        raise (faults or others)[0]
    for errors, count, kind in (
        (faults, reading.broken, "broken records"),
        (others, reading.not_prose, "parts that are not English prose"),
    ):
        for error in errors:
            notes.add(source.path, str(error), kind)
        if more := count - len(errors):
            notes.add(source.path, f"{reading.source} has {more:,} more {kind}.", kind)


def _size(source: TextSource) -> int:
    with suppress(OSError):
        files = source.path.rglob("*") if source.path.is_dir() else [source.path]
        return sum(file.stat().st_size for file in files)
    return 0


def _row(item: Item, resolver: Resolver) -> tuple[dict[str, Any], int]:
    """An item's columns, and its size in characters."""
    if isinstance(item, Passage):
        text = recased(item.text, resolver)
        written = None if text == item.text else item.text
        return {"place": item.place, "text": text, "written": written}, len(item.text)
    if isinstance(item, CountedTriple):
        nouns = [item.noun1, item.noun2]
        # Where even the verb has capitals, they do not mark names.
        if item.verb != item.verb.lower():
            nouns = [in_usual_case(noun.upper(), resolver) for noun in nouns]
        return {
            "triple": (item.type, item.verb.lower(), *nouns, item.count)
        }, 3 * CHARACTERS_IN_TOKEN
    row = {"place": item.place, "sentences": [tree_of(item).columns()]}
    return row, len(item.words) * CHARACTERS_IN_TOKEN


def _identity(corpus: Corpus) -> Any:
    sources = [(format_suffix(source.path), source.fingerprint) for source in corpus.sources]
    return [sources, repr(corpus.options), wordnet.fingerprint()]


def names(corpus: Corpus) -> list[str]:
    return [source.name for source in corpus.sources]


STEP = Step("read", build, identity=_identity, labels=names)
