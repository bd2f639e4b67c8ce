import gzip
import json

import pytest

from ifsm import Hierarchy, InputError, InputWarning

EDGES = "rock,music\njazz,music\nbeatles,rock\nstones,rock\nbop,jazz\n"
RECORDS = [line.split(",") for line in EDGES.split()]
NESTED = {"rock": ["beatles", "stones"], "jazz": {"bop": None}}
OBO = """format-version: 1.2

[Term]
id: X:1
name: All

[Term]
id: X:2
name: Limb
xref: a loose: cross reference
is_a: X:1 ! All

[Term]
id: X:3
name: Hand
alt_id: X:30
is_a: X:2 {source="a"} ! Limb

[Term]
id: X:4
is_obsolete: true
replaced_by: X:5

[Term]
id: X:5
is_obsolete: true
replaced_by: X:30

[Term]
id: X:6
is_obsolete: true

[Typedef]
id: part_of"""


def node(name, *children):
    return {"name": name, "children": list(children)}


SAME_TREE = {
    "bare.csv": EDGES,
    "named.tsv": "Parent\tChild\n" + "".join(f"{b}\t{a}\n" for a, b in RECORDS),
    "with root.csv": "id,parent_id\nmusic,NULL\n" + EDGES,
    "by name.csv": "id,name,parent name\n"
    + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(RECORDS)),
    "levels.csv": "level 1;level 2\nrock;beatles\nrock;stones\njazz;bop\n",
    "merged cells.csv": "level1,level2\nrock,beatles\n,stones\njazz,bop\n",
    "item first.csv": "item,category\nbeatles,rock\nstones,rock\nbop,jazz\n",
    "arrows.txt": "# A comment\nrock > beatles\nrock > stones\njazz > bop\n",
    "slashes.csv": "path\nrock/beatles\nrock/stones\njazz/bop\n",
    "items under paths.csv": "sku,path\nbeatles,rock\nstones,rock\nbop,jazz\n",
    "nested.json": json.dumps(NESTED),
    "rooted.json": json.dumps({"music": NESTED}),
    "children.json": json.dumps(
        node("music", node("rock", "beatles", node("stones")), node("jazz", {"name": "bop"}))
    ),
    "records.json": json.dumps([{"id": a, "parent": b} for a, b in RECORDS]),
    "parents.json": json.dumps(dict(RECORDS)),
    "adjacent.json": json.dumps(
        {"music": ["rock", "jazz"], "rock": ["beatles", "stones"], "jazz": ["bop"]}
    ),
}


def read(folder, name, text, **options):
    (folder / name).write_text(text)
    return Hierarchy.read(str(folder / name), **options)


@pytest.mark.parametrize("name", SAME_TREE)
def test_every_format_gives_the_same_tree(tmp_path, name):
    tree = read(tmp_path, name, SAME_TREE[name])
    assert len(tree) == 6
    assert tree.similarity(["beatles", "bop"], ["stones"], "ogm") == 0.25


@pytest.mark.parametrize(
    ("text", "message", "nodes"),
    [
        (EDGES + "kinks,ROCK\n", "'rock' and 'ROCK' are read as two", 9),
        (EDGES + "Total,\n", "'Total' has no edges", 8),
        ("level1,item\nrock,a\nRock.,b\n", "'rock' and 'Rock.' are read as two", 5),
        ("level1,item,Remarks\nrock,a,seen\nrock,b,\n", "'Remarks' is not used", 4),
    ],
)
def test_likely_slips_are_announced(tmp_path, text, message, nodes):
    with pytest.warns(InputWarning, match=message):
        assert len(read(tmp_path, "a.csv", text)) == nodes


def test_columns_can_be_named(tmp_path):
    text = "up,note,down,cost\nmusic,,rock,3\nrock,x,beatles,1\nrock,y,stones,1\n"
    tree = read(tmp_path, "a.csv", text, child="down", parent="up", weight=4)
    assert tree.similarity("beatles", "stones") == 0.75
    tree = read(tmp_path, "b.csv", "b,a,note\nx,top,1.5\ny,top,2.5\n", levels=["a", "b"])
    assert tree.similarity("x", "y") == 0.5


def test_commas_in_a_list_of_paths_are_text(tmp_path):
    tree = read(tmp_path, "a.txt", "Food, Drink > Tea\nFood, Drink > Nuts, Seeds\n")
    assert tree.similarity("Tea", "Nuts, Seeds") == 0.5


