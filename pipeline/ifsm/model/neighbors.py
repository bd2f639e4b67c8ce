"""The exact nearest terms of a term."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.model.phrases import Pieces
from ifsm.model.vocabulary import Vocabulary

MOST_FORMS_OF_WORD = 20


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
    if query.modifiers:
        others = np.union1d(others, [term])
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
