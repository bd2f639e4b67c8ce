"""What the measures other than IFSM take from the corpus."""

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Strings, ratio, sums_by
from ifsm.base.sparse import unit_rows
from ifsm.build.sources.antonyms import find_opposites
from ifsm.build.sources.base import OwnFeatures, labelled
from ifsm.build.steps.contexts import find_contexts
from ifsm.build.steps.credit import concept_frequencies
from ifsm.build.steps.features import pack_space
from ifsm.build.steps.usage import Usage, lexicon_words
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import Inventory
from ifsm.model.arrays import Statistics

# The frequency that every concept gets beside the corpus's, so that an unseen one is finite.
SMOOTHING = 0.1


def corpus_statistics(
    inventory: Inventory, words: pl.DataFrame, relations: pl.DataFrame, sentences: pl.DataFrame
) -> Statistics:
    lexicon, contexts = inventory.lexicon, find_contexts(words, relations)
    concepts, size = len(lexicon.dag), len(lexicon.words)
    # The row after the words' is empty, and stands for every concept.
    usage = Usage.of(lexicon_words(lexicon, words), size + 1, words, contexts)
    own = OwnFeatures(unit_rows(usage.weights), labelled(contexts.labels))
    row_of = np.append(np.full(concepts, size), np.arange(size))
    return Statistics(
        information=class_information(inventory, words),
        word_frequency=usage.frequency[:size],
        distributional=pack_space(own.weights, row_of, own),
        opposites=find_opposites(inventory),
        sentences=Strings.of(sentences["text"]),
        sentence_sources=Strings.of(sentences["source"]),
    )


def class_information(inventory: Inventory, words: pl.DataFrame) -> Floats:
    """-log of each class's probability among the words of its part of speech (Resnik)."""
    lexicon = inventory.lexicon
    frequency = concept_frequencies(inventory, words) + SMOOTHING
    kind = lexicon.pos - lexicon.pos[ROOT]
    of_pos = sums_by(kind, frequency, 0)[kind]
    return np.log(ratio(of_pos, lexicon.dag.totals(frequency))).clip(min=0)