def test_json_nodes_with_ids_may_have_several_parents(tmp_path):
    shared = {"id": 3, "name": "tomato"}
    tops = [
        {"id": n, "name": name, "children": [shared]} for n, name in enumerate(["fruit", "veg"])
    ]
    tree = read(tmp_path, "a.json", json.dumps(tops))
    assert tree.similarity(["fruit", "veg"], ["tomato"], "ogm") == 1


def test_obo_retired_ids_count_as_the_current_term(tmp_path):
    path = tmp_path / "terms.OBO.gz"
    path.write_bytes(gzip.compress(OBO.encode()))
    tree = Hierarchy.read(path)
    assert tree.names == ["X:1", "X:2", "X:3"]
    assert {tree.node(term) for term in ("X:3", "X:30", "X:4", "X:5", "hand")} == {2}
    assert "X:6" not in tree


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "child,parent\na,b\nb,a\n", r"a.csv: .*cycle"),
        ("a.csv", "child,parent,weight\na,b,1\nc,b,-2\n", "a.csv, line 3: The weight"),
        ("a.csv", "child,parent,weight\na,b,1\nc,b,far\n", "a.csv, line 3: .*number"),
        ("a.csv", "child,parent\na,b\n,b\n", "a.csv, line 3: .*no name"),
        ("a.csv", "band,style\n" + EDGES, "line 1: .*--hierarchy-header"),
        ("a.csv", "rock,beatles\nrock,stones\n", "--parent-column"),
        ("a.csv", "level1,level2,cost\na,x,1.5\na,y,2.5\n", "--level-column"),
        ("a.csv", "level1,level2,state\na,x,ok\na,y,ok\n", "--level-column"),
        ("a.csv", "", "empty"),
        ("a.json", '{"name": "a", "children": [{"name": null}]}', "no name"),
        ("a.json", '{"a": [],\n "b": }', "a.json, line 2"),
        ("a.json", '{"a": ["x"], "a": ["y"]}', "'a' twice"),
        ("a.json", '{"a":' * 10_000 + "1" + "}" * 10_000, "limit"),
        ("a.obo", "[Term]\nid: X:1\nis_obsolete: maybe\n", "a.obo, line 3"),
        ("a.obo", "[Term]\nid: my term\n", "line 2: .*no spaces"),
        ("a.obo", "[Term]\nname: a\nid: X:1\n", "line 2: .*starts with its id"),
        ("a.obo", "[Term]\nid: X:1\nid: X:2\n", "line 3: .*second id"),
        ("a.obo", "[Term]\nid: X:1\nis_a:", "line 3: .*no value"),
        ("a.json", '{"graphs": [{"nodes": [{"lbl": "a"}]}]}', "OBO Graphs.*'id' is missing"),
        ("a.json", '{"graphs": [1]}', "OBO Graphs.*wrong type"),
        ("a.owl", "Prefix(:=<http://example.org/>)", "not read"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


def test_odd_spaces_and_padding_make_no_second_node(tmp_path):
    (tmp_path / "a.txt").write_text("big band > a\0\nbig\xa0band > b\n", encoding="utf-8")
    assert sorted(Hierarchy.read(tmp_path / "a.txt").names) == ["", "a", "b", "big band"]


@pytest.mark.parametrize("bullet", ["", "- "])
def test_an_indented_outline(tmp_path, bullet):
    lines = [(0, "produce"), (2, "fruit"), (4, "apple"), (4, "pear"), (2, "leek"), (0, "milk")]
    path = tmp_path / "outline.txt"
    path.write_text("".join(f"{' ' * indent}{bullet}{name}\n" for indent, name in lines))
    tree = Hierarchy.read(path)
    scores = [tree.similarity(["apple"], [other]) for other in ("pear", "leek", "milk")]
    assert scores == pytest.approx([2 / 3, 1 / 3, 0])


def test_naming_the_parent_column_is_enough(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("category,item\nfruit,apple\nfruit,pear\ndairy,milk\n")
    assert Hierarchy.read(path, parent="category").similarity(["apple"], ["pear"]) == 0.5


def test_reversed_edges_are_noticed():
    with pytest.warns(UserWarning, match="seem reversed"):
        Hierarchy.from_edges([("jazz", "bebop"), ("jazz", "swing"), ("rock", "punk")])
