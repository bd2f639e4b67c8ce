import csv
import importlib
from pathlib import Path
from statistics import median

import pytest
from scipy import stats
from typer.testing import CliRunner

import ifsm

MESH = {
    "cat": "B01.1.1",
    "lion": "B01.1.1.1",
    "dog": "B01.1.2",
    "hound": "B01.1.2",
    "fox": "B01.1.3",
    "puppy": "B01.1.2.1",
    "ice cream": "D01.1",
    "cheese": "D01.2",
    "chased": "C01",
    "truck": "J01.1",
}
# The text never uses "fox", and "chased" is no noun.
RELATED = {
    "cat": {"lion", "dog", "hound"},
    "lion": {"cat"},
    "dog": {"cat", "hound", "puppy"},
    "hound": {"cat", "dog", "puppy"},
    "puppy": {"dog", "hound"},
    "cheese": {"ice_cream"},
    "ice cream": {"cheese"},
}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return importlib.import_module("scripts.evaluations.thesaurus")


def tables(script, *arguments):
    result = CliRunner().invoke(script.app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    sections = result.stdout.split("\n\n")
    return [list(csv.DictReader(section.splitlines(), delimiter="\t")) for section in sections]


def test_uses_are_whole_words_within_punctuation(script):
    sentences = ["Heart failure, or heart. Failure", "heart-lung hearts HEART  failure"]
    uses = script.count_uses(["heart", "heart failure", "lung"], sentences)
    assert uses == {"heart": 3, "heart failure": 2, "lung": 0}


@pytest.mark.parametrize(
    ("other", "related"),
    [("A1.2.3", 1), ("A1.2", 1), ("A1.2.3.4", 1), ("A1.2.5", 1), ("A1", 0), ("A1.2.5.1", 0)],
)
def test_only_synonyms_parents_children_and_siblings_are_related(script, other, related):
    assert script.are_related({"A1.2.3", "B1"}, {other, "B2"}) == related


def test_the_draw_does_not_depend_on_the_files_order(script):
    places = {f"term {number}": {"A01"} for number in range(600)}
    places |= {"rare": {"A01"}, "of four whole words": {"A01"}, "elsewhere": {"F01"}}
    uses = dict.fromkeys(places, 50) | {"rare": 49}
    drawn = script.draw_terms(places, uses)
    assert len(set(drawn)) == 500 and all(term.startswith("term") for term in drawn)
    assert drawn == script.draw_terms(dict(reversed(places.items())), uses)


def test_mesh_precision_and_ratings(script, tiny, tiny_model, write, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "QUERY_USES", 1)
    monkeypatch.setattr(script, "NEIGHBOR_USES", 1)
    mesh = write("term\ttree_number\n" + "".join(f"{t}\t{n}\n" for t, n in MESH.items()), "m.tsv")
    rated = write("car,automobile,9\ncar,truck,5\ncar,cat,1\ndog,wolf,4\ncar,zorb,8\n", "r.csv")
    # The model's own corpus has "fox", so the counts must come from the other run.
    model = tiny_model
    other = tiny.run("paper", tmp_path / "run", corpus=tiny.text, overrides={"filter.support": 0})
    arguments = model.folder, mesh, "--ratings", rated, "--text", other.folder
    precision, [ratings] = tables(script, "mesh", *arguments)

    right = {t: len(RELATED[t] & dict(model.most_similar(t, "n")).keys()) / 10 for t in RELATED}
    total, phrase = sum(right.values()), right["ice cream"]
    assert [(row["drawn"], row["known"]) for row in precision] == [*zip("871", "761", strict=True)]
    assert [float(row["MeSH precision"]) for row in precision] == pytest.approx(
        [total / 8, (total - phrase) / 7, phrase], abs=1e-6
    )
    scores = [model.similarity(*line.split(",")[:2]) for line in rated.read_text().split()[:4]]
    filled = stats.spearmanr([*scores, median(scores)], [9, 5, 1, 4, 8]).statistic
    covered = stats.spearmanr(scores, [9, 5, 1, 4]).statistic
    assert list(map(float, list(ratings.values())[1:])) == pytest.approx(
        [5, filled, covered, 0.8], abs=1e-6
    )


def test_word2vec_skips_the_querys_plural_and_accepts_the_wanted_one(script):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(2)
    names = ["query", "queries", "table", "index_scans", "index_scan"]
    vectors.add_vectors(names, [[1.0, step / 5] for step in range(5)])
    assert script.search_vectors(vectors, "Query", "index scan").rank == 2
    assert script.search_vectors(vectors, "zorb", "table").neighbors is None


def test_pairs_stand_beside_both_kinds_of_word2vec(script, tiny_model, write, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setitem(script.WORD2VEC, "min_count", 1)
    alike = write("dog,cat\ncar,truck\n", "alike.csv")
    [rows] = tables(script, "pairs", tiny_model.folder, alike)
    ours, *theirs = (float(row["mrr"]) for row in rows)
    assert ours == pytest.approx(ifsm.evaluate(tiny_model, alike, pos="n")[0].mrr, abs=1e-6)
    assert len(theirs) == 2
    assert float(rows[0]["ratio to the better word2vec"]) == pytest.approx(
        ours / max(theirs), rel=1e-3
    )
