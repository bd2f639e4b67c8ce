import json
import re
import sys
from dataclasses import asdict
from importlib.metadata import version

import pytest

from support.reasons import at_any_depth
from support.tiny import write_triples


@pytest.fixture
def query(command, tiny_model):
    return lambda *arguments: command(*arguments, "--model", tiny_model.folder)


def test_a_run_reports_its_stages_and_suggests_commands_that_work(command, tiny):
    arguments = ("run", "--corpus", tiny.triples, "--set", "group.level=9", "--jobs", 1)
    result = command(*arguments)
    stages, samples = result.tables
    assert {row["status"] for row in stages} == {"built"}
    assert "noun groups" in next(row["counts"] for row in stages if row["stage"] == "group")
    term, neighbor = samples[0]["term"], samples[0]["neighbors"].split(", ")[0]
    assert command("neighbors", term).tables[0][0]["word"] == neighbor
    assert f"ifsm similarity {term} {neighbor} --explain\n" in result.err
    assert command("similarity", "dog", "cat", "--explain").tables[0][0]["a"] == "dog"
    again = command(*arguments, "--json").json
    assert (again["built"], again["config"]["group"]["level"]) == ([], 9)


def test_a_run_with_a_general_vocabulary_shows_everyday_pairs(command):
    options = "--set", "vocabulary=general", "--set", "group.level=9", "--jobs", 1
    result = command("run", "--corpus", "nltk:abc", *options)
    _, samples = result.tables
    assert float(samples[0]["ifsm"]) > float(samples[1]["ifsm"]) > 0
    assert "ifsm similarity car truck --explain\n" in result.err


def test_a_partial_run_has_tables_but_no_answers(command, tmp_path):
    rows = [("=1+1", "chase", "cat", 3), ("dog", "eat", "meat", 2)]
    table = write_triples(tmp_path / "triples.csv", rows, header=())
    assert command("run", "--corpus", table, "--format", "triples", "--until", "extract").code == 0
    assert [row["noun1"] for row in command("show", "surface").tables[0]] == ["'=1+1", "dog"]
    for arguments in (["similarity", "dog", "cat"], ["show", "deep"]):
        result = command(*arguments)
        assert result.code == 1 and "ifsm run" in result.err


def test_shown_surface_triples_can_be_run_again(command, query, tmp_path):
    shown = query("show", "surface", "--top", 0).out
    (tmp_path / "surface.tsv").write_text(shown)
    assert command("run", "--corpus", "surface.tsv", "--until", "extract").code == 0
    assert command("show", "surface", "--top", 0).out == shown


@pytest.mark.parametrize(
    "table", ["surface", "deep", "groups", "abstract", "filtered", "words", "relations", "senses"]
)
def test_show_gives_the_top_rows(query, tiny_model, table):
    rank = "score" if table == "filtered" else "frequency"
    ranks = sorted(tiny_model.table(table)[rank].to_pylist(), reverse=True)
    assert [row[rank] for row in query("show", table, "--top", 3, "--json").json] == ranks[:3]
    assert len(query("show", table.upper(), "--top", 0).tables[0]) == len(ranks)


def test_an_empty_table_shows_its_header(query):
    assert query("show", "inferred").out.split()[:2] == ["word", "pos"]
    assert query("show", "inferred", "--json").json == []


def test_similarity(query, tiny_model):
    [[row]] = query("similarity", "Dogs", "ice cream").tables
    assert float(row["score"]) == round(tiny_model.similarity("dog", "ice_cream"), 6)
    found = query("similarity", "dog", "hunt", "--pos", "v", "--measure", "path", "--json").json
    found.pop("read_as")
    marks = {"inferred": [], "by_parts": []}
    assert found == {"a": "dog", "b": "hunt", "measure": "path", "score": 0.5, **marks}


def test_explain(query, tiny_model):
    explanation = tiny_model.explain("buy", "sell")
    found = query("similarity", "buy", "sell", "--explain", "--json").json
    assert found == json.loads(json.dumps(asdict(explanation)))
    _, shares, _, shared, *_ = query("similarity", "buy", "sell", "--explain").tables
    assert {row["source"]: float(row["share"]) for row in shares} == {
        source: pytest.approx(share, abs=5e-5)
        for source, share in explanation.shares.items()
        if abs(share) > 5e-4
    }
    labels = [row["shared feature"] for row in shared]
    assert labels == [reason.label for reason in explanation.shared]
    assert labels[-2].startswith("all other") and labels[-1].startswith("deducted")
    assert sum(float(row["weight"]) for row in shared) == pytest.approx(explanation.score, abs=1e-3)


