"""The exact nearest terms of a term."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.model.phrases import Pieces
from ifsm.model.vocabulary import Vocabulary
from ifsm.store.arrays import Space

MOST_FORMS_OF_WORD = 20
# The part of a profile that a term takes if the two are listed together more than by chance.
OFTEN_LISTED = 0.004


def nearest(
    vocabulary: Vocabulary,
    against: Callable[[int, Ints], Floats],
    query: Pieces,
    topn: int | None,
    all_words: bool,
    min_count: int | None,
) -> list[tuple[int, float]]:
    """`against` scores one term with many. Those that it cannot score are left out."""
    term = query.head
    others = vocabulary.comparable(term, all_words, min_count)
    others = others if query.modifiers else others[others != term]
    if not len(others):
        return []
    scores = sum(weight * against(piece, others) for piece, weight in query.weighted)
    scores = np.asarray(scores)
    others, scores = others[~np.isnan(scores)], scores[~np.isnan(scores)]
    best = largest(scores, topn and 2 * topn + MOST_FORMS_OF_WORD)
    found = list(zip(others[best].tolist(), scores[best].tolist(), strict=True))
    if not all_words and term >= vocabulary.concepts:
        found = [
            p for p in _usual(vocabulary, found) if not vocabulary.are_forms_of_one_word(term, p[0])
        ]
    return found[:topn]


def _usual(vocabulary: Vocabulary, found: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Of "subquery" and "sub-query", which score alike, only the commoner."""
    spellings: dict[tuple[str, float], list[int]] = defaultdict(list)
    for term, score in found:
        spellings[re.sub("[_-]", "", vocabulary.name(term).lower()), score].append(term)
    return [
        (max(own, key=lambda t: vocabulary.count(t) or 0), key[1]) for key, own in spellings.items()
    ]


def may_stand_for(vocabulary: Vocabulary, usage: Space | None, term: int, other: int) -> bool:
    """False for a phrase that only narrows the term, and for terms that the corpus contrasts.

    Synonyms are seldom listed together, as "client and server" are (Lin et al. 2003).
    """
    own, theirs = vocabulary.written(term), vocabulary.written(other)
    if f" {own.lower()} " in f" {theirs.lower()} ":
        return False
    if usage is None or usage.row_of[term] == usage.row_of[other]:
        return True
    features, weights = usage.row(term)
    strong = features[weights * usage.unit[0] >= OFTEN_LISTED]
    return f"listed with: {theirs}" not in usage.labels.take(strong)
