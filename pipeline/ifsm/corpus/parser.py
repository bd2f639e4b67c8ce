"""Parsing with spaCy. Only the tagger and parser run: base forms come from the lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from ifsm.corpus.casing import recased
from ifsm.corpus.trees import Tree, trees_of
from ifsm.errors import DataError
from ifsm.lexicon.lexicon import Lexicon

UNUSED_COMPONENTS = ["ner", "senter", "attribute_ruler", "lemmatizer"]
# Small batches stay in the processor's cache, and bound the memory.
CHARACTERS_IN_BATCH = 10_000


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
        self._threads = ThreadpoolController()

    def parse(self, texts: Iterable[str], lexicon: Lexicon) -> list[list[Tree]]:
        """The sentences of each text."""
        strings: dict[int, str] = {}
        # One thread, so that sums round alike however many workers there are.
        with self._threads.limit(limits=1), self._nlp.memory_zone():
            return [
                self._sentences(doc, strings)
                for batch in _batches(recased(text, lexicon) for text in texts)
                for doc in self._nlp.pipe(batch, batch_size=len(batch))
            ]

    def _sentences(self, doc: Any, strings: dict[int, str]) -> list[Tree]:
        if not doc.has_annotation("TAG"):
            raise DataError("The spaCy model has no tagger, which is needed. Try en_core_web_sm.")
        return list(trees_of(doc, strings))


@lru_cache(maxsize=1)
def load_parser(folder: Path) -> Parser:
    """Loaded once in each process."""
    return Parser(folder)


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
