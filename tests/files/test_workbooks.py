"""A workbook is read as it looks on screen."""

import re
import zipfile
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from ifsm import Bag, Hierarchy, InputError, read_collections
from ifsm.files.tables import read_table


@pytest.fixture
def saved(tmp_path):
    def saved(rows, merged=(), formats=None):
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        for cells in merged:
            workbook.active.merge_cells(cells)
        for cell, number_format in (formats or {}).items():
            workbook.active[cell].number_format = number_format
        workbook.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return saved


def rewritten(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, re.sub(pattern, replacement, text))
    return path


def cells(path):
    return [row.cells for row in read_table(path, names=("child", "parent", "id", "item"))]


def test_a_merged_parent_serves_each_of_its_rows(saved):
    rows = [["parent", "child"], ["music", "jazz"], ["music", "rock"], ["jazz", "bebop"]]
    rows += [[None, "swing"], [None, "cool"], ["rock", "punk"]]
    assert Hierarchy.read(saved(rows, ["A4:A6"])).similarity("swing", "cool", "wup") == 0.5


def test_a_merged_title_is_no_header_and_a_tall_row_counts_once(saved):
    rows = [["Sales"], [], ["id", "item"], ["A", "milk"], [], [None, "tea"], ["B", "tea"]]
    path = saved(rows, ["A1:B2", "A4:A6", "B4:B5"])
    bags = read_collections(path, Hierarchy.from_paths(["milk", "tea"]))
    assert bags == {"A": Bag({"milk": 1, "tea": 1}), "B": Bag({"tea": 1})}


def test_a_value_that_a_merge_hides_is_not_read(saved):
    path = saved([["id", "item"], ["A", "milk"], ["old", "tea"]], ["D8:D9"])
    assert cells(rewritten(path, "D8:D9", "A2:A3")) == [("A", "milk"), ("A", "tea")]


def test_codes_keep_their_zeros(saved):
    rows = [["child", "parent"], ["250", "root"], [250, "250"], [8.4, "250"]]
    tree = Hierarchy.read(saved(rows, formats={"A3": "000.00", "A4": "000.00"}))
    assert tree.similarity("008.40", "250.00", "wup") == 0.5


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1.1, "0.00", "1.10"),
        (12345678, "000-00-0000", "012-34-5678"),
        (10203, r"00\.00\.00", "01.02.03"),
        (7, '"C"0', "C7"),
        (12345, "000", "12345"),
        (0, "General", "0"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "0.00E+00", "0.0000001"),
        (0.256, "0.0", "0.256"),
        (0.25, "0%", "0.25"),
        (-1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-1234.50"),
        (3, '0" kg"', "3"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1), "d-mmm", "1-Mar"),
        (datetime(2024, 3, 1), "[$-409]dddd, mmmm yy;@", "Friday, March 24"),
        (datetime(2024, 3, 1, 14, 5), "DD/MM/YYYY hh:mm", "01/03/2024 14:05"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    ],
)
def test_number_formats(saved, value, number_format, expected):
    path = saved([["id", "item"], [value, "milk"]], formats={"A2": number_format})
    assert cells(path) == [(expected, "milk")]


@pytest.mark.parametrize("stored", ["<v/>", "", "<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_refused(saved, stored):
    path = saved([["child", "parent"], ["jazz", "music"], ["bebop", "=A2"]])
    with pytest.raises(InputError, match="formula in B3 has no stored result"):
        Hierarchy.read(rewritten(path, "<v ?/>|<v></v>", stored))


@pytest.mark.parametrize(("kind", "result"), [("str", "jazz"), ("str", ""), ("n", "0")])
def test_a_calculated_formula_gives_its_result(saved, kind, result):
    path = rewritten(saved([["child", "parent"], ["bebop", "=C2"]]), 'fullCalcOnLoad="1"', "")
    rewritten(path, '<c r="B2".*?</c>', f'<c r="B2" t="{kind}"><f>C2</f><v>{result}</v></c>')
    assert cells(path) == [("bebop", result)]
