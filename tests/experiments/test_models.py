import csv
import json
import re
import shutil
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

import ifsm
from ifsm.cli.main import app
from ifsm.corpus.parsing.parser import Parser
from ifsm.experiments.design import load_design
from ifsm.experiments.studies import model_study
from ifsm.experiments.trials import held_out
from ifsm.lexicon.names import senses_of_uses
from ifsm.stages.plan import make_plan
from ifsm.stages.steps import abstract

MARKUP = "=<script>$\\frac$"
CONFIG = f"""
title = "<b>Levels</b>"
base = "paper"
baseline = "level 12"
set = {{ corpus = ["story.txt", "triples.csv"], group.corpus = [], senses.adapt = 0.1 }}
variants = [
    {{ name = "level", grid.group.level = [6, 12] }},
    {{ name = "broken", group.level = 6, filter.support = 1000 }},
    {{ name = '{MARKUP}', group.level = 12, similarity.power = 0.5 }},
]
[evaluate]
gold = ["gold.csv"]
measures = ["ifsm", "path"]
held_out = 0.3
paper_tables = true
"""
WORDS = ("dog", "cat", "wolf", "car", "truck", "bread", "<i>zzz")


@pytest.fixture(scope="module")
def config(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    shutil.copy(tiny_world.text, folder)
    shutil.copy(tiny_world.triples, folder)
    pairs = (f"{a},{b},{number % 5}\n" for number, (a, b) in enumerate(combinations(WORDS, 2)))
    (folder / "gold.csv").write_text("word1,word2,score\n" + "".join(pairs))
    (folder / "sweep.toml").write_text(CONFIG)
    return folder / "sweep.toml"


@pytest.fixture(scope="module")
def sweep(tiny_world, config):
    """A dry run, a run that is interrupted in its second variant, and the run that resumes it."""
    out, parsed, abstractions = config.parent / "out", [], []
    parse, partitions = Parser.parse, abstract.partitions

    def counting(extractor, texts):
        parsed.extend(texts)
        return parse(extractor, texts)

    def interrupting(*job):
        abstractions.append(job)
        if len(abstractions) == 3:
            raise KeyboardInterrupt
        return partitions(*job)

    with tiny_world.active(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Parser, "parse", counting)
        patch.setattr(abstract, "partitions", interrupting)
        with pytest.raises(KeyboardInterrupt):
            ifsm.experiment(config, out=out, jobs=1)
        foreseen = ifsm.experiment(config, out=out, dry_run=True)
        return ifsm.experiment(config, out=out, jobs=1), foreseen, parsed


def figure_of(results, *wanted):
    [figure] = [f for f in results.figures if (f.variant, f.measure, f.metric) == wanted]
    return figure


def test_a_sweep_parses_once(sweep):
    results, _, parsed = sweep
    assert " ".join(parsed).count("The dog chased the cat.") == 1
    assert len(list(results.folder.glob("stages/extract-*"))) == 1


def test_it_resumes_where_it_stopped_as_the_dry_run_says(sweep):
    results, foreseen, _ = sweep
    first, second, _, last = (variant.built for variant in results.variants)
    assert first == last == []
    assert second[:3] == ["abstract", "filter", "features.triples"]
    assert [variant.built for variant in foreseen.variants[:2]] == [first, second]


def test_a_failed_variant_is_reported_and_the_rest_finish(sweep):
    results = sweep[0]
    assert [v.status for v in results.variants] == ["finished", "finished", "failed", "finished"]
    assert "the filter dropped every triple" in results.failed[0].error
    assert "<b>broken</b> failed" in results.report.read_text("utf-8")


def test_figures_are_those_of_a_run_of_its_own(sweep, config, tiny, tmp_path):
    corpus = [tiny.text, tiny.triples]
    overrides = {"group.level": 6, "senses.adapt": 0.1}
    model = tiny.run("paper", tmp_path / "run", corpus=corpus, overrides=overrides)
    [alone] = ifsm.evaluate(model, config.parent / "gold.csv")
    figure = figure_of(sweep[0], "level 6", "ifsm", "spearman")
    assert (figure.value, figure.low, figure.high) == (alone.spearman, alone.low, alone.high)
    assert (figure.items, figure.covered, figure.baseline) == (21, 15, "level 12")
    baseline = figure_of(sweep[0], "level 12", "ifsm", "spearman")
    assert figure.difference == pytest.approx(figure.value - baseline.value)
    assert sweep[0].model("level 6").similarity("dog", "cat") == model.similarity("dog", "cat")
    assert ifsm.load(sweep[0].folder).manifest.config["group"]["level"] == 12


def test_held_out_triples_are_unseen_and_judged_as_by_hand(sweep, config, tiny, tmp_path):
    results = sweep[0]
    whole = make_plan(load_design(config).variants[1].settings, tmp_path)
    plan = held_out.held_out_plan(whole, 0.3)
    true, corrupted = (set(t.rows()) for t in held_out.tested_triples(plan, results.folder))

    def table(of, name):
        paths = [results.folder / planned.folder / f"{name}.parquet" for planned in of.steps]
        return pl.read_parquet([path for path in paths if path.exists()][-1])

    def triples(of):
        return set(table(of, "surface").filter(type="SO")["verb", "noun1", "noun2"].rows())

    assert len(true) > 30
    assert true <= triples(whole) - triples(plan)
    assert not corrupted & triples(whole)

    def counts(of):
        pairs = table(of, "cooccurrence/part-00000")
        linked = pairs.filter(pl.col("relation").is_in(["subject", "object"]))
        own = table(of, "surface"), linked, pairs.filter(relation="window")
        return np.array([rows["frequency"].sum() for rows in own])

    lost = counts(whole) - counts(plan)
    assert lost[1] == 4 * lost[0] > 0  # two relations, each from both sides
    assert lost[2] > 5 * lost[0]

    lexicon = results.model("level 12").parts.vocabulary.lexicon
    groups = table(plan, "groups")["concept", "members"].rows()
    group_of = {member: top for top, members in groups for member in members}
    passed = set(table(plan, "filtered")["verb", "noun1", "noun2"].rows())

    def is_accepted(triple):
        words = senses_of_uses(lexicon, zip(triple, "vnn", strict=True))
        tops = ({group_of[c] for c in lexicon.senses.values[words[slot]]} for slot in range(3))
        return bool(passed.intersection(product(*tops)))

    tested = held_out.tested_triples(plan, results.folder)
    right, wrong = (sum(map(is_accepted, frame.rows())) for frame in tested)
    precision, recall = right / (right + wrong), right / len(tested[0])
    expected = {"precision": precision, "recall": recall, "f1": 2 / (1 / precision + 1 / recall)}
    for metric, value in expected.items():
        assert figure_of(results, "level 12", "filter", metric).value == pytest.approx(value)
    assert figure_of(results, "level 12", "filter", "ranking accuracy").low > 0.5


def test_a_held_out_triple_leaves_no_count_to_a_name_that_is_spelt_like_its_noun():
    terms = pl.DataFrame({"term": ["chase", "cat", "mouse", "mouse"], "pos": list("vnnn")})
    held = pl.DataFrame({"verb": ["chase"], "noun1": ["cat"], "noun2": ["Mouse"], "frequency": [2]})
    objects = held_out._pairs_in(held, terms).filter(relation="object", term=0)
    assert sorted(objects["other", "held"].rows()) == [(2, 2), (3, 2)]
    subjects = held_out._pairs_in(held, terms).filter(relation="subject", term=0)
    assert subjects["other", "held"].rows() == [(1, 2)]


def test_the_files_hold_every_figure_and_keep_text_as_text(sweep):
    results = sweep[0]
    with (results.folder / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["value"]) for row in rows] == [figure.value for figure in results.figures]
    assert {row["variant"] for row in rows} == {"level 6", "level 12", f"'{MARKUP}"}
    stored = json.loads((results.folder / "results.json").read_text(), parse_constant=pytest.fail)
    assert [v["config"]["group"]["level"] for v in stored["variants"]] == [6, 12, 6, 12]
    assert {"spacy", "wordnet"} <= stored["versions"].keys()


