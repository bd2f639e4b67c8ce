"""The words and phrases that set a corpus apart from general English."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ifsm.lexicon.lexicon import POS_CODES
from ifsm.lexicon.specificity import SMOOTHING_OF_LISTS, general_shares, keyness
from ifsm.model.parts import Parts
from ifsm.store.arrays import KINDS

USUAL_KINDS = KINDS[:3]


@dataclass(frozen=True)
class Term:
    term: str
    """As the corpus writes it."""
    pos: str
    kind: str
    """word, phrase or acronym; or person, place or code."""
    frequency: int
    keyness: float
    expansion: str | None
    variants: tuple[str, ...] = ()
    """The other ways in which the corpus writes it, the commonest first."""


def key_terms(
    parts: Parts,
    pos: str | None,
    min_count: int | None,
    offensive: bool,
    kinds: Collection[str] = USUAL_KINDS,
) -> Iterator[tuple[int, Term]]:
    """Each with its number in the vocabulary, the most typical first."""
    vocabulary, statistics, listed = parts.vocabulary, parts.statistics, parts.statistics.key_terms
    lexicon, frequency = vocabulary.lexicon, vocabulary.frequency
    chosen = np.isin(listed.kinds, list(map(KINDS.index, kinds)))
    chosen &= frequency[listed.words] >= (min_count or 0)
    chosen &= lexicon.word_pos[listed.words] == POS_CODES[pos] if pos else True
    chosen &= offensive or vocabulary.filter.allows(vocabulary.concepts + listed.words)
    keys = keyness(frequency, general_shares(lexicon), SMOOTHING_OF_LISTS)
    for row in np.flatnonzero(chosen).tolist():
        word, kind = int(listed.words[row]), KINDS[listed.kinds[row]]
        term, variants = vocabulary.concepts + word, tuple(listed.variants[row].splitlines())
        counts = int(frequency[word]), float(keys[word])
        expansion = statistics.expansions[word] if kind == "acronym" else None
        yield (
            term,
            Term(
                vocabulary.written(term), vocabulary.pos(term), kind, *counts, expansion, variants
            ),
        )
