"""The steps of a run, and everything that each depends on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from ifsm.base import digests
from ifsm.base.errors import InputError, choose
from ifsm.build.job import Job
from ifsm.build.sources import SOURCES
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.inputs import Corpus, open_corpus
from ifsm.data import spacy_models
from ifsm.lexicon import wordnet
from ifsm.settings import Config
from ifsm.store.manifest import Report, is_run_folder

STAGES = ("extract", "senses", "expand", "group", "abstract", "filter", "features")
SHARED_CODE = ("base/arrays.py", "base/sparse.py", "base/storage.py", "build/builders.py")


@dataclass(frozen=True)
class Step:
    name: str
    stage: str
    """The stage that `--until` knows it by."""
    needs: tuple[str, ...]
    key: str
    """The digest of its settings, data and code, and of the keys of the steps that it needs."""
    build: Callable[[Job], Report]

    @property
    def folder(self) -> str:
        return f"stages/{self.name}-{self.key}"


@dataclass
class Plan:
    config: Config
    steps: dict[str, Step] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def add(
        self,
        name: str,
        build: Callable[[Job], Report],
        needs: tuple[str, ...],
        settings: Any,
        code: tuple[str, ...],
        stage: str | None = None,
    ) -> None:
        earlier = [self.steps[need].key for need in needs]
        key = digests.of_value([name, settings, digests.of_code(*code), earlier])
        self.steps[name] = Step(name, stage or name, needs, key, build)

    def until(self, stage: str | None) -> list[Step]:
        last = STAGES.index(stage_named(stage)) if stage else len(STAGES)
        return [step for step in self.steps.values() if STAGES.index(step.stage) <= last]


def stage_named(name: str) -> str:
    return choose("stage", name, {stage: stage for stage in STAGES})


def make_plan(config: Config, scratch: Path) -> Plan:
    """Find and fingerprint the inputs, fetching any data that is missing. Nothing is built."""
    reading = config.reading
    options = ReadOptions(reading.text_column or None, reading.format or None, reading.lines)
    corpus = open_corpus(config.corpus, options, scratch, is_run_folder)
    terms = Path(config.lexicon.terms).expanduser()
    if config.lexicon.terms and not terms.is_file():
        raise InputError(f"The file of terms {terms} does not exist. Check lexicon.terms.")
    model = spacy_models.locate(config.extract.model)

    plan = Plan(config)
    libraries = ("ifsm-pipeline", "nltk", "spacy", "numpy", "scipy", "polars", "pyarrow", "joblib")
    plan.versions = {name: version(name) for name in libraries}
    plan.versions |= {"wordnet": wordnet.fingerprint(), "parser": spacy_models.describe(model)}
    if config.lexicon.terms:
        plan.inputs[terms.name] = digests.of_path(terms)
    lexicon = [plan.versions["wordnet"], *plan.inputs.values()]
    plan.add(
        "lexicon", _builder("lexicon"), (), lexicon, ("lexicon", "hierarchy/dag.py"), "extract"
    )

    parsing = [
        plan.steps["lexicon"].key,
        plan.versions["spacy"],
        digests.of_path(model),
        digests.of_code("corpus", "build/steps/extract.py", "build/parsing.py"),
    ]

    def add_parse(name: str, text: Corpus, stage: str) -> None:
        sources = {source.name: source.fingerprint for source in text.sources}
        plan.inputs |= sources
        plan.left_out += text.left_out
        method = digests.of_value(parsing)
        build = _builder("extract", "parsing", corpus=text, model=model, method=method)
        settings = [list(sources.items()), reading.model_dump(), parsing]
        plan.add(name, build, ("lexicon",), settings, ("files",), stage)

    add_parse("extract", corpus, "extract")
    for name, needs, settings, code in _middle_steps(config):
        if name == "group" and config.group.corpus and config.group.corpus != config.corpus:
            add_parse(
                "count", open_corpus(config.group.corpus, options, scratch, is_run_folder), name
            )
            needs = ("count", "senses")
        plan.add(name, _builder(name), needs, settings, (*SHARED_CODE, *code))
    _add_features(plan)
    return plan


def _builder(what: str, module: str = "builders", **arguments: Any) -> Callable[[Job], Report]:
    """Imported on use, so that a run with nothing to build need not load Polars and SciPy."""

    def build(job: Job) -> Report:
        function = getattr(import_module(f"ifsm.build.{module}"), f"build_{what}")
        return cast(Report, function(job, **arguments))

    return build


def _middle_steps(config: Config) -> list[tuple[str, tuple[str, ...], Any, tuple[str, ...]]]:
    def stage_code(*names: str) -> tuple[str, ...]:
        return tuple(f"build/steps/{name}.py" for name in names)

    senses_code = stage_code("senses", "placement", "usage", "contexts", "credit")
    closeness_code = ("measures/concepts.py", "hierarchy/information.py")
    return [
        (
            "senses",
            ("lexicon", "extract"),
            config.senses.model_dump(),
            senses_code + closeness_code,
        ),
        (
            "expand",
            ("extract", "senses"),
            config.expand.model_dump(),
            stage_code("expand", "merging"),
        ),
        (
            "group",
            ("extract", "senses"),
            config.group.model_dump(exclude={"corpus"}),
            stage_code("group"),
        ),
        ("abstract", ("expand", "group"), None, stage_code("abstract")),
        ("filter", ("abstract",), config.filter.model_dump(), stage_code("filter")),
    ]


def _add_features(plan: Plan) -> None:
    """A step for each source, so that a change to one leaves the others alone."""
    features = plan.config.features
    code = (*SHARED_CODE, "build/sources/base.py", "build/steps/features.py", "model/arrays.py")
    for name in (*features.sources(), "distinctive"):
        source = SOURCES[name]
        # A weight is applied at query time, so it changes no table.
        settings = getattr(features, name).model_dump(exclude={"weight"})
        if data := source.data_fingerprint():
            plan.versions[name] = data
        plan.add(
            f"features.{name}",
            _builder("source", name=name),
            ("senses", *source.corpus_stages),
            [settings, features.normalize, features.words, data],
            (*code, f"build/sources/{source.module}.py"),
            "features",
        )
    statistics_code = (*code, "build/steps/statistics.py", "build/sources/antonyms.py")
    plan.add("features", _builder("statistics"), ("extract", "senses"), None, statistics_code)
