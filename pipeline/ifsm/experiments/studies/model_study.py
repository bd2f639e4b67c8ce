"""Experiments whose variants are runs of the pipeline, all in one run folder."""

from functools import cache, partial
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.base.workers import Workers
from ifsm.data import nltk_data
from ifsm.english.resolver import pos_letter
from ifsm.experiments.data.context_gold import read_rated, read_tagged
from ifsm.experiments.data.gold import load_gold
from ifsm.experiments.design import Design, Variant
from ifsm.experiments.studies import model_chapters
from ifsm.experiments.studies.paper_tables import paper_chapter
from ifsm.experiments.studies.study import Chapter
from ifsm.experiments.trials.comparison import Trial
from ifsm.experiments.trials.context import plausibility_trials, sense_trials
from ifsm.experiments.trials.evaluation import gold_trials
from ifsm.experiments.trials.held_out import held_out_plan, held_out_trials
from ifsm.experiments.trials.semcor import semcor_triples, sense_accuracy
from ifsm.model.model import Model
from ifsm.model.parts import measure_named
from ifsm.stages.plan import Plan, make_plan
from ifsm.stages.runner import carry_out
from ifsm.stages.schema import Config
from ifsm.stages.steps import filter as filter_step
from ifsm.store.manifest import Manifest

SEMCOR_NOTE = (
    'WordNet\'s tag counts come from SemCor, so with senses.prior = "tagged" a model has seen the '
    'answers of the task `semcor`. Set senses.prior = "uniform" for a fair figure.'
)


class ModelStudy:
    def __init__(self, design: Design, scratch: Path) -> None:
        self._design, self._asked = design, design.settings.evaluate
        self._measures = [*dict.fromkeys(map(measure_named, self._asked.measures))]
        self._pos = pos_letter(self._asked.pos or None)
        self._golds = [load_gold(source) for source in dict.fromkeys(self._asked.gold)]
        if len({gold.name for gold in self._golds}) < len(self._golds):
            raise InputError("Two files in evaluate.gold have the same name. Rename one.")
        self._rated = [read_rated(Path(file).expanduser()) for file in self._asked.plausibility]
        if len({rated.name for rated in self._rated}) < len(self._rated):
            raise InputError("Two files in evaluate.plausibility have the same name. Rename one.")
        self._tagged = [
            d for file in self._asked.senses for d in read_tagged(Path(file).expanduser())
        ]
        # Features take the longest, and only queries need them.
        has_queries = self._golds or self._rated or self._tagged or self._asked.semcor
        self._until = None if has_queries else filter_step.STEP
        self._plans = {variant.name: self._planned(variant, scratch) for variant in design.variants}
        self._semcor = cache(semcor_triples)
        if self._asked.semcor:
            nltk_data.locate("semcor")
        plans = [own[0] for own in self._plans.values()]
        self.versions = {name: text for plan in plans for name, text in plan.versions.items()}
        self.manifests: dict[str, Manifest] = {}
        self.notes: list[str] = []
        if self._asked.semcor and any(plan.config.senses.prior == "tagged" for plan in plans):
            self.notes.append(SEMCOR_NOTE)

    def _planned(self, variant: Variant, scratch: Path) -> list[Plan]:
        """The variant's own plan, and then that of its model without the held-out triples."""
        assert isinstance(variant.settings, Config)
        try:
            plan = make_plan(variant.settings, scratch, self._design.settings.parses)
        except InputError as error:
            raise InputError(f"Variant {variant.name!r}: {error}") from None
        plan.steps = plan.until(self._until)
        return [plan, held_out_plan(plan, self._asked.held_out)] if self._asked.held_out else [plan]

    def stages(self, variant: Variant) -> dict[str, str]:
        plans = self._plans[variant.name]
        return {step.name: step.folder for plan in plans for step in plan.steps}

    def build(self, variant: Variant, folder: Path, workers: Workers) -> list[str]:
        done = [carry_out(plan, folder, workers) for plan in self._plans[variant.name]]
        manifest = self.manifests[variant.name] = done[0][0]
        self.notes += [f"Left out: {note}" for note in manifest.left_out]
        return [name for _, built in done for name in built]

    def trials(self, variant: Variant, folder: Path) -> list[Trial]:
        model = Model(folder, self.manifests[variant.name])
        trials = [
            trial
            for gold in self._golds
            for measure in self._measures
            for trial in gold_trials(model, gold, measure, self._pos)
        ]
        trials += [trial for rated in self._rated for trial in plausibility_trials(model, rated)]
        if self._tagged:
            trials += sense_trials(model, self._tagged)
        if self._asked.held_out:
            trials += held_out_trials(self._plans[variant.name][1], folder)
        if self._asked.semcor:
            results = sense_accuracy(model, self._semcor())
            ids = results.places
            trials += [
                Trial("semcor", "all", "sense accuracy", method, ids, len(ids), statistic)
                for method in results.right
                for statistic in [partial(results.accuracy, method)]
            ]
        return trials

    def chapters(self, finished: list[Variant], folder: Path) -> list[Chapter]:
        models = {v.name: Model(folder, self.manifests[v.name]) for v in finished}
        shown = self._design.baseline if self._design.baseline in models else finished[0].name
        chapters = [paper_chapter(models)] if self._asked.paper_tables else []
        for gold in self._golds:
            chapter = model_chapters.ratings if gold.is_rated else model_chapters.neighbors
            chapters.append(chapter(models[shown], shown, gold, self._measures, self._pos))
        chapters.append(model_chapters.stages(finished, models, shown))
        return chapters
