"""Running a config: building the steps that are missing, and reusing the rest."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ifsm.base.errors import ChangedInputError, InputError, RunError
from ifsm.base.memory import release_freed_memory
from ifsm.base.notices import notify, warn
from ifsm.base.storage import write_json
from ifsm.base.workers import Workers
from ifsm.features.source import CorpusSource
from ifsm.model.context.fitted import fitted_weights
from ifsm.model.model import Model, load
from ifsm.model.thesaurus.decisions_file import read_decisions
from ifsm.sources.registry import USAGE, sources_in
from ifsm.stages import losses
from ifsm.stages.config import Overrides, load_config
from ifsm.stages.plan import Plan, Planned, make_plan, stage_named
from ifsm.stages.preparing import preparing
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import read
from ifsm.stages.writing import Writer, explaining, explaining_stage
from ifsm.store import folder as run_folder
from ifsm.store.manifest import (
    DEFAULT_FOLDER,
    FORMAT_VERSION,
    LEDGER_FILE,
    MANIFEST_FILE,
    PREVIEW_FILE,
    RECORD_FILE,
    Manifest,
    Report,
    StageRecord,
)

PathLike = str | os.PathLike[str]

# What a smaller step frees is worth more to the next step than to the system.
SECONDS_OF_SMALL_STEP = 1


def run(
    config: PathLike = "default",
    *,
    corpus: PathLike | Sequence[PathLike] | None = None,
    out: PathLike = DEFAULT_FOLDER,
    overrides: Overrides = (),
    until: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    parses: PathLike | Sequence[PathLike] = (),
    replace: bool = False,
) -> Model:
    """Run the pipeline into the folder `out`, and return its model.

    `config` is a TOML file or the name of a shipped config. `corpus` replaces its corpus, and
    `overrides` any of its keys, as in `{"group.level": 1500}`. With `until`, the run stops after
    that stage, and the model has only its tables; a whole model that `out` held stays in place.
    `scheduler` is the address of a Dask cluster, which then takes the place of the local `jobs`.
    `parses` are other run folders: a text that one of them has parsed is not parsed again.
    Without `replace`, a run refuses to delete a model of another corpus, or an experiment.

    >>> model = ifsm.run(corpus="docs/examples/chases.txt", out="runs/chases", until="extract")
    >>> sorted(set(model.table("surface")["verb"].to_pylist()))
    ['chase', 'cut']
    """
    if corpus is not None and not listed_paths(corpus):
        raise InputError("The corpus is empty. Give a file, a folder, a glob or nltk:NAME.")
    settings = load_config(config, overrides, () if corpus is None else listed_paths(corpus))
    if settings.thesaurus.decisions:  # A fault is better found before the work than after it.
        read_decisions(Path(settings.thesaurus.decisions))
    folder = Path(out).expanduser()
    last = None if until is None else stage_named(until)
    with explaining("The run"):
        run_folder.check_writable(folder)
        if not replace:
            losses.refuse_experiment(folder)
        with (
            _open_workers(jobs, scheduler, folder) as workers,
            TemporaryDirectory(prefix="ifsm-") as scratch,
        ):
            planning = partial(make_plan, settings, Path(scratch), listed_paths(parses))
            plan = planning()
            with run_folder.claimed(folder):
                try:
                    done = carry_out(plan, folder, workers, last, replace)
                except ChangedInputError as error:
                    notify(f"{error.what} has changed, so the run starts again.")
                    done = carry_out(plan := planning(), folder, workers, last, replace)
                model = Model(folder, *done)
                _publish(model, plan)
    for note in model.manifest.left_out:
        warn(f"Left out: {note}")
    return model


def listed_paths(paths: PathLike | Sequence[PathLike]) -> list[str]:
    return [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def _open_workers(
    jobs: int | None, scheduler: str | None, folder: Path
) -> AbstractContextManager[Workers]:
    """The workers of a run into `folder`: the scheduler's if there is one, or else local ones."""
    if scheduler is None:
        return nullcontext(Workers(jobs))
    if jobs is not None:
        raise InputError("--jobs is for local workers, and --scheduler replaces them. Drop one.")
    if find_spec("distributed") is None:
        raise RunError(
            "--scheduler needs Dask, which is not installed. Install ifsm with its `dask` extra, "
            "or run `pip install distributed`."
        )
    from ifsm.stages.cluster import connected

    return connected(scheduler, folder)


