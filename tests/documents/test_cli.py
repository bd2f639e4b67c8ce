import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ifsm import InputError
from ifsm.cli.main import app

NOTES = Path(__file__).parents[2] / "docs" / "examples" / "notes.csv"


def run(*arguments):
    return CliRunner().invoke(app, ["documents", *map(str, arguments)], catch_exceptions=False)


def rows(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_arguments_are_texts_or_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my story.txt", "dog"):
        (tmp_path / name).write_text("A bank failed.")
    for arguments in (
        ("my story.txt", "A bank failed."),
        ("./dog", "A bank failed."),
        ("dog", "my story.txt", "--file"),
        ("dog", "dogs", "--text"),
    ):
        assert rows("compare", *arguments)[0]["score"] == 1
    with pytest.raises(InputError, match="also the name of a file"):
        run("compare", "dog", "cat")
    with pytest.raises(InputError, match=r"no file stroy\.txt"):
        run("compare", "stroy.txt", "cat")


def test_explain_names_words_and_concepts():
    table = run("compare", "The doctors slept.", "A physician slept.", "--explain").stdout
    assert "forward\tdoctors\tphysician\tdoctor.n.01\t0.9\t" in table
    table = run("compare", "a car", "a truck", "--explain").stdout
    assert "\tcar.n.01 < motor_vehicle.n.01 > truck.n.01\t" in table


def test_search_finds_a_text_that_shares_no_word():
    (hit,) = rows("search", "A doctor bought a car.", NOTES, "--top", 1, "--explain")
    assert hit["id"] == "n2"
    assert hit["explanation"]["score"] == hit["score"] > 0.5
