import pytest

from ifsm.base.errors import InputError
from ifsm.corpus.sources import find_files


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    names = ["b.txt", "a.md", "sub/b.txt", "sub/[1].txt", ".hidden", ".git/x.txt", "run/marker.txt"]
    for name in names:
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text("A dog barks.")
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path / "texts"


def find(*specs):
    files, notes = find_files(specs, is_run_folder=lambda path: (path / "marker.txt").exists())
    return [file.name for file in files], notes


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        (["texts"], ["a.md", "b.txt", "sub/[1].txt", "sub/b.txt"]),
        (["~/texts/*.txt"], ["b.txt"]),
        (["texts/**/*.txt"], ["b.txt", "sub/[1].txt", "sub/b.txt"]),
        (["texts/s*"], ["sub/[1].txt", "sub/b.txt"]),
        (["texts/sub/[1].txt", "texts/.hidden"], ["[1].txt", ".hidden"]),
        (["texts/a.md", "texts/../texts/a.md", "texts/*.md"], ["a.md"]),
        (["texts/b.txt", "texts/sub/b.txt"], ["texts/b.txt", "sub/b.txt"]),
    ],
)
def test_files_come_once_in_order_with_short_distinct_names(corpus, specs, names):
    assert find(*specs)[0] == names


@pytest.mark.parametrize("spec", ["texts", "texts/**/*"])
def test_loops_run_folders_and_broken_links_are_passed_over(corpus, spec):
    (corpus / "sub/loop").symlink_to(corpus)
    (corpus / "alias").symlink_to(corpus / "sub")
    (corpus / "broken").symlink_to(corpus / "nowhere")
    names, notes = find(spec)
    assert names == ["a.md", "b.txt", "sub/[1].txt", "sub/b.txt"]
    assert sorted(notes) == [
        "texts/broken is a broken link or a special file, so it is not read.",
        "texts/run is a run folder, so it is not read.",
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("missing", "does not exist"),
        ("x" * 5000, "does not exist"),
        ("empty", "holds no files"),
        ("texts/*.pdf", "matches no file"),
        ("texts/run", "is a run folder"),
        ("", "is empty"),
    ],
    ids=["missing", "long", "empty", "glob", "run", "blank"],
)
def test_a_spec_without_files_is_an_error(corpus, spec, message):
    with pytest.raises(InputError, match=message):
        find(spec)
