"""What queries take from the corpus beside features: counts, spellings and sentences."""

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Strings, ratio, sums_by
from ifsm.base.sparse import unit_rows
from ifsm.build.antonyms import find_opposites
from ifsm.build.credit import concept_frequencies
from ifsm.build.inheritance import OwnFeatures, labelled, pack_space
from ifsm.build.lexical_terms import word_frequencies, words_of
from ifsm.build.step import Job, Step
from ifsm.build.steps import contexts as contexts_step
from ifsm.build.steps import extract, senses
from ifsm.build.steps import sentences as sentences_step
from ifsm.build.steps import terms as terms_step
from ifsm.build.usage import Contexts, Usage, lexicon_words
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.store.arrays import Statistics
from ifsm.store.manifest import Report

# The frequency that every concept gets beside the corpus's, so that an unseen one is finite.
SMOOTHING = 0.1
# A neighbour needs one use for each so many words of the corpus, and at most this many.
WORDS_FOR_EACH_USE = 20_000
MOST_LEAST_COUNT = 5
# What concepts inherit from a smaller corpus than this is mostly chance.
HALF_TRUSTED_WORDS = 50_000


def build(job: Job[bool]) -> Report:
    """The setting says whether the corpus is the user's own."""
    inventory, terms = job.arrays(senses.STEP, Inventory), job.frame(terms_step.STEP, "terms")
    lexicon, contexts = inventory.lexicon, job.arrays(contexts_step.STEP, Contexts)
    words = job.frame(extract.STEP, "words")
    sentences = pl.read_parquet(job.parts(sentences_step.STEP, "sentences"), glob=False)
    concepts, size = len(lexicon.dag), len(lexicon.words)
    # The row after the words' is empty, and stands for every concept.
    usage = Usage.of(lexicon_words(lexicon, words), size + 1, words, contexts)
    own = OwnFeatures(unit_rows(usage.weights), labelled(contexts.labels))
    row_of = np.append(np.full(concepts, size), np.arange(size))
    frequency, total = word_frequencies(terms, lexicon), int(words["frequency"].sum())
    written, expansions = _spellings(terms, lexicon)
    least_count = np.clip(total // WORDS_FOR_EACH_USE, 1, MOST_LEAST_COUNT)
    statistics = Statistics(
        information=class_information(inventory, words),
        word_frequency=frequency,
        distributional=pack_space(own.weights, row_of, own),
        opposites=find_opposites(inventory),
        sentences=Strings.of(sentences["text"]),
        sentence_sources=Strings.of(sentences["source"]),
        written=written,
        expansions=expansions,
        least_count=np.array([least_count if job.settings else 0]),
        corpus_trust=np.array([total / (total + HALF_TRUSTED_WORDS)]),
    )
    job.save(statistics)
    return Report({"words in the corpus": int(np.count_nonzero(statistics.word_frequency))})


def _spellings(terms: pl.DataFrame, lexicon: Lexicon) -> tuple[Strings, Strings]:
    """How the corpus writes each word, and each acronym's expansion."""
    nouns = dict(terms.filter(pos="n").select("term", "written").iter_rows())
    written, expansions = [""] * len(lexicon.words), [""] * len(lexicon.words)
    rows = terms.select("written", "expansion").iter_rows()
    for word, (text, expansion) in zip(words_of(terms, lexicon).tolist(), rows, strict=True):
        if word != NO_WORD:
            written[word], expansions[word] = text, nouns.get(expansion, "")
    return Strings.of(written), Strings.of(expansions)


def class_information(inventory: Inventory, words: pl.DataFrame) -> Floats:
    """-log of each class's probability among the words of its part of speech (Resnik)."""
    lexicon = inventory.lexicon
    frequency = concept_frequencies(inventory, words) + SMOOTHING
    kind = lexicon.pos - lexicon.pos[ROOT]
    of_pos = sums_by(kind, frequency, 0)[kind]
    return np.log(ratio(of_pos, lexicon.dag.totals(frequency))).clip(min=0)


NEEDS = (sentences_step.STEP, extract.STEP, terms_step.STEP, contexts_step.STEP, senses.STEP)
STEP = Step("features", build, NEEDS, identity=bool)
