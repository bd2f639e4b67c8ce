import csv
import io
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from ifsm.base.errors import InputError
from ifsm.files.faults import broken_records_to
from ifsm.files.records import table_texts
from ifsm.files.tables import read_table

NAMES = ("item", "weight", "child", "parent", "text")


@pytest.fixture
def table_of(tmp_path):
    def table_of(text, name="table.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_table(tmp_path / name, names=NAMES, **options)

    return table_of


def cells(table):
    return [row.cells for row in table]


@pytest.mark.parametrize(
    "text",
    [
        "item,weight\nNA,1.5\n007,2.25\nice cream,3.0\n",
        "\ufeff ITEM ; Weight \r\nNA;1,5\r\n007;2,25\r\nice\xa0cream;3,0\r\n",
        "sep=;\nitem;weight\nNA;1,5\n007;2,25\nice cream;3\n",
        "Weights, 2024\n\nitem;weight\nNA;1,5\n007;2,25\nice cream;3,0\n",
        "Weights,\nExported:,Monday\n,\nitem,weight\nNA,1.5\n,\n007,2.25\nice cream,3\n",
        '# made by "hand, in May\n#version: 2\nitem\tweight\nNA\t1.5\n007\t2.25\nice cream\t3\n',
        "# item\tweight\nNA\t1.5\n007\t2.25\nice cream\t3",
        ",item,,weight,\n,NA,,1.5,\n,007,,2.25,\n,ice cream,,3,\n",
        '"item" , "weight"\n"NA" , "1,5"\n"007", "2,25"\n"ice cream",3\n',
        "item|weight\nNA|1.5\nitem|weight\n007|2.25\nice cream|3\n",
        "```csv\nitem,weight\nNA,1.5\n007,2.25\nice cream,3\n```\n",
    ],
)
def test_the_same_table_however_it_was_saved(table_of, text):
    table = table_of(text)
    assert (table.width, table.find("item"), table.find("WEIGHT")) == (2, 0, 1)
    assert [(row.cells[0], table.number(row, 1)) for row in table] == [
        ("NA", 1.5),
        ("007", 2.25),
        ("ice cream", 3),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ice cream\nhot dog\n", [("ice cream",), ("hot dog",)]),
        ("dog cat 3,5\nsun  moon 2,0\n", [("dog", "cat", "3,5"), ("sun", "moon", "2,0")]),
        ("child parent\ndog animal\n", [("dog", "animal")]),
        ("text\nWell, yes.\nNo, never.\n", [("Well, yes.",), ("No, never.",)]),
        ("item\nitem\ndog\n", [("item",), ("dog",)]),
        ("My pairs\na,b\nc,d\n", [("a", "b"), ("c", "d")]),
        ("top,\na,top\nb,top\n", [("top", ""), ("a", "top"), ("b", "top")]),
        ("egg\na,b\njam\nc,d\n", [("egg", ""), ("a", "b"), ("jam", ""), ("c", "d")]),
        ("a\tx,y\nb\tx,z\n", [("a", "x,y"), ("b", "x,z")]),
        ("item,text\n1,a;b\n2,c;d\n", [("1", "a;b"), ("2", "c;d")]),
        ('"a\tb\nc\td"\n5" nail\t"e" f\n', [('"a', "b"), ("c", 'd"'), ('5" nail', '"e" f')]),
        ('a\t"b\nc"\nd\te\n', [("a", "b\nc"), ("d", "e")]),
        ("#cats,#dogs,3\n#tea,#jam,1\n", [("#cats", "#dogs", "3"), ("#tea", "#jam", "1")]),
        ("item,parent,3\na,b,4\n", [("item", "parent", "3"), ("a", "b", "4")]),
        ("a,b,#DIV/0!\nc,d,4\n", [("a", "b", "#DIV/0!"), ("c", "d", "4")]),
        ("a,b,NA\nc,d,4\n", [("a", "b", "NA"), ("c", "d", "4")]),
        ("name,mass\na,4\n", [("a", "4")]),
    ],
)
def test_data_is_told_from_titles_headers_and_separators(table_of, text, expected):
    assert cells(table_of(text, "table.txt")) == expected


def test_header_can_be_forced(table_of):
    assert table_of("a,b\nc,d\n", header=True).header == ("a", "b")
    assert cells(table_of("item,weight\nc,4\n", header=False))[0] == ("item", "weight")


def test_a_column_that_starts_late_is_kept(table_of):
    table = table_of("a,,b\n" * 3000 + "c,d,e,f\n")
    assert cells(table)[-2:] == [("a", "", "b", ""), ("c", "d", "e", "f")]


