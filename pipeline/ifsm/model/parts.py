"""A run folder's arrays, opened as what answers queries."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ifsm.base.errors import choose
from ifsm.features.scoring import ANTONYMY, NESTING, Scorer, distributional
from ifsm.features.source import Stored
from ifsm.lexicon.lexicon import POS_CODES, Inventory
from ifsm.lexicon.titles import titles
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.measures.concepts import CONCEPT_MEASURES
from ifsm.measures.senses import PairMeasure, best_of_senses
from ifsm.model.search.candidates import CandidateFilter, Candidates
from ifsm.model.search.comparison import Search
from ifsm.sources.registry import DISTINCTIVE, sources_in
from ifsm.store.arrays import Statistics
from ifsm.store.manifest import Manifest
from ifsm.store.migration import open_arrays

if TYPE_CHECKING:
    from ifsm.model.judged import JudgedMeasure

MEASURES = ("ifsm", "judged", *CONCEPT_MEASURES, "distributional")
SEARCHES_KEPT = 8


class Parts(NamedTuple):
    vocabulary: Vocabulary
    scorer: Scorer
    statistics: Statistics
    candidates: Candidates
    search: Callable[[CandidateFilter], Search]
    pretrained: tuple[str, str]
    """The config's names of the judge and the encoder. Either may be empty."""

    def spelt_out(self, term: int) -> str:
        """The term as a pretrained model should read it. An acronym's letters tell it nothing."""
        vocabulary = self.vocabulary
        if term < vocabulary.concepts:
            return titles(vocabulary.lexicon, np.array([term]))[0]
        return self.statistics.expansions[term - vocabulary.concepts] or vocabulary.written(term)

    @property
    def judged(self) -> "JudgedMeasure":
        from ifsm.model.judged import JudgedMeasure

        given = self.vocabulary, self.scorer, self.measure("ifsm"), cache(self.spelt_out)
        return JudgedMeasure(*given, *self.pretrained)

    def measure(self, name: str) -> PairMeasure:
        name, vocabulary = measure_named(name), self.vocabulary
        if name == "ifsm":
            return (
                self.scorer.direct
                if self.scorer.mixes_senses
                else self._by_senses(self.scorer.direct)
            )
        if name == "judged":
            return self.judged.scores
        if name == "distributional":
            return partial(distributional, self.statistics.distributional)
        dag, information = vocabulary.lexicon.dag, self.statistics.information
        return self._by_senses(partial(CONCEPT_MEASURES[name], dag, information))

    def _by_senses(self, between_concepts: PairMeasure) -> PairMeasure:
        return partial(best_of_senses, between_concepts, self.vocabulary.senses)


def measure_named(name: str) -> str:
    return choose("measure", name, {measure: measure for measure in MEASURES})


def is_complete(manifest: Manifest) -> bool:
    steps = ["features", *(source.step for source in sources_in(manifest.config))]
    return all(step in manifest.stages for step in steps)


def open_parts(folder: Path, manifest: Manifest) -> Parts:
    config, similarity = manifest.config, manifest.config["similarity"]
    statistics = open_arrays(Statistics, folder, manifest, "features")
    mixes_senses = config["features"]["words"] == "mixture"
    trust, sources = float(statistics.corpus_trust[0]) if mixes_senses else 1, {}
    for source, settings in sources_in(config).items():
        arrays = partial(open_arrays, folder=folder, manifest=manifest, step=source.step)
        sources[source.name] = source(Stored(arrays, settings, similarity["power"], trust))
    distinctive = sources.pop(DISTINCTIVE)
    is_general = config["vocabulary"] == "general"
    deductions = {
        ANTONYMY: (similarity["antonymy"], statistics.opposites),
        NESTING: (0 if is_general else similarity.get("nesting", 0), statistics.nested),
    }
    inventory = open_arrays(Inventory, folder, manifest, "senses")
    is_verb = np.append(inventory.lexicon.pos, inventory.lexicon.word_pos) == POS_CODES["v"]
    verbs = similarity.get("verbs", 1), is_verb
    scorer = Scorer(sources, distinctive, deductions, mixes_senses, verbs)
    vocabulary = Vocabulary(inventory, statistics, is_general)
    candidates = Candidates(vocabulary)
    search = lru_cache(SEARCHES_KEPT)(partial(Search, vocabulary, scorer, candidates))
    pretrained = config["judge"]["model"], config["encoder"]["model"]
    return Parts(vocabulary, scorer, statistics, candidates, search, pretrained)
