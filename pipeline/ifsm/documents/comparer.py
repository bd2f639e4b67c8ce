"""Comparing two texts."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from ifsm.base.errors import DataError, InputError
from ifsm.documents.hybrid import HYBRID, Hybrid, Query, passage_vector
from ifsm.documents.links import Links, links_for
from ifsm.documents.passages import passages_in
from ifsm.documents.postings import Postings
from ifsm.documents.texts import DEFAULT_PARSER, as_text, unusable
from ifsm.english.stems import has_terms
from ifsm.neural import encoder as encoders

if TYPE_CHECKING:
    from ifsm.collections.explanation import Explanation
    from ifsm.documents.comparison import Side
    from ifsm.documents.named import NamedMeasures
    from ifsm.measures.collections import MeasureOptions
    from ifsm.model.model import Model


class DocumentComparer:
    """Compares texts in pairs. A word weighs by its rarity in English.

    The measure is `hybrid`, or one between collections with the options of `Measure.of`.
    `symmetry` is "mean" unless given.

    >>> texts = DocumentComparer()
    >>> texts.similarity("A doctor bought a car.", "The physician purchased an automobile.") > 0.7
    True
    """

    _SYMMETRY = "mean"

    def __init__(
        self,
        *,
        parser: str = DEFAULT_PARSER,
        model: "Model | str | PathLike[str] | None" = None,
        encoder: str = encoders.MINILM.name,
    ) -> None:
        """
        parser: for the measures between collections, an English spaCy model's name or folder.
        model: a built model or its folder, whose phrases, synonyms and narrower terms then count.
        encoder: a folder with the encoder's files, in place of downloading them.
        """
        self._parser, self._encoder_name = parser, encoder
        self._model_folder: str | None = None
        self._has_decisions = False
        if model is not None:
            from ifsm.model.model import Model, load

            opened = model if isinstance(model, Model) else load(model)
            self._model, self._model_folder = opened, str(opened.folder.resolve())
            self._has_decisions = bool(opened.entries.decisions.rows)

    def similarity(
        self,
        first: str,
        second: str,
        measure: str | None = None,
        **options: "Unpack[MeasureOptions]",
    ) -> float:
        """How similar two texts are, from 0 to 1.

        >>> texts.similarity("The doctor left.", "A storm hit the town.") < 0.3
        True
        """
        if (name := measure_for(measure, options)) != HYBRID:
            return self._named.similarity(as_text(first), as_text(second), name, **options)
        return self._explain(first, second, options, "mean").score

    def explain(
        self,
        first: str,
        second: str,
        measure: str | None = None,
        **options: "Unpack[MeasureOptions]",
    ) -> "Explanation":
        """The score both ways, with each word's match.

        >>> best = texts.explain("The doctor.", "A physician.").forward.matches[0]
        >>> best.element, best.match
        ('doctor', 'physician')
        """
        if (name := measure_for(measure, options)) != HYBRID:
            return self._named.explain(as_text(first), as_text(second), name, **options)
        return self._explain(first, second, options, self._SYMMETRY)

    def is_usable(self, text: str, measure: str = HYBRID) -> bool:
        """Whether it has a word to compare.

        >>> texts.is_usable("A storm."), texts.is_usable("...")
        (True, False)
        """
        text = as_text(text)
        return has_terms(text) if measure == HYBRID else bool(self._named.words_of(text))

    def _explain(
        self, first: str, second: str, options: "MeasureOptions", default: str
    ) -> "Explanation":
        from ifsm.documents.comparison import direction, explained, symmetry_in

        symmetry = symmetry_in(options, default)
        texts = [as_text(first), as_text(second)]
        for role, text in zip(("first text", "second text"), texts, strict=True):
            if not has_terms(text):
                raise unusable(role, text)
        hybrid, (a, b) = self._prepared(texts)
        queries = [
            self._queries(hybrid, a, b, symmetry == "none"),
            self._queries(hybrid, b, a, False),
        ]
        both = direction(hybrid, queries[0], a, b), direction(hybrid, queries[1], b, a)
        return explained(*both, symmetry, *texts)

    def _prepared(self, texts: list[str]) -> tuple[Hybrid, list["Side"]]:
        links = links_for(self._model, texts) if self._model else Links.of()
        hybrid = Hybrid(self._encoder, links, None, False, 1)
        sides = [side_of(hybrid, text) for text in texts]
        return replace(
            hybrid, mean_length=float(np.mean([s.postings.mean_length for s in sides]))
        ), sides

    def _queries(self, hybrid: Hybrid, own: "Side", other: "Side", is_search: bool) -> list[Query]:
        passages = zip(own.texts, own.postings.vectors.rows, strict=True)
        return [hybrid.query(text, vector, other.postings) for text, vector in passages]

    @cached_property
    def _encoder(self) -> Path:
        try:
            return encoders.locate(self._encoder_name)
        except DataError as error:
            raise DataError(
                f"The encoder {self._encoder_name!r} is no folder with its files, and cannot be "
                f"downloaded. Check the network, or copy {' and '.join(encoders.MINILM.files)} of "
                f"{encoders.MINILM.repository} into a folder and give that as --encoder. "
                "--measure bgm needs none."
            ) from error

    @cached_property
    def _model(self) -> "Model | None":
        """That of a saved index is opened only if it is needed."""
        if self._model_folder is None:
            return None
        from ifsm.model.model import load

        return load(self._model_folder)

    @cached_property
    def _named(self) -> "NamedMeasures":
        from ifsm.documents.named import NamedMeasures

        return NamedMeasures(self._parser, self._model)


def side_of(hybrid: Hybrid, text: str) -> "Side":
    from ifsm.documents.comparison import Side

    texts = [text[start:end] for start, end in passages_in(text)]
    vectors = np.array([passage_vector(hybrid.encoder, own) for own in texts])
    return Side(texts, Postings.of(texts, vectors, hybrid.links.finder, hybrid.word_vectors))


def measure_for(measure: str | None, options: "MeasureOptions", is_search: bool = False) -> str:
    """`hybrid`, unless another is named, or an option is given that only the others take."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if not is_search or str(options.get("symmetry")).lower() == "none":
        given = [name for name in given if name != "symmetry"]
    if measure is not None and str(measure).strip().lower() != HYBRID:
        from ifsm.measures.collections import collection_measure

        try:
            return collection_measure(measure)
        except InputError as error:
            raise InputError(f"{error} Texts also have {HYBRID}.") from None
    if measure is not None and given:
        raise InputError(f"{given[0]} has no effect on {HYBRID} here. Drop it, or choose bgm.")
    return "bgm" if given else HYBRID