@given(
    rows=st.lists(st.tuples(*[st.text('ab,;|\t"\n é').map("x{}x".format)] * 2), min_size=1),
    separator=st.sampled_from(",;"),
)
def test_reads_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("child", "parent"), *rows])
    path = tmp_path_factory.mktemp("csv") / "edges.csv"
    path.write_bytes(text.getvalue().encode())
    assert cells(read_table(path, names=NAMES)) == rows


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "2"], [1.234, 2]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["0,125", "\u22122", "1E-3", "1 200"], [0.125, -2, 0.001, 1200]),
    ],
)
def test_a_column_settles_its_decimal_mark(table_of, column, expected):
    table = table_of("item;weight\n" + "".join(f"a;{cell}\n" for cell in column))
    assert [table.number(row, 1) for row in table] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item;weight\na;1,234\n", "line 2: '1,234' could mean 1234 or 1.234"),
        ("item,weight\na,1\n\nb,nan\n", "line 4: column 'weight' needs a number"),
        ("item,weight\na,1e999\n", "line 2: column 'weight' needs a number"),
        ('item,weight\n"a,1\nb,2\n', "line 2: a quote opens here"),
        ("item,weight\n" + "a,1\n" * 2000 + "b,c,2\n", "line 2002: there are 3 cells"),
        ("\n,,\n", "it is empty"),
    ],
    ids=["ambiguous", "nan", "infinite", "quote", "extra cell", "empty"],
)
def test_faults_name_their_line(table_of, text, message):
    with pytest.raises(InputError, match=message):
        table = table_of(text)
        for row in table:
            table.number(row, 1)


def test_a_users_choice_of_column(table_of):
    table = table_of("item,Unit price\na,1\n")
    assert table.column("unit_price") == table.column("2") == 1
    with pytest.raises(InputError, match="Did you mean 'item'"):
        table.column("itme")


def test_roles_without_a_name_take_the_spare_columns(table_of):
    table = table_of("parent,x,y\na,b,c\n")
    assert table.require(child=table.find("child"), parent=table.find("parent")) == [1, 0]
    assert (table.pick(["y", "x"], None), table.pick(["y"], 2)) == (2, 1)
    with pytest.raises(InputError, match="needs a column for each of: child, parent"):
        table_of("a\nb\n").require(child=None, parent=None)


def test_long_cells_are_read_and_the_csv_module_is_left_as_it_was(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"' + "a, b\n" * 100_000 + 'c"\n')
    code = (
        "import csv, sys, pathlib; csv.field_size_limit(10);"
        "from ifsm.files.tables import read_table;"
        "[row] = read_table(pathlib.Path(sys.argv[1]), names=['id', 'text']);"
        "print(len(row.cells[1]), csv.field_size_limit())"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.csv"])
    assert output == b"500001 10\n"


def test_workbook(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes on the next sheet"])
    sheet = workbook.create_sheet("Data")
    for row in [["Title"], [], [None, "Item", "Weight"], [None, 7, 2.0], [None, True, 0.1]]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", names=NAMES)
    assert [(row.line, *row.cells) for row in table] == [(4, "007", "2"), (5, "true", "0.1")]

    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="tables on 2 sheets"):
        read_table(tmp_path / "a.xlsx", names=NAMES)


def test_parquet(tmp_path):
    columns = {"name": ["null", "b"], "mass": [2.0, None], "parts": [["x", "y"], []]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert table.header == ("name", "mass", "parts")
    assert cells(table) == [("null", "2", "x,y"), ("b", "", "")]


@pytest.mark.parametrize(("name", "start"), [("a.xlsx", "PK\x03\x04"), ("a.parquet", "PAR1")])
def test_a_truncated_binary_table_is_named(table_of, name, start):
    with pytest.raises(InputError, match="is not a readable"):
        table_of(start + "cut off", name)


def test_reading_csv_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.csv").write_text("dog,cat\n")
    code = (
        "import sys, pathlib, ifsm.files.pairs as pairs;"
        "pairs.read_pairs(pathlib.Path(sys.argv[1]), rated=False);"
        "print({'numpy', 'pyarrow', 'openpyxl', 'chardet'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.csv"]) == b"set()\n"


@pytest.mark.parametrize("above", [3, 2000])
@pytest.mark.parametrize("broken", ["9,Well, no.,good", '9,"Well no.,good'])
def test_a_broken_row_costs_only_itself_where_faults_are_collected(table_of, above, broken):
    text = "id,text,label\n" + "1,Yes.,good\n" * above + f"{broken}\n2,No.,bad\n"
    faults = []
    with broken_records_to(faults.append):
        texts = [record.text for record in table_texts(table_of(text), None, None)]
    assert texts == ["Yes."] * above + ["No."]
    assert [f"table.csv, line {above + 2}:" in str(fault) for fault in faults] == [True]
