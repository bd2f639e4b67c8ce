"""A sample of 1.2 million tokens of distinct real text, as one file."""

import gzip
import random
import re
from collections.abc import Iterator
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.nltk_corpora import read_corpus
from ifsm.corpus.text.cleaning import record_passages
from ifsm.data.nltk_data import TEXT_CORPORA
from ifsm.dictionaries.wordnet import load_wordnet

CHARACTERS = 58_000_000
# Pronunciations, etymologies, credits and cross-reference marks.
DICTIONARY_MARKUP = re.compile(r"\\[^\\]*\\|\[[^\]]*\]|[{}]|--[A-Z].*")
FEWEST_WORDS = 6


def write_corpus(gcide: Path, folder: Path) -> Path:
    if not gcide.is_file():
        raise InputError(f"{gcide} is missing. Install Debian's dict-gcide, or give --gcide.")
    lexicon = load_wordnet()
    records = (record for name in TEXT_CORPORA for record in read_corpus(name))
    passages = (record_passages(record, lexicon, "auto") for record in records)
    texts = dict.fromkeys(passage.text for found in passages for passage in found)
    size = sum(map(len, texts))
    for paragraph in dictionary_paragraphs(gcide):
        if size < CHARACTERS and paragraph not in texts:
            texts[paragraph] = None
            size += len(paragraph)
    sample, file = random.Random(0).sample(list(texts), len(texts) // 10), folder / "sample.txt"
    file.write_text("\n\n".join(sample), encoding="utf-8")
    return file


def dictionary_paragraphs(gcide: Path) -> Iterator[str]:
    for paragraph in gzip.decompress(gcide.read_bytes()).decode("latin-1").split("\n\n"):
        words = DICTIONARY_MARKUP.sub("", paragraph).split()
        if len(words) >= FEWEST_WORDS:
            yield " ".join(words)
