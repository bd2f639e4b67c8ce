"""The query interface over a run folder. It loads neither NLTK nor spaCy."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, largest
from ifsm.base.errors import InputError, RunError, UnknownTermError, choose
from ifsm.lexicon.lexicon import Inventory
from ifsm.measures.concepts import CONCEPT_MEASURES
from ifsm.model.explanations import DISTINCTIVE, Explainer, Explanation, Feature, Sense
from ifsm.model.scoring import PairMeasure, Scorer, best_of_senses, distributional
from ifsm.model.vocabulary import UNKNOWN, PartsOfSpeech, Vocabulary
from ifsm.store.arrays import Space, Statistics
from ifsm.store.manifest import (
    DEFAULT_FOLDER,
    Manifest,
    hold_tables,
    read_manifest,
)
from ifsm.store.migration import open_arrays

if TYPE_CHECKING:
    from ifsm.model.disambiguation import Disambiguator, Reading
    from ifsm.model.export import FeatureMatrix
    from ifsm.store.tables import Tables


MEASURES = ("ifsm", *CONCEPT_MEASURES, "distributional")
MOST_FORMS_OF_WORD = 20


class Parts(NamedTuple):
    vocabulary: Vocabulary
    scorer: Scorer
    statistics: Statistics


def load(folder: str | os.PathLike[str] = DEFAULT_FOLDER) -> "Model":
    """The model in a run folder."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    try:
        return Model(path, manifest)
    except (RunError, FileNotFoundError):
        if read_manifest(path) == manifest:
            raise
    return load(path)  # a rebuild replaced the model while it was being opened


