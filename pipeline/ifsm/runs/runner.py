"""Running a config: building the steps that are missing, and reusing the rest."""

import os
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from ifsm.config import Overrides, load_config
from ifsm.errors import InputError, RunError
from ifsm.features import SOURCES
from ifsm.model.model import Model
from ifsm.progress import notify
from ifsm.runs import folder as run_folder
from ifsm.runs.job import Job
from ifsm.runs.manifest import DEFAULT_FOLDER, FORMAT_VERSION, MANIFEST_FILE, Manifest, StageRecord
from ifsm.runs.plan import Plan, Step, make_plan, stage_named
from ifsm.runs.workers import Workers
from ifsm.storage import write_json

PathLike = str | os.PathLike[str]


def run(
    config: PathLike = "default",
    *,
    corpus: PathLike | Sequence[PathLike] | None = None,
    out: PathLike = DEFAULT_FOLDER,
    overrides: Overrides = (),
    until: str | None = None,
    jobs: int | None = None,
) -> Model:
    """Run the pipeline into the folder `out`, and return its model.

    `config` is a TOML file or the name of a shipped config. `corpus` replaces its corpus, and
    `overrides` any of its keys, as in `{"group.level": 1500}`. With `until`, the run stops after
    that stage, and the model has only its tables.
    """
    settings = load_config(config, overrides)
    if corpus is not None:
        given = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
        if not given:
            raise InputError("The corpus is empty. Give a file, a folder, a glob or nltk:NAME.")
        settings = settings.model_copy(update={"corpus": [os.fspath(path) for path in given]})
    folder, workers = Path(out).expanduser(), Workers(jobs)
    if until is not None:
        stage_named(until)
    run_folder.check_writable(folder)
    with TemporaryDirectory(prefix="ifsm-") as scratch:
        plan = make_plan(settings, Path(scratch))
        with run_folder.claimed(folder):
            manifest, built = carry_out(plan, folder, workers, until)
            write_json(asdict(manifest), folder / MANIFEST_FILE)
            run_folder.remove_unused(folder, [stage.folder for stage in manifest.stages.values()])
            model = Model(folder, manifest, built)
    for note in manifest.left_out:
        notify(f"Left out: {note}")
    return model


def carry_out(
    plan: Plan, folder: Path, workers: Workers, until: str | None = None
) -> tuple[Manifest, list[str]]:
    """Build the plan's missing steps in a claimed folder. Also returns the names of those."""
    wanted = plan.until(until)
    records: dict[str, StageRecord] = {}
    built = []
    for step in plan.steps.values():
        # A later stage that is still right stays, so that --until never costs a model.
        if record := run_folder.finished_record(folder / step.folder):
            records[step.name] = record
        elif step in wanted:
            inputs = {need: folder / plan.steps[need].folder for need in step.needs}
            records[step.name] = _build(
                step, Job(plan.config, folder / step.folder, inputs, workers)
            )
            built.append(step.name)
        if step in wanted:
            _require_corpus_features(plan, records)
    left_out = [*plan.left_out, *(note for stage in records.values() for note in stage.left_out)]
    config = plan.config.model_dump()
    return Manifest(FORMAT_VERSION, config, plan.versions, plan.inputs, left_out, records), built


def _build(step: Step, job: Job) -> StageRecord:
    notify(f"Running {step.name}")
    started = time.perf_counter()
    try:
        job.folder.mkdir(parents=True, exist_ok=True)
        report = step.build(job)
        return run_folder.finish(job.folder, report, time.perf_counter() - started)
    except OSError as error:
        raise RunError(
            f"The {step.name} stage failed on the disk: {error}. Check that there is free space "
            f"for {job.folder.parents[1]}, and repeat the command to resume."
        ) from error


def _require_corpus_features(plan: Plan, records: dict[str, StageRecord]) -> None:
    """Without this, a model that owes nothing to its corpus would pass for one that does."""
    names = [name for name in plan.config.features.sources() if SOURCES[name].corpus_stages]
    sources = [records.get(f"features.{name}") for name in names]
    if not sources or any(source is None or source.counts["features"] for source in sources):
        return
    if "filter" in records and any(records["filter"].drops.values()):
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