def test_the_report_is_escaped_and_needs_no_other_file(sweep):
    results = sweep[0]
    page = results.report.read_text("utf-8")
    for text in (page, results._repr_html_()):
        assert not re.search("<script|<i>|<b>Levels", text)
        assert "&lt;script&gt;" in text
    assert "&lt;i&gt;zzz" in page
    links = re.findall(r'(?:src|href)="(.{0,11})', page)
    assert all(link.startswith(("data:image", "#")) for link in links)
    plots = {path.stem for path in results.folder.glob("plots/*.png")}
    assert page.count("<img") == len(plots)
    assert {"level-gold-csv-all-spearman", "ratings-gold-csv-ifsm", "group-mass", "funnel"} < plots
    assert page.count("people rank it") == 8


def test_the_papers_counts_stand_beside_the_models(sweep):
    counts = pl.read_csv(sweep[0].folder / "tables" / "section-5.csv").filter(variant="level 6")
    ours = dict(counts["count", "ifsm"].rows())
    model = sweep[0].model("level 6")
    assert ours["noun groups"] == 6
    assert ours["abstract triples"] == len(model.table("abstract"))
    assert counts.filter(count="surface triples")["paper"].item() == 82_703


def test_the_command_lists_stages_and_fails_if_a_variant_does(config, tiny, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError("no room")

    arguments = ["experiment", str(config), "--out", str(tmp_path / "out")]
    rows = json.loads(CliRunner().invoke(app, [*arguments, "--dry-run", "--json"]).stdout)
    assert ["extract" in row["runs"] for row in rows] == [True, False, False, False]
    assert not (tmp_path / "out").exists()

    monkeypatch.setattr(model_study, "carry_out", exhausted)
    error = CliRunner().invoke(app, arguments).exception
    assert isinstance(error, ifsm.RunError)
    assert "4 of 4 variants failed" in str(error)
    assert "MemoryError: no room" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_models_folder_is_not_taken_over(config, tiny_model):
    with pytest.raises(ifsm.InputError, match="holds a run, not an experiment"):
        ifsm.experiment(config, out=tiny_model.folder)
