"""Which column of a table, or field of a record, holds the text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.tables import column_key

TEXT_NAMES = (
    *("text", "body", "content", "contents", "sentence", "document", "article", "passage"),
    *("paragraph", "abstract", "review", "message", "comment", "full_text", "tweet"),
)
FEWEST_WORDS_IN_PROSE = 3


def is_prose(text: str) -> bool:
    return len(text.split(maxsplit=FEWEST_WORDS_IN_PROSE)) >= FEWEST_WORDS_IN_PROSE


def listed_columns(option: str) -> list[str]:
    """The columns in a setting such as "title,body"."""
    return [name.strip() for name in option.split(",") if name.strip()]


def obvious_text_column(path: Path, samples: Mapping[str, Sequence[str]]) -> str:
    """The one column that its name or its content marks as the text, given some of its values."""
    keys = {name: column_key(name.rpartition(".")[2]) for name in samples}
    prose = [
        name
        for name, values in samples.items()
        if 2 * sum(map(is_prose, values)) > sum(map(bool, values))
    ]
    named = [name for name in samples if keys[name] in map(column_key, TEXT_NAMES)]
    for candidates in (
        [name for name in samples if column_key(name) == "text"],
        [name for name in prose if keys[name] == "text"],
        [name for name in prose if name in named],
        prose or named or list(samples),
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise InputError(
        f"{path}: it is not clear which column holds the text. Choose with --text-column, "
        f"one or several of: {', '.join((prose or list(samples))[:30])}."
    )
