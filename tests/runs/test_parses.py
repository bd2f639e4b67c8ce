"""spaCy never sees a text twice, and a run that reuses trees equals a fresh one."""

import shutil
import signal

import pyarrow.parquet as pq
import pytest

import ifsm
from ifsm.corpus.parsing import parser
from ifsm.data import spacy_models
from ifsm.stages.steps import parse, read
from support import faults
from support.runs import contents, only
from support.tiny import PARSER, SENTENCES

NEW = "The fox followed the goose."


@pytest.fixture(autouse=True)
def small_parts(quick_runs, monkeypatch):
    monkeypatch.setattr(read, "CHARACTERS_IN_PART", 100)
    monkeypatch.setattr(parse, "PARTS_AT_ONCE", 3)


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    write(tmp_path / "texts" / "a.txt", SENTENCES)
    return tmp_path / "texts"


@pytest.fixture
def parsed(run, texts, monkeypatch):
    """Run on `texts`, and give what spaCy saw."""
    seen, usual = [], parser.Parser.parse

    def watched(self, batch):
        seen.extend(batch)
        return usual(self, batch)

    def parsed(*folder, **options):
        seen.clear()
        run(*folder, corpus=texts, until="extract", **options)
        return sorted(seen)

    monkeypatch.setattr(parser.Parser, "parse", watched)
    assert parsed() == sorted(SENTENCES)
    return parsed


def write(path, sentences):
    path.write_text("\n".join(sentences))


@pytest.mark.parametrize(
    ("change", "new"),
    [
        (lambda texts: (texts / "a.txt").rename(texts / "b.txt"), []),
        (lambda texts: write(texts / "a.txt", [NEW, *SENTENCES]), [NEW]),
        (lambda texts: write(texts / "a.txt", SENTENCES[::-1]), []),
        (lambda texts: write(texts / "0.txt", [SENTENCES[5], NEW]), [NEW]),
        (lambda texts: write(texts / "a.txt", SENTENCES[::2]), []),
    ],
    ids=["renamed", "a first line", "reordered", "another file", "shortened"],
)
def test_only_new_text_is_parsed(parsed, texts, out, tmp_path, change, new):
    change(texts)
    assert parsed() == new
    parsed(tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


def test_a_new_term_costs_no_parse_and_is_found(parsed, out, tmp_path):
    (tmp_path / "terms.csv").write_text("term,parent\nbig dog,dog.n.01\n")
    assert parsed(overrides={"lexicon.terms": tmp_path / "terms.csv"}) == []
    assert "big_dog" in ifsm.load(out).table("surface")["noun1"].to_pylist()


def test_another_parse_version_reuses_nothing(parsed, monkeypatch):
    monkeypatch.setattr(parser, "PARSE_VERSION", parser.PARSE_VERSION + 1)
    assert parsed() == sorted(SENTENCES)


def test_a_damaged_part_is_parsed_again_and_its_folder_is_left_alone(parsed, out, tmp_path):
    part = only(out.glob("stages/parse-*/trees/part-00000.parquet"))
    part.write_bytes(part.read_bytes()[::-1])
    before = contents(out)
    lost = pq.read_table(only(out.glob("stages/read-*/passages/part-00000.parquet")))["text"]
    assert 0 < len(lost) < len(SENTENCES)
    assert parsed(tmp_path / "other", parses=out) == sorted(lost.to_pylist())
    assert contents(out) == before
    assert parsed() == sorted(lost.to_pylist())


def test_an_experiment_starts_from_the_parses_of_a_run(
    parsed, tiny, texts, out, ifsm_command, monkeypatch
):
    config = texts.with_name("mine.toml")
    config.write_text('set = { corpus = "texts", group.level = 12 }\nevaluate.paper_tables = true')
    monkeypatch.setattr(parser.Parser, "parse", lambda *_: pytest.fail("spaCy was called"))
    ifsm_command(
        "experiment", config, "--out", out.with_name("study"), "--parses", out, "--jobs", 1
    )


def test_parses_must_be_a_folder_that_has_some(run, texts):
    with pytest.raises(ifsm.InputError, match="texts holds no parses"):
        run(parses=texts)


def test_a_killed_run_keeps_the_trees_that_it_finished(start, run, out, texts):
    write(texts / "a.txt", [f"The dog chased {number} cats." for number in range(100, 300)])
    killing = faults.before_writing(r"parse-\w+/stage.json", faults.kill)
    assert start(killing, options=["--corpus", texts]).status == -signal.SIGKILL
    shutil.move(texts / "a.txt", texts / "b.txt")
    counts = run(corpus=texts, until="parse").manifest.stages["parse"].counts
    assert counts == {"passages parsed": 0, "trees reused": 200}


def test_the_trees_of_this_parse_version():
    """If these change for the same model, stored trees are stale: raise `PARSE_VERSION`."""
    text = "The mouse wasn't chased by Tom's cat. It ran, well-fed."
    [trees] = parser.load_parser(spacy_models.locate(PARSER)).parse([text])
    found = ["; ".join(" ".join(map(str, c)) for c in tree.columns()[:4]) for tree in trees]
    assert [tree.text() for tree in trees] == ["The mouse wasn't chased by Tom's cat.", text[38:]]
    assert (parser.PARSE_VERSION, found) == (
        2,
        [
            "The mouse was n't chased by Tom 's cat .; DT NN VBD RB VBN IN NNP POS NN .; "
            "det nsubjpass auxpass neg ROOT agent poss case pobj punct; 1 4 4 4 4 4 8 6 5 4",
            "It ran , well - fed .; PRP VBD , RB HYPH VBN .; "
            "nsubj ROOT punct advmod punct acomp punct; 1 1 1 5 5 1 1",
        ],
    )
