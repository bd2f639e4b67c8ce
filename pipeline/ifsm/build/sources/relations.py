"""The grammatical contexts of a concept's words in the corpus, such as "object of: chase".

Whole triples are too rare in a small corpus, so these relate just two words. Counts are pooled
up the hierarchy before they are weighted, so that a class learns from all its members.
"""

from typing import Any

import numpy as np

from ifsm.base.sparse import (
    Matrix,
    from_ragged,
    row_of_entries,
    scale_columns,
    scale_rows,
    strongest,
    unit_rows,
    with_data,
)
from ifsm.build.credit import split_credit
from ifsm.build.inheritance import Occurrences, OwnFeatures, labelled
from ifsm.build.source import Source
from ifsm.build.step import Job
from ifsm.build.steps import contexts as contexts_step
from ifsm.build.steps import extract
from ifsm.build.usage import Contexts, lexicon_words, positive_pmi
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, Inventory

POOLING_DECAY = 0.25
CONTEXTS_OF_CLASS = 400
PMI_POWER = 3
# A context that only one word has says little about which words are alike.
UNSHARED_WEIGHT = 0.05
# PMI overrates what is rare. At these counts a context, and a whole class, are half trusted.
HALF_TRUSTED_CONTEXT = 0.3
HALF_TRUSTED_CLASS = 10
# A concept that inherits less weight than this has no features, rather than chance ones.
LEAST_WEIGHT = 0.05


def relations(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    lexicon, words = inventory.lexicon, job.frame(extract.STEP, "words")
    contexts = job.arrays(contexts_step.STEP, Contexts)
    credit = split_credit(inventory, words)
    own = from_ragged(credit.concepts, credit.shares, len(lexicon.dag)).T.tocsr() @ contexts.counts
    pooled = ancestors(lexicon, POOLING_DECAY).T.tocsr() @ own
    trust = with_data(pooled, np.sqrt(pooled.data / (pooled.data + HALF_TRUSTED_CONTEXT)))
    holders = np.bincount(contexts.counts.indices, minlength=len(contexts.labels))
    trust = scale_columns(trust, np.where(holders > 1, 1, UNSHARED_WEIGHT))
    weights = strongest(positive_pmi(pooled, own).power(PMI_POWER) * trust, CONTEXTS_OF_CLASS)
    seen = pooled.sum(axis=1)
    weights = scale_rows(unit_rows(weights), seen / (seen + HALF_TRUSTED_CLASS))

    counts = contexts.counts
    word = lexicon_words(lexicon, words)[row_of_entries(counts)]
    known = word != NO_WORD
    occurrences = Occurrences(
        counts.indices[known], word[known], counts.data[known], contexts.sentences[known]
    )
    return OwnFeatures(weights, labelled(contexts.labels), occurrences, _without_faint_rows)


def _without_faint_rows(inherited: Matrix) -> Matrix:
    return scale_rows(inherited, inherited.sum(axis=1) >= LEAST_WEIGHT)


SOURCE = Source("relations", relations, (extract.STEP, contexts_step.STEP))
