"""A word of one text, and what it matched in the other."""

from dataclasses import dataclass

from ifsm.collections.explanation import Match


@dataclass(frozen=True)
class WordMatch(Match):
    """Under `hybrid`, `element` and `match` are stems, and `ancestor` says how they match.

    Otherwise they are the senses that meet in `ancestor`, or words that WordNet lacks.
    """

    words: tuple[str, ...]
    """The element as the text writes it."""
    match_words: tuple[str, ...]
