import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from ifsm import InputError
from ifsm.cli.main import app

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "music"
TREE = ("--hierarchy", EXAMPLE / "genres.txt")
FILES = (*TREE, "--collections", EXAMPLE / "purchases.csv")


def run(*arguments):
    return CliRunner().invoke(app, ["collections", *map(str, arguments)], catch_exceptions=False)


def rows(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_compare_gives_both_directions():
    (row,) = rows("compare", "c1", "c2", *FILES, "--symmetry", "mean")
    assert row == pytest.approx(
        {"measure": "bgm", "score": 17 / 36, "forward": 4 / 9, "backward": 0.5}
    )


def test_compare_takes_elements_and_nodes_without_collections():
    assert rows("compare", "bebop, punk", "swing", *TREE)[0]["score"] == 0.25
    assert rows("compare", "bebop", "swing", *TREE, "--measure", "wup")[0]["score"] == 0.5


def test_explain():
    lines = run("compare", "c1", "c2", *FILES, "--explain").stdout.splitlines()
    assert "forward\tcello suites\t1\tviolin concertos\tbaroque\t0.666667\t0.222222" in lines
    (explanation,) = rows("compare", "c1", "c2", *FILES, "--explain")
    assert explanation["backward"]["matches"][-1]["ancestor"] == "classical"


def test_weights_from_a_file(tmp_path):
    (tmp_path / "weights.csv").write_text("item,weight\ndebut album,2\n")
    (row,) = rows("compare", "c1", "c2", *FILES, "--weights", tmp_path / "weights.csv")
    assert row["score"] == pytest.approx(1 / 3)


def test_search_for_one_or_all_stored_collections():
    found = rows("search", *FILES, "--top", 1)
    assert [row["id"] for row in found] == ["c2", "c5", "c1", "c1", "c2"]
    assert rows("search", "c2", *FILES, "--top", 1) == found[1:2]


def test_search_a_file_of_queries_reports_what_it_skips(tmp_path):
    (tmp_path / "q.csv").write_text("id,item\nq1,live album\nq1,tuba\nq2,tuba\n")
    result = run("search", *FILES, "--queries", tmp_path / "q.csv", "--unknown", "skip", "--top", 1)
    assert result.stdout == "query\trank\tid\tscore\tties\nq1\t1\tc3\t1\t0\n"
    assert "Skipped 2 element(s)" in result.stderr
    assert "no results: 'q2'" in result.stderr


def test_matrix_as_tsv_json_and_npy(tmp_path):
    command = ("matrix", *FILES, "--distance")
    expected = rows(*command)["matrix"]
    assert expected[0][:2] == pytest.approx([0, 19 / 36])
    cells = [line.split("\t")[1:] for line in run(*command).stdout.splitlines()[1:]]
    np.testing.assert_allclose(np.array(cells, float), expected, atol=5e-7)
    run(*command, "--out", tmp_path / "m.npy")
    assert np.load(tmp_path / "m.npy").tolist() == expected


def test_agreement():
    row = rows("agreement", *FILES, "--measure", "ogm", "--measure", "jaccard", "--top", 2)[0]
    assert list(row.values()) == ["ogm", "jaccard", 0.6, 0.8]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("compare", "c1", "c22", *FILES), "Did you mean 'c2'"),
        (("search", *TREE), "--collections"),
        (("search", *FILES, "--beta", 2), "beta"),
        (("search", *FILES, "--weights", "idff"), "Did you mean 'idf'"),
        (("search", *FILES, "--count-column", "cuont"), "Did you mean 'count'"),
        (("matrix", *FILES, "--out", "m.csv"), "NumPy file"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)


def test_results_reach_a_pipe_whatever_the_locale(tmp_path):
    (tmp_path / "a.txt").write_text("drink > caf\xe9\n", encoding="utf-8")
    command = ["collections", "compare", "drink", "drink/caf\xe9", "--hierarchy", "a.txt"]
    result = subprocess.run(
        [sys.executable, "-m", "ifsm", *command, "--explain"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert "caf\xe9" in result.stdout.decode()
