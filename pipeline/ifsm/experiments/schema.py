"""The keys of an experiment's config, with their types and defaults."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ifsm.settings import Count, Fraction, Section, Size


class Evaluate(Section):
    """How the variants of a run are judged."""

    gold: list[str] = Field(default=[])
    measures: list[str] = Field(default=["ifsm"], min_length=1)
    pos: str = ""
    held_out: Annotated[float, Field(ge=0, le=0.9)] = 0
    plausibility: list[str] = Field(default=[])
    senses: list[str] = Field(default=[])
    semcor: bool = False
    paper_tables: bool = False


class CollectionData(Section):
    """The collections that all variants rank."""

    documents: str = ""
    text_column: str = ""
    words: Count = 0
    hierarchy: str = ""
    hierarchy_format: str = ""
    child_column: str = ""
    parent_column: str = ""
    level_column: list[str] = Field(default=[])
    file: str = ""
    queries: str = ""
    id_column: str = ""
    element_column: list[str] = Field(default=[])
    count_column: str = ""
    amount_column: str = ""
    unknown: Literal["error", "skip"] = "error"
    labels: str = ""
    sample: Count = 0
    references: list[str] = Field(default=[])
    top: Size = 10


class Scoring(Section):
    """What a variant of an experiment on collections may change."""

    measure: str = "bgm"
    beta: Fraction = 0.5
    symmetry: str = "none"
    skew: bool = False
    concept_measure: str = "lin"
    combine: str = "min"
    weights: Literal["uniform", "idf", "ic"] = "uniform"
    depth: Literal["edges", "levels", "ic"] = "edges"


class Experiment(Section):
    title: str = ""
    description: str = ""
    base: str = "default"
    baseline: str = ""
    parses: list[str] = Field(default=[])
    variants: list[dict[str, Any]] = Field(default=[])
    evaluate: Evaluate = Evaluate()
    collections: CollectionData = CollectionData()
