"""NLTK's English corpora as ordinary text."""

import re
from collections.abc import Iterator

from ifsm.base.errors import choose
from ifsm.data import nltk_data
from ifsm.files.records import Record

PREFIX = "nltk:"
# Brown doubles some marks, and sets all of them apart from the words.
BROWN_PUNCTUATION = [
    (re.compile(r"([,;?!]) \1"), r"\1"),
    (re.compile(r"`` ?| ?''"), '"'),
    (re.compile(r" (?=[.,;:?!)\]](?!\w))|(?<=[(\[]) "), ""),
]


def corpus_name(spec: str) -> str | None:
    """The NAME in `nltk:NAME`, or None for any other corpus."""
    if not spec.lower().startswith(PREFIX):
        return None
    return choose(
        "NLTK corpus", spec[len(PREFIX) :], {name: name for name in nltk_data.TEXT_CORPORA}
    )


def read_corpus(name: str) -> Iterator[Record]:
    import nltk.corpus

    with nltk_data.opened(name):
        reader = getattr(nltk.corpus, name)
        for file in reader.fileids():
            text = reader.raw(file)
            if name == "brown":
                yield Record(untagged(text), file, "", "separate")
            else:
                yield Record(text, file, "", "auto")


def untagged(brown: str) -> str:
    """Brown's `word/tag` lines as plain sentences, one to a line."""
    text = re.sub(r"/[^/\s]*(?=\s|$)", "", brown)
    for pattern, replacement in BROWN_PUNCTUATION:
        text = pattern.sub(replacement, text)
    return text
