"""The grammatical contexts of a concept's words in the corpus, such as "object of: chase".

Whole triples are too rare in a small corpus, so these relate just two words. Counts are pooled
up the hierarchy before they are weighted, so that a class learns from all its members.
"""

from ifsm.features.base import Material, OwnFeatures, Sightings, ancestors, labelled
from ifsm.settings import Features
from ifsm.sparse import from_ragged, row_of_entries, strongest, unit_rows
from ifsm.stages.contexts import find_contexts, positive_pmi
from ifsm.stages.credit import split_credit
from ifsm.stages.usage import NO_WORD, lexicon_words

POOLING_DECAY = 0.25
CONTEXTS_OF_CLASS = 400
PMI_POWER = 2


def relations(material: Material, settings: Features) -> OwnFeatures:
    lexicon, words = material.lexicon, material.frame("words")
    contexts = find_contexts(words, material.frame("relations"))
    credit = split_credit(material.inventory, words)
    own = from_ragged(credit.concepts, credit.shares, len(lexicon.dag)).T.tocsr() @ contexts.counts
    pooled = ancestors(lexicon, POOLING_DECAY).T.tocsr() @ own
    weights = strongest(positive_pmi(pooled, own), CONTEXTS_OF_CLASS).power(PMI_POWER)

    counts = contexts.counts
    word = lexicon_words(lexicon, words)[row_of_entries(counts)]
    known = word != NO_WORD
    sightings = Sightings(
        counts.indices[known], word[known], counts.data[known], contexts.sentences[known]
    )
    return OwnFeatures(unit_rows(weights), labelled(contexts.labels), sightings)