def test_members_follow_their_reasons(query, tiny_model):
    head, _, _, shared, *_ = query("similarity", "wolf", "lion", "--explain", "--members").tables
    explanation = tiny_model.explain("wolf", "lion")
    labels = [row["shared feature"] for row in shared]
    assert head[0]["summary"] == explanation.summary
    assert [label.lstrip("\u00b7 ") for label in labels] == [
        own.label for own in at_any_depth(explanation.shared)
    ]
    assert labels[1] == f"\u00b7 {explanation.shared[0].members[0].label}"
    assert "Add --explain" in query("similarity", "wolf", "lion", "--members").err


def test_an_explanation_fits_a_screen_and_options_give_less_or_more(query, monkeypatch):
    monkeypatch.setattr("ifsm.cli.output.on_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    short, usual, long = (
        query("similarity", "wolf", "lion", "--explain", *more).out
        for more in (["--top", 1], [], ["--members"])
    )
    assert short.count("\n") < usual.count("\n") <= 24 < long.count("\n")
    assert "Add --explain" in query("similarity", "wolf", "lion", "--top", 20).err


def test_a_reading_is_noted_if_it_was_a_choice(query):
    result = query("similarity", "ate", "cook", "--json")
    assert result.err == "Read 'ate' as eat (verb), and 'cook' as cook (verb).\n"
    assert result.json["read_as"][0] == {"text": "ate", "term": "eat", "pos": "v"}
    assert (
        query("similarity", "Wolf", "lion").err
        == query("neighbors", "cook", "--pos", "v").err
        == ""
    )


def test_version(command):
    assert command("--version").out == f"ifsm {version('ifsm-pipeline')}\n"


def test_a_file_of_pairs_reports_those_without_a_score(query, tiny_model, tmp_path):
    (tmp_path / "pairs.csv").write_text("word1,word2\ndog,cat\n=gizmo,cat\n")
    result = query("similarity", "--pairs", "pairs.csv", "--json")
    assert [row["score"] for row in result.json] == [tiny_model.similarity("dog", "cat"), None]
    assert "1 of 2 pairs" in result.err and "'=gizmo'/'cat'" in result.err
    unknown = query("similarity", "--pairs", "pairs.csv").tables[0][1]
    assert (unknown["a"], unknown["score"]) == ("'=gizmo", "nan")


@pytest.mark.parametrize("word", ["dog", "dog.n.01", "huge"])
def test_neighbors(query, tiny_model, word):
    rows = query("neighbors", word, "--top", 4, "--json").json
    assert [(row["word"], row["score"]) for row in rows] == tiny_model.most_similar(word, topn=4)


def test_features(query, tiny_model):
    senses, features, _ = query("features", "mice", "--top", 1).tables
    assert [row["sense"] for row in senses] == ["mouse.n.01", "mouse.n.02"]
    expected = [feature.label for feature in tiny_model.features("mouse", top=1)]
    assert [row["feature"] for row in features] == expected
    assert [
        f["label"] for f in query("features", "mice", "--top", 1, "--json").json["features"]
    ] == expected


def test_disambiguate(query):
    ranked, senses, cues, evidence = query(
        "disambiguate", "dogs", "chase", "mice", "--top", 2
    ).tables
    assert len(ranked) == 2 and cues and evidence
    assert [row["best sense"] for row in senses] == ["dog.n.01", "chase.v.01", "mouse.n.01"]
    assert query("disambiguate", "dogs", "chase", "mice", "--json").json[0]["verb"] == "chase.v.01"


def test_evaluate(query, tmp_path):
    (tmp_path / "gold.tsv").write_text(
        "car\tautomobile\t9\ncar\ttruck\t6\ncar\tcat\t1\ncar\tzorb\t2\n"
    )
    result = query("evaluate", "gold.tsv", "--measure", "ifsm", "--measure", "wup")
    found = [(row["measure"], row["spearman"], row["coverage"]) for row in result.tables[0]]
    assert found == [("ifsm", "1", "0.75"), ("wup", "1", "0.75")]
    assert "'car'/'zorb'" in result.err