def carry_out(
    plan: Plan, folder: Path, workers: Workers, last: Step[Any] | None = None, replace: bool = True
) -> tuple[Manifest, list[str]]:
    """Build the plan's missing steps in a claimed folder. Also returns the names of those."""
    # A worker has a working directory of its own.
    folder = folder.absolute()
    wanted = plan.until(last)
    reports: dict[str, Report] = {}
    finishing: dict[str, Future[StageRecord]] = {}
    found: dict[str, StageRecord] = {}
    opened: dict[Path, Any] = {}
    before = run_folder.stage_names(folder)
    unbuilt = (step for step in wanted if not (folder / step.folder / RECORD_FILE).exists())
    entries = [entry for step in unbuilt if (entry := step.step.cached(step.settings))]
    with preparing(entries, workers), Writer() as writer:
        for step in plan.steps:
            stage = folder / step.folder
            # A later stage that is still right stays, so that --until never costs a model.
            if record := run_folder.finished_record(stage):
                found[step.name] = record
                reports[step.name] = Report(record.counts, record.drops, record.left_out)
            elif step in wanted:
                inputs = {need: folder / own.folder for need, own in step.inputs.items()}
                job = Job(step.settings, stage, inputs, workers, writer, opened)
                reports[step.name], finishing[step.name] = _build(step, job)
            if step.step is read.STEP and step in wanted:
                try:
                    _refuse_losses(plan, step, folder, reports[step.name], replace)
                except InputError:  # The folder is left with the stages that it had.
                    writer.shutdown()
                    run_folder.remove_unused(folder, before)
                    raise
            if step in wanted:
                _require_corpus_features(plan, reports)
    records = {name: found.get(name) or finishing[name].result() for name in reports}
    left_out = [*plan.left_out, *(note for stage in records.values() for note in stage.left_out)]
    config = plan.config.model_dump()
    made_of = plan.versions, plan.inputs, left_out, records, plan.constants(), plan.locations
    return Manifest(FORMAT_VERSION, config, *made_of, fitted_weights()), list(finishing)


def _refuse_losses(plan: Plan, step: Planned, folder: Path, report: Report, replace: bool) -> None:
    if not replace and step.name == read.STEP.name:
        losses.refuse_lost_model(folder / step.folder, plan, report)
        losses.refuse_lost_parses(folder / step.folder)
    losses.refuse_lost_input(folder / step.folder, report, plan.config.reading.most_lost)


def _build(planned: Planned, job: Job[Any]) -> tuple[Report, Future[StageRecord]]:
    job.writer.raise_failure()
    notify(f"Running {planned.name}")
    started = time.perf_counter()
    with explaining_stage(job.folder):
        report = planned.step.build(job)
        if planned.step.identity(planned.settings) != planned.identity:
            raise ChangedInputError(f"The input of the {planned.name} stage")
    if (seconds := time.perf_counter() - started) > SECONDS_OF_SMALL_STEP:
        release_freed_memory()
    finish = partial(run_folder.finish, job.folder, report, seconds)
    return report, job.writer.later(job.folder, finish)


def _publish(model: Model, plan: Plan) -> None:
    """Make the run the folder's model, unless that would put part of one in place of a whole."""
    folder = model.folder
    used = [step.folder for step in plan.steps]
    if not model.is_complete and (earlier := _stages_of_working_model(folder)):
        write_json(asdict(model.manifest), folder / PREVIEW_FILE)
        notify(
            f"The earlier model in {folder} goes on answering queries until a run finishes. "
            "`ifsm show` shows the new tables."
        )
        used += earlier
    else:
        (folder / PREVIEW_FILE).unlink(missing_ok=True)
        write_json(asdict(model.manifest), folder / MANIFEST_FILE)
        (folder / LEDGER_FILE).unlink(missing_ok=True)
    run_folder.remove_unused(folder, used)


def _stages_of_working_model(folder: Path) -> list[str]:
    try:
        model = load(folder)
    except RunError:
        return []
    return [stage.folder for stage in model.manifest.stages.values()] if model.is_complete else []


def _require_corpus_features(plan: Plan, reports: dict[str, Report]) -> None:
    """Without this, a model that owes nothing to its corpus would pass for one that does."""
    in_use = {own.name: own for own in sources_in(plan.config.model_dump())}
    # Usage has features for any two words, by their spelling, so what counts is their grammar.
    found = [("cooccurrence", "relations")] if in_use.pop(USAGE, None) else []
    found += [(own.step, "features") for own in in_use.values() if issubclass(own, CorpusSource)]
    if not found or any(step not in reports or reports[step].counts[n] for step, n in found):
        return
    if "filter" in reports and any(reports["filter"].drops.values()):
        cause = (
            "the filter dropped every triple. Use more text, or keep more with "
            "--set filter.support=0 --set filter.frequency=0"
        )
    else:
        cause = (
            "no sentence joins words that WordNet knows. Give --corpus more English prose, in "
            "whole sentences"
        )
    raise InputError(f"The corpus yields no features: {cause}.")
