"""Comparing two texts, and searching many."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, Unpack

from ifsm.base.arrays import Floats
from ifsm.base.errors import InputError, choose
from ifsm.collections.bag import Bag
from ifsm.collections.comparer import Comparer
from ifsm.collections.explanation import Explanation
from ifsm.collections.index import CollectionIndex, Hits, by_id
from ifsm.documents.bags import DEFAULT_PARSER, Words, as_text, load_vocabulary
from ifsm.documents.explanation import in_words
from ifsm.measures.collections import Measure, MeasureOptions

DEFAULTS: MeasureOptions = {"symmetry": "mean"}
# An index cannot grow, so during a query each word that is new to it takes one of these nodes.
PLACEHOLDERS = [f"placeholder {number}" for number in range(20_000)]
LONGEST_QUOTE = 40
# A text is often compared with many others, or under several measures.
TEXTS_CACHED = 16


class DocumentComparer:
    """Compares texts in pairs. A word weighs by its rarity in English.

    The options are those of `Measure.of`, except that `symmetry` is "mean" unless given.

    >>> texts = DocumentComparer()
    >>> texts.similarity("A doctor bought a car.", "The physician purchased an automobile.") > 0.7
    True
    """

    def __init__(self, *, parser: str = DEFAULT_PARSER) -> None:
        """parser: an English spaCy model's name or folder."""
        self._vocabulary = vocabulary = load_vocabulary()
        self._read = lru_cache(TEXTS_CACHED)(lambda text: vocabulary.read([text], parser)[0])
        self._new_words: set[str] = set()

    @cached_property
    def _comparer(self) -> Comparer:
        return _comparer_of_pairs()

    def similarity(
        self, first: str, second: str, measure: str = "bgm", **options: Unpack[MeasureOptions]
    ) -> float:
        """How similar two texts are, from 0 to 1."""
        Measure.of(measure, **options)  # It refuses the measures between two concepts.
        (a, b), _ = self._bags(self._words({"first text": first, "second text": second}))
        return self._comparer.similarity(a, b, measure, **(DEFAULTS | options))

    def explain(
        self, first: str, second: str, measure: str = "bgm", **options: Unpack[MeasureOptions]
    ) -> Explanation:
        """The score both ways. Each match is a `WordMatch`, with words as well as concepts."""
        ours, theirs = self._words({"first text": first, "second text": second})
        (a, b), key_of = self._bags([ours, theirs])
        explanation = self._comparer.explain(a, b, measure, **(DEFAULTS | options))
        return in_words(explanation, ours, theirs, self._vocabulary, key_of)

    def check(self, query: str) -> None:
        """Refuse a query without a usable word, before time is spent on an index."""
        self._words({"query": query})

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


class DocumentIndex(DocumentComparer):
    """Documents to search. Their IDF also weighs the words of any two texts that it compares.

    ids: the documents' ids, in the order given.
    empty: the ids of documents without a usable word, which score 0.
    """

    _comparer: CollectionIndex

    def __init__(
        self,
        documents: Mapping[Any, str] | Iterable[str],
        *,
        weights: str = "idf",
        parser: str = DEFAULT_PARSER,
    ) -> None:
        """Index {id: text}, or a list of texts by position.

        weights: "idf" multiplies a word's rarity in English by its IDF here; "rarity" does not.
        """
        scheme = choose("weighting", weights, {"idf": "idf", "rarity": "uniform"})
        texts = dict(by_id(documents, "documents", "text"))
        super().__init__(parser=parser)
        read = self._vocabulary.read(list(texts.values()), parser)
        self._new_words = {key for words in read for key in words} - self._vocabulary.node_of.keys()
        hierarchy = self._vocabulary.hierarchy([*self._new_words, *PLACEHOLDERS])
        bags = dict(zip(texts, map(self._vocabulary.bag, read), strict=True))
        self._comparer = _Documents(hierarchy, bags, weights=scheme)
        self.ids, self.empty = self._comparer.ids, self._comparer.empty

    def __len__(self) -> int:
        return len(self.ids)

    def scores(self, query: str, measure: str = "bgm", **options: Unpack[MeasureOptions]) -> Floats:
        """The similarity of a text to each document, in the order of `ids`."""
        return self._comparer.scores(self._query(query), measure, **(DEFAULTS | options))

    def search(
        self, query: str, measure: str = "bgm", topn: int = 10, **options: Unpack[MeasureOptions]
    ) -> Hits:
        """Exactly the `topn` best of `scores`, as (id, score). Ties keep the order of `ids`."""
        return self._comparer.search(self._query(query), measure, topn, **(DEFAULTS | options))

    def neighbors(
        self, id: Hashable, measure: str = "bgm", topn: int = 10, **options: Unpack[MeasureOptions]
    ) -> Hits:
        """`search` for the document `id`, which is itself left out."""
        return self._comparer.neighbors(id, measure, topn, **(DEFAULTS | options))

    def matrix(
        self, measure: str = "bgm", *, distance: bool = False, **options: Unpack[MeasureOptions]
    ) -> Floats:
        """All pairs. With `distance`, 1 - similarity, for metric="precomputed"."""
        return self._comparer.matrix(measure, distance=distance, **options)

    def _query(self, text: str) -> Bag:
        return self._bags(self._words({"query": text}))[0][0]


@cache
def _comparer_of_pairs() -> Comparer:
    return Comparer(load_vocabulary().hierarchy(PLACEHOLDERS))


class _Documents(CollectionIndex):
    KIND = "document"
    WHEN_EMPTY = "have no usable word"