def test_evaluate_gives_ratings_and_neighbours_a_table_each(query, tmp_path):
    (tmp_path / "rated.csv").write_text("car,automobile,9\ncar,cat,1\n")
    (tmp_path / "alike.csv").write_text("car,automobile\ncar,zorb\n")
    result = query("evaluate", "rated.csv", "alike.csv")
    [rated], [alike] = result.tables
    assert (rated["spearman"], alike["mrr"], alike["coverage"]) == ("1", "0.5", "0.5")
    assert "1 of 2 pairs have an unknown word, which counts 0 as a query: 'zorb'." in result.err
    rows = query("evaluate", "rated.csv", "alike.csv", "--json").json
    assert [row["uncovered"] for row in rows] == [[], ["zorb"]]


def test_a_terminal_gets_a_table_that_text_cannot_drive(query, monkeypatch, tmp_path):
    (tmp_path / "pairs.csv").write_text("word1,word2\n[bold]x[/bold],\u202ey\ndog,dog\n", "utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = query("similarity", "--pairs", "pairs.csv").out
    assert "[bold]x[/bold]" in shown and "1.000" in shown
    assert not {"\t", "\u202e"} & set(shown)


def assert_short_error(result, message):
    assert result.code != 0 and not result.out
    assert message in result.err and len(re.sub("Running .*\n", "", result.err)) < 600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("similarity dog", "Give two words"),
        ("similarity dog cat --pairs x.csv", "Give two words"),
        ("similarity dog trcuk", "Did you mean 'truck'"),
        ("similarity dog cat.n.09 --explain", "The word has: cat.n.01"),
        ("similarity dog cat --pos q", "Write n, v, a or r"),
        ("similarity dog cat --measure cosine", "Choose from: ifsm"),
        ("similarity dog cat --measure lin --explain", "has no reasons"),
        ("similarity --pairs missing.csv", "missing.csv"),
        ("similarity --pairs empty.csv", "empty.csv"),
        ("similarity --pairs .", "folder"),
        ("neighbors dog --top 0", "--top"),
        ("neighbors piano --pos v", "Use n"),
        ("features gizmo", "Unknown word 'gizmo'"),
        ("disambiguate dog chsae cat", "Did you mean 'chase'"),
        ("disambiguate dog chase", "Give three words"),
        ("disambiguate dog chase cat --text dogs", "Give three words"),
        ("disambiguate --text the", "no noun"),
        ("plausibility --verb eat --object bread --top 2", "are for an open slot"),
        ("evaluate missing.csv", "missing.csv does not exist"),
        ("evaluate empty.csv", "empty.csv"),
        ("show tables", "Choose from: passages"),
    ],
)
def test_a_bad_query_gets_a_short_error(query, tmp_path, arguments, message):
    (tmp_path / "empty.csv").touch()
    assert_short_error(query(*arguments.split()), message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("similarity dog cat", "ifsm run"),
        ("neighbors dog --model empty.txt", "empty.txt"),
        ("run papre", "Did you mean 'paper'"),
        ("run --set group.levle=5", "Did you mean 'group.level'"),
        ("run --until grop", "Did you mean 'group'"),
        ("run --jobs 0", "Give 1 or more"),
        ("run --corpus missing", "missing does not exist"),
        ("run --corpus nltk:bron", "Did you mean 'brown'"),
        ("run --corpus empty.txt", "no text"),
        ("run --corpus unknown.csv", "yields no features"),
        ("run --corpus unknown.csv --format wpd", "Unknown format"),
        ("run --corpus unknown.csv --out empty.txt", "empty.txt"),
        ("run --set lexicon.terms=missing.csv", "Check lexicon.terms"),
        ("run --set extract.model=en_core_web_small", "Did you mean 'en_core_web_sm'"),
    ],
)
def test_a_bad_run_gets_a_short_error(command, tmp_path, arguments, message):
    (tmp_path / "empty.txt").touch()
    write_triples(tmp_path / "unknown.csv", [("blix", "snarf", "zorbo", 1)])
    assert_short_error(command(*arguments.split()), message)


