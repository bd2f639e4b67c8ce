"""The usual names of the columns in a hierarchy's table, and cells that name no node."""

import re
from collections.abc import Collection

from ifsm.files.numbers import is_number
from ifsm.hierarchy.readers.tree_numbers import NUMBER_NAMES

CHILD_NAMES = (
    "child",
    "child_id",
    "id",
    "node",
    "node_id",
    "code",
    "narrower",
    "hyponym",
    "concept_uri",
    "class_id",
    "uri",
)
PARENT_NAMES = (
    "parent",
    "parent_id",
    "parent_code",
    "parents",
    "broader",
    "hypernym",
    "is_a",
    "broader_uri",
)
SUPERIOR_NAMES = ("belongs_to", "part_of", "reports_to", "manager_id", "manager", "supervisor")
NOTE_NAMES = ("note", "notes", "remark", "remarks", "comment", "comments")
WEIGHT_NAMES = ("weight", "edge_weight", "length", "distance")
LABEL_NAMES = ("name", "label", "title")
CODE_NAMES = ("atc_code", "isco_08_code", "icd_code", "icd10_code", "notation")
PATH_NAMES = ("path", "paths", "full_path", "category_path", "breadcrumb")
ITEM_NAMES = ("item", "element", "product", "sku", "leaf")
GROUP_NAMES = ("department", "category", "subcategory", "group", "subgroup", "class", "genre")
LEVEL_NAMES = tuple(f"{stem}{n}" for stem in ("level", "category", "tier") for n in range(21))
EXPECTED_NAMES = (
    CHILD_NAMES
    + PARENT_NAMES
    + PATH_NAMES
    + ITEM_NAMES
    + GROUP_NAMES
    + LEVEL_NAMES
    + NUMBER_NAMES
    + CODE_NAMES
)

DATE_TIME_OR_MAIL = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*|\d\d?:\d\d\b.*|\S+@\S+\.\w+")
AMOUNT = re.compile(r"[$\u20ac\u00a3]\s?[\d.,]+|[\d.,]+\s?[%$\u20ac]")
LIST = re.compile(r"[,;|][^\s,;|]{3,40}[,;|]\S")
ANSWERS = {"yes", "no", "true", "false", "y", "n", "m", "f", "male", "female"}


def are_numbers(cells: Collection[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)


def are_data(cells: Collection[str]) -> bool:
    """Whether these are dates, measurements, answers, lists or sentences."""
    return 2 * sum(map(_is_datum, cells)) > len(cells)


def _is_datum(cell: str) -> bool:
    is_sentence = cell.endswith((".", "?", "!")) and (cell.count(" ") >= 2 or cell[-1] != ".")
    return (
        (is_number(cell) and not cell.isdecimal())
        or bool(DATE_TIME_OR_MAIL.fullmatch(cell) or AMOUNT.fullmatch(cell))
        or cell.lower() in ANSWERS
        or is_sentence
        or bool(LIST.search(cell))
    )
