"""Exports, and models that are sent to other processes."""

import pickle
import shutil
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from joblib import Parallel, delayed

import ifsm
from ifsm.base.array_files import zstd
from support import pinned
from support.tiny import SENTENCES

SECRETS = (
    "the big farmer secretly sold",
    "hunter2pass",
    "Q:\\vault",
    "private-notes",
    "chef cooked the",
)


@pytest.fixture(scope="module")
def private(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-notes")
    planted = "Then the big farmer secretly sold the hunter2pass. The dog chased Q:\\vault."
    (folder / "private-notes.txt").write_text("\n".join([*SENTENCES, planted]))
    (folder / "private-notes.csv").write_text("term,parent\nzorbo,car\n")
    overrides = {"filter.support": 0, "lexicon.terms": [str(folder / "private-notes.csv")]}
    corpus = [folder / "private-notes.txt", tiny_world.triples]
    return tiny_world.run("default", folder / "run", corpus=corpus, overrides=overrides)


def answers(model):
    def bare(features):
        without = dict.fromkeys(("example", "example_source", "other_example"))
        return [replace(f, members=bare(f.members), **without) for f in features]

    return (
        model.similarities([("dog", "cat"), ("truck", "zorbo")]).tolist(),
        model.similarity("dog", "cat", measure="distributional"),
        model.most_similar("dog"),
        bare(model.explain("dog", "wolf").shared),
        model.terms(),
        model.plausibility(verb="chase"),
        model.disambiguate("dog", "chase", "cat"),
        model.tag_senses([[("river", "n"), ("bank", "n")]]),
        model.sketch("cat"),
    )


def secrets_in(folder):
    contents = [
        repr(pq.read_table(path).to_pylist()).encode()
        if path.suffix == ".parquet"
        else zstd.decompress(path.read_bytes())
        if path.suffix == ".zst"
        else path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    ]
    return {
        text for text in SECRETS if any(text.lower().encode() in own.lower() for own in contents)
    }


def test_an_export_answers_alike_by_itself(private, tmp_path):
    private.export(tmp_path / "out")
    copy = ifsm.load(shutil.move(tmp_path / "out", tmp_path / "moved"))
    assert answers(copy) == answers(private) and copy.explain("dog", "wolf") == private.explain(
        "dog", "wolf"
    )
    assert copy.concordance("dog") == private.concordance("dog")
    assert not {"parse", "read", "profiles", "abstract"} & copy.manifest.stages.keys()


def test_without_text_no_sentence_path_or_rare_token_is_left(private, tmp_path):
    private.export(tmp_path / "out", text=False)
    copy = ifsm.load(tmp_path / "out")
    assert secrets_in(private.folder) == set(SECRETS) and not secrets_in(copy.folder)
    assert answers(copy) == answers(private)
    assert (
        copy.explain_plausibility(verb="chase", object="cat").parts[0].evidence[0].example is None
    )
    with pytest.raises(ifsm.RunError, match="export without text"):
        copy.concordance("dog")


def test_a_folder_of_format_1_is_exported_in_the_present_format(tmp_path):
    old = ifsm.load(pinned.unpacked(1, tmp_path))
    old.export(tmp_path / "out")
    assert answers(ifsm.load(tmp_path / "out")) == answers(old)


def test_an_export_replaces_nothing_and_a_run_does_not_replace_it(tiny, private, tmp_path):
    done = tiny.command("export", "--model", private.folder, "--out", tmp_path, "--no-text")
    assert done.returncode == 0 and "no sentence or path" in done.stderr
    file = tmp_path / "manifest.json"
    for taken in (tmp_path, private.folder, file, file / "below"):
        with pytest.raises(ifsm.InputError, match=r"not empty|json is a file"):
            private.export(taken)
    with pytest.raises(ifsm.InputError, match="holds an export"):
        tiny.run("default", tmp_path)
    assert tiny.run("default", tmp_path, replace=True).table("deep").num_rows


def test_an_export_says_what_it_holds(tiny, private, tmp_path):
    private.export(tmp_path / "first", text=False)
    done = tiny.command("export", "--model", tmp_path / "first", "--out", tmp_path / "second")
    assert "no sentence or path" in done.stderr
    copy = ifsm.load(tmp_path / "second")
    assert copy.table("terms")["term"] == private.table("terms")["term"]
    with pytest.raises(ifsm.RunError, match="is an export, and has only"):
        copy.table("sentences")


def test_a_model_that_has_left_its_folder_says_so_when_pickled(tiny, tmp_path):
    rebuilt, moved = (tiny.run("default", tmp_path / name) for name in ("rebuilt", "moved"))
    tiny.run("default", rebuilt.folder, overrides={"filter.support": 1})
    shutil.move(moved.folder, tmp_path / "elsewhere")
    for model in (rebuilt, moved):
        with pytest.raises(ifsm.RunError, match="open it again"):
            pickle.dumps(model)


def test_a_model_pickles_as_its_path(private):
    private.most_similar("dog")
    assert len(pickle.dumps(private)) < 500
    scores = Parallel(2)(delayed(private.similarity)("dog", word) for word in ("cat", "car"))
    assert scores == [private.similarity("dog", word) for word in ("cat", "car")]


def test_a_model_whose_folder_was_rebuilt_pickles_as_itself(tiny, tmp_path):
    old = tiny.run("default", tmp_path)
    sent = pickle.dumps(old)
    assert pickle.loads(sent).similarity("dog", "cat") == old.similarity("dog", "cat")
    new = tiny.run("default", tmp_path, overrides={"similarity.power": 1})
    assert pickle.loads(pickle.dumps(old)).similarity("dog", "cat") == old.similarity("dog", "cat")
    assert pickle.loads(sent).similarity("dog", "cat") == new.similarity("dog", "cat")


@pytest.mark.parametrize(
    ("terms", "secrets"),
    [
        (
            "term,parent,definition\nproject owl,animal.n.01,the sale of the bakery\n",
            ["project owl", "the sale of the bakery"],
        ),
        ("term,same_as\nrex,dog.n.01\n", ["rex"]),
    ],
    ids=["a definition", "a synonym"],
)
def test_one_command_lists_the_own_terms_that_the_corpus_lacks(
    run, tmp_path, ifsm_command, terms, secrets
):
    (tmp_path / "terms.csv").write_text(terms)
    model = run(overrides={"lexicon.terms": [str(tmp_path / "terms.csv")]})
    model.export(tmp_path / "export", text=False)
    for folder in (model.folder, tmp_path / "export"):
        listed = ifsm_command("show", "terms", "--top", 0, "--model", folder)
        assert all(secret in listed for secret in secrets)
