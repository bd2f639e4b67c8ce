import pytest

from ifsm import Bag, Columns, Hierarchy, InputError, InputWarning, read_collections, read_weights

TREE = Hierarchy.from_paths(
    ["dairy/milk", "dairy/blue cheese", "fruit/nuts, salted", "other/onset"]
)
EXPECTED = {"A": Bag({"milk": 2, "blue cheese": 1}), "B": Bag({"nuts, salted": 1})}
SAME_COLLECTIONS = {
    "repeats.tsv": "basket\titem\nA\tmilk\nB\tnuts, salted\nA\tblue cheese\nA\tmilk\n",
    "counts.csv": 'Qty,Item,Order ID\n2,milk,A\n1,blue cheese,A\n1,"nuts, salted",B\n0,milk,B\n',
    "bare.tsv": "A\tmilk\t2\nA\tblue cheese\t1\nB\tnuts, salted\t1\n",
    "lists.tsv": "case\tnote\tfound\nA\tx\tmilk, milk,blue cheese\nB\ty\tnuts, salted\n",
    "printed lists.tsv": "id\titems\nA\t['milk', 'milk', 'blue cheese']\nB\t['nuts, salted']\n",
    "ragged.tsv": "A\tmilk\tmilk\tblue cheese\nB\tnuts, salted\n",
    "numbered.tsv": "id\titem 1\titem 2\titem 3\nA\tmilk\tmilk\tblue cheese\nB\tnuts, salted\n",
    "grid.tsv": "id\tmilk\tblue cheese\tnuts, salted\nA\t2\t1\t0\nB\t\t0\t1\n",
    "header names a node.tsv": "db\thpo_id\tonset\tsex\n"
    "A\tmilk\nA\tmilk\nA\tblue cheese\nB\tnuts, salted\n",
    "lines.jsonl": '{"id": "A", "elements": {"milk": 2, "blue cheese": 1}}\n\n'
    '{"name": "B", "bought": ["nuts, salted"]}\n',
    "objects.jsonl": '{"id": "A", "items": [{"id": "milk", "qty": 2}, "blue cheese"]}\n'
    '{"id": "B", "item": "nuts, salted", "count": 1}\n',
    "lines.json": '{"id": "A", "items": "milk|milk|blue cheese"}\n'
    '{"id": "B", "item": "nuts, salted"}',
    "array.jsonl": '[\n{"id": "A", "items": {"milk": 2, "blue cheese": 1}},\n'
    '{"id": "B", "item": "nuts, salted"}]',
    "quoted.json": '{"A": {"milk": "2", "blue cheese": "1"}, "B": {"nuts, salted": "1"}}',
    "whole.json": '{"A": ["milk", "milk", "blue cheese"], "B": {"nuts, salted": 1}}',
}


def read(folder, name, text, reader=read_collections, **options):
    (folder / name).write_text(text)
    return reader(folder / name, TREE, **options)


@pytest.mark.parametrize("name", SAME_COLLECTIONS)
def test_every_format_gives_the_same_collections(tmp_path, name):
    assert read(tmp_path, name, SAME_COLLECTIONS[name]) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "milk,blue cheese\nmilk\n"), ("a.jsonl", '["milk", "blue cheese"]\n["milk"]\n')],
)
def test_rows_without_ids_are_numbered(tmp_path, name, text):
    expected = {"1": Bag({"milk": 1, "blue cheese": 1}), "2": Bag({"milk": 1})}
    assert read(tmp_path, name, text) == expected


def test_a_single_line_or_key_is_one_collection(tmp_path):
    bag = Bag({"milk": 1, "blue cheese": 1})
    assert read(tmp_path, "a.jsonl", '["milk", "blue cheese"]\n') == {"1": bag}
    assert read(tmp_path, "a.json", '{"A": [{"id": "milk"}, {"id": "blue cheese"}]}') == {"A": bag}


def test_named_columns_and_amounts(tmp_path):
    text = "what;kg;who\nmilk;1,5;A\nmilk;0,5;A\n"
    columns = Columns(id="who", element="what", amount="kg")
    assert read(tmp_path, "a.csv", text, columns=columns) == {"A": Bag({"milk": 2}, {"milk": 2.0})}
    text = '{"id": 1, "elements": ["milk", "milk"], "amounts": {"milk": 3}}'
    assert read(tmp_path, "a.jsonl", text) == {"1": Bag({"milk": 2}, {"milk": 3.0})}


@pytest.mark.parametrize(
    ("text", "message"),
    [("who,what\nA,milk\n", "read as the header"), ("id,item,kg\nA,milk,2\n", "'kg' is not used")],
)
def test_a_guess_is_announced(tmp_path, text, message):
    with pytest.warns(InputWarning, match=message):
        assert read(tmp_path, "a.csv", text) == {"A": Bag({"milk": 1})}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,item\nA,milk\nA,mlik\n", "a.csv, line 3: 'mlik'.*Did you mean 'milk'"),
        ("a.csv", "A,mlik\nB,milk\n", "line 1: 'mlik'"),
        ("a.csv", "id,item,count\nA,milk,-1\n", "line 2: The count of 'milk'"),
        ("a.csv", "id,item,count\nA,milk,1.5\n", "line 2: .*--amount-column"),
        ("a.csv", "id,item,count\nA,milk,two\n", "line 2: .*needs a number"),
        ("a.csv", "id,item,amount\nA,milk,-0.5\n", "line 2: The amount"),
        ("a.csv", "id,item\nA,milk\n,milk\n", "line 3: .*id is missing"),
        ("a.csv", "id,what,kind\nA,milk,dairy\n", "several columns"),
        ("a.csv", "id,item\n", "no collections"),
        ("a.jsonl", '["milk"]\n{"id": 2,\n', "line 2: this is not valid JSON"),
        ("a.jsonl", '{"id": 1, "elements": {"milk": "two"}}', "line 1: The count"),
        ("a.jsonl", '{"id": 1}', "line 1: .*--element-column"),
    ],
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "milk,2.5\n"), ("a.csv", "Weight;Item\n2,5;milk\n"), ("a.json", '{"milk": 2.5}')],
)
def test_weights(tmp_path, name, text):
    assert read(tmp_path, name, text, read_weights) == {"milk": 2.5}


@pytest.mark.parametrize("row", ["dairy,-1", "dairy,heavy", "mlik,1", "milk,3"])
def test_bad_weights_name_their_line(tmp_path, row):
    with pytest.raises(InputError, match=r"a\.csv, line 3"):
        read(tmp_path, "a.csv", f"item,weight\nmilk,2\n{row}\n", read_weights)


def test_a_row_of_totals_is_no_collection(tmp_path):
    (tmp_path / "a.csv").write_text("basket,item,count\nA,milk,2\nB,,\nTotal,,2\n")
    with pytest.warns(InputWarning, match="no element.*line 4"):
        assert read_collections(tmp_path / "a.csv", TREE) == {"A": Bag({"milk": 2}), "B": Bag({})}
