"""The measures between collections, such as `bgm`, on texts as bags of WordNet's words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Unpack

from ifsm.base.errors import InputError
from ifsm.base.notices import track, warnings_to
from ifsm.collections.bag import Bag
from ifsm.collections.comparer import Comparer
from ifsm.collections.explanation import Explanation
from ifsm.collections.index import CollectionIndex, Hits
from ifsm.documents.bags import Words, load_vocabulary
from ifsm.documents.explanation import in_words
from ifsm.documents.texts import unusable
from ifsm.measures.collections import Measure, MeasureOptions
from ifsm.model.model import Model

DEFAULTS: MeasureOptions = {"symmetry": "mean"}
# A query must not change an index, so each word that is new to it takes one of these nodes.
PLACEHOLDERS = [f"placeholder {number}" for number in range(20_000)]
# A text is often compared with many others, or under several measures.
TEXTS_CACHED = 16
FIRST_CANDIDATES = 4


class NamedMeasures:
    def __init__(self, parser: str, model: Model | None) -> None:
        self._parser, self._model = parser, model
        self._vocabulary = vocabulary = load_vocabulary(model)
        self.words_of = lru_cache(TEXTS_CACHED)(lambda text: vocabulary.read([text], parser)[0])
        self._new_words: set[str] = set()
        self.index: CollectionIndex | None = None

    def read(self, texts: Sequence[str]) -> list[Words]:
        return self._vocabulary.read(texts, self._parser)

    def hold(self, ids: Iterable[Any], stored: Sequence[Words], weights: str) -> None:
        """From now on, these documents' words are known, and weigh those of any text."""
        new = {key for words in stored for key in words} - self._vocabulary.node_of.keys()
        hierarchy = self._vocabulary.hierarchy([*new, *PLACEHOLDERS])
        bags = dict(zip(ids, map(self._vocabulary.bag, stored), strict=True))
        with warnings_to(lambda _: None):
            self.index, self._new_words = _Documents(hierarchy, bags, weights=weights), new

    def similarity(
        self, first: str, second: str, measure: str, **options: Unpack[MeasureOptions]
    ) -> float:
        Measure.of(measure, **options)  # It refuses the measures between two concepts.
        (a, b), _ = self._bags(self._words({"first text": first, "second text": second}))
        return self._comparer.similarity(a, b, measure, **(DEFAULTS | options))

    def explain(
        self, first: str, second: str, measure: str, **options: Unpack[MeasureOptions]
    ) -> Explanation:
        ours, theirs = self._words({"first text": first, "second text": second})
        (a, b), key_of = self._bags([ours, theirs])
        explanation = self._comparer.explain(a, b, measure, **(DEFAULTS | options))
        return in_words(explanation, ours, theirs, self._vocabulary, key_of)

    def query(self, text: str) -> Bag:
        return self._bags(self._words({"query": text}))[0][0]

    @property
    def _comparer(self) -> Comparer:
        return _comparer_of_pairs(self._model) if self.index is None else self.index

    def _words(self, texts: Mapping[str, str]) -> list[Words]:
        for role, text in texts.items():
            if not self.words_of(text):
                raise unusable(role, text)
        return list(map(self.words_of, texts.values()))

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


def duplicates_in(
    index: CollectionIndex, least: float, measure: str, options: MeasureOptions
) -> dict[tuple[int, int], float]:
    position, empty = {id: n for n, id in enumerate(index.ids)}, set(index.empty)
    pairs: dict[tuple[int, int], float] = {}
    for id in track(index.ids, "Comparing", len(index), "text"):
        wanted, hits = FIRST_CANDIDATES, Hits()
        while id not in empty:
            hits = index.neighbors(id, measure, wanted, **(DEFAULTS | options))
            if len(hits) < wanted or not hits[-1][1] >= least:
                break
            wanted *= 4
        for other, score in (hit for hit in hits if hit[1] >= least):
            a, b = sorted((position[id], position[other]))
            pairs[a, b] = max(score, pairs.get((a, b), 0))
    return pairs


class _Documents(CollectionIndex):
    KIND = "document"


@lru_cache(maxsize=2)
def _comparer_of_pairs(model: Model | None) -> Comparer:
    return Comparer(load_vocabulary(model).hierarchy(PLACEHOLDERS))
