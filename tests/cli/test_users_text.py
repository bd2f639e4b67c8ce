"""Users' text stays text: on a terminal, in a spreadsheet, and in any locale."""

import os
import shutil
import subprocess
import sys

import pytest

from ifsm.base import notices
from ifsm.base.cells import as_text_cell

CODE = "\x1b[2J\x9b1m"
SEARCH = ("collections", "search", "--hierarchy", "tree.txt", "--collections")


@pytest.fixture(autouse=True)
def tree(tmp_path):
    (tmp_path / "tree.txt").write_text("jazz > bebop\njazz > swing\n")


def is_spelt_out(text):
    return r"\x1b[2J\x9b1m" in text and not {"\x1b", "\x9b"} & set(text)


@pytest.mark.parametrize(
    ("name", "text", "more"),
    [
        (f"{CODE}.csv", "id,item,kg\na,bebop,2\nb,swing,1\n", []),
        (f"{CODE}.csv", "id,item\na,polka\n", []),
        ("a.csv", f"id,item,{CODE}\na,bebop,x\n", ["--id-column", "who"]),
    ],
    ids=["a note", "an error", "a header"],
)
def test_escape_codes_in_messages(command, tmp_path, name, text, more):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert is_spelt_out(command(*SEARCH, name, *more).err)


def test_escape_codes_in_a_usage_error(command):
    assert is_spelt_out(command("features", "dog", CODE).err)


def test_escape_codes_in_the_name_of_a_variant(command, tmp_path):
    (tmp_path / "a.csv").write_text("id,item\na,bebop\nb,swing\nc,jazz\n")
    (tmp_path / "trial.toml").write_text(
        r'variants = [{ name = "\u001b[2J\u009b1m" }]'
        '\ncollections = { hierarchy = "tree.txt", file = "a.csv" }'
    )
    result = command("experiment", "trial.toml")
    assert result.code == 0
    assert is_spelt_out(result.err)


def test_escape_codes_in_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(notices, "SECONDS_BEFORE_SHOWING", 0)
    list(notices.track([1], CODE, 1))
    assert is_spelt_out(capsys.readouterr().err)


def test_signed_ids_stay_as_typed_in_a_pipe(command, tmp_path):
    (tmp_path / "a.csv").write_text("id,item\n-5,bebop\n+4479,swing\n=1+1,swing\n")
    [rows] = command(*SEARCH, "a.csv").tables
    assert {row["id"] for row in rows} == {"-5", "+4479", "'=1+1"}


@pytest.mark.parametrize("text", ["-1.5e-3", "-0,5", "+44 20 7946 0000", "-"])
def test_a_number_is_no_formula(text):
    assert as_text_cell(text) == text


@pytest.mark.parametrize("text", ["-2+3", "+A1", "-E1", "@SUM(1)", " =5", "-5\n=1", "-1|cmd!A0"])
def test_a_formula_is_defused(text):
    assert as_text_cell(text) == f"'{text}"


def test_accented_paths_in_an_ascii_locale(tiny_world, tmp_path):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shutil.copy(tiny_world.triples, tmp_path / "données.csv")
    (tmp_path / "é.csv").write_text("id,item\nZoë,bebop\nBo,swing\n", encoding="utf-8")
    for arguments, expected in [
        (("run", "paper", "--corpus", "données.csv", "--out", "modèle", "--until", "extract"), ""),
        (("show", "surface", "--model", "modèle"), "buy"),
        ((*SEARCH, "é.csv", "Zoë"), "Zoë\t1\tBo"),
    ]:
        done = subprocess.run(
            [sys.executable, "-m", "ifsm", *arguments],
            env=tiny_world.environment() | locale,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        assert expected in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such names.")
def test_a_path_that_is_no_text_is_refused(command, tiny):
    out = os.fsdecode(b"mod\xe8le")
    result = command("run", "paper", "--corpus", tiny.triples, "--out", out, "--jobs", 1)
    assert result.code == 1
    assert "rename" in result.err.lower()
