"""Files of word pairs, with or without parts of speech and people's ratings."""

from dataclasses import dataclass
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.columns import find_column
from ifsm.files.numbers import is_number, mostly_numbers
from ifsm.files.rows import tidy_cells
from ifsm.files.tables import Row, Table, read_table

_STEMS = (
    *("word", "w", "term", "concept", "synset", "item", "lemma", "noun", "verb", "phrase"),
    *("sentence", "text", "document"),
)
FIRST_NAMES = (*(stem + end for stem in _STEMS for end in "1a"), "first", "a", "source")
SECOND_NAMES = (*(stem + end for stem in _STEMS for end in "2b"), "second", "b", "target")
POS_NAMES = ("pos", "part of speech", "upos", "pos tag", "word class")
# In order of preference: a file of results may hold both people's ratings and a system's score.
RATING_NAMES = (
    *("rating", "gold", "gold score", "human", "human (mean)", "human score", "simlex999"),
    *("similarity", "sim", "score", "mean", "average", "relatedness"),
)
INDEX_NAMES = ("", "id", "index", "no", "no.", "nr", "pair", "pair id", "row", "unnamed: 0")
PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "noun", "nouns", "nn", "nns", "propn"), "n"),
    **dict.fromkeys(("v", "verb", "verbs", "vb"), "v"),
    **dict.fromkeys(("a", "s", "j", "adj", "adjective", "adjectives", "jj"), "a"),
    **dict.fromkeys(("r", "adv", "adverb", "adverbs", "rb"), "r"),
}


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    pos: str | None
    rating: float | None
    line: int


def read_pairs(path: Path, *, rated: bool) -> list[Pair]:
    """The pairs in a table. If `rated`, each must have a rating; otherwise none is read."""
    table = _read_pair_table(path)
    rows = list(table)
    if not rows:
        raise InputError(f"{path} has a header but no pairs. Put one pair on each line.")
    if table.width == 1 and not rated:
        return [_spaced_pair(table, row) for row in rows]
    columns = [[row.cells[column] for row in rows] for column in range(table.width)]
    pos = _pos_column(table, columns)
    first, second = _word_columns(table, columns, pos)
    rating = _rating_column(table, columns, (first, second)) if rated else None
    named = len(tidy_cells(table.header)) if table.header else table.width
    for row in rows:
        if any(map(is_number, row.cells[named:])):
            raise table.error(
                row, "there are more cells than headers. Put quotes around any decimal commas."
            )
        if not (row.cells[first] and row.cells[second]):
            raise table.error(row, "a pair needs two words. Fill in the other or remove the row.")
    return [
        Pair(
            first=row.cells[first],
            second=row.cells[second],
            pos=None if pos is None else _part_of_speech(table, row, pos),
            rating=None if rating is None else table.number(row, rating),
            line=row.line,
        )
        for row in rows
    ]


def is_unrated(path: Path) -> bool:
    """Whether a table holds only pairs, perhaps with parts of speech and row numbers.

    Anything else may be ratings that are broken, which must get their error.
    """
    table = _read_pair_table(path)
    rows = [row.cells for row in table]
    if table.width == 1:
        rows = [tuple(cells[0].split()) for cells in rows]
        return all(len(words) == 2 and not any(map(is_number, words)) for words in rows)
    if not rows or table.find(*RATING_NAMES) is not None:
        return False
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    pos = _pos_column(table, columns)
    words = _word_columns(table, columns, pos)
    others = set(range(table.width)) - {*words, pos}
    if others and not (others == {0} and _counts_rows(table, columns[0])):
        return False
    if table.find(*FIRST_NAMES) is not None and table.find(*SECOND_NAMES) is not None:
        return True
    # A wrong separator leaves the rating at the end of a word's cell.
    ends = (cell.split()[-1] for column in words for cell in columns[column] if cell)
    return 2 * sum(map(is_number, ends)) < len(rows)


def _counts_rows(table: Table, cells: list[str]) -> bool:
    """Stricter than `_is_index`, which whole-number ratings pass if they all differ."""
    if table.header or not all(map(is_number, cells)):
        is_named = find_column((table.header or ("",))[:1], INDEX_NAMES) == 0
        return is_named and _is_index(table, 0, cells)
    return any(cells == [str(start + row) for row in range(len(cells))] for start in (0, 1))


