"""The exact nearest terms of a term."""

from collections.abc import Callable
from itertools import islice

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
    found = (
        (int(others[index]), float(scores[index]))
        for index in largest(scores, topn and topn + MOST_FORMS_OF_WORD).tolist()
        if all_words or not vocabulary.are_forms_of_one_word(term, others[index])
    )
    return list(islice(found, topn))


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
