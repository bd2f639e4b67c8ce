"""The types and ranges of a config's keys. Their defaults are in `configs/default.toml`."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ifsm.corpus.arguments import PREPOSITIONS

TRIPLE_TYPES = ("SO", *(f"{role}-{word}" for role in "OS" for word in sorted(PREPOSITIONS)))

Fraction = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]


def _matching_types(patterns: list[str]) -> list[str]:
    chosen = set()
    for pattern in patterns:
        matches = {kind for kind in TRIPLE_TYPES if fnmatchcase(kind.lower(), pattern.lower())}
        if not matches:
            raise ValueError(f"{pattern!r} is no type of triple. Write SO, O-with, S-to, O-* or *")
        chosen |= matches
    return sorted(chosen)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Reading(Section):
    format: str
    text_column: str
    lines: Literal["auto", "wrapped", "separate"]


class LexiconSettings(Section):
    terms: str


class Extract(Section):
    model: str = Field(min_length=1)


class Senses(Section):
    prior: Literal["tagged", "uniform"]
    adapt: Amount
    infer: bool
    min_count: Size


class Expand(Section):
    types: Annotated[list[str], Field(min_length=1), AfterValidator(_matching_types)]


class Group(Section):
    method: Literal["flat-probability", "flat-depth", "flat-size"]
    direction: Literal["top-down", "bottom-up"]
    level: Size
    depth: Size
    corpus: list[str]


class Filter(Section):
    support: Count
    frequency: Amount


class Source(Section):
    weight: Amount
    inherit: Fraction
    linked: Amount
    children: Amount
    keep: Count


class Triples(Source):
    weighting: Literal["entropy", "idf"]


class Features(Section):
    normalize: bool
    words: Literal["mixture", "best"]
    distinctive: Source
    triples: Triples
    relations: Source
    taxonomy: Source
    links: Source
    glosses: Source
    translations: Source

    def sources(self) -> dict[str, Source]:
        """The sources that have weight."""
        return {
            name: source
            for name, source in self
            if isinstance(source, Source) and name != "distinctive" and source.weight > 0
        }

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if not self.sources():
            raise ValueError("no source has weight. Set one, as in features.triples.weight=1")
        if not self.distinctive.weight:
            raise ValueError("features.distinctive.weight must be above 0")
        return self


class Similarity(Section):
    power: float = Field(gt=0)
    antonymy: Fraction


class Config(Section):
    corpus: list[str] = Field(min_length=1)
    reading: Reading
    lexicon: LexiconSettings
    extract: Extract
    senses: Senses
    expand: Expand
    group: Group
    filter: Filter
    features: Features
    similarity: Similarity
