"""What queries take from the corpus beside features: counts, spellings and sentences."""

from itertools import chain

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, Ragged, ratio, sums_by
from ifsm.base.arrow import as_strings
from ifsm.base.sparse import unit_rows, view_of, with_data
from ifsm.base.weighted_rows import FINE_LEVELS, LARGEST, encoded, joined
from ifsm.english.relations import GRAMMAR
from ifsm.features.antonyms import find_opposites
from ifsm.features.contexts import Contexts
from ifsm.features.nesting import find_nested
from ifsm.features.spaces import space_of
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.measures.association import positive_pmi
from ifsm.senses.credit import concept_frequencies
from ifsm.senses.terms import by_word, word_frequencies, words_of
from ifsm.stages.listing import corpus_spellings, key_terms
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import cooccurrence, extract, senses, termhood
from ifsm.stages.steps import sentences as sentences_step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.arrays import NO_FEATURES, Space, Statistics
from ifsm.store.manifest import Report

# The frequency that every concept gets beside the corpus's, so that an unseen one is finite.
SMOOTHING = 0.1
# A neighbour needs one use for each so many words of the corpus, and at most this many.
WORDS_FOR_EACH_USE = 20_000
MOST_LEAST_COUNT = 5
# What concepts inherit from a smaller corpus than this is mostly chance.
HALF_TRUSTED_WORDS = 50_000


def build(job: Job[None]) -> Report:
    inventory, terms = job.shared(senses.STEP, Inventory), job.frame(terms_step.STEP, "terms")
    terms = terms.hstack(job.frame(termhood.STEP, "termhood").select("kind", "termhood", "key"))
    lexicon = inventory.lexicon
    contexts = Contexts(job.parts(cooccurrence.STEP, "cooccurrence"), terms, GRAMMAR)
    words = job.frame(extract.STEP, "words")
    frequency, total = word_frequencies(terms, lexicon), int(words["frequency"].sum())
    of_terms = words_of(terms, lexicon)
    nouns = dict(terms.filter(pos="n", apart=False)["term", "written"].rows())
    written = by_word(terms["written"], of_terms, lexicon)
    least_count = np.clip(total // WORDS_FOR_EACH_USE, 1, MOST_LEAST_COUNT)
    with job.saving(Statistics) as statistics:
        statistics.add(
            information=class_information(inventory, words),
            word_frequency=frequency,
            distributional=_own_contexts(lexicon, of_terms, contexts),
            opposites=find_opposites(inventory),
            nested=find_nested(terms, of_terms, len(lexicon.dag)),
            written=written,
            expansions=by_word(map(nouns.get, terms["expansion"]), of_terms, lexicon),
            spellings=corpus_spellings(terms, of_terms),
            key_terms=key_terms(terms, of_terms),
            least_count=np.array([least_count]),
            corpus_trust=np.array([total / (total + HALF_TRUSTED_WORDS)]),
        )
        for paths in terms_step.batches(job.parts(sentences_step.STEP, "sentences")):
            texts, sources = map(as_strings, pl.read_parquet(paths, glob=False))
            statistics.add(sentences=texts, sentence_sources=sources)
    return Report({"words in the corpus": int(np.count_nonzero(frequency))})


def _own_contexts(lexicon: Lexicon, words: Ints, contexts: Contexts) -> Space:
    """The rows are those of the `terms` table, and an empty one for all other terms."""
    counts = (block.counts for block in contexts.blocks())
    weights = (unit_rows(with_data(own, positive_pmi(own, contexts.by_chance))) for own in counts)
    blocks = chain(weights, [view_of(Ragged.from_rows([[]]), np.zeros(0, np.float32), 1)])
    rows = joined([encoded(block, 1 / LARGEST, FINE_LEVELS) for block in blocks])
    row_of = np.full(len(lexicon.dag) + len(lexicon.words), len(words))
    known = np.flatnonzero(words != NO_WORD)
    row_of[len(lexicon.dag) + words[known]] = known
    return space_of(rows, row_of, 1 / LARGEST, NO_FEATURES)


def class_information(inventory: Inventory, words: pl.DataFrame) -> Floats:
    """-log of each class's probability among the words of its part of speech (Resnik)."""
    lexicon = inventory.lexicon
    frequency = concept_frequencies(inventory, words) + SMOOTHING
    kind = lexicon.pos - lexicon.pos[ROOT]
    of_pos = sums_by(kind, frequency, 0)[kind]
    return np.log(ratio(of_pos, lexicon.dag.totals(frequency))).clip(min=0)


NEEDS = (
    sentences_step.STEP,
    extract.STEP,
    terms_step.STEP,
    termhood.STEP,
    cooccurrence.STEP,
    senses.STEP,
)
STEP = Step("features", build, NEEDS)
