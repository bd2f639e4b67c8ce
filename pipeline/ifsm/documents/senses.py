"""The concepts that a word of a text may stand for, and those that they hang under."""

from itertools import chain

import numpy as np

from ifsm.arrays import Ragged
from ifsm.lexicon.lexicon import Lexicon, is_name

MOST_SENSES = 6
# Without this, "dog" and "hound" would meet as two words for a scoundrel.
LEAST_SHARE = 0.02


class Senses:
    """A word keeps several senses: the other text then picks the one that fits it best.

    A word is given by its key, such as "dog n". A proper name's starts with a capital.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        ranks = np.arange(len(lexicon.tag_counts)) - lexicon.senses.offsets[lexicon.senses.rows]
        self._likelihood = lexicon.tag_counts + 1 / (1 + ranks)
        self._places = _places(lexicon)

    def of(self, key: str) -> list[int]:
        """A word's concepts, the commonest first. A name has only the capitalised ones."""
        lexicon = self._lexicon
        word = lexicon.word_ids.get(key.lower())
        senses = [] if word is None else list(range(*lexicon.senses.offsets[word : word + 2]))
        if is_name(key):
            senses = [sense for sense in senses if lexicon.capitalised[sense]]
        senses.sort(key=lambda sense: -self._likelihood[sense])
        least = LEAST_SHARE * self._likelihood[senses].sum()
        likely = [sense for sense in senses[:MOST_SENSES] if self._likelihood[sense] >= least]
        return [int(lexicon.senses.values[sense]) for sense in likely]

    def places(self, key: str) -> list[int]:
        """The concepts that a word hangs under."""
        return sorted(set(chain.from_iterable(self._places[c].tolist() for c in self.of(key))))

    def shared(self, key: str, other: str) -> int | None:
        """The likeliest concept that two words are synonyms for."""
        theirs = self.of(other)
        return next((concept for concept in self.of(key) if concept in theirs), None)

    def leading_to(self, key: str, ancestor: int | None) -> int | None:
        """The likeliest concept of a word that lies under `ancestor`, or else of all it has."""
        lexicon, concepts = self._lexicon, self.of(key)
        under = (
            concept
            for concept in concepts
            if any(ancestor in lexicon.dag.ancestors[place] for place in self._places[concept])
        )
        return next(chain(under if ancestor else (), concepts), None)


def _places(lexicon: Lexicon) -> Ragged:
    """Each concept itself, and those of other parts of speech that it is formed from.

    WordNet has no hierarchy of adjectives or adverbs, and keeps verbs apart from nouns. Links lead
    from adverbs to adjectives, and from those and verbs to nouns.
    """
    size = len(lexicon.dag)
    source, target = lexicon.links.of_kind("derivation", "pertainym")
    upward = lexicon.pos[target] < lexicon.pos[source]
    similar, head = lexicon.links.of_kind("similar")
    is_satellite = np.array([".s." in name for name in lexicon.names])[similar]
    sources = np.concatenate([np.arange(size), source[upward], similar[is_satellite]])
    targets = np.concatenate([np.arange(size), target[upward], head[is_satellite]])
    return Ragged.from_pairs(sources, targets, size)
