"""What an explanation is made of."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

REST = "all other shared features"


@dataclass(frozen=True)
class Sense:
    name: str
    definition: str
    share: float
    """How often the word has this sense, by the model's corpus."""
    parents: list[str]
    inferred: bool
    """Whether only the corpus has this sense, so that `parents` is a suggestion or empty."""
    origin: str = "wordnet"
    """Or user; or from the corpus: inferred for a word, phrase, or own for its own sense."""


@dataclass(frozen=True)
class SensePair:
    a: Sense
    b: Sense
    score: float


@dataclass(frozen=True)
class Feature:
    label: str
    source: str
    weight: float
    """For a shared feature, what it adds to the score. Otherwise its part in its holder, whose
    features from all sources sum to 1.
    """
    holder: str | None = None
    """Which term has the feature, unless both do."""
    words: tuple[str, ...] = ()
    """The words that support it: the corpus's, or other languages'. A group's leading words."""
    example: str | None = None
    example_source: str | None = None
    key: str = ""
    """With `source`, it names the feature in every model. A sum of features has none."""
    other_example: tuple[str, str] | None = None
    """For usage that two words share, a sentence with the second, and its source."""
    relation: str = ""
    target: str = ""
    """What the feature is about, in plain words. The label is made of these two."""
    members: tuple["Feature", ...] = ()
    """If it is a group, the features that it sums, the largest first."""


def group(label: str, source: str, members: Iterable[Feature]) -> Feature:
    ranked = tuple(sorted(members, key=lambda member: -member.weight))
    return Feature(label, source, sum(member.weight for member in ranked), members=ranked)


def scaled(feature: Feature, factor: float) -> Feature:
    members = tuple(scaled(member, factor) for member in feature.members)
    return replace(feature, weight=factor * feature.weight, members=members)


@dataclass(frozen=True)
class Explanation:
    a: str
    b: str
    score: float
    shares: dict[str, float]
    """What each source adds to the score. They sum to it. `antonymy` and `nesting` are below 0."""
    senses: list[SensePair]
    shared: list[Feature]
    """The reasons, the largest first, then the rest and any deductions. They sum to the score."""
    distinctive: list[Feature]
    """What is typical of one and not of the other."""
    parts: tuple[tuple[str, str, float], ...] = ()
    """For a phrase scored by its parts, or a form in a rare meaning: each pair and its weight."""
    pos: tuple[str, ...] = ()
    """The parts of speech in which `a` and `b` were read."""
    summary: str = ""
    """In one sentence, how the two are related, and the strongest evidence."""

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("explanation", explanation=self)
