"""Parsing with spaCy. Only the tagger and parser run: base forms come from the lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from ifsm.base.errors import DataError
from ifsm.corpus.shortcuts import drop_unread_flags, embed_each_word_once
from ifsm.corpus.trees import Tree, trees_of

# Stored trees are reused while this stays. Raise it if a text and a model would give other trees.
PARSE_VERSION = 1
UNUSED_COMPONENTS = ["ner", "senter", "attribute_ruler", "lemmatizer"]
# Small batches stay in the processor's cache, and bound the memory.
CHARACTERS_IN_BATCH = 8_000
# spaCy's parser takes a quarter of the stated batch size at a time.
PARSER_SPLITS = 4
# spaCy keeps every word that it meets. Its memory zones would free them, but they also turn off
# the tokenizer's cache.
MOST_WORDS_REMEMBERED = 300_000


class Parser:
    def __init__(self, folder: Path) -> None:
        import spacy
        from thinc.api import NumpyOps, get_current_ops, set_current_ops

        # NumPy's BLAS is faster than the BLIS that spaCy ships. A model keeps what it loads with.
        usual_ops = get_current_ops()
        set_current_ops(NumpyOps(use_blis=False))
        try:
            self._nlp: Any = spacy.load(folder, exclude=UNUSED_COMPONENTS)
        except (OSError, ValueError) as error:
            raise DataError(f"spaCy cannot load the model in {folder}: {error}") from error
        finally:
            set_current_ops(usual_ops)
        drop_unread_flags(self._nlp)
        embed_each_word_once(self._nlp)
        self._threads = ThreadpoolController()
        self.strings: dict[int, str] = {}

    def parse(self, texts: Sequence[str]) -> list[list[Tree]]:
        """The sentences of each text."""
        # The parser steps through a batch together, so texts of one length waste the fewest steps.
        by_length = sorted(dict.fromkeys(texts), key=len)
        sentences: dict[str, list[Tree]] = {}
        # One thread, so that sums round alike however many workers there are.
        with self._threads.limit(limits=1):
            for batch in _batches(by_length):
                docs = self._nlp.pipe(batch, batch_size=PARSER_SPLITS * len(batch))
                sentences.update(zip(batch, map(self._sentences, docs), strict=True))
        return [sentences[text] for text in texts]

    def _sentences(self, doc: Any) -> list[Tree]:
        if not doc.has_annotation("TAG"):
            raise DataError("The spaCy model has no tagger, which is needed. Try en_core_web_sm.")
        return list(trees_of(doc, self.strings))


def load_parser(folder: Path) -> Parser:
    """Loaded once in each process, and again whenever its vocabulary has grown large."""
    if len(_cached_parser(folder).strings) > MOST_WORDS_REMEMBERED:
        _cached_parser.cache_clear()
    return _cached_parser(folder)


_cached_parser = lru_cache(maxsize=1)(Parser)


def _batches(texts: Iterable[str]) -> Iterator[Sequence[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and size + len(text) > CHARACTERS_IN_BATCH:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    if batch:
        yield batch
