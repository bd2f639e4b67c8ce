"""What WordNet's entries say of the use of words, extended to the model's other concepts."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ifsm.base.arrays import Floats, Ints, unit_vectors
from ifsm.base.arrow import positions
from ifsm.base.sparse import Matrix, from_ragged, matrix_of, unit_rows, without_empty_columns
from ifsm.dictionaries.dictionary import Dictionary, for_grown, stored
from ifsm.dictionaries.entries import dictionary_entry, load_dictionary
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.entries.wording import Wording
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.senses.terms import words_of
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import profiles, senses
from ifsm.stages.steps import terms as terms_step
from ifsm.store.arrays import Profiles
from ifsm.store.manifest import Report

ANCESTOR_DECAY = 0.3
# The mean of many words' vectors is near to all words of the corpus, so it counts for less.
CONTEXT_WEIGHT = 0.5


def build(job: Job[str]) -> Report:
    """The setting is the edition of WordNet."""
    inventory, wordnet = job.shared(senses.STEP, Inventory), load_wordnet(job.settings)
    lexicon, known = inventory.lexicon, len(wordnet.dag)
    moved = positions(wordnet.words, lexicon.words)
    dictionary = for_grown(load_dictionary(job.settings), moved, lexicon)
    if known < len(lexicon.dag):
        words = words_of(job.frame(terms_step.STEP, "terms"), lexicon)
        contexts = partial(_context_words, job.arrays(profiles.STEP, Profiles), words)
        dictionary.vectors[known:] = stored(_new_vectors(inventory, dictionary, contexts, known))
    job.share(dictionary)
    return Report({"pairs of words": len(dictionary.pairs.counts) // 2})


def _new_vectors(
    inventory: Inventory, dictionary: Dictionary, contexts: Callable[[Matrix], Matrix], first: int
) -> Floats:
    """A concept that WordNet lacks is about what its class, definition and contexts are about."""
    lexicon, added = inventory.lexicon, np.arange(first, len(inventory.lexicon.dag))
    meanings = from_ragged(lexicon.senses, inventory.shares, len(lexicon.dag))

    def mean_of(concepts: Matrix) -> Floats:
        weights, held = without_empty_columns(concepts)
        return unit_vectors(weights @ dictionary.vectors_of(held))

    found = mean_of(ancestors(lexicon, ANCESTOR_DECAY, first))
    if len(lexicon.definitions.take(added).utf8):
        found += mean_of(_defining_words(lexicon, dictionary, added) @ meanings)
    found += CONTEXT_WEIGHT * mean_of(contexts(meanings.T.tocsr()[added]) @ meanings)
    found /= np.linalg.norm(found, axis=1, keepdims=True).clip(min=1)
    return found


def _defining_words(lexicon: Lexicon, dictionary: Dictionary, concepts: Ints) -> Matrix:
    wording = Wording(lexicon)
    usual = matrix_of(
        wording.of_word, dictionary.usual_word, 1.0, (len(wording.columns), len(lexicon.words))
    )
    return wording.of_texts(lexicon.definitions.take(concepts)) @ unit_rows(usual)


def _context_words(found: Profiles, words: Ints, rows: Matrix) -> Matrix:
    """For rows of weighted words, the weight of each word in their contexts."""

    def naming(word_of: Ints) -> Matrix:
        known = np.flatnonzero(word_of != NO_WORD)
        return matrix_of(known, word_of[known], 1.0, (len(word_of), rows.shape[1]))

    return rows @ naming(words).T @ found.matrix @ naming(np.append(words, NO_WORD)[found.words])


NEEDS = (senses.STEP, terms_step.STEP, profiles.STEP)
STEP = Step("dictionary", build, NEEDS, identity=lambda _: None, cached=dictionary_entry)