def _read_pair_table(path: Path) -> Table:
    table = read_table(path, names=(*FIRST_NAMES, *SECOND_NAMES, *POS_NAMES, *RATING_NAMES))
    named = [table.find(*names) for names in (FIRST_NAMES, SECOND_NAMES)]
    if table.header is None or None not in named:
        return table
    # Names such as "first" and "score" are words too, so one of them alone makes no header.
    return read_table(path, names=("pos", "part of speech"))


def _spaced_pair(table: Table, row: Row) -> Pair:
    words = row.cells[0].split()
    if len(words) != 2:
        raise table.error(
            row, "a pair needs two words. Put a tab or a comma between the words or phrases."
        )
    return Pair(words[0], words[1], None, None, row.line)


def _pos_column(table: Table, columns: list[list[str]]) -> int | None:
    if (named := table.find(*POS_NAMES)) is not None:
        return named
    if sum(not mostly_numbers(cells) for cells in columns) < 3:
        return None
    for column, cells in enumerate(columns):
        if 2 * sum(cell.lower() in PARTS_OF_SPEECH for cell in cells) > sum(map(bool, cells)):
            return column
    return None


def _word_columns(table: Table, columns: list[list[str]], pos: int | None) -> tuple[int, int]:
    first, second = table.find(*FIRST_NAMES), table.find(*SECOND_NAMES)
    if first is not None and second is not None:
        return first, second
    if table.width == 2 and not any(all(map(is_number, cells)) for cells in columns):
        return 0, 1
    words = [
        column
        for column, cells in enumerate(columns)
        if column != pos
        and any(cells)
        and not mostly_numbers(cells)
        and not _is_index(table, column, cells)
    ]
    if len(words) < 2:
        raise InputError(
            f"{table.path} does not have two columns of words. "
            "Put a tab or a comma between the two words and before a rating."
        )
    if len(words) > 2 and words[2] == words[1] + 1:
        raise InputError(
            f"{table.path} has {len(words)} columns of text, so it is not clear which hold the "
            "pair. Head those two word1 and word2."
        )
    return words[0], words[1]


def _rating_column(table: Table, columns: list[list[str]], words: tuple[int, int]) -> int:
    if (named := table.find(*RATING_NAMES)) is not None:
        return named
    numeric = [
        column
        for column, cells in enumerate(columns)
        if column not in words
        and mostly_numbers(cells)
        and not (column < min(words) and _is_index(table, column, cells))
    ]
    if not numeric:
        raise InputError(
            f"{table.path} has no ratings. Add a column with a number for each pair, or to judge "
            "neighbours keep only the words and their part of speech."
        )
    if len(numeric) > 1:
        listed = (table.header[c] if table.header else f"column {c + 1}" for c in numeric)
        raise InputError(
            f"{table.path} has several columns of numbers ({', '.join(listed)}). Head the one "
            "with the ratings 'rating', and put quotes around any decimal commas."
        )
    return numeric[0]


def _is_index(table: Table, column: int, cells: list[str]) -> bool:
    """Whether a column only numbers the rows, as 1, 2, 3 or as p1, p2, p3."""
    if column == 0 and table.header and find_column(table.header[:1], INDEX_NAMES) == 0:
        return True
    is_distinct = len(set(cells)) == len(cells)
    if all(map(is_number, cells)):
        return is_distinct and all(map(str.isdecimal, cells))
    numbered = is_distinct and all(cell[-1:].isdecimal() for cell in cells)
    stems = {cell.rstrip("0123456789") for cell in cells}
    return column == 0 and numbered and len(stems) == 1 and stems.pop().isalpha()


def _part_of_speech(table: Table, row: Row, column: int) -> str | None:
    tag = row.cells[column]
    if tag and tag.lower() not in PARTS_OF_SPEECH:
        raise table.error(row, f"{tag!r} is not a part of speech. Write n, v, a or r.")
    return PARTS_OF_SPEECH.get(tag.lower())
