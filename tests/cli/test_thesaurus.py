"""`ifsm terms`, `thesaurus` and `neighbors`, on the corpus of `support/manual.py`."""

import re
import shlex
import shutil
from dataclasses import asdict

import pytest

from ifsm.cli.run import NEIGHBORS_SHOWN, TERMS_SHOWN
from ifsm.model.key_terms import Term
from ifsm.model.thesaurus.solr import solr_lines
from support.manual import clause
from support.trees import write_conllu


@pytest.fixture
def ask(command, manual):
    return lambda *arguments: command(*arguments, "--model", manual.folder)


def column(rows, name):
    return [row[name] for row in rows]


def test_terms_lists_the_most_typical_first(ask, manual):
    rows = ask("terms", "--top", 0, "--json").json
    assert rows == [asdict(own) | {"variants": list(own.variants)} for own in manual.terms(None)]
    termhood = {r["written"]: r["termhood"] for r in manual.table("termhood").to_pylist()}
    assert column(rows, "term") == sorted(column(rows, "term"), key=lambda term: -termhood[term])
    assert rows[0]["variants"] == ["tuples"]
    assert rows[0]["term"] == "tuple" and "car" not in column(rows, "term")
    assert column(ask("terms", "--top", 3).tables[0], "term") == column(rows[:3], "term")


def test_terms_are_chosen_by_kind_count_and_part_of_speech(ask):
    [[acronym]] = ask("terms", "--kind", "acronym").tables
    assert (acronym["term"], acronym["expansion"]) == ("WAL", "write-ahead log")
    every = ask("terms", "--top", 0, "--pos", "all", "--json").json
    assert set(column(every, "pos")) >= {"n", "v"}
    frequent = [row for row in every if row["pos"] == "n" and row["frequency"] >= 100]
    assert ask("terms", "--min-count", 100, "--json").json == frequent != []


def test_the_thesaurus_is_a_table_of_each_terms_neighbours(ask, manual):
    [rows] = ask("thesaurus", "--terms", 4, "--top", 2).tables
    expected = [
        (term.term, str(rank), word, pytest.approx(score, abs=1e-3))
        for term in manual.terms(4)
        for rank, (word, score) in enumerate(manual.most_similar(term.term, "n", 2), 1)
    ]
    assert [(r["term"], r["rank"], r["neighbor"], float(r["score"])) for r in rows] == expected


@pytest.mark.parametrize(
    ("text", "escaped"),
    [("1,2-diol", r"1\,2-diol"), ("a=>b", r"a\=>b"), ("#define", r"\#define"), (r"\d", r"\\d")],
)
def test_a_synonyms_file_escapes_its_own_syntax(text, escaped):
    def entry(term, *others):
        return Term(term, "n", "word", 1, 1.0, None), [(other, 1.0) for other in others]

    lines = solr_lines([entry(text, "x"), entry("alone"), entry("x", text)])
    assert list(lines) == [f"{escaped} => {escaped}, x", f"x => x, {escaped}"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "solr", "--json"], "no JSON"),
        (["--format", "slor"], "solr"),
        (["--base", "https://example.org/"], "no effect"),
        (["--format", "glossary", "--top", "3"], "no effect"),
        (["--format", "skos", "--base", "my terms"], "no IRI"),
    ],
)
def test_a_bad_format_is_refused(ask, options, message):
    done = ask("thesaurus", *options)
    assert (done.code, done.out) == (1, "") and message in done.err


def test_neighbours_of_several_words_name_their_query(ask, manual):
    rows = ask("neighbors", "tuple", "foreign key", "--top", 2, "--measure", "path", "--json").json
    assert [(row["query"], row["word"], row["score"]) for row in rows] == [
        (word, *found)
        for word in ("tuple", "foreign key")
        for found in manual.most_similar(word, topn=2, measure="path")
    ]


def test_all_and_min_count_choose_the_neighbours(ask):
    def counts(*options):
        return column(ask("neighbors", "truck", "--json", *options).json, "count")

    assert min(counts("--all")) == 0 < min(counts()) < 50 <= min(counts("--min-count", 50))
    assert "--all" in ask("neighbors", "truck", "--min-count", 10**6).err


def test_a_phrase_that_is_scored_by_its_parts_is_marked(ask):
    row = ask("similarity", "visible tuple", "foreign key", "--json").json
    assert row["by_parts"] == ["visible tuple"]


def test_a_run_suggests_a_common_word_before_a_name(tiny_world, command, tmp_path):
    rows = [clause("Zorbo/NNP", "chase", noun) for noun in ("tuple", "dog", "cat") * 20]
    rows += [clause("Zorbo/NNP", "chase", "dog")] * 200
    corpus, out = write_conllu(tmp_path / "a.conllu", rows), tmp_path / "run"
    done = command("run", "--corpus", corpus, "--out", out, "--set", "group.level=12", "--jobs", 1)
    first, second, *_ = column(done.tables[-1], "term")
    assert first == "Zorbo"
    assert f"neighbors {second} --model" in done.err


def test_a_run_closes_with_the_corpus_own_terms(command, manual, manual_file, tmp_path):
    out = shutil.copytree(manual.folder, tmp_path / "my run")
    done = command(
        "run", "--corpus", manual_file, "--out", out, "--set", "group.level=12", "--jobs", 1
    )
    shown = done.tables[-1]
    assert column(shown, "term") == [term.term for term in manual.terms(TERMS_SHOWN)]
    for word, _ in manual.most_similar("tuple", topn=NEIGHBORS_SHOWN):
        assert word.replace("_", " ") in shown[0]["neighbors"].replace("_", " ")
    suggested = [
        shlex.split(line)[1:] for line in re.findall("^  (.*)", done.err.partition("Try:")[2], re.M)
    ]
    assert ["neighbors", "tuple", "--model", str(out)] in suggested
    assert [command(*arguments).code for arguments in suggested] == [0] * len(suggested)
