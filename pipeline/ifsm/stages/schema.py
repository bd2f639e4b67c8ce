"""A run's config: the settings of each step and of each source, under their keys."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, create_model, field_validator, model_validator

from ifsm.model.thesaurus.skos import checked_base
from ifsm.settings import Fraction, Pretrained, Section, SharedSettings, SourceSettings
from ifsm.sources.registry import DISTINCTIVE, SOURCES, source_named
from ifsm.stages.steps import encode, expand, filter, group, lexicon, parse, read, senses


class FeatureSettings(SharedSettings):
    """It also has a section for each of `SOURCES`."""

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if not any(getattr(self, name).weight for name in SOURCES if name != DISTINCTIVE):
            raise ValueError("no source has weight. Set one, as in features.triples.weight=1")
        if not getattr(self, DISTINCTIVE).weight:
            raise ValueError("features.distinctive.weight must be above 0")
        return self


class UsageSettings(Section):
    weight: Fraction
    least: Fraction


class Similarity(Section):
    power: float = Field(gt=0)
    antonymy: Fraction
    nesting: Fraction
    verbs: Fraction


class JudgeSettings(Section):
    model: Pretrained


class ThesaurusSettings(Section):
    decisions: str
    base: Annotated[str, AfterValidator(checked_base)]

    @field_validator("decisions")
    @classmethod
    def _located(cls, name: str) -> str:
        return name and str(Path(name).expanduser().absolute())


def _settings_of(name: str) -> type[SourceSettings]:
    choices = source_named(name).choices.items()
    keys: dict[str, Any] = {key: (Literal[tuple(own)], own[0]) for key, own in choices}
    return create_model(name, __base__=SourceSettings, **keys) if keys else SourceSettings


SECTIONS: dict[str, Any] = {name: _settings_of(name) for name in SOURCES}
_WithSources = create_model("_WithSources", __base__=FeatureSettings, **SECTIONS)


class Config(Section):
    corpus: list[str] = Field(min_length=1)
    vocabulary: Literal["corpus", "general"]
    reading: read.Settings
    lexicon: lexicon.Settings
    extract: parse.Settings
    encoder: encode.Settings
    senses: senses.Settings
    expand: expand.Settings
    group: group.Settings
    filter: filter.Settings
    if TYPE_CHECKING:
        features: FeatureSettings
    else:
        features: _WithSources
    usage: UsageSettings
    similarity: Similarity
    judge: JudgeSettings
    thesaurus: ThesaurusSettings
