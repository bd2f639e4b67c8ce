"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
import unicodedata

_WITH_POINT = re.compile(r"[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?)(e[+-]?\d+)?")
_WITH_COMMA = re.compile(r"[+-]?(\d+(,\d+)?|,\d+|[1-9]\d{0,2}([. ']\d{3})+(,\d*)?)(e[+-]?\d+)?")
_PLAIN_SIGNS = str.maketrans("\u2212\u2019E", "-'e")
_LONGEST_NUMBER = 100
MISSING = frozenset({"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"})


def readings(text: str) -> dict[str, float]:
    """The value of `text` for each decimal mark with which it is a number.

    "2.5" has one reading, "7" two that agree and "1,234" two that differ.
    """
    if len(text) > _LONGEST_NUMBER:
        return {}
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)
    values = {}
    if _WITH_POINT.fullmatch(text):
        values["."] = float(re.sub("[, ']", "", text))
    if _WITH_COMMA.fullmatch(text):
        values[","] = float(re.sub("[. ']", "", text).replace(",", "."))
    return values


def is_number(text: str) -> bool:
    return bool(readings(text))


def mostly_numbers(cells: list[str]) -> bool:
    """Whether a column holds numbers, allowing for gaps and a few slips."""
    given = [cell for cell in cells if cell.lower() not in MISSING]
    return 2 * sum(map(is_number, given)) > len(given)
