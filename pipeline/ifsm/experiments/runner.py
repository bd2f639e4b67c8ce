"""Running an experiment: building each variant in one folder, judging it, and reporting."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ifsm.base.errors import IfsmError
from ifsm.base.notices import notify
from ifsm.base.workers import Workers
from ifsm.experiments import outputs
from ifsm.experiments.design import Design, load_design
from ifsm.experiments.results import Results
from ifsm.experiments.schema import Scoring
from ifsm.experiments.studies.collection_study import CollectionStudy
from ifsm.experiments.studies.model_study import ModelStudy
from ifsm.experiments.studies.study import Outcome, Study
from ifsm.experiments.trials.comparison import compare
from ifsm.stages.config import Overrides
from ifsm.store import folder as run_folder
from ifsm.store.manifest import DEFAULT_FOLDER


def experiment(
    config: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    overrides: Overrides = (),
    dry_run: bool = False,
    jobs: int | None = None,
) -> Results:
    """Run the experiment in a TOML file or with a shipped name, by default into `runs/NAME`.

    `overrides` change the experiment's own keys, or a setting of every variant. A variant that
    fails is listed in the result's `failed`, and the others finish. With `dry_run`, nothing is
    built, and each variant's `built` lists the stages that it would run.

    >>> results = ifsm.experiment("paper-tables", dry_run=True)
    >>> ["parse" in variant.built for variant in results.variants]  # They share one parse.
    [True, False, False]
    """
    design = load_design(config, overrides)
    folder = DEFAULT_FOLDER.with_name(design.name) if out is None else Path(out).expanduser()
    workers = Workers(jobs)
    outputs.check_writable(folder)
    with TemporaryDirectory(prefix="ifsm-") as scratch:
        study: Study
        if isinstance(design.variants[0].settings, Scoring):
            study, unused = CollectionStudy(design), {"base", "evaluate"}
        else:
            study, unused = ModelStudy(design, Path(scratch)), {"collections"}
        title = design.settings.title or design.name
        settings = design.settings.model_dump(exclude={"title", "baseline", "variants", *unused})
        outcomes = [
            Outcome(v.name, v.series, v.changes, v.settings.model_dump()) for v in design.variants
        ]
        results = Results(
            title, folder, design.baseline, settings, study.versions, study.notes, outcomes, []
        )
        if dry_run:
            _list_stages(design, study, results)
            return results
        with outputs.claimed(folder):
            results = _run_variants(design, study, results, workers)
            _write(design, study, results)
    for note in results.notes:
        notify(note)
    return results


def _list_stages(design: Design, study: Study, results: Results) -> None:
    earlier: set[str] = set()
    for variant, outcome in zip(design.variants, results.variants, strict=True):
        for name, stage in study.stages(variant).items():
            is_ready = stage in earlier or run_folder.finished_record(results.folder / stage)
            (outcome.reused if is_ready else outcome.built).append(name)
            earlier.add(stage)


def _run_variants(design: Design, study: Study, results: Results, workers: Workers) -> Results:
    variants = list(zip(design.variants, results.variants, strict=True))
    for number, (variant, outcome) in enumerate(variants, start=1):
        notify(f"Variant {number} of {len(variants)}: {variant.name}")
        with _recording_failure(outcome):
            outcome.built = study.build(variant, results.folder, workers)
            outcome.reused = [name for name in study.stages(variant) if name not in outcome.built]
            outcome.manifest = study.manifests.get(variant.name)
    trials = {}
    for variant, outcome in variants:
        if not outcome.error:
            notify(f"Judging {variant.name}")
            with _recording_failure(outcome):
                trials[variant.name] = study.trials(variant, results.folder)
                outcome.status = "finished"
    notes = list(dict.fromkeys(study.notes))
    if design.baseline not in trials:
        notes.append(f"The baseline {design.baseline!r} failed, so no difference was tested.")
    return replace(results, notes=notes, figures=compare(trials, design.baseline))


@contextmanager
def _recording_failure(outcome: Outcome) -> Iterator[None]:
    """An error in one variant, such as a lack of memory, must not stop the others."""
    try:
        yield
    except Exception as error:
        is_explained = isinstance(error, IfsmError)
        outcome.status = "failed"
        outcome.error = str(error) if is_explained else f"{type(error).__name__}: {error}"
        notify(f"Variant {outcome.name!r} failed: {outcome.error}")


def _write(design: Design, study: Study, results: Results) -> None:
    notify("Writing the report")
    failed = {outcome.name for outcome in results.failed}
    finished = [variant for variant in design.variants if variant.name not in failed]
    outputs.write_results(results, study.chapters(finished, results.folder) if finished else [])
    stages = {stage for variant in design.variants for stage in study.stages(variant).values()}
    run_folder.remove_unused(results.folder, stages)
