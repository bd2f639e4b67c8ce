"""The query interface over a run folder. It loads neither NLTK nor spaCy."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.errors import InputError, RunError, UnknownTermError, choose
from ifsm.base.notices import track
from ifsm.lexicon.resolver import pos_letter
from ifsm.model.explanations import DISTINCTIVE, Explainer, Explanation, Feature, Sense
from ifsm.model.key_terms import KINDS, Term, key_terms
from ifsm.model.neighbors import LEAST_SCORE_FOR_SEARCH, Neighborhood
from ifsm.model.parts import Parts, is_complete, open_parts
from ifsm.model.phrases import Pieces, matched, read_pair, score_pieces, score_texts
from ifsm.model.vocabulary import UNKNOWN, PartsOfSpeech
from ifsm.store.manifest import (
    DEFAULT_FOLDER,
    Manifest,
    hold_tables,
    read_manifest,
)

if TYPE_CHECKING:
    from ifsm.model.disambiguation import Disambiguator, Reading
    from ifsm.model.export import FeatureMatrix
    from ifsm.store.tables import Tables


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
        self._parts = open_parts(folder, manifest) if self.is_complete else None

    def __repr__(self) -> str:
        return f"<ifsm.Model in {self.folder}, from {', '.join(self.manifest.config['corpus'])}>"

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("model", model=self)

    @property
    def parts(self) -> Parts:
        return self._parts or open_parts(self.folder, self.manifest)

    def __contains__(self, text: object) -> bool:
        """Whether the model has this word, phrase or synset. Other phrases may have scores."""
        return isinstance(text, str) and self.parts.vocabulary.find(text, None) != UNKNOWN

    def similarity(self, a: str, b: str, pos: str | None = None, measure: str = "ifsm") -> float:
        """The score of one pair. Raises `UnknownTermError` if it has none."""
        scores, pair = self.parts.measure(measure), read_pair(self.parts.vocabulary, a, b, pos)
        if np.isnan(score := score_pieces(*pair, scores)):
            self._require_score(a, pair[0], measure)
            self._require_score(b, pair[1], measure)
        return score

    def similarities(
        self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech = None, measure: str = "ifsm"
    ) -> Floats:
        """The score of each pair, or NaN. `pos` is one for all pairs, or one for each."""
        return score_texts(self.parts.vocabulary, self.parts.measure(measure), list(pairs), pos)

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
        _require_positive(topn=topn, min_count=min_count)
        query = read_pair(self.parts.vocabulary, word, word, pos)[0]
        self._require_score(word, query, measure)
        return Neighborhood(self.parts, measure, all_words, min_count).nearest(query, topn)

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
        _require_positive(terms=terms, topn=topn, min_count=min_count)
        vocabulary, _, statistics = self.parts
        least = LEAST_SCORE_FOR_SEARCH * for_search if min_score is None else min_score
        around = Neighborhood(self.parts, measure, min_count=min_count)
        chosen = list(islice(key_terms(vocabulary, statistics, pos_letter(pos), min_count), terms))
        for number, term in track(chosen, "thesaurus", len(chosen), " terms"):
            neighbors = [
                (vocabulary.written(other), score)
                for other, score in around.nearest(Pieces(number), topn)
                if 0 < score >= least and (not for_search or around.may_stand_for(number, other))
            ]
            yield term, neighbors

    def explain(self, a: str, b: str, pos: str | None = None, top: int | None = 3) -> Explanation:
        """The `ifsm` score in parts, with each source's `top` features, or with None all."""
        _require_positive(top=top)
        first, second = read_pair(self.parts.vocabulary, a, b, pos)
        explainer = Explainer(*self.parts)
        if not (first.modifiers or second.modifiers):
            return explainer.explain(first.head, second.head, top)
        return explainer.explain_pieces(
            a, b, matched(first, second, self.parts.measure("ifsm")), top
        )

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

    def _require_score(self, text: str, pieces: Pieces, measure: str) -> None:
        if np.isnan(score_pieces(pieces, pieces, self.parts.measure(measure))):
            raise UnknownTermError(
                f"{text!r} is not a word with contexts in this model's corpus, so `{measure}` "
                "cannot score it. Use another measure, or a larger corpus."
            )

    @property
    def is_complete(self) -> bool:
        """Whether the run went through all stages, so that the model can be queried."""
        return is_complete(self.manifest)


def _require_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"{name} is {count}. Give 1 or more.")
