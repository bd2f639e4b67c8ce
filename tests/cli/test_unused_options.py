"""An option that would have no effect is refused, and one that anything uses is not."""

import shlex

import pytest

import ifsm

FILES = {
    "tree.txt": "jazz > bebop\njazz > swing\nrock > punk\n",
    "tree.json": '{"jazz": ["bebop", "swing"]}',
    "edges.csv": "child,parent\nbebop,jazz\nswing,jazz\n",
    "bags.csv": "id,item\na,bebop\na,swing\nb,swing\nc,punk\n",
    "bags.json": '{"a": ["bebop"], "b": ["swing"]}',
    "story.txt": "The dog chased a cat.",
    "notes.csv": "id,body\n1,A wolf chased a cat.\n",
    "tagged.csv": "word1,word2,pos,rating\ndog,cat,n,5\ndog.n.01,cat.n.01,v,4\n",
    "mixed.csv": "word1,word2,rating\ndog.n.01,cat.n.01,5\nchase,eat,4\n",
    "synsets.csv": "word1,word2\ndog.n.01,cat.n.01\n",
    "trial.toml": 'grid.measure = ["jaccard", "ogm"]\n'
    'collections = { hierarchy = "tree.txt", file = "bags.csv" }',
}
PAIR = "collections compare bebop swing --hierarchy"
STORED = "--hierarchy tree.txt --collections bags.csv"


@pytest.fixture
def typed(command, tiny_model, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def typed(line):
        is_query = not line.startswith(("collections", "documents", "experiment"))
        return command(*shlex.split(line), *(["--model", tiny_model.folder] if is_query else []))

    return typed


@pytest.mark.parametrize(
    "line",
    [
        f"{PAIR} tree.txt --measure rgm --beta 0.5",
        f"{PAIR} tree.txt --measure rgm --measure gcsm --skew",
        f"{PAIR} tree.txt --combine max",
        f"{PAIR} tree.txt --measure jaccard --symmetry min",
        f"{PAIR} tree.txt --measure cosine --depth levels",
        f"{PAIR} tree.txt --measure wup --weights ic",
        f"{PAIR} tree.txt --measure wup --unknown skip",
        f"{PAIR} tree.txt --id-column id",
        f"{PAIR} tree.json --parent-column parent",
        f"{PAIR} edges.csv --path-separator /",
        f"{PAIR} wordnet --level-column 1",
        f"collections search a {STORED} --query-id-column id",
        "collections search a --hierarchy tree.txt --collections bags.json --header",
        f"collections matrix {STORED} --measure ogm --beta 1",
        f"collections agreement {STORED} --measure rgm:0.8 --measure ogm",
        f"collections agreement {STORED} --measure bgm:0.8 --measure ogm --beta 0.2",
        "documents compare story.txt story.txt --text-column body",
        "documents compare dog cat --format csv",
        "documents compare dog cat --measure rgm --beta 0.1",
        "documents search dog story.txt --id-column id",
        "documents search dog notes.csv --lines",
        "similarity dog.n.01 cat.n.01 --pos v",
        "similarity dog.n.01 cat.n.01 --pos v --explain",
        "similarity --pairs tagged.csv --pos n",
        "similarity --pairs synsets.csv --pos v",
        "neighbors dog.n.01 --pos v",
        "neighbors dog.n.01 --all",
        "features dog.n.01 --pos v",
        "evaluate tagged.csv --pos n",
        "experiment trial.toml --dry-run --set beta=0.8",
        "experiment trial.toml --dry-run --set collections.text_column=body",
        "experiment trial.toml --dry-run --parses .",
    ],
)
def test_refused(typed, line):
    result = typed(line)
    assert (result.code, result.out) == (1, "")
    assert "no effect" in result.err


@pytest.mark.parametrize(
    "line",
    [
        f"{PAIR} tree.txt --measure rgm --measure bgm --measure wup --beta 0.2 --combine max",
        f"{PAIR} tree.txt --measure wup --depth levels",
        f"collections agreement {STORED} --beta 0.2 --combine max --skew --symmetry min",
        "documents compare notes.csv story.txt --text-column body",
        "documents search story.txt notes.csv --text-column body",
        "similarity dog.n.01 cat.n.01 --pos n",
        "similarity dog.n.01 chase --pos v --explain",
        "similarity chase dog.n.01 --pos v",
        "similarity --pairs tagged.csv",
        "similarity --pairs mixed.csv --pos v",
        "neighbors dog.n.01 chase --pos v",
        "evaluate tagged.csv mixed.csv --pos v",
        "experiment trial.toml --dry-run --set skew=true",
    ],
)
def test_one_use_is_enough(typed, line):
    assert typed(line).tables


def test_refused_in_python(typed, tiny_model):
    tree = ifsm.Hierarchy.read("tree.txt")
    index = ifsm.CollectionIndex(tree, [["bebop"], ["swing"]])
    for call in (
        lambda: tree.similarity(["bebop"], ["swing"], "rgm", beta=0.5),
        lambda: tree.similarity("bebop", "swing", "wup", skew=True),
        lambda: tree.explain(["bebop"], ["swing"], "dice", depth="ic"),
        lambda: index.matrix("ogm", combine="max"),
        lambda: index.agreement(["ogm", "rgm"], beta=0.1),
        lambda: ifsm.Hierarchy.read("tree.json", header=True),
        lambda: ifsm.read_documents("story.txt", text_column="body"),
        lambda: tiny_model.similarity("dog.n.01", "cat.n.01", "v"),
        lambda: tiny_model.similarities([("dog.n.01", "cat.n.01")], "v"),
        lambda: tiny_model.most_similar("dog.n.01", "v"),
        lambda: ifsm.evaluate(tiny_model, "tagged.csv", pos="n"),
    ):
        with pytest.raises(ifsm.InputError, match="no effect"):
            call()
