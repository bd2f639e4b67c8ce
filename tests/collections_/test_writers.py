"""No command and no writer loses what a saved index holds."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ifsm import CollectionIndex, DocumentIndex, Hierarchy, InputError
from ifsm.cli.main import app
from support.tiny import COMMAND

GENRES = Path(__file__).parents[2] / "docs" / "examples" / "music" / "genres.txt"
KINDS = {"collections": CollectionIndex, "documents": DocumentIndex}
TREE = Hierarchy.from_edges([("bebop", "jazz"), ("swing", "jazz")])


def arguments(kind, folder, id, *options):
    file, leaf = folder / f"{kind}-{id}.csv", Hierarchy.read(GENRES).names[-1]
    if kind == "documents":
        file.write_text(f"id,text\n{id},The dog chased a cat.\n")
        return list(map(str, [kind, "index", file, *options]))
    file.write_text(f"id,element\n{id},{leaf}\n")
    tree = [] if "--index" in options else ["--hierarchy", GENRES]
    return list(map(str, [kind, "index", "--collections", file, *tree, *options]))


def index(*words):
    assert not CliRunner().invoke(app, arguments(*words), catch_exceptions=False).exit_code


@pytest.mark.parametrize("kind", KINDS)
def test_processes_that_add_at_once_all_keep_their_additions(kind, tmp_path):
    index(kind, tmp_path, "a", "--out", out := tmp_path / "index")
    writers = [
        subprocess.Popen([*COMMAND, *arguments(kind, tmp_path, id, "--index", out, *options)])
        for id, options in {"b": ["--out", out], "c": [], "d": []}.items()
    ]
    assert [writer.wait(300) for writer in writers] == [0, 0, 0]
    assert sorted(KINDS[kind].load(out).ids) == ["a", "b", "c", "d"]


def test_threads_that_edit_at_once_all_keep_their_additions(tmp_path):
    CollectionIndex(TREE, {-1: ["bebop"]}).save(tmp_path)

    def add(id):
        with CollectionIndex.editing(tmp_path) as saved:
            saved.add({id: ["swing"]})

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, range(12)))
    assert sorted(CollectionIndex.load(tmp_path).ids) == list(range(-1, 12))


def test_a_save_does_not_undo_one_that_came_after_its_load(tmp_path):
    CollectionIndex(TREE, {"a": ["bebop"]}).save(tmp_path)
    first, second = CollectionIndex.load(tmp_path), CollectionIndex.load(tmp_path)
    for id in "bc":
        first.add({id: ["swing"]})
        first.save(tmp_path)
    second.add({"d": ["swing"]})
    with pytest.raises(InputError, match="has changed since it was loaded"):
        second.save(tmp_path)
    assert CollectionIndex.load(tmp_path).ids == ["a", "b", "c"]
    second.save(tmp_path, replace=True)
    assert CollectionIndex.load(tmp_path).ids == ["a", "d"]


@pytest.mark.parametrize("earlier", KINDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_command_deletes_an_index_only_on_request(earlier, kind, tmp_path):
    index(earlier, tmp_path, "a", "--out", out := tmp_path / "index")
    with pytest.raises(InputError, match=r"holds an index already.*--replace") as error:
        index(kind, tmp_path, "b", "--out", out)
    assert f"of {earlier}." in str(error.value)
    assert ("--index" in str(error.value)) == (kind == earlier)
    assert KINDS[earlier].load(out).ids == ["a"]
    index(kind, tmp_path, "b", "--out", out, "--replace")
    assert KINDS[kind].load(out).ids == ["b"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_note_counts_what_the_index_holds(kind, tmp_path):
    for id, option, held in [("a", "--out", f"1 {kind[:-1]}."), ("b", "--index", f"2 {kind}.")]:
        result = CliRunner().invoke(app, arguments(kind, tmp_path, id, option, tmp_path / "index"))
        assert held in " ".join(result.stderr.split())


def test_a_save_keeps_an_index_of_the_other_kind(tmp_path):
    DocumentIndex({"a": "The dog barked."}).save(tmp_path)
    with pytest.raises(InputError, match="holds an index of documents"):
        CollectionIndex(TREE, {"b": ["bebop"]}).save(tmp_path)


def test_the_next_save_removes_what_a_killed_one_left(tmp_path):
    (made := CollectionIndex(TREE, {"a": ["bebop"]})).save(tmp_path)
    (killed := tmp_path / "arrays-0123abcd").mkdir()
    manifest = tmp_path / ".index.json.0123abcd.unfinished"
    for path in (killed / "ids.npy", killed / ".counts.npy.0123abcd.unfinished", manifest):
        path.touch()
    made.save(tmp_path)
    assert not killed.exists() and not manifest.exists()
