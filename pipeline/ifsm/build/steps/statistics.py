"""What the measures other than IFSM take from the corpus."""

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Strings, ratio, sums_by
from ifsm.base.sparse import unit_rows
from ifsm.build.antonyms import find_opposites
from ifsm.build.credit import concept_frequencies
from ifsm.build.inheritance import OwnFeatures, labelled, pack_space
from ifsm.build.step import Job, Step
from ifsm.build.steps import contexts as contexts_step
from ifsm.build.steps import extract, senses
from ifsm.build.steps import sentences as sentences_step
from ifsm.build.usage import Contexts, Usage, lexicon_words
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import Inventory
from ifsm.store.arrays import Statistics
from ifsm.store.manifest import Report

# The frequency that every concept gets beside the corpus's, so that an unseen one is finite.
SMOOTHING = 0.1


def build(job: Job[None]) -> Report:
    inventory = job.arrays(senses.STEP, Inventory)
    lexicon, contexts = inventory.lexicon, job.arrays(contexts_step.STEP, Contexts)
    words = job.frame(extract.STEP, "words")
    sentences = pl.read_parquet(job.parts(sentences_step.STEP, "sentences"), glob=False)
    concepts, size = len(lexicon.dag), len(lexicon.words)
    # The row after the words' is empty, and stands for every concept.
    usage = Usage.of(lexicon_words(lexicon, words), size + 1, words, contexts)
    own = OwnFeatures(unit_rows(usage.weights), labelled(contexts.labels))
    row_of = np.append(np.full(concepts, size), np.arange(size))
    statistics = Statistics(
        information=class_information(inventory, words),
        word_frequency=usage.frequency[:size],
        distributional=pack_space(own.weights, row_of, own),
        opposites=find_opposites(inventory),
        sentences=Strings.of(sentences["text"]),
        sentence_sources=Strings.of(sentences["source"]),
    )
    job.save(statistics)
    return Report({"words in the corpus": int(np.count_nonzero(statistics.word_frequency))})


def class_information(inventory: Inventory, words: pl.DataFrame) -> Floats:
    """-log of each class's probability among the words of its part of speech (Resnik)."""
    lexicon = inventory.lexicon
    frequency = concept_frequencies(inventory, words) + SMOOTHING
    kind = lexicon.pos - lexicon.pos[ROOT]
    of_pos = sums_by(kind, frequency, 0)[kind]
    return np.log(ratio(of_pos, lexicon.dag.totals(frequency))).clip(min=0)


STEP = Step("features", build, (sentences_step.STEP, extract.STEP, contexts_step.STEP, senses.STEP))
