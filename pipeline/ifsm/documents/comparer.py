"""Comparing two texts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from os import PathLike
from typing import Unpack

from ifsm.base.errors import InputError
from ifsm.collections.bag import Bag
from ifsm.collections.comparer import Comparer
from ifsm.collections.explanation import Explanation
from ifsm.documents.bags import DEFAULT_PARSER, Words, as_text, load_vocabulary
from ifsm.documents.explanation import in_words
from ifsm.measures.collections import Measure, MeasureOptions
from ifsm.model.model import Model, load

DEFAULTS: MeasureOptions = {"symmetry": "mean"}
# A query must not change an index, so each word that is new to it takes one of these nodes.
PLACEHOLDERS = [f"placeholder {number}" for number in range(20_000)]
LONGEST_QUOTE = 40
# A text is often compared with many others, or under several measures.
TEXTS_CACHED = 16

ModelLike = Model | str | PathLike[str] | None


class DocumentComparer:
    """Compares texts in pairs. A word weighs by its rarity in English.

    The options are those of `Measure.of`, except that `symmetry` is "mean" unless given.

    >>> texts = DocumentComparer()
    >>> texts.similarity("A doctor bought a car.", "The physician purchased an automobile.") > 0.7
    True
    """

    def __init__(self, *, parser: str = DEFAULT_PARSER, model: ModelLike = None) -> None:
        """
        parser: an English spaCy model's name or folder.
        model: a built model or its folder, whose phrases, senses and similarities then count.
        """
        model = model if model is None or isinstance(model, Model) else load(model)
        self._parser, self._model_folder = parser, model and str(model.folder.resolve())
        self._vocabulary = vocabulary = load_vocabulary(model)
        self._read = lru_cache(TEXTS_CACHED)(lambda text: vocabulary.read([text], parser)[0])
        self._new_words: set[str] = set()

    def _comparer(self, texts: Iterable[Words]) -> Comparer:
        if self._model_folder is None:
            return _comparer_of_pairs()
        return Comparer(self._vocabulary.hierarchy(PLACEHOLDERS, self._vocabulary.links(texts)))

    def similarity(
        self, first: str, second: str, measure: str = "bgm", **options: Unpack[MeasureOptions]
    ) -> float:
        """How similar two texts are, from 0 to 1."""
        Measure.of(measure, **options)  # It refuses the measures between two concepts.
        texts = self._words({"first text": first, "second text": second})
        (a, b), _ = self._bags(texts)
        return self._comparer(texts).similarity(a, b, measure, **(DEFAULTS | options))

    def explain(
        self, first: str, second: str, measure: str = "bgm", **options: Unpack[MeasureOptions]
    ) -> Explanation:
        """The score both ways. Each match is a `WordMatch`, with words as well as concepts."""
        ours, theirs = self._words({"first text": first, "second text": second})
        (a, b), key_of = self._bags([ours, theirs])
        explanation = self._comparer([ours, theirs]).explain(a, b, measure, **(DEFAULTS | options))
        return in_words(explanation, ours, theirs, self._vocabulary, key_of)

    def check(self, query: str) -> None:
        """Refuse a query without a usable word, before time is spent on an index."""
        self._words({"query": query})

    def is_usable(self, text: str) -> bool:
        return bool(self._read(as_text(text)))

    def _words(self, texts: Mapping[str, str]) -> list[Words]:
        read = []
        for role, given in texts.items():
            text = as_text(given)
            read.append(self._read(text))
            if not read[-1]:
                quoted = text[:LONGEST_QUOTE] + "..." * (len(text) > LONGEST_QUOTE)
                raise InputError(
                    f"The {role} ({quoted!r}) has no usable word. "
                    "Give English text with a noun, verb, adjective, adverb, name or number."
                )
        return read

    def _bags(self, texts: Sequence[Words]) -> tuple[list[Bag], dict[str, str]]:
        """The texts' bags, and the word that each placeholder stands for."""
        known = self._vocabulary.node_of
        new = {key for words in texts for key in words if key not in known} - self._new_words
        if len(new) > len(PLACEHOLDERS):
            raise InputError(
                f"The text has more than the limit of {len(PLACEHOLDERS):,} distinct words that "
                "neither WordNet nor the indexed documents have. Split it, or index it."
            )
        node_of = dict(zip(sorted(new), PLACEHOLDERS, strict=False))
        bags = [self._vocabulary.bag(words, node_of) for words in texts]
        return bags, {node: key for key, node in node_of.items()}


@cache
def _comparer_of_pairs() -> Comparer:
    return Comparer(load_vocabulary(None).hierarchy(PLACEHOLDERS))
