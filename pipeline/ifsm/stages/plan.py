"""The steps of a run in order, each with its settings, its inputs and its key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from ifsm.base import code, digests
from ifsm.base.errors import InputError, choose
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.idle_options import check_options
from ifsm.corpus.inputs import open_corpus
from ifsm.data import spacy_models
from ifsm.dictionaries import wordnet
from ifsm.settings import SourceSettings
from ifsm.sources.registry import SOURCES, sources_in
from ifsm.sources.translations import Translations
from ifsm.stages.config import load_config
from ifsm.stages.schema import Config, FeatureSettings
from ifsm.stages.source_steps import Start, step_of
from ifsm.stages.step import Step
from ifsm.stages.steps import (
    abstract,
    combinations,
    concordance,
    cooccurrence,
    dictionary,
    encode,
    expand,
    extract,
    filter,
    group,
    lexicon,
    mixtures,
    parse,
    profiles,
    read,
    senses,
    sentences,
    statistics,
    termhood,
    terms,
)
from ifsm.store.folder import STAGES_FOLDER
from ifsm.store.manifest import is_run_folder

S = TypeVar("S")

# The steps that a run can stop after.
STAGES: list[Step[Any]] = [
    module.STEP
    for module in (
        parse,
        extract,
        terms,
        termhood,
        cooccurrence,
        senses,
        expand,
        group,
        abstract,
        filter,
        statistics,
    )
]
LIBRARIES = ("ifsm-pipeline", "nltk", "spacy", "numpy", "scipy", "polars", "pyarrow", "joblib")


@dataclass(frozen=True, eq=False)
class Planned:
    step: Step[Any]
    name: str
    settings: Any
    inputs: Mapping[Step[Any], "Planned"]
    identity: Any
    key: str

    @property
    def folder(self) -> str:
        key = digests.of_value([self.key, self.step.labels(self.settings)])
        return f"{STAGES_FOLDER}/{self.name}-{key}"


@dataclass
class Plan:
    config: Config
    steps: list[Planned] = field(default_factory=list)
    providers: dict[Step[Any], Planned] = field(default_factory=dict)
    """What a step that is added now gets for each of its needs."""
    versions: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    locations: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def add(self, step: Step[S], settings: S, name: str = "") -> Planned:
        name, inputs = name or step.name, {need: self.providers[need] for need in step.needs}
        earlier = [planned.key for planned in inputs.values()]
        identity = step.identity(settings)
        key = digests.of_value([name, identity, code.digest(*step.modules), earlier])
        self.providers[step] = Planned(step, name, settings, inputs, identity, key)
        self.steps.append(self.providers[step])
        return self.providers[step]

    def until(self, last: Step[Any] | None) -> list[Planned]:
        return self.steps[: self.steps.index(self.providers[last]) + 1] if last else self.steps

    def constants(self) -> dict[str, dict[str, Any]]:
        return code.constants(
            *(module for planned in self.steps for module in planned.step.modules)
        )


def stage_named(name: str) -> Step[Any]:
    return choose("stage", name, {step.name: step for step in STAGES})


def make_plan(config: Config, scratch: Path, parses: Sequence[str] = ()) -> Plan:
    """Find the inputs and take their digests, fetching any data that is missing. Nothing is built.

    `parses` are other run folders, whose trees may be copied.
    """
    other_runs = [Path(folder).expanduser() for folder in parses]
    for folder in other_runs:
        if not any(folder.glob(f"{STAGES_FOLDER}/*/trees/")):
            raise InputError(f"{folder} holds no parses. Give --parses a folder that a run wrote.")
    reading, plan = config.reading, Plan(config, inputs=config.lexicon.inputs())
    options = ReadOptions(reading.text_column or None, reading.format or None, reading.lines)
    counted = config.group.corpus if config.group.corpus != config.corpus else []
    corpora = [
        open_corpus(c, options, scratch, is_run_folder) for c in (config.corpus, counted) if c
    ]
    # The mode for lines also applies to the texts in tables.
    check_options(corpora[0].sources, replace(corpora[0].options, lines="auto"))
    plan.locations = {source.name: source.location for source in corpora[0].sources}
    for corpus in corpora:
        plan.inputs |= {source.name: source.fingerprint for source in corpus.sources}
        plan.left_out += corpus.left_out
    parsing = parse.Parsing(spacy_models.locate(config.extract.model), other_runs)
    plan.versions = {name: version(name) for name in LIBRARIES}
    plan.versions |= {
        "wordnet": wordnet.fingerprint(config.lexicon.edition),
        "wordnet edition": Path(config.lexicon.wordnet).name,
        "parser": spacy_models.describe(parsing.model),
    }
    if encoder := config.encoder.folder():
        plan.versions |= {
            "encoder": Path(config.encoder.model).name,
            "onnxruntime": version("onnxruntime"),
        }

    plan.add(lexicon.STEP, config.lexicon)
    plan.add(read.STEP, corpora[0])
    plan.add(parse.STEP, parsing)
    plan.add(sentences.STEP, corpora[0])
    plan.add(extract.STEP, plan.versions["wordnet"])
    plan.add(terms.STEP, config.senses.min_count)
    plan.add(encode.STEP, encoder)
    plan.add(termhood.STEP, encoder)
    plan.add(cooccurrence.STEP, None)
    plan.add(profiles.STEP, None)
    sources = sources_in(config.model_dump())
    translated = Translations.data() if Translations in sources else ""
    # Users' terms would fill the cache with what one run needs.
    plain = None if config.lexicon.files() else config.lexicon.edition
    # A sample of English says nothing of senses that the tag counts do not say better.
    shares = config.senses.model_copy(update={"adapt": 0} if config.vocabulary == "general" else {})
    plan.add(senses.STEP, senses.Estimate(shares, translated, plain, encoder))
    plan.add(dictionary.STEP, config.lexicon.edition)
    plan.add(expand.STEP, config.expand)
    of_main_corpus = dict(plan.providers)
    if counted:
        plan.add(read.STEP, corpora[1], "count.read")
        plan.add(parse.STEP, parsing, "count.parse")
        plan.add(extract.STEP, plan.versions["wordnet"], "count")
    plan.add(group.STEP, config.group)
    plan.providers |= of_main_corpus
    plan.add(abstract.STEP, None)
    plan.add(filter.STEP, config.filter)
    plan.add(combinations.STEP, None)
    plan.add(concordance.STEP, None)
    plan.add(mixtures.STEP, None)
    usual = load_config("default").features
    earlier = {step.name: step for step in plan.providers}
    for source in sources:
        is_usual = source.name in SOURCES and _is_usual(config, usual, source.name)
        start = Start(
            plain if is_usual else None, translated, config.vocabulary == "general", encoder
        )
        settings = getattr(config.features, source.name, SourceSettings())
        plan.add(step_of(source, config.features, start, earlier), settings)
        plan.versions |= {source.name: data} if (data := source.data()) else {}
    plan.add(statistics.STEP, None)
    return plan


def _is_usual(config: Config, usual: FeatureSettings, source: str) -> bool:
    """Only a source with the default's settings is worth a place in the cache."""
    own, default = (
        (f.normalize, f.words, getattr(f, source).model_dump(exclude={"weight"}))
        for f in (config.features, usual)
    )
    return own == default
