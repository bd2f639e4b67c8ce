"""Parsing with spaCy. Only what tags and trees depend on runs: base forms come from the lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from ifsm.base.errors import DataError, InputError
from ifsm.corpus.parsing.annotations import annotation_of, check_scheme, converted
from ifsm.corpus.parsing.shortcuts import (
    annotator,
    drop_unread_flags,
    embed_each_word_once,
    predict_without_gradients,
    remember_words,
)
from ifsm.data.spacy_models import pipeline_of
from ifsm.english.grammar.trees import Tree, tree_of, trees_of

# Stored trees are reused while this stays. Raise it if a text and a model would give other trees.
PARSE_VERSION = 2
# The same, for the models whose tags or labels are converted.
CONVERSION_VERSION = 1
# Later releases need a version of thinc that breaks spaCy 3.8.
TRANSFORMER_PACKAGE = "spacy-curated-transformers>=0.2.2,<1"
# spaCy would split these, as "I'd" and "we'd" without their apostrophes.
WHOLE_WORDS = ("id", "Id", "wed", "Wed")
SAMPLE_SENTENCE = "The farmer sold two cows at the market"
# Small batches stay in the processor's cache, and bound the memory.
CHARACTERS_IN_BATCH = 16_000
# spaCy keeps every word that it meets. Its memory zones would free them, but they also turn off
# the tokenizer's cache.
MOST_WORDS_REMEMBERED = 300_000


class Parser:
    def __init__(self, folder: Path) -> None:
        import spacy
        from thinc.api import NumpyOps, get_current_ops, set_current_ops

        self._folder, self._pipeline = folder, pipeline_of(folder)
        is_transformer = "curated_transformer" in self._pipeline.factories.values()
        if is_transformer and not find_spec("spacy_curated_transformers"):
            raise DataError(
                f"The spaCy model in {folder} needs another package. "
                f"Run: pip install '{TRANSFORMER_PACKAGE}'"
            )
        # NumPy's BLAS is faster than the BLIS that spaCy ships. A model keeps what it loads with.
        usual_ops = get_current_ops()
        set_current_ops(NumpyOps(use_blis=False))
        try:
            self._nlp: Any = spacy.load(folder, exclude=self._pipeline.unused)
        except MemoryError:
            raise
        except Exception as error:  # A component's own code may raise anything.
            raise self._failure("load", error) from error
        finally:
            set_current_ops(usual_ops)
        if not self._pipeline.needs_conversion:  # The patterns of a ruler may read any flag.
            drop_unread_flags(self._nlp)
        _keep_words_whole(self._nlp.tokenizer)
        embed_each_word_once(self._nlp)
        predict_without_gradients(self._nlp)
        remember_words(self._nlp, MOST_WORDS_REMEMBERED)
        self._annotators = [annotator(component) for _, component in self._nlp.pipeline]
        self._threads = ThreadpoolController()
        self._strings: dict[int, str] = {}
        if self._pipeline.needs_conversion:
            self._check_scheme()

    def parse(self, texts: Sequence[str]) -> list[list[Tree]]:
        """The sentences of each text."""
        # The parser steps through a batch together, so texts of one length waste the fewest steps.
        by_length = sorted(dict.fromkeys(texts), key=len)
        sentences: dict[str, list[Tree]] = {}
        # One thread, so that sums round alike however many workers there are.
        with self._threads.limit(limits=1):
            for batch in _batches(by_length):
                sentences.update(zip(batch, map(self._sentences, self._docs(batch)), strict=True))
        return [sentences[text] for text in texts]

    @property
    def words_remembered(self) -> int:
        return len(self._nlp.vocab)

    def _docs(self, batch: Sequence[str]) -> list[Any]:
        try:
            docs = list(map(self._nlp.make_doc, batch))
            for annotate in self._annotators:
                docs = list(annotate(docs))
            return docs
        except MemoryError:
            raise
        except Exception as error:
            raise self._failure("run", error) from error

    def _sentences(self, doc: Any) -> list[Tree]:
        if not self._pipeline.needs_conversion:
            return list(trees_of(doc, self._strings))
        return [tree_of(converted(annotation_of(span), "")) for span in doc.sents]

    def _check_scheme(self) -> None:
        try:
            check_scheme(annotation_of(self._docs([SAMPLE_SENTENCE])[0][:]))
        except InputError:
            raise DataError(
                f"The spaCy model {self._folder} cannot be used: it must give Penn tags or "
                "universal parts of speech, and Universal Dependencies or spaCy's English labels. "
                "Try en_core_web_sm."
            ) from None

    def _failure(self, action: str, error: Exception) -> DataError:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        return DataError(
            f"spaCy cannot {action} the model in {self._folder} ({cause}). Install the packages "
            "that its components need, or set extract.model to another, such as en_core_web_sm."
        )


def _keep_words_whole(tokenizer: Any) -> None:
    if rules := getattr(tokenizer, "rules", None):
        tokenizer.rules = {word: own for word, own in rules.items() if word not in WHOLE_WORDS}


def versions(folder: Path) -> list[int]:
    """What a model's trees depend on, beside the model and the text."""
    return [PARSE_VERSION, *[CONVERSION_VERSION] * pipeline_of(folder).needs_conversion]


def load_parser(folder: Path) -> Parser:
    """Loaded once in each process, and again whenever its vocabulary has grown large."""
    if _cached_parser(folder).words_remembered > MOST_WORDS_REMEMBERED:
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
