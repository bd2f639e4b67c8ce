"""The explanation of two collections, told in two texts' own words and their concepts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ifsm.collections.explanation import Direction, Explanation, Match
from ifsm.documents.bags import Vocabulary, Words
from ifsm.documents.taxonomy import HOME_SUFFIX


@dataclass(frozen=True)
class WordMatch(Match):
    """`element` and `match` are the senses that meet in `ancestor`, or words that WordNet lacks."""

    words: tuple[str, ...]
    """The element as the text writes it."""
    match_words: tuple[str, ...]


def in_words(
    explanation: Explanation,
    first: Words,
    second: Words,
    vocabulary: Vocabulary,
    key_of: Mapping[str, str],
) -> Explanation:
    """`key_of` gives the word that each borrowed node stands for."""

    def concept(name: str, words: Words, ancestor: int | None) -> tuple[str, tuple[str, ...]]:
        key = key_of.get(name, name)
        uses = words[key]
        is_known = key in vocabulary.node_of
        sense = vocabulary.senses.leading_to(key, uses[0].pos, ancestor) if is_known else None
        written = tuple(dict.fromkeys(use.written for use in uses))
        return key if sense is None else vocabulary.lexicon.names[sense], written

    def retold(row: Match, ours: Words, theirs: Words) -> WordMatch:
        shared = (row.ancestor or "").removesuffix(HOME_SUFFIX)
        node = vocabulary.node_of.get(shared)
        ancestor = node if node and node < len(vocabulary.lexicon.dag) else None
        element, words = concept(row.element, ours, ancestor)
        match, match_words = concept(row.match, theirs, ancestor) if row.match else (None, ())
        if row.match and not ancestor:  # The same word, which has one sense in both texts.
            match = element
        meeting = shared if ancestor and element != match else match
        named = replace(row, element=element, match=match, ancestor=meeting)
        return WordMatch(**vars(named), words=words, match_words=match_words)

    def direction(side: Direction, ours: Words, theirs: Words) -> Direction:
        return Direction(side.score, tuple(retold(row, ours, theirs) for row in side.matches))

    return replace(
        explanation,
        forward=direction(explanation.forward, first, second),
        backward=direction(explanation.backward, second, first),
    )
