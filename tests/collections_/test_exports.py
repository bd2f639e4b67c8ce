"""Tables as databases and spreadsheets export them: row numbers, totals, remarks and odd ids."""

import pytest

from ifsm import Bag, Columns, Hierarchy, InputError, InputWarning, read_collections

TREE = Hierarchy.from_paths(["jazz/bebop", "jazz/swing", "rock/punk"])
BAGS = {"c1": Bag({"punk": 1, "swing": 1}), "c2": Bag({"punk": 1, "bebop": 1})}


@pytest.fixture
def read(tmp_path):
    def read(lines, **columns):
        (tmp_path / "a.csv").write_text(lines.replace(" / ", "\n"))
        return read_collections(tmp_path / "a.csv", TREE, columns=Columns(**columns))

    return read


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        ("id,customer_id,item / 1,c1,punk / 2,c1,swing / 3,c2,punk / 4,c2,bebop", "'customer_id'"),
        ("ID,item,User / x7,punk,c1 / f2,punk,c2 / a0,swing,c1 / b4,bebop,c2", "'User'"),
        ("id,punk,swing,bebop / c1,1,1,0 / c2,1,0,1 / Total,2,1,1", "totals of other rows"),
        ("id,punk,swing,bebop,All / All,2,1,1,4 / c1,1,1,,2 / c2,1,,1,2", "'All'"),
        (
            "id,punk,swing,bebop / c1,1,1,0 / East Total,1,1,0 / c2,1,0,1 / West Total,1,0,1 / "
            "Grand Total,2,1,1",
            "'East Total', 'West Total', 'Grand Total'",
        ),
        ("id,punk,swing,bebop,Remarks / c1,1,1,0,checked / c2,1,0,1,checked", "'Remarks'"),
        (
            "id,name,punk,swing,bebop,Total,Notes / c1,Ann,1,1,0,2, / c2,Bo,1,0,1,2,call back",
            "'name', 'Total', 'Notes'",
        ),
    ],
)
def test_what_is_no_collection_is_left_out_with_a_note(read, lines, note):
    with pytest.warns(InputWarning) as notes:
        assert read(lines) == BAGS
    assert note in str(notes[-1].message)


def test_row_numbers_beside_an_unfamiliar_column_need_a_choice(read):
    lines = "no,shopper,item / 1,c1,punk / 2,c1,swing / 3,c2,punk / 4,c2,bebop"
    with pytest.raises(InputError, match="--id-column, from: shopper, no"):
        read(lines)
    with pytest.warns(InputWarning, match="not used"):
        assert read(lines, id="shopper") == BAGS
    assert len(read(lines, id="no")) == 4


def test_ids_with_lists_of_elements_are_no_row_numbers(read):
    assert list(read("id,customer,items / 1,c1,punk|swing / 2,c1,punk")) == ["1", "2"]


def test_a_name_alone_makes_no_total(read):
    assert len(read("id,punk,swing / c1,1,1 / c2,1,0 / Total Oil,0,1")) == 3
    with pytest.raises(InputError, match="not the sum of the others"):
        read("id,punk,swing / c1,1,1 / c2,1,0 / Total,5,1")


def test_a_misspelt_column_of_counts_is_no_remark(read):
    with pytest.raises(InputError, match="Did you mean 'bebop'"):
        read("id,punk,swing,bepop / c1,1,1,0 / c2,1,0,1")


@pytest.mark.parametrize(
    ("lines", "ids"),
    [
        ("#1001,punk / #1001,swing / 1002,punk / 1004,bebop", ["#1001", "1002", "1004"]),
        ("# orders / #A-17,punk,swing / B,punk / C,bebop", ["#A-17", "B", "C"]),
        ("#friday,punk / monday,swing", ["#friday", "monday"]),
        ("#v2,final / id,item / A,punk", ["A"]),
        ("#source:,shop / A,punk / B,swing", ["A", "B"]),
    ],
)
def test_an_id_may_start_like_a_comment(read, lines, ids):
    assert list(read(lines)) == ids


def test_a_grid_has_no_column_of_counts(read):
    with pytest.raises(InputError, match="no effect"):
        read("id,punk,swing,bebop / c1,1,1,0", count="punk")
