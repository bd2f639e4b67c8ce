"""The corpus as passages. It is read first, so that a fault shows before hours of parsing."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, Literal

import pyarrow as pa

from ifsm.base.errors import InputError
from ifsm.base.notices import progress_bar
from ifsm.base.tables import write_tables
from ifsm.build.step import Job, Step
from ifsm.corpus.casing import in_usual_case, recased
from ifsm.corpus.documents import CountedTriple, Item, Passage
from ifsm.corpus.inputs import Corpus
from ifsm.corpus.trees import tree_of
from ifsm.files.text import format_suffix
from ifsm.lexicon import wordnet
from ifsm.lexicon.resolver import Resolver
from ifsm.settings import Section
from ifsm.store.manifest import Report
from ifsm.store.schemas import PASSAGES

# A part is one task of parsing, and one checkpoint.
CHARACTERS_IN_PART = 100_000
CHARACTERS_IN_TOKEN = 5
FAULTS_SHOWN = 10
DIGEST_BYTES = 12


class Settings(Section):
    format: str
    text_column: str
    lines: Literal["auto", "wrapped", "separate"]


class _Parts:
    """Rows on their way to the step's parts. Those of a file that fails can be taken back."""

    def __init__(self, job: Job[Corpus]) -> None:
        self._job = job
        self._rows: list[dict[str, Any]] = []
        self._size = self._written = 0

    def add(self, row: dict[str, Any], size: int) -> None:
        self._rows.append(row)
        self._size += size
        if self._size >= CHARACTERS_IN_PART:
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


def build(job: Job[Corpus]) -> Report:
    # Without the user's terms, so that no edit of them changes a text that was parsed.
    corpus, resolver = job.settings, Resolver(wordnet.load_wordnet())
    parts, faults, characters, repeats = _Parts(job), [], 0, 0
    # A footer, a table of contents or a copy of a page counts only in the first file that has it.
    earlier: set[bytes] = set()
    with progress_bar("read", None, " chars") as bar:
        for source in corpus.sources:
            size, own = 0, list[bytes]()
            try:
                with parts.all_or_none():
                    for item in source.items(corpus.options, resolver.lexicon):
                        row, length = _row(item, resolver)
                        if "text" in row and len(corpus.sources) > 1:
                            own.append(
                                blake2b(row["text"].encode(), digest_size=DIGEST_BYTES).digest()
                            )
                        if "text" not in row or not own or own[-1] not in earlier:
                            parts.add({"source": source.name, **row}, length)
                        size += length
                        bar.update(length)
            except InputError as error:
                if source.named:
                    raise
                faults.append(str(error))
                continue
            characters, repeats = characters + size, repeats + sum(key in earlier for key in own)
            earlier.update(own)
            if not size:
                faults.append(f"{source.path} is empty: it holds no text.")
    if not characters:
        fix = "Give --corpus a file with English text."
        raise InputError("\n".join([*faults[:FAULTS_SHOWN], fix]))
    parts.flush()
    counts = {"sources": len(corpus.sources) - len(faults), "characters": characters}
    return Report(counts, {"repeats another file": repeats}, left_out=faults)


def _row(item: Item, resolver: Resolver) -> tuple[dict[str, Any], int]:
    """An item's columns, and its size in characters."""
    if isinstance(item, Passage):
        return {"place": item.place, "text": recased(item.text, resolver)}, len(item.text)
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
