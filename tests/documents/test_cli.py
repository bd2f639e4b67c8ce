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
        ("dog", "Dog", "--text"),
    ):
        assert rows("compare", *arguments)[0]["score"] == 1
    with pytest.raises(InputError, match="also the name of a file"):
        run("compare", "dog", "cat")
    with pytest.raises(InputError, match=r"no file stroy\.txt"):
        run("compare", "stroy.txt", "cat")


def test_explain_names_words_and_concepts():
    named = "--explain", "--measure", "bgm"
    table = run("compare", "The doctors slept.", "A physician slept.", *named).stdout
    assert "forward\tdoctors\tphysician\tdoctor.n.01\t0.9\t" in table
    table = run("compare", "a car", "a truck", *named).stdout
    assert "\tcar.n.01 < motor_vehicle.n.01 > truck.n.01\t" in table


def test_search_finds_a_text_that_shares_no_word():
    (hit,) = rows("search", "A doctor bought a car.", NOTES, "--top", 1, "--explain")
    assert hit["id"] == "n2"
    assert hit["explanation"]["score"] == pytest.approx(hit["score"], abs=1e-5)
    assert hit["text"] == "The [physician] [purchased] a big [automobile]."


def test_keywords_are_ranked_without_ties():
    hits = rows("search", "rain village", NOTES, "--symmetry", "none")
    assert "[rain]" in hits[0]["text"]
    assert len({hit["score"] for hit in hits[:3]}) == 3


def test_a_hit_shows_the_passage_that_matched_and_its_line(tmp_path):
    filler = "The garden has roses, tulips and a pond with three old carp in it.\n\n" * 40
    page = f"Prev Next Home\n\n{filler}You pay a vendor from the window for bills.\n\n{filler}"
    (tmp_path / "page.txt").write_text(page)
    [hit] = rows("search", "paying a bill", tmp_path / "page.txt")
    assert "You [pay] a vendor from the window for [bills]." in hit["text"]
    assert [hit["passage"][a:b] for a, b in hit["marks"]] == ["pay", "bills"]
    line = int(hit["place"].removeprefix("line "))
    assert line > 50
    assert (
        " ".join(page.split("\n")[line - 1 :]).split()[:300][: len(hit["passage"].split())]
        == hit["passage"].split()
    )