def test_the_program_itself_fails_without_a_traceback(tiny_world, tiny_model):
    done = tiny_world.command("similarity", "dog", "trcuk", "--model", tiny_model.folder)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: Unknown word 'trcuk'") and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "arguments", ["similarity dog cat --explain", "disambiguate dog chase cat"]
)
def test_queries_load_neither_nltk_nor_spacy(tiny_world, tiny_model, arguments):
    done = tiny_world.command(
        *arguments.split(), "--model", tiny_model.folder, PYTHONPROFILEIMPORTTIME="1"
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in imported
    assert not imported & {"nltk", "spacy"}


def test_an_inferred_word_is_marked_wherever_it_is_used(command, tmp_path):
    vehicles = ("car", "truck", "bicycle", "zorbo")
    rows = [(who, "drive", what, 20) for who in ("farmer", "chef") for what in vehicles]
    table = write_triples(tmp_path / "triples.csv", rows)
    assert command("run", "--corpus", table, "--set", "filter.support=0", "--jobs", 1).code == 0
    result = command("similarity", "zorbo", "car", "--json")
    assert result.json["inferred"] == ["zorbo"] and "WordNet lacks 'zorbo'" in result.err
    neighbors = command("neighbors", "truck", "--top", 999, "--json").json
    assert [row["word"] for row in neighbors if row["inferred"]] == ["zorbo"]
    assert command("features", "zorbo").tables[0][0]["definition"].startswith("(inferred)")


def test_plausibility(query, tiny_model):
    words = "--subject", "bread", "--verb", "eat", "--object", "wolf"
    scores, *_ = query("plausibility", *words).tables
    assert [row["words"] for row in scores[:4]] == [
        "bread eat wolf",
        "bread eat",
        "eat wolf",
        "bread with wolf",
    ]
    expected = tiny_model.plausibility(subject="bread", verb="eat", object="wolf")
    assert query("plausibility", *words, "--json").json["score"] == expected
    _, evidence, [example] = query("plausibility", "--verb", "eat", "--object", "cheese").tables
    assert evidence[0]["evidence"] == "seen in the corpus" and "cheese" in example["example"]
    [fillers] = query("plausibility", "--verb", "drive", "--object", "?", "--top", 2).tables
    assert [row["kind"] for row in fillers] == ["vehicle"] * 2


def test_disambiguate_a_text_or_a_file(query, tmp_path):
    text = "Zorblax found the bank of the river."
    [rows] = query("disambiguate", "--text", text).tables
    assert [row["sense"] for row in rows] == ["(unknown)", "find.v.01", "bank.n.01", "river.n.01"]
    (tmp_path / "text.txt").write_text(text, encoding="utf-16")
    assert query("disambiguate", "--file", tmp_path / "text.txt").tables == [rows]


def test_sketch_and_concordance(query, tiny_model):
    [rows] = query("sketch", "cars", "--top", 1, "--relations", 1).tables
    [row] = rows
    done = query("concordance", "car", "--feature", row["feature"], "--per-page", 0)
    assert sum(int(line["count"]) for line in done.tables[0]) == int(row["count"])
    assert f"{row['count']} uses" in done.err
    [both] = query("sketch", "car", "bread").tables
    assert {row["of"] for row in both} == {"both", "only car", "only bread"}
    assert (
        query("concordance", "knife", "--json").json["lines"][0]["left"]
        == "The chef cut the bread with a "
    )


def test_a_terminal_aligns_the_word(query, monkeypatch):
    monkeypatch.setattr("ifsm.cli.output.on_terminal", lambda: True)
    lines = query("concordance", "truck").out.splitlines()
    assert len(lines) > 2 and len({line.index("truck") for line in lines}) == 1
    assert "logDice" in query("sketch", "truck").out


def test_contrast(query, manual, tiny_model):
    typical, *_ = query("contrast", "--against", manual.folder).tables
    assert {row["typical of"] for row in typical} == {"default", "run"}
    counts, senses, *_ = query("contrast", "fox", "--against", manual.folder).tables
    assert [row["model"] for row in counts] == ["default", "run"] and "fox.n.01" in senses[0][
        "senses in default"
    ]
    assert "Give two run folders" in query("contrast", "--against", tiny_model.folder).err