class Model:
    """Words and phrases may be inflected and in any case, and synsets look like `dog.n.01`.

    `pos` is `n`, `v`, `a` or `r`. A model may be queried from several threads at once.
    """

    def __init__(self, folder: Path, manifest: Manifest, built: Sequence[str] = ()) -> None:
        self.folder = folder
        self.manifest = manifest
        self.built = list(built)
        """The steps that the run which returned this model had to build."""
        self._location = folder.absolute()
        # Held and mapped now, so that the model goes on answering if its folder is rebuilt.
        hold_tables(folder, manifest, self)
        self._parts = self._map_arrays() if self.is_complete else None

    def __repr__(self) -> str:
        return f"<ifsm.Model in {self.folder}, from {', '.join(self.manifest.config['corpus'])}>"

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("model", model=self)

    @property
    def parts(self) -> Parts:
        return self._parts or self._map_arrays()

    def similarity(self, a: str, b: str, pos: str | None = None, measure: str = "ifsm") -> float:
        """The score of one pair. Raises `UnknownTermError` if it has none."""
        scores = self._measure(measure)
        terms = self.parts.vocabulary.pair(a, b, pos)
        if np.isnan(score := scores(np.array(terms[:1]), np.array(terms[1:]))[0]):
            lacking = a if np.isnan(scores(np.array(terms[:1]), np.array(terms[:1]))[0]) else b
            raise UnknownTermError(
                f"{lacking!r} is not a word with contexts in this model's corpus, so `{measure}` "
                "cannot score it. Use another measure, or a larger corpus."
            )
        return float(score)

    def similarities(
        self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech = None, measure: str = "ifsm"
    ) -> Floats:
        """The score of each pair, or NaN. `pos` is one for all pairs, or one for each."""
        score = self._measure(measure)
        a, b = self.parts.vocabulary.pairs(pairs, pos)
        known = (a != UNKNOWN) & (b != UNKNOWN)
        scores = np.full(len(a), np.nan)
        scores[known] = score(a[known], b[known])
        return scores

    def most_similar(
        self, word: str, pos: str | None = None, topn: int = 10, all_words: bool = False
    ) -> list[tuple[str, float]]:
        """The exact best words for a word, or synsets for a synset, in its part of speech.

        Unless `all_words`, that is among familiar words, without the word's own inflections and,
        for a common word, without names.
        """
        _require_positive("topn", topn)
        vocabulary, scorer, _ = self.parts
        term = vocabulary.term(word, pos)
        others = vocabulary.comparable(term, all_words)
        scores = scorer.against(vocabulary.senses, term, others)
        return [
            (vocabulary.name(others[index]), float(scores[index]))
            for index in largest(scores, topn + MOST_FORMS_OF_WORD).tolist()
            if all_words or not vocabulary.are_forms_of_one_word(term, others[index])
        ][:topn]

    def explain(self, a: str, b: str, pos: str | None = None, top: int | None = 3) -> Explanation:
        """The `ifsm` score in parts, with each source's `top` features, or with None all."""
        _require_positive("top", top)
        return Explainer(*self.parts).explain(*self.parts.vocabulary.pair(a, b, pos), top)

    def features(self, word: str, pos: str | None = None, top: int | None = 5) -> list[Feature]:
        """The `top` features from each source, or with None all."""
        _require_positive("top", top)
        return Explainer(*self.parts).features(self.parts.vocabulary.term(word, pos), top)

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """The word's senses with their shares, or for a word that WordNet lacks its place."""
        return Explainer(*self.parts).senses(self.parts.vocabulary.term(word, pos))

    def disambiguate(self, subject: str, verb: str, object: str, topn: int = 5) -> list["Reading"]:
        """The most plausible senses of a surface triple, with the evidence."""
        _require_positive("topn", topn)
        return self.disambiguator.readings(subject, verb, object, topn)

    def feature_matrix(
        self, terms: Iterable[str] | None = None, pos: str | None = None
    ) -> "FeatureMatrix":
        """A sparse matrix with a row for each of `terms`, or for every concept."""
        from ifsm.model.export import feature_matrix

        vocabulary, scorer, _ = self.parts
        ids = list(range(1, vocabulary.concepts))
        if terms is not None:
            ids = [
                vocabulary.term(text, pos)
                for text in ([terms] if isinstance(terms, str) else terms)
            ]
        if not scorer.mixes_senses:
            ids = [concept for term in ids for concept in vocabulary.senses[term].tolist()]
        spaces = {**scorer.spaces, DISTINCTIVE: scorer.distinctive}
        return feature_matrix(spaces, np.array(ids, int), list(map(vocabulary.name, ids)))

    def table(self, name: str) -> Any:
        """A stage's whole table as a pyarrow Table, such as `surface`, `deep` or `filtered`."""
        return self.tables.whole(name)

    @cached_property
    def tables(self) -> "Tables":
        from ifsm.store.tables import Tables

        return Tables(self._location, self.manifest)

    @cached_property
    def disambiguator(self) -> "Disambiguator":
        from ifsm.model.disambiguation import Disambiguator

        return Disambiguator(Explainer(*self.parts), self.tables)

    def _measure(self, name: str) -> PairMeasure:
        name = choose("measure", name, {measure: measure for measure in MEASURES})
        vocabulary, scorer, statistics = self.parts
        if name == "ifsm":
            return partial(scorer.scores, vocabulary.senses)
        if name == "distributional":
            return partial(distributional, statistics.distributional)
        between_concepts = partial(
            CONCEPT_MEASURES[name], vocabulary.lexicon.dag, statistics.information
        )
        return partial(best_of_senses, between_concepts, vocabulary.senses)

    @property
    def _source_weights(self) -> dict[str, float]:
        sections = self.manifest.config["features"].items()
        return {n: s["weight"] for n, s in sections if isinstance(s, dict) and s["weight"] > 0}

    @property
    def is_complete(self) -> bool:
        """Whether the run went through all stages, so that the model can be queried."""
        steps = ["features", *(f"features.{name}" for name in self._source_weights)]
        return all(step in self.manifest.stages for step in steps)

    def _map_arrays(self) -> Parts:
        config, weights = self.manifest.config, self._source_weights
        statistics = open_arrays(Statistics, self.folder, self.manifest, "features")
        spaces = {
            name: open_arrays(Space, self.folder, self.manifest, f"features.{name}")
            for name in weights
        }
        scorer = Scorer(
            distinctive=spaces.pop(DISTINCTIVE),
            distinctive_weight=weights.pop(DISTINCTIVE),
            spaces=spaces,
            weights=weights,
            opposites=statistics.opposites,
            mixes_senses=config["features"]["words"] == "mixture",
            **config["similarity"],
        )
        vocabulary = Vocabulary(
            open_arrays(Inventory, self.folder, self.manifest, "senses"), statistics.word_frequency
        )
        return Parts(vocabulary, scorer, statistics)


def _require_positive(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise InputError(f"{name} is {count}. Give 1 or more.")
