"""Random tables, written in every format and read back."""

import csv
import gzip
import io
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from ifsm.files.tables import read_table

HEADER = ("id", "item", "weight")
# Blanks around a cell are dropped, and a workbook would take "=" for a formula.
TEXTS = st.one_of(
    st.text("ab1#,;|\"' \néß-", min_size=1, max_size=12).map(str.strip).filter(bool),
    st.sampled_from(["NA", "null", "007", "1.10", "-5", "+4479", "#1001", "TRUE"]),
)
NUMBERS = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
ROWS = st.lists(st.tuples(TEXTS, TEXTS | st.just(""), NUMBERS), min_size=1, max_size=12)


def write_text(path, rows, separator, encoding="utf-8", pack=bytes, mark=".", **dialect):
    text = io.StringIO()
    body = [(a, b, str(number).replace(".", mark)) for a, b, number in rows]
    csv.writer(text, delimiter=separator, **dialect).writerows([HEADER, *body])
    path.write_bytes(pack(text.getvalue().encode(encoding)))


def write_workbook(path, rows):
    workbook = Workbook()
    for row in [HEADER, *rows]:
        workbook.active.append(row)
    workbook.save(path)


def write_parquet(path, rows):
    pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), names=HEADER), path)


WRITERS = {
    "comma.csv": partial(write_text, separator=","),
    "quoted.csv": partial(write_text, separator=",", quoting=csv.QUOTE_ALL),
    "semicolon.csv": partial(write_text, separator=";", encoding="utf-8-sig", mark=","),
    "pipe.txt": partial(write_text, separator="|", lineterminator="\n"),
    "tab.tsv": partial(write_text, separator="\t"),
    "unicode.txt": partial(write_text, separator="\t", encoding="utf-16"),
    "packed.csv.gz": partial(write_text, separator=",", pack=gzip.compress),
    "sheet.xlsx": write_workbook,
    "columns.parquet": write_parquet,
}


@pytest.mark.parametrize("name", WRITERS)
@given(rows=ROWS)
def test_a_table_is_read_as_it_was_written(tmp_path_factory, name, rows):
    path = tmp_path_factory.mktemp("table") / name
    WRITERS[name](path, rows)
    table = read_table(path, names=HEADER)
    assert table.header == HEADER
    assert [(*row.cells[:2], table.number(row, 2)) for row in table] == rows
