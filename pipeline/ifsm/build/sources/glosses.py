"""The words that WordNet defines, names and illustrates a concept with."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from ifsm.base.arrays import Ragged
from ifsm.base.sparse import Matrix, from_ragged, matrix_of, scale_columns, unit_rows
from ifsm.build.inheritance import OwnFeatures, labelled
from ifsm.build.source import Source, rarity
from ifsm.build.step import Job
from ifsm.lexicon.lexicon import Inventory
from ifsm.lexicon.resolver import Resolver

EXAMPLE_WEIGHT = 0.3
LONGEST_SYMBOL = 3
WORD = re.compile("[a-z]{2,}")


def glosses(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    lexicon, resolver = inventory.lexicon, Resolver(inventory.lexicon)
    columns: dict[str, int] = {}
    column_of_word = np.array([columns.setdefault(k[:-2], len(columns)) for k in lexicon.word_ids])

    @cache
    def column_of(token: str) -> int | None:
        word = _commonest_reading(resolver, token)
        return None if word is None else int(column_of_word[word])

    senses = lexicon.senses
    shape = (len(lexicon.dag), len(columns))
    defining = _mentions(lexicon.definitions, column_of, len(columns))
    defining += matrix_of(senses.values, column_of_word[senses.rows], 1.0, shape)
    weights = defining + EXAMPLE_WEIGHT * _mentions(lexicon.examples, column_of, len(columns))
    return OwnFeatures(
        unit_rows(scale_columns(weights, rarity(weights) ** 2)),
        labelled([f"defined with: {lemma.replace('_', ' ')}" for lemma in columns]),
    )


def _commonest_reading(resolver: Resolver, token: str) -> int | None:
    lexicon, words = resolver.lexicon, [reading.word for reading in resolver.candidates(token)]
    word = max(words, key=lexicon.word_tag_counts.__getitem__, default=None)
    # WordNet has no function words, and takes "he" and "who" for helium and an organisation.
    if word is None or (len(token) <= LONGEST_SYMBOL and lexicon.word_is_name[word]):
        return None
    return word


def _mentions(texts: Iterable[str], column_of: Callable[[str], int | None], size: int) -> Matrix:
    rows = [
        [column for column in set(map(column_of, WORD.findall(text.lower()))) if column is not None]
        for text in texts
    ]
    return from_ragged(Ragged.from_rows(rows), 1.0, size)


SOURCE = Source("glosses", glosses)
