"""What WordNet's entries say of the use of words, extended to the model's other concepts."""

from dataclasses import replace

import numpy as np

from ifsm.base.arrays import Floats, Ints, unit_vectors
from ifsm.base.sparse import Matrix, from_ragged, matrix_of, unit_rows
from ifsm.build.lexical_terms import Profiles, words_of
from ifsm.build.step import Job, Step
from ifsm.build.steps import profiles, senses
from ifsm.build.steps import terms as terms_step
from ifsm.lexicon.dictionary import Dictionary, for_grown, load_dictionary, stored
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.lexicon.wording import Wording
from ifsm.lexicon.wordnet import load_wordnet
from ifsm.store.manifest import Report

ANCESTOR_DECAY = 0.3
# The mean of many words' vectors is near to all words of the corpus, so it counts for less.
COMPANY_WEIGHT = 0.5


def build(job: Job[str]) -> Report:
    """The setting is the edition of WordNet."""
    inventory, wordnet = job.arrays(senses.STEP, Inventory), load_wordnet(job.settings)
    lexicon, known = inventory.lexicon, len(wordnet.dag)
    moved = np.array([lexicon.word_ids[key] for key in wordnet.words], np.int32)
    dictionary = for_grown(load_dictionary(job.settings), moved, lexicon)
    words = words_of(job.frame(terms_step.STEP, "terms"), lexicon)
    company = _company(job.arrays(profiles.STEP, Profiles), words, len(lexicon.words))
    added = _new_vectors(inventory, dictionary, company, np.arange(known, len(lexicon.dag)))
    job.save(replace(dictionary, vectors=np.vstack([dictionary.vectors[:known], stored(added)])))
    return Report({"pairs of words": len(dictionary.pairs.counts) // 2})


def _new_vectors(
    inventory: Inventory, dictionary: Dictionary, company: Matrix, concepts: Ints
) -> Floats:
    """A concept that WordNet lacks is about what its class, definition and company are about."""
    lexicon, vectors = inventory.lexicon, dictionary.vectors_of(slice(None))
    meanings = from_ragged(lexicon.senses, inventory.shares, len(lexicon.dag))
    inherited = unit_vectors(ancestors(lexicon, ANCESTOR_DECAY)[concepts] @ vectors)
    of_words = meanings @ vectors
    defined = unit_vectors(_defining_words(lexicon, dictionary, concepts) @ of_words)
    used = unit_vectors(meanings.T.tocsr()[concepts] @ (company @ of_words))
    found: Floats = inherited + defined + COMPANY_WEIGHT * used
    found /= np.linalg.norm(found, axis=1, keepdims=True).clip(min=1)
    return found


def _defining_words(lexicon: Lexicon, dictionary: Dictionary, concepts: Ints) -> Matrix:
    wording = Wording(lexicon)
    usual = matrix_of(
        wording.of_word, dictionary.usual_word, 1.0, (len(wording.columns), len(lexicon.words))
    )
    return wording.of_texts(lexicon.definitions.take(concepts)) @ unit_rows(usual)


def _company(found: Profiles, words: Ints, size: int) -> Matrix:
    """For each word, the weight of each word in its contexts."""
    own, other = (
        words[found.of_term.rows],
        np.append(words, NO_WORD)[found.words][found.of_term.values],
    )
    known = (own != NO_WORD) & (other != NO_WORD)
    return matrix_of(own[known], other[known], found.weights[known], (size, size))


NEEDS = (senses.STEP, terms_step.STEP, profiles.STEP)
STEP = Step("dictionary", build, NEEDS, identity=lambda _: None)
