"""A source of features owns its rows, its part of the score and its reasons.

A feature is a source, a relation and a target. Its label is made last, and nothing reads it back.
Every query imports the sources, so they import Polars only inside the functions that build.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, largest
from ifsm.english.relations import key_of
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.pairs import Overlap, Pairs
from ifsm.features.reasons import ReasonContext, Senses
from ifsm.features.spaces import Base
from ifsm.lexicon.lexicon import Lexicon
from ifsm.measures.features import weighted_jaccard
from ifsm.store.arrays import Space

if TYPE_CHECKING:
    from ifsm.features.run import Run


class Stored(NamedTuple):
    """What a run folder holds for one source."""

    arrays: Callable[[type], Any]
    settings: Mapping[str, Any]
    power: float
    corpus_trust: float
    """The part of their weight that features from a corpus of this size get."""


class Source:
    """The class builds its rows, and an instance answers queries. Its file gives it its name."""

    name: ClassVar[str]
    step: ClassVar[str]
    choices: ClassVar[Mapping[str, Sequence[str]]] = {}
    """Config keys of its own, each with its possible values. The first is the default."""
    topical: ClassVar[bool] = False
    """Whether its features tell what a word is about, which misleads between two verbs."""
    sets_apart: ClassVar[bool] = True
    """Whether it says anything that one term has a feature of it and another has not."""
    shared_as: ClassVar[str] = ""
    """What a reason says of two terms before it lists the features that they share."""

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2]
        cls.step = vars(cls).get("step", f"features.{cls.name}")

    @classmethod
    def settings_in(cls, config: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """Its section of a config, unless it is off."""
        settings: Mapping[str, Any] = config["features"].get(cls.name, {})
        return settings if settings.get("weight") else None

    @classmethod
    def data(cls) -> str:
        """The digest of any other data that it reads."""
        return ""

    def __init__(self, stored: Stored) -> None:
        self.space: Space = stored.arrays(Space)
        self.weight: float = stored.settings["weight"]
        """In the mean of the sources."""
        self._power = stored.power

    def exported(self, lexicon: Lexicon, text: bool) -> list[Any]:
        """Its arrays. Without `text`, nothing tells which words stood in one sentence."""
        evidence = self.space.evidence
        without = replace(evidence, sentences=np.zeros_like(evidence.sentences))
        return [self.space if text else replace(self.space, evidence=without)]

    # Its part of the score

    def overlap(self, pairs: Pairs) -> Overlap:
        """With the distinctive features, by the paper's third assumption."""
        unit, (shared, both) = float(self.space.unit[0]), pairs.overlap(self.space)
        return unit * shared + pairs.distinctive[0], unit * both + pairs.distinctive[1]

    def likeness(self, pairs: Pairs) -> Floats:
        """From 0 to 1."""
        return weighted_jaccard(*self.overlap(pairs)) ** self._power

    def relevance(self, pairs: Pairs) -> Floats:
        """The part of its weight that it has for each pair, from 0 to 1."""
        space = self.space
        if not space.of_words[0]:
            return (pairs.overlap(space)[1] > 0) * 1.0
        least = np.minimum(*(space.totals[space.row_of[terms]] for terms in (pairs.a, pairs.b)))
        relevance: Floats = pairs.apart * (least > 0)
        return relevance

    def is_always_relevant(self, term: int) -> bool:
        """Whether `relevance` is 1 for every pair with this term."""
        return not self.space.of_words[0] and bool(self.space.totals[self.space.row_of[term]])

    def outright_portion(self, pairs: Pairs) -> Floats | float:
        """The part of the score that it decides beside the mean, in place of having a weight."""
        return 0.0

    # Its reasons

    def key(self, relation: str, target: str) -> str:
        """It names a feature in every model and release."""
        return key_of(relation, target) if target else relation

    def titles(self, numbers: Ints, lexicon: Lexicon) -> Sequence[str]:
        """The targets of some features, in plain words."""
        return list(self.space.columns.targets.take(numbers))

    def label(self, relation: str, title: str) -> str:
        return key_of(relation, title) if title else relation

    def features(self, numbers: Ints, weights: Floats, lexicon: Lexicon) -> list[Feature]:
        columns = self.space.columns.take(numbers), self.titles(numbers, lexicon), weights.tolist()
        return [
            self.feature(relation, title, weight, self.key(relation, target))
            for (relation, target), title, weight in zip(*columns, strict=True)
        ]

    def feature(self, relation: str, title: str, weight: float, key: str) -> Feature:
        label = self.label(relation, title)
        return Feature(label, self.name, weight, key=key, relation=relation, target=title)

    def ranked(
        self, numbers: Ints, weights: Floats, lexicon: Lexicon, top: int | None = None
    ) -> dict[int, Feature]:
        """Those with any weight, by their numbers, the largest first."""
        # Of equal features that name concepts, the later is the more specific.
        order = len(weights) - 1 - largest(weights[::-1], None)
        order = order[weights[order] > 0][:top]
        listed = self.features(numbers[order], weights[order], lexicon)
        return dict(zip(numbers[order].tolist(), listed, strict=True))

    def of_senses(self, context: ReasonContext, numbers: list[int]) -> list[int]:
        """Those that belong to the senses which carry the score."""
        held = [self._held_by(senses, numbers) for senses in context.senses]
        return list(compress(numbers, np.any(held, axis=0)))

    def _held_by(self, senses: Senses, numbers: list[int]) -> Flags:
        if self.space.of_words[0]:
            return np.ones(len(numbers), bool)
        held: Flags = np.all([np.isin(numbers, self.space.row(s)[0]) for s in senses], axis=0)
        return held

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        """That of the reason which a shared feature is summed in, if any."""
        return self.shared_as or f'both have "{feature.relation}"'

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        """The words for a shared feature in the label of its reason, if it may stand for others."""
        return feature.target if self.checked(context, feature, number) else None

    def checked(self, context: ReasonContext, feature: Feature, number: int) -> Feature | None:
        """As `reason`, for the first of the context's senses that have the feature."""
        theirs = (own for own in context.senses if self._held_by(own, [number])[0])
        found = (self.reason(context, feature, number, senses) for senses in theirs)
        return next(filter(None, found), None) if context.is_telling(feature) else None

    def mutual_reasons(self, context: ReasonContext, waiting: dict[int, Feature]) -> list[Feature]:
        """Takes the features that name the two terms themselves, and says how they are related."""
        return []

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        """The feature with its evidence, if a reader could check it for these senses."""
        if len(self.space.evidence.sentences):
            return context.with_support(feature, self.space, number, senses)
        return feature

    def with_evidence(self, context: ReasonContext, feature: Feature, number: int) -> Feature:
        """The feature as it is listed among all of a term's, which need not make reasons."""
        return context.with_support(feature, self.space, number, context.senses[0]) or feature

    def without_implied(self, context: ReasonContext, reasons: list[Feature]) -> list[Feature]:
        """For a short list."""
        return reasons


class CorpusSource(Source):
    needs: ClassVar[tuple[str, ...]] = ()
    """The steps whose tables it reads, beside `terms`."""

    @classmethod
    def own_features(cls, run: "Run") -> OwnFeatures:
        raise NotImplementedError

    @classmethod
    def build(cls, run: "Run") -> Sequence[Any]:
        """The arrays to store, and any further rows of them."""
        space = run.maker.whole(cls.own_features(run), run.lexicon, run.mixtures)
        return [space.first, *space.later]

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        self.weight *= stored.corpus_trust


class DictionarySource(Source):
    """Its rows need no corpus, and so are cached. A run only adds those of its own concepts."""

    beside: ClassVar[type | None] = None
    """The dataclass of other arrays that its queries need, which `make_beside` makes."""

    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: Any) -> OwnFeatures:
        raise NotImplementedError

    @classmethod
    def of_added(cls, lexicon: Lexicon, base: Base) -> OwnFeatures | None:
        """The own features of the concepts that a corpus adds, unless features are of words."""
        own = cls.own_features(lexicon, None)
        return replace(own, weights=own.weights[base.concepts :])

    @classmethod
    def make_beside(cls, lexicon: Lexicon) -> Any:
        return None
