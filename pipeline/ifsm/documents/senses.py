"""The concepts that a word of a text may stand for, and those that they hang under."""

from itertools import chain

import numpy as np

from ifsm.arrays import Ragged
from ifsm.lexicon.lexicon import POS_LETTERS, Lexicon

MOST_SENSES = 6


class Senses:
    """A word keeps several senses: the other text then picks the one that fits it best.

    They come from all parts of speech, so a slip of the tagger does not part a word from itself.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        ranks = np.arange(len(lexicon.tag_counts)) - lexicon.senses.offsets[lexicon.senses.rows]
        self._likelihood = lexicon.tag_counts + 1 / (1 + ranks)
        self._places = _places(lexicon)

    def of(self, key: str) -> list[int]:
        """The concepts of a base form, the commonest first. A name has only capitalised ones."""
        lexicon, lemma = self._lexicon, key.lower()
        words = (lexicon.word(lemma, pos) for pos in POS_LETTERS)
        spans = (lexicon.senses.span(word) for word in words if word is not None)
        senses = [sense for span in spans for sense in range(span.start, span.stop)]
        if key != lemma:
            senses = [sense for sense in senses if lexicon.capitalised[sense]]
        senses.sort(key=lambda sense: -self._likelihood[sense])
        return [int(lexicon.senses.values[sense]) for sense in senses[:MOST_SENSES]]

    def places(self, key: str) -> list[int]:
        """The concepts that a word hangs under."""
        return sorted(set(chain.from_iterable(self._places[c].tolist() for c in self.of(key))))

    def leading_to(self, key: str, pos: str, ancestor: int | None) -> int | None:
        """The likeliest concept of a word that lies under `ancestor`, or else of all it has."""
        lexicon = self._lexicon
        concepts = sorted(self.of(key), key=lambda c: POS_LETTERS[lexicon.pos[c]] != pos)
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
