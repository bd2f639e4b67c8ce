"""The query interface over a run folder. It loads neither NLTK nor spaCy."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError, RunError, UnknownTermError, choose
from ifsm.base.notices import track, warn
from ifsm.lexicon.lexicon import Inventory
from ifsm.lexicon.resolver import pos_letter
from ifsm.measures.concepts import CONCEPT_MEASURES
from ifsm.model.explanations import DISTINCTIVE, Explainer, Explanation, Feature, Sense
from ifsm.model.key_terms import KINDS, Term, key_terms
from ifsm.model.neighbors import may_stand_for, nearest
from ifsm.model.phrases import Pieces, matched, pieces_of, score_pieces
from ifsm.model.scoring import USAGE, Blend, PairMeasure, Scorer, best_of_senses, distributional
from ifsm.model.vocabulary import UNKNOWN, PartsOfSpeech, Vocabulary
from ifsm.store.arrays import OwnUsage, Space, Statistics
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


# A search is widened only by close neighbours, which have the term among their own first few.
LEAST_SCORE_FOR_SEARCH = 0.3
MUTUAL_NEIGHBORS = 3
CORPUS_SOURCES = ("triples", "relations")
MEASURES = ("ifsm", *CONCEPT_MEASURES, "distributional")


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

    def __contains__(self, text: object) -> bool:
        """Whether the model has this word, phrase or synset. Other phrases may have scores."""
        return isinstance(text, str) and self.parts.vocabulary.find(text, None) != UNKNOWN

    def similarity(self, a: str, b: str, pos: str | None = None, measure: str = "ifsm") -> float:
        """The score of one pair. Raises `UnknownTermError` if it has none."""
        scores, pair = self._measure(measure), self._pair(a, b, pos)
        if np.isnan(score := score_pieces(*pair, scores)):
            self._require_score(a, pair[0], measure)
            self._require_score(b, pair[1], measure)
        return score

    def similarities(
        self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech = None, measure: str = "ifsm"
    ) -> Floats:
        """The score of each pair, or NaN. `pos` is one for all pairs, or one for each."""
        score, vocabulary, pairs = self._measure(measure), self.parts.vocabulary, list(pairs)
        pos = (
            pos
            if pos is None or isinstance(pos, str) or not isinstance(pos, Iterable)
            else list(pos)
        )
        a, b = vocabulary.pairs(pairs, pos)
        known = (a != UNKNOWN) & (b != UNKNOWN)
        scores = np.full(len(a), np.nan)
        scores[known] = score(a[known], b[known])
        pieces, composed = cache(partial(pieces_of, vocabulary)), 0
        for index in np.flatnonzero(~known).tolist():
            own = pos_letter(pos[index % len(pos)] if isinstance(pos, list) else pos)
            first, second = (
                pieces(text, own) if term == UNKNOWN else Pieces(int(term))
                for text, term in zip(pairs[index], (a[index], b[index]), strict=True)
            )
            if first and second:
                scores[index], composed = score_pieces(first, second, score), composed + 1
        if composed:
            warn(f"{composed} of {len(a)} pairs have a phrase that is scored by its parts.")
        return scores

    def most_similar(
        self,
        word: str,
        pos: str | None = None,
        topn: int | None = 10,
        all_words: bool = False,
        *,
        measure: str = "ifsm",
        min_count: int | None = None,
    ) -> list[tuple[str, float]]:
        """The exact best words for a word, or synsets for a synset, in its part of speech.

        Unless `all_words`, that is among the words that the user's corpus uses, or with NLTK's
        corpora among familiar words, and without the word's own inflections.
        """
        found = self.nearest(word, pos, topn, all_words, measure, min_count)
        return [(self.parts.vocabulary.name(term), score) for term, score in found]

    def nearest(
        self,
        word: str,
        pos: str | None,
        topn: int | None,
        all_words: bool,
        measure: str,
        min_count: int | None,
    ) -> list[tuple[int, float]]:
        """`most_similar`, as the terms of `parts.vocabulary`."""
        query = self._pair(word, word, pos)[0]
        self._require_score(word, query, measure)
        return self._nearest(query, topn, all_words, measure, min_count)

    def terms(
        self,
        top: int | None = 50,
        pos: str | None = "n",
        min_count: int | None = None,
        kind: str | None = None,
    ) -> list[Term]:
        """The corpus's key words, phrases and acronyms, the most typical of it first."""
        _require_positive(top=top, min_count=min_count)
        kinds = KINDS if kind is None else [choose("kind", kind, {name: name for name in KINDS})]
        found = key_terms(self.parts.vocabulary, self.parts.statistics, pos_letter(pos), min_count)
        return list(islice((term for _, term in found if term.kind in kinds), top))

    def thesaurus(
        self,
        terms: int | None = None,
        topn: int = 10,
        pos: str | None = "n",
        *,
        measure: str = "ifsm",
        min_count: int | None = None,
        min_score: float | None = None,
        for_search: bool = False,
    ) -> Iterator[tuple[Term, list[tuple[str, float]]]]:
        """The first `terms` key terms, or all, with their neighbours as the corpus writes them.

        `for_search` leaves out the neighbours that a query should not be widened by.
        """
        _require_positive(terms=terms, min_count=min_count)
        vocabulary, scorer, statistics = self.parts
        least = LEAST_SCORE_FOR_SEARCH * for_search if min_score is None else min_score
        is_synonym = partial(may_stand_for, vocabulary, scorer.all_spaces.get(USAGE))

        def is_mutual(term: int, other: int) -> bool:
            found = self._nearest(Pieces(other), MUTUAL_NEIGHBORS, False, measure, min_count)
            return term in dict(found)

        chosen = list(islice(key_terms(vocabulary, statistics, pos_letter(pos), min_count), terms))
        for number, term in track(chosen, "thesaurus", len(chosen), " terms"):
            found = self._nearest(Pieces(number), topn, False, measure, min_count)
            found = [(other, score) for other, score in found if score and score >= least]
            if for_search:
                found = [p for p in found if is_synonym(number, p[0]) and is_mutual(number, p[0])]
            yield term, [(vocabulary.written(other), score) for other, score in found]

    def explain(self, a: str, b: str, pos: str | None = None, top: int | None = 3) -> Explanation:
        """The `ifsm` score in parts, with each source's `top` features, or with None all."""
        _require_positive(top=top)
        first, second = self._pair(a, b, pos)
        explainer = Explainer(*self.parts)
        if not (first.modifiers or second.modifiers):
            return explainer.explain(first.head, second.head, top)
        return explainer.explain_pieces(a, b, matched(first, second, self._measure("ifsm")), top)

    def features(self, word: str, pos: str | None = None, top: int | None = 5) -> list[Feature]:
        """The `top` features from each source, or with None all."""
        _require_positive(top=top)
        return Explainer(*self.parts).features(self.parts.vocabulary.term(word, pos), top)

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """The word's senses with their shares, or for a word that WordNet lacks its place."""
        return Explainer(*self.parts).senses(self.parts.vocabulary.term(word, pos))

    def disambiguate(self, subject: str, verb: str, object: str, topn: int = 5) -> list["Reading"]:
        """The most plausible senses of a surface triple, with the evidence."""
        _require_positive(topn=topn)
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
        spaces = {**scorer.all_spaces, DISTINCTIVE: scorer.distinctive}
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

    def _pair(self, a: str, b: str, pos: str | None) -> tuple[Pieces, Pieces]:
        """Each text as a term, or as the pieces of a phrase that the model lacks."""
        vocabulary = self.parts.vocabulary
        try:
            first, second = vocabulary.pair(a, b, pos)
        except UnknownTermError:
            found = {text: self._pieces(text, pos) for text in dict.fromkeys((a, b))}
            return found[a], found[b]
        return Pieces(first), Pieces(second)

    def _pieces(self, text: str, pos: str | None) -> Pieces:
        vocabulary = self.parts.vocabulary
        if text in self or not (pieces := pieces_of(vocabulary, text, pos_letter(pos))):
            return Pieces(vocabulary.term(text, pos))
        listed = " + ".join(map(vocabulary.written, (*pieces.modifiers, pieces.head)))
        warn(f"The model lacks the phrase {text!r}, so it is scored by its parts: {listed}.")
        return pieces

    def _require_score(self, text: str, pieces: Pieces, measure: str) -> None:
        if np.isnan(score_pieces(pieces, pieces, self._measure(measure))):
            raise UnknownTermError(
                f"{text!r} is not a word with contexts in this model's corpus, so `{measure}` "
                "cannot score it. Use another measure, or a larger corpus."
            )

    def _nearest(
        self, query: Pieces, topn: int | None, all_words: bool, measure: str, min_count: int | None
    ) -> list[tuple[int, float]]:
        _require_positive(topn=topn, min_count=min_count)
        vocabulary, scorer, _ = self.parts
        if min_count and query.head < vocabulary.concepts:
            raise InputError("A least count is for words, and a synset's neighbours are synsets.")
        score = self._measure(measure)

        def against(term: int, others: Ints) -> Floats:
            if measure.strip().lower() == "ifsm":
                return scorer.against(vocabulary.senses, term, others)
            return score(np.full(len(others), term), others)

        return nearest(vocabulary, against, query, topn, all_words, min_count)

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
        config = self.manifest.config
        if config.get(USAGE, {}).get("weight") and config["features"]["words"] == "mixture":
            steps.append(USAGE)
        return all(step in self.manifest.stages for step in steps)

    def _map_arrays(self) -> Parts:
        config, weights = self.manifest.config, self._source_weights
        statistics = open_arrays(Statistics, self.folder, self.manifest, "features")
        spaces = {
            name: open_arrays(Space, self.folder, self.manifest, f"features.{name}")
            for name in weights
        }
        for name in (
            weights.keys() & CORPUS_SOURCES if config["features"]["words"] == "mixture" else ()
        ):
            weights[name] *= float(statistics.corpus_trust[0])
        blend = None
        if USAGE in self.manifest.stages and config[USAGE]["weight"]:
            blend = Blend(open_arrays(OwnUsage, self.folder, self.manifest, USAGE), **config[USAGE])
        scorer = Scorer(
            blend=blend,
            distinctive=spaces.pop(DISTINCTIVE),
            distinctive_weight=weights.pop(DISTINCTIVE),
            spaces=spaces,
            weights=weights,
            opposites=statistics.opposites,
            mixes_senses=config["features"]["words"] == "mixture",
            **config["similarity"],
        )
        inventory = open_arrays(Inventory, self.folder, self.manifest, "senses")
        return Parts(Vocabulary(inventory, statistics), scorer, statistics)


def _require_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"{name} is {count}. Give 1 or more.")
