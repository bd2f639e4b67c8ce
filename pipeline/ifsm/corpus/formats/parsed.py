"""Corpora that are already parsed: CoNLL-U, CoNLL-U Plus and spaCy's DocBin."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ifsm.base.errors import InputError, at
from ifsm.corpus.documents import RawItem
from ifsm.corpus.formats import conllu
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.parsing.annotations import annotation_of, check_scheme, converted
from ifsm.english.grammar.trees import Annotation, ParsedSentence
from ifsm.files.faults import own_fault
from ifsm.files.records import Record
from ifsm.files.text import BLOCK_BYTES

if TYPE_CHECKING:
    from spacy.tokens import Doc

LONGEST_SENTENCE = 10_000  # tokens
LARGEST_DOCBIN_BYTES = 1_000_000_000


def read_conllu(path: Path, options: ReadOptions) -> Iterator[ParsedSentence]:
    for lines in conllu.sentences(path, LONGEST_SENTENCE):
        with own_fault():
            with at(f"{path}, line {lines[0].number}"):
                _check_length(len(lines))
            annotation, first_line = conllu.annotation_of(lines, path)
            with at(f"{path}, line {first_line}"):
                yield _checked(annotation, f"line {first_line}")


def read_docbin(path: Path, options: ReadOptions) -> Iterator[RawItem]:
    for number, doc in enumerate(_docs(path), 1):
        place = f"document {number}"
        if not _is_parsed(doc):
            yield Record(doc.text, place)
            continue
        for span in doc.sents:
            with own_fault(), at(f"{path}, {place}"):
                _check_length(len(span))
                yield _checked(annotation_of(span), place)


def _is_parsed(doc: "Doc") -> bool:
    """A DocBin stores only the attributes that it was asked to, and a tree needs three."""
    words = [token for token in doc if not token.is_space]
    return (
        all(token.dep and (token.pos or token.tag) for token in words)
        and any(token.head.i != token.i for token in words)
        and doc.has_annotation("SENT_START")
    )


def _docs(path: Path) -> Iterator["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        _check_unpacked_size(path)
        yield from DocBin().from_disk(path).get_docs(Vocab())
    except (InputError, MemoryError):
        raise
    except Exception as error:  # spaCy does not validate what it unpacks.
        raise InputError(
            f"{path} is truncated or is not a spaCy DocBin ({error}). "
            "Save it again with DocBin.to_disk, and do not compress it."
        ) from None


def _check_unpacked_size(path: Path) -> None:
    """spaCy unpacks a DocBin whole, so measure it first without keeping anything."""
    unpacker, size = zlib.decompressobj(), 0
    with path.open("rb") as file:
        while not unpacker.eof and (block := file.read(BLOCK_BYTES // 8)):
            size += len(unpacker.decompress(block))
            if size > LARGEST_DOCBIN_BYTES:
                raise InputError(
                    f"{path} unpacks to more than the limit of {LARGEST_DOCBIN_BYTES:,} bytes. "
                    "Save the documents as several DocBins."
                )


def _check_length(tokens: int) -> None:
    if tokens > LONGEST_SENTENCE:
        raise InputError(
            f"the sentence is longer than the limit of {LONGEST_SENTENCE:,} tokens. Split it."
        )


def _checked(sentence: Annotation, place: str) -> ParsedSentence:
    check_scheme(sentence)
    if not _is_forest(sentence.heads):
        raise InputError(
            "the heads do not form a tree, as one is outside the sentence or in a cycle. "
            "Mend or remove the sentence."
        )
    return converted(sentence, place)


def _is_forest(heads: tuple[int, ...]) -> bool:
    if max(heads) >= len(heads):
        return False
    tops = heads
    for _ in range(len(heads).bit_length()):  # Each pass doubles the distance climbed.
        tops = tuple(tops[top] for top in tops)
    return all(heads[top] == top for top in tops)
