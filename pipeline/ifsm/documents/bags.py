"""Texts as collections over WordNet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ifsm.base.arrays import Ragged
from ifsm.base.notices import track
from ifsm.collections.bag import Bag
from ifsm.collections.hierarchy import Hierarchy
from ifsm.corpus.parsing.extraction import sentences_of
from ifsm.dictionaries import wordnet
from ifsm.documents.senses import Senses
from ifsm.documents.taxonomy import load_taxonomy
from ifsm.documents.texts import DEFAULT_PARSER, as_text
from ifsm.english.grammar.analysis import analysed_texts
from ifsm.english.grammar.content_words import NUMBER, Word, words_of
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.resolver import Resolver, normalized
from ifsm.hierarchy.leaves import with_leaves
from ifsm.lexicon.lexicon import POS_CODES, word_key
from ifsm.lexicon.priors import prior_shares
from ifsm.model.model import Model

NUMBER_WEIGHT = 1.5
LABEL_WEIGHT = 0.5
NEGATION_WEIGHT = 0.7
TEXTS_IN_A_BATCH = 50

Words = dict[str, list[str]]
"""A text's words as written, by their node: "dog n", "John n", or if WordNet lacks it, "42".

A negation is "not" and "not+arrive", and the numeral of "type II" is "#2".
"""


class DocumentWords:
    """Finds the words of texts, and their nodes in the hierarchy of WordNet's words."""

    def __init__(self, model: Model | None = None) -> None:
        """With a model, its terms and its shares of senses take the place of WordNet's."""
        if model is None:
            self.lexicon, fingerprint = wordnet.load_wordnet(), wordnet.fingerprint()
            shares = prior_shares(self.lexicon)
        else:
            self.lexicon, shares = model.parts.vocabulary.lexicon, model.parts.vocabulary.shares
            fingerprint = " ".join(stage.folder for stage in model.manifest.stages.values())
        self.senses = Senses(self.lexicon, shares)
        self._taxonomy = load_taxonomy(self.lexicon, self.senses, fingerprint)
        self._lemmatizer, self._resolver = Lemmatizer(self.lexicon), Resolver(self.lexicon)
        self.node_of = {name: node for node, name in enumerate(self._taxonomy.names)}
        self._key = lru_cache(maxsize=1 << 18)(self._find_key)

    def read(self, texts: Sequence[str], parser: str) -> list[Words]:
        """The words of each text, found by the spaCy model `parser`."""
        return list(track(self._read(texts, parser), "Reading", len(texts), "text"))

    def _read(self, texts: Sequence[str], parser: str) -> Iterator[Words]:
        for start in range(0, len(texts), TEXTS_IN_A_BATCH):
            batch = map(as_text, texts[start : start + TEXTS_IN_A_BATCH])
            for own in analysed_texts(
                sentences_of(batch, self._resolver, parser), self._lemmatizer
            ):
                words: Words = defaultdict(list)
                for word in (
                    word for sentence in own for word in words_of(sentence, self._lemmatizer)
                ):
                    words[self._key(word)].append(word.written)
                yield dict(words)

    def _find_key(self, found: Word) -> str:
        written, form, pos = found
        lower = normalized(form)
        if pos == NUMBER:
            lower, pos = self._numeral(lower), "n"
        elif pos not in POS_CODES:
            return form
        key = word_key(lower, pos)
        if form[0].isupper() and key.capitalize() in self.node_of:
            return key.capitalize()
        if lower.isdecimal():
            return lower
        word = self.lexicon.word(lower, pos)
        if word is not None:
            return self.lexicon.words[self._resolver.usual_spelling[word]]
        # The tagger may have slipped, or WordNet spells the word another way.
        guesses = ((text, p) for p in (pos, *POS_CODES) for text in (lower, normalized(written)))
        known = (word for guess in guesses if (word := self._resolver.word(*guess)) is not None)
        word = next(known, None)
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
        if key.partition("+")[0] == "not":
            return NEGATION_WEIGHT
        return NUMBER_WEIGHT if key[0].isdecimal() else LABEL_WEIGHT if key[0] == "#" else 1.0

    def hierarchy(self, keys: Iterable[str]) -> Hierarchy:
        """WordNet with its words, and under the root each of `keys` that it lacks."""
        new = sorted({key for key in keys if key not in self.node_of})
        under_root = Ragged(np.arange(len(new) + 1), np.zeros(len(new), np.int32))
        dag = with_leaves(self._taxonomy.dag, under_root) if new else self._taxonomy.dag
        depths = np.append(self._taxonomy.depths, np.ones(len(new)))
        return Hierarchy(dag, [*self.node_of, *new], depths=depths)


load_vocabulary = lru_cache(maxsize=2)(DocumentWords)


def document_bags(
    texts: Mapping[Any, str], parser: str = DEFAULT_PARSER
) -> tuple[Hierarchy, dict[Any, Bag]]:
    """A hierarchy and {id: bag}, for all that a `CollectionIndex` does.

    >>> tree, bags = ifsm.document_bags({"a": "The car.", "b": "An automobile.", "c": "Bread."})
    >>> ifsm.CollectionIndex(tree, bags).neighbors("a", topn=1)[0][0]
    'b'
    """
    vocabulary = load_vocabulary(None)
    read = vocabulary.read(list(texts.values()), parser)
    hierarchy = vocabulary.hierarchy(key for words in read for key in words)
    return hierarchy, dict(zip(texts, map(vocabulary.bag, read), strict=True))
