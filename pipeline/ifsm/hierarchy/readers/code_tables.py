"""Lists of codes with their names: tables, and the text files of ICD-10-CM."""

import re
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.tables import Row, Table
from ifsm.files.text import format_suffix, read_lines
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.codes import CODE, Codes
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.wording import WordingColumns

CODE_NAME = re.compile("code|notation|isco|icd|atc|naics|nace|isic|number|no\\.?$")
LABEL_NAME = re.compile("name|label|title|term|desc|text")
ADDRESS_NAMES = ("concept_uri", "uri", "id")
# An order number, the code, a flag, and the short name in 60 columns before the long one.
ORDER_LINE = re.compile(r"\d{5} (\w+) +[01] (?:.{60} )?(.+)")
PLAIN_LINE = re.compile(r"(\S+) +(?:[-:] )?([^\t]+)")
TITLE_LINES = 3
ONE_NAME_EACH = 0.9
LONGEST_CODE = 200


def code_lines(path: Path) -> list[Row]:
    """The rows of a text file with a code, spaces and a name on each line, or else none."""
    if format_suffix(path) not in (".txt", ""):
        return []
    rows = [Row(0, ("code", "name"))]
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        found = ORDER_LINE.fullmatch(line) or PLAIN_LINE.fullmatch(line)
        if found and CODE.fullmatch(found[1]):
            rows.append(Row(number, (found[1], found[2].strip())))
        elif line and not line.startswith("#") and (len(rows) > 1 or number > TITLE_LINES):
            return []
    return rows if Codes({row.cells[0] for row in rows[1:]}).fit(False) else []


def code_column(table: Table) -> int | None:
    """The column whose codes start with one another, if there is one."""
    found = []
    for column, cells in enumerate(table.sampled()):
        if 2 * sum(map(bool, map(CODE.fullmatch, cells))) <= len(cells):
            continue
        codes, is_named = table.values(column), bool(CODE_NAME.search(table.keys[column]))
        # Ids, amounts and years start with one another by chance.
        is_number = all(re.fullmatch(r"\d+([.,]\d+)?", code) for code in codes)
        if (is_named or not (table.header and is_number)) and Codes(codes).fit(is_named):
            found.append((len(codes), -column))
    return -max(found)[1] if found and _is_key(table, -max(found)[1]) else None


def _is_key(table: Table, column: int) -> bool:
    """A table of patients has codes too, but it does not name them."""
    if (label := _label_column(table, column)) is None:
        return table.width == 1
    pairs = {(row.cells[column], row.cells[label]) for row in table}
    return len({code for code, _ in pairs}) >= ONE_NAME_EACH * len(pairs)


def _label_column(table: Table, code: int) -> int | None:
    cells, keys = table.sampled(), table.keys
    columns = (*range(code + 1, table.width), *range(code))
    worded = [i for i in columns if 2 * sum(map(_is_worded, cells[i])) > len(cells[i])]
    named = [column for column in worded if LABEL_NAME.search(keys[column])]
    # A description is the name only if nothing else is.
    named.sort(key=lambda column: "desc" in keys[column] or "alt" in keys[column])
    return next(iter(named or worded), None)


def _is_worded(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not CODE.fullmatch(cell) and "://" not in cell


def read_codes(table: Table, layout: Layout) -> Edges:
    code = table.pick((), layout.get("child"))
    if code is None and (code := code_column(table)) is None:
        code = next((i for i, key in enumerate(table.keys) if CODE_NAME.search(key)), 0)
    label, address = _label_column(table, code), table.find(*ADDRESS_NAMES)
    wording = WordingColumns(table, code, taken=[label])
    rows = [row for row in table if row.cells[code]]
    if rows and table.header is None and not CODE.fullmatch(rows[0].cells[code]):
        del rows[0]  # A header in unfamiliar words.
    codes, edges = Codes({row.cells[code] for row in rows}), Edges(unnamed_root=True)
    if max((len(row.cells[code]) for row in rows), default=0) > LONGEST_CODE:
        raise InputError(f"{table.path}: a code is longer than {LONGEST_CODE} characters.")
    for name, parent in codes.parents().items():
        edges.add(name, parent)
        edges.aliases |= dict.fromkeys(set(codes.other_spellings(name)) - {name}, name)
    for row in rows:
        name = row.cells[code]
        if label is not None and row.cells[label]:
            edges.labels.setdefault(name, row.cells[label])
        if address is not None and "://" in row.cells[address] and name in edges.parents:
            edges.aliases[row.cells[address]] = name
        edges.describe(name, wording.synonyms(row), wording.definition(row))
    edges.unlabelled |= edges.parents.keys() - edges.labels.keys()
    edges.columns = table.roles(code=code, name=label)
    return edges
