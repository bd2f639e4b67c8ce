"""The lines and fields of CoNLL-U, and of CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError
from ifsm.english.grammar.trees import Annotation
from ifsm.files.text import read_lines

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
OLDER_NAMES = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
# A word, a multiword token such as 2-3, or an empty node such as 2.1.
ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
HEAD = re.compile("[0-9]{1,9}")
UNSPECIFIED = "_"


class Line(NamedTuple):
    sentence: int
    number: int
    fields: dict[str, str]
    id: re.Match[str] | None
    """None also if the line has too many fields or too few."""


def sentences(path: Path, longest: int) -> Iterator[list[Line]]:
    """The lines of each sentence, sound or not. One that is too long is cut after `longest + 1`."""
    for _, lines in groupby(_token_lines(path), lambda line: line.sentence):
        yield list(islice(lines, longest + 1))


def _token_lines(path: Path) -> Iterator[Line]:
    columns: tuple[str, ...] = COLUMNS
    sentence, position, previous = 0, 0, None
    for number, text in enumerate(read_lines(path), 1):
        if not (text := text.strip().strip("\ufeff\x1a")):
            position = 0
        elif declared := DECLARATION.match(text):
            columns = _declared_columns(declared[1], f"{path}, line {number}")
        # Where the word comes first, it may be a hashtag.
        elif text[0] != "#" or (columns[0] != "ID" and text.count("\t") == len(columns) - 1):
            position += 1
            values = [value.strip() for value in text.split("\t" if "\t" in text else None)]
            fields = dict(zip(columns, values, strict=False))
            is_whole = len(values) == len(columns)
            id = ID.fullmatch(fields.get("ID", str(position))) if is_whole else None
            sentence += _opens_sentence(id, previous, after_gap=position == 1)
            yield Line(sentence, number, fields, previous := id)


def _declared_columns(names: str, where: str) -> tuple[str, ...]:
    columns = tuple(OLDER_NAMES.get(name, name) for name in names.upper().split())
    missing = [name for name in ("FORM", "HEAD", "DEPREL") if name not in columns]
    if "UPOS" not in columns and "XPOS" not in columns:
        missing.append("UPOS")
    if missing:
        raise InputError(
            f"{where}: global.columns lacks {', '.join(missing)}, so the file holds no tagged "
            "trees. Add those columns, or give the corpus as plain text."
        )
    return columns


def _opens_sentence(
    id: re.Match[str] | None, before: re.Match[str] | None, after_gap: bool
) -> bool:
    """Numbers count for more than empty lines, which editors drop and double."""
    if not id or not before:
        return after_gap or (id is not None and id[0] == "1")
    first, last = _order(id), _order(before)
    return first <= last and (after_gap or first[0] <= 1)


def _order(id: re.Match[str]) -> tuple[int, int]:
    """A range stands before its first word, and an empty node after the word that it names."""
    return int(id[1]), -1 if id[2] == "-" else int(id[3] or 0)


def annotation_of(lines: list[Line], path: Path) -> tuple[Annotation, int]:
    """The words of a sentence, and the line of the first. Empty nodes are in no basic tree."""
    words: list[Line] = []
    ranges = []
    for line in lines:
        where = f"{path}, line {line.number}"
        if not line.id:
            raise InputError(
                f"{where}: this is not a CoNLL-U token, which has a field for each column, "
                "between tabs, and a number as its ID. Mend it, or give another --format."
            )
        if line.id[2] == "-":
            ranges.append((int(line.id[1]) - 1, int(line.id[3]), line))
        elif not line.id[2]:
            if int(line.id[1]) != len(words) + 1:
                raise InputError(
                    f"{where}: token {len(words) + 1} should come here, not {line.id[1]}. "
                    "Mend or remove the sentence."
                )
            words.append(line)

    def column(name: str) -> tuple[str, ...]:
        values = (word.fields.get(name, "") for word in words)
        return tuple("" if value == UNSPECIFIED else value for value in values)

    heads, deps = column("HEAD"), column("DEPREL")
    if not (words and all(map(HEAD.fullmatch, heads)) and all(deps)):
        raise InputError(
            f"{path}, line {lines[0].number}: the sentence has no dependency parse. "
            "Fill in HEAD and DEPREL, or give the corpus as plain text."
        )
    forms = tuple(word.fields["FORM"] for word in words)
    spaces = list(map(_has_space_after, words))
    for start, end, token in ranges:
        if 0 <= start < end <= len(words) and "".join(forms[start:end]) == token.fields["FORM"]:
            spaces[start:end] = [*[False] * (end - start - 1), _has_space_after(token)]
    annotation = Annotation(
        words=forms,
        lemmas=column("LEMMA"),
        pos=column("UPOS"),
        tags=column("XPOS"),
        features=column("FEATS"),
        deps=deps,
        heads=tuple(int(head) - 1 if int(head) else i for i, head in enumerate(heads)),
        spaces=tuple(spaces),
    )
    return annotation, words[0].number


def _has_space_after(line: Line) -> bool:
    return "SpaceAfter=No" not in line.fields.get("MISC", "").split("|")
