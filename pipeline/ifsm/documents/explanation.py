"""An explanation of two texts, with their own words and concepts in place of nodes."""

from collections.abc import Mapping
from dataclasses import replace

from ifsm.collections.explanation import Direction, Explanation, Match
from ifsm.documents.bags import DocumentWords, Words
from ifsm.documents.matches import WordMatch
from ifsm.documents.taxonomy import HOME_SUFFIX, lemma_of
from ifsm.lexicon.titles import concept_name


def in_words(
    explanation: Explanation,
    first: Words,
    second: Words,
    vocabulary: DocumentWords,
    key_of: Mapping[str, str],
) -> Explanation:
    """`key_of` gives the word that each placeholder node stands for."""

    def word_match(row: Match, ours: Words, theirs: Words) -> WordMatch:
        key = key_of.get(row.element, row.element)
        words = _written(ours[key])
        if row.match is None or row.ancestor is None:
            named = replace(row, element=_sense(vocabulary, key))
            return WordMatch(**vars(named), words=words, match_words=())
        other = key_of.get(row.match, row.match)
        if lemma_of(key) == lemma_of(other):
            element, match = _sense(vocabulary, key), _sense(vocabulary, other)
            ancestor = element if element == match else lemma_of(key)
        elif synonym := vocabulary.senses.shared(key, other):
            element = match = ancestor = concept_name(vocabulary.lexicon, synonym)
        else:
            ancestor = row.ancestor.removesuffix(HOME_SUFFIX)
            element = _sense(vocabulary, key, ancestor)
            match = _sense(vocabulary, other, ancestor)
        named = replace(row, element=element, match=match, ancestor=ancestor)
        return WordMatch(**vars(named), words=words, match_words=_written(theirs[other]))

    def direction(side: Direction, ours: Words, theirs: Words) -> Direction:
        return Direction(side.score, tuple(word_match(row, ours, theirs) for row in side.matches))

    return replace(
        explanation,
        forward=direction(explanation.forward, first, second),
        backward=direction(explanation.backward, second, first),
    )


def _sense(vocabulary: DocumentWords, key: str, ancestor: str | None = None) -> str:
    sense = vocabulary.senses.leading_to(key, vocabulary.node_of[ancestor] if ancestor else None)
    return key if sense is None else concept_name(vocabulary.lexicon, sense)


def _written(uses: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(uses))
