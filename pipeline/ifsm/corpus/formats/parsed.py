"""Corpora that are already parsed: CoNLL-U and spaCy's DocBin."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ifsm.base.errors import InputError
from ifsm.corpus.cleaning import clean_characters
from ifsm.corpus.documents import ParsedSentence, RawItem
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.universal import with_spacy_labels
from ifsm.files.records import Record
from ifsm.files.text import BLOCK_BYTES, read_lines

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

LONGEST_SENTENCE = 10_000  # tokens
LARGEST_DOCBIN_BYTES = 1_000_000_000
CONLLU_FIELDS = 10
UNIVERSAL_POS = {
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART"),
    *("PRON", "PROPN", "PUNCT", "SCONJ", "SPACE", "SYM", "VERB", "X"),
}


def read_conllu(path: Path, options: ReadOptions) -> Iterator[ParsedSentence]:
    tokens: list[list[str]] = []
    first_line = 0
    for number, line in enumerate(read_lines(path), 1):
        line = line.strip().strip("\ufeff\x1a")
        if not line or line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("\t" if "\t" in line else None)]
        if len(fields) != CONLLU_FIELDS or not fields[0][:1].isdecimal():
            raise InputError(
                f"{path}, line {number}: this is not a CoNLL-U token, which has a number and "
                f"{CONLLU_FIELDS - 1} more fields between tabs. Mend it, or give another --format."
            )
        if not fields[0].isdecimal():  # a multiword range or an empty node
            continue
        if fields[0] == "1" and tokens:
            yield _conllu_sentence(tokens, path, first_line)
            tokens = []
        if fields[0] != str(len(tokens) + 1):
            raise InputError(
                f"{path}, line {number}: token {len(tokens) + 1} should come here, not "
                f"{fields[0]}. Mend or remove the sentence."
            )
        first_line = first_line if tokens else number
        tokens.append(fields)
        _check_length(len(tokens), f"{path}, line {first_line}")
    if tokens:
        yield _conllu_sentence(tokens, path, first_line)


def _conllu_sentence(tokens: list[list[str]], path: Path, line: int) -> ParsedSentence:
    _, words, lemmas, pos, tags, _, heads, deps, _, notes = zip(*tokens, strict=True)
    if not all(head.isdecimal() and len(head) < 10 for head in heads) or "_" in deps:
        raise InputError(
            f"{path}, line {line}: the sentence has no dependency parse. "
            "Fill in HEAD and DEPREL, or give the corpus as plain text."
        )
    sentence = ParsedSentence(
        words=_cleaned(words),
        lemmas=_cleaned(w if m == "_" else m for w, m in zip(words, lemmas, strict=True)),
        pos=pos,
        tags=tuple("" if tag == "_" else tag for tag in tags),
        deps=deps,
        heads=tuple(int(head) - 1 if int(head) else i for i, head in enumerate(heads)),
        spaces=tuple("SpaceAfter=No" not in note for note in notes),
        place=f"line {line}",
    )
    return _checked(sentence, path)


def read_docbin(path: Path, options: ReadOptions) -> Iterator[RawItem]:
    for number, doc in enumerate(_docs(path), 1):
        place = f"document {number}"
        if not doc.has_annotation("DEP"):
            yield Record(doc.text, place)
            continue
        for sentence in doc.sents:
            _check_length(len(sentence), f"{path}, {place}")
            yield _checked(_docbin_sentence(sentence, place), path)


def _docs(path: Path) -> Iterator["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        _check_unpacked_size(path)
        yield from DocBin().from_disk(path).get_docs(Vocab())
    except InputError:
        raise
    except (OSError, zlib.error, ValueError, KeyError, TypeError) as error:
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


def _docbin_sentence(span: "Span", place: str) -> ParsedSentence:
    return ParsedSentence(
        words=_cleaned(token.text for token in span),
        lemmas=_cleaned(token.lemma_ or token.text for token in span),
        pos=tuple(token.pos_ for token in span),
        tags=tuple(token.tag_ for token in span),
        deps=tuple(token.dep_ or "dep" for token in span),
        heads=tuple(
            (token.head.i if span.start <= token.head.i < span.end else token.i) - span.start
            for token in span
        ),
        spaces=tuple(bool(token.whitespace_) for token in span),
        place=place,
    )


def _cleaned(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        word if word.isascii() and word else clean_characters(word) or "_" for word in words
    )


def _check_length(tokens: int, where: str) -> None:
    if tokens > LONGEST_SENTENCE:
        raise InputError(
            f"{where}: the sentence is longer than the limit of {LONGEST_SENTENCE:,} tokens. "
            "Split it."
        )


def _checked(sentence: ParsedSentence, path: Path) -> ParsedSentence:
    where = f"{path}, {sentence.place}"
    if unknown := set(sentence.pos) - UNIVERSAL_POS:
        raise InputError(
            f"{where}: {min(unknown)!r} is not a universal part of speech such as NOUN or VERB. "
            "Tag the corpus with those, or give it as plain text."
        )
    if not _is_forest(sentence.heads):
        raise InputError(
            f"{where}: the heads do not form a tree, as one is outside the sentence or in a cycle. "
            "Mend or remove the sentence."
        )
    return with_spacy_labels(sentence)


def _is_forest(heads: tuple[int, ...]) -> bool:
    if max(heads) >= len(heads):
        return False
    tops = heads
    for _ in range(len(heads).bit_length()):  # Each pass doubles the distance climbed.
        tops = tuple(tops[top] for top in tops)
    return all(heads[top] == top for top in tops)
