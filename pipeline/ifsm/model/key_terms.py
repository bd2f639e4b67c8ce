"""The words and phrases that set a corpus apart from general English."""

from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest, ratio
from ifsm.lexicon.function_words import FUNCTION_WORDS
from ifsm.lexicon.keyness import general_shares
from ifsm.lexicon.lexicon import POS_CODES
from ifsm.model.vocabulary import Vocabulary
from ifsm.store.arrays import Statistics

# Added to both shares, after Kilgarriff (2009), so that a rare word is not key by chance.
SMOOTHING_SHARE = 2e-4
# A key term is at least this many times commoner in the corpus.
LEAST_RATIO = 2


@dataclass(frozen=True)
class Term:
    term: str
    """As the corpus writes it."""
    pos: str
    kind: str
    """word, phrase or acronym."""
    frequency: int
    keyness: float
    expansion: str | None


def key_words(
    vocabulary: Vocabulary, statistics: Statistics, pos: str | None, min_count: int | None
) -> tuple[Ints, Floats]:
    """The key words, the most typical first, and their keyness."""
    lexicon, frequency = vocabulary.lexicon, vocabulary.frequency
    share, general = ratio(frequency, frequency.sum()), general_shares(lexicon)
    least = min_count or max(int(statistics.least_count[0]), 1)
    chosen = (frequency >= least) & (share >= LEAST_RATIO * general)
    words = np.flatnonzero(chosen & (lexicon.word_pos == POS_CODES[pos] if pos else True))
    lemmas = map(lexicon.lemma, words.tolist())
    words = words[np.array([len(text) > 1 and text not in FUNCTION_WORDS for text in lemmas], bool)]
    keyness = (share[words] + SMOOTHING_SHARE) / (general[words] + SMOOTHING_SHARE)
    order = largest(keyness, None)
    return words[order], keyness[order]


def described(vocabulary: Vocabulary, statistics: Statistics, word: int, keyness: float) -> Term:
    term, expansion = vocabulary.concepts + word, statistics.expansions[word] or None
    text = vocabulary.written(term)
    kind = "acronym" if expansion else "phrase" if " " in text else "word"
    return Term(
        text, vocabulary.pos(term), kind, int(vocabulary.frequency[word]), keyness, expansion
    )
