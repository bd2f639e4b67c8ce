"""Texts as collections over WordNet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from ifsm.base.arrays import Ragged
from ifsm.base.errors import InputError
from ifsm.base.notices import track
from ifsm.collections.bag import Bag
from ifsm.collections.hierarchy import Hierarchy
from ifsm.corpus.extraction import sentences_of
from ifsm.corpus.lemmas import Lemmatizer
from ifsm.documents.senses import Senses
from ifsm.documents.taxonomy import load_taxonomy
from ifsm.documents.words import NUMBER, words_of
from ifsm.hierarchy.leaves import with_leaves
from ifsm.lexicon.lexicon import word_key
from ifsm.lexicon.resolver import Resolver, normalized
from ifsm.lexicon.wordnet import load_wordnet

DEFAULT_PARSER = "en_core_web_sm"
NUMBER_WEIGHT = 1.5
TEXTS_IN_A_BATCH = 50

Words = dict[str, list[str]]
"""A text's words as written, by their node: "dog n", "John n", or if WordNet lacks it, "42"."""


class Vocabulary:
    """Finds the words of texts, and their nodes in the hierarchy of WordNet's words."""

    def __init__(self) -> None:
        self.lexicon, self._taxonomy = load_wordnet(), load_taxonomy()
        self.senses = Senses(self.lexicon)
        self._lemmatizer, self._resolver = Lemmatizer(self.lexicon), Resolver(self.lexicon)
        self.node_of = {name: node for node, name in enumerate(self._taxonomy.names)}
        self._key = lru_cache(maxsize=1 << 18)(self._find_key)

    def read(self, texts: Sequence[str], parser: str) -> list[Words]:
        """The words of each text, found by the spaCy model `parser`."""
        return list(track(self._read(texts, parser), "Reading", len(texts), "text"))

    def _read(self, texts: Sequence[str], parser: str) -> Iterator[Words]:
        for start in range(0, len(texts), TEXTS_IN_A_BATCH):
            batch = map(as_text, texts[start : start + TEXTS_IN_A_BATCH])
            for trees in sentences_of(batch, self._resolver, parser):
                words: Words = defaultdict(list)
                for word in (word for tree in trees for word in words_of(tree, self._lemmatizer)):
                    words[self._key(word.form, word.pos)].append(word.written)
                yield dict(words)

    def _find_key(self, form: str, pos: str) -> str:
        lower = normalized(form)
        if pos == NUMBER:
            lower, pos = self._numeral(lower), "n"
        key = word_key(lower, pos)
        if form[0].isupper() and key.capitalize() in self.node_of:
            return key.capitalize()
        if lower.isdecimal():
            return lower
        word = self.lexicon.word(lower, pos)
        if word is not None:
            return self.lexicon.words[self._resolver.usual_spelling[word]]
        # The tagger may have slipped, or WordNet spells the word another way.
        word = self._resolver.word(lower, pos)
        return lower if word is None else self.lexicon.words[word]

    def _numeral(self, number: str) -> str:
        """A number in digits, where WordNet lists them beside its name."""
        word = self.lexicon.word(number, "n")
        if word is None or not number.isalpha():
            return number
        return self._numerals.get(int(self.lexicon.senses[word][0]), number)

    @cached_property
    def _numerals(self) -> dict[int, str]:
        words = self.lexicon.word_ids.items()
        numerals = ((key[:-2], word) for key, word in words if key[:-2].isdecimal())
        return {int(self.lexicon.senses[word][0]): digits for digits, word in numerals}

    def bag(self, words: Words, renamed: Mapping[str, str] | None = None) -> Bag:
        """A word weighs by its rarity in English. `renamed` gives some words other nodes."""
        counts, amounts = {}, {}
        for key, uses in words.items():
            name = renamed.get(key, key) if renamed else key
            counts[name], amounts[name] = len(uses), len(uses) * self._weight(key)
        return Bag(counts, amounts)

    def _weight(self, key: str) -> float:
        if key in self.node_of:
            return float(self._taxonomy.rarity[self.node_of[key]])
        return NUMBER_WEIGHT if key[0].isdecimal() else 1.0

    def hierarchy(self, keys: Iterable[str]) -> Hierarchy:
        """WordNet with its words, and under the root each of `keys` that it lacks."""
        new = sorted({key for key in keys if key not in self.node_of})
        under_root = Ragged(np.arange(len(new) + 1), np.zeros(len(new), np.int32))
        dag = with_leaves(self._taxonomy.dag, under_root) if new else self._taxonomy.dag
        depths = np.append(self._taxonomy.depths, np.ones(len(new)))
        return Hierarchy(dag, [*self.node_of, *new], depths=depths)


load_vocabulary = cache(Vocabulary)


def document_bags(
    texts: Mapping[Any, str], parser: str = DEFAULT_PARSER
) -> tuple[Hierarchy, dict[Any, Bag]]:
    """A hierarchy and {id: bag}, for all that a `CollectionIndex` does."""
    vocabulary = load_vocabulary()
    read = vocabulary.read(list(texts.values()), parser)
    hierarchy = vocabulary.hierarchy(key for words in read for key in words)
    return hierarchy, dict(zip(texts, map(vocabulary.bag, read), strict=True))


def as_text(text: object) -> str:
    if isinstance(text, str):
        return text
    if text is None or (isinstance(text, float) and text != text):  # A data frame's missing value.
        return ""
    raise InputError(
        f"A document is a string, not {type(text).__name__}. ifsm.read_documents reads files."
    )
