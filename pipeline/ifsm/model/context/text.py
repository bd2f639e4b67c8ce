"""Running text as the tagger sees it: content words in their places, and the links between them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.lexicon.function_words import DETERMINERS, PREPOSITIONS
from ifsm.lexicon.relations import ONE_TRIPLE

AUXILIARIES = re.compile(
    "be|am|is|are|was|were|been|have|has|had|do|does|did|can|could|may|might|must|shall|should|"
    "will|would|not|n't|that|who|which"
)
# Without a tree, links are guessed from the order of words. Each token is a letter: its part of
# speech, or d for a determiner, p for a preposition, x for an auxiliary, c for "and" or "or".
_NOUN_PHRASE = "d*[ar]*n*(?P<{}>n)"
PATTERNS = [
    (relation, re.compile(pattern))
    for relation, pattern in (
        ("object", "(?P<head>v)" + _NOUN_PHRASE.format("dependent")),
        ("subject", "(?P<dependent>n)[xr]*(?P<head>v)"),
        ("adjective", "(?P<dependent>a)(?:c?a)*n*(?P<head>n)"),
        ("adjective", "(?P<head>n)x+r*(?P<dependent>a)(?![an])"),
        ("compound", "(?P<dependent>n)n*(?P<head>n)"),
        ("adverb", "(?P<dependent>r)(?P<head>[va])"),
        ("adverb", "(?P<head>v)(?P<dependent>r)"),
        ("conjunct", "(?P<head>n)c" + _NOUN_PHRASE.format("dependent")),
        ("conjunct", "(?P<head>[va])c(?P<dependent>(?P=head))"),
        ("", "(?P<head>[nva])p" + _NOUN_PHRASE.format("dependent")),
    )
]
# No pattern looks further than this, so that a long list of nouns costs no more than prose.
LONGEST_MATCH = 10


Link = tuple[str, int, int]
"""A relation, with the places of its head and its dependent in their sentence."""


class Word(NamedTuple):
    place: int
    term: int
    is_name: bool = False
    follower: str = ""
    """What the next token shows, as `dictionary.follower` says."""


class Sentence(NamedTuple):
    words: Sequence[Word]
    links: Sequence[Link]


@dataclass(frozen=True, eq=False)
class Text:
    """An entry for each content word, in order. Sentences are numbered across documents."""

    terms: Ints
    documents: Ints
    sentences: Ints
    places: Ints
    is_name: Flags
    followers: Sequence[str]
    relations: Sequence[str]
    links: Ints
    """A row for each link: its index in `relations`, its head and its dependent."""

    @classmethod
    def of(cls, documents: Iterable[Iterable[Sentence]]) -> "Text":
        rows: list[tuple[int, int, int, int, bool]] = []
        followers, links, relations, number = [], [], dict[str, int](), 0
        for document, sentences in enumerate(documents):
            for words, own in sentences:
                at = {word.place: index for index, word in enumerate(words, len(rows))}
                rows += [(w.term, document, number, w.place, w.is_name) for w in words]
                followers += [word.follower for word in words]
                links += [
                    (relations.setdefault(relation, len(relations)), at[head], at[dependent])
                    for relation, head, dependent in (*own, *_of_one_verb(own))
                    if head in at and dependent in at
                ]
                number += 1
        terms, of_document, of_sentence, places, is_name = np.array(rows, int).reshape(-1, 5).T
        table = np.array(links, int).reshape(-1, 3)
        return cls(
            terms, of_document, of_sentence, places, is_name > 0, followers, list(relations), table
        )


def _of_one_verb(links: Sequence[Link]) -> Iterator[Link]:
    """The third side of each triple."""
    objects = {verb: noun for relation, verb, noun in links if relation == "object"}
    for relation, verb, subject in links:
        if relation == "subject" and objects.get(verb, subject) != subject:
            yield ONE_TRIPLE, subject, objects[verb]


def guessed_links(tokens: Sequence[tuple[str, str | None]]) -> Iterator[Link]:
    """The links that the order of a sentence's tokens and parts of speech suggests."""
    letters = "".join(_letter(text.lower(), pos) for text, pos in tokens)
    for start, letter in enumerate(letters):
        for relation, pattern in PATTERNS if letter in "nvar" else ():
            if match := pattern.match(letters, start, start + LONGEST_MATCH):
                head = match.start("head")
                yield relation or tokens[head + 1][0].lower(), head, match.start("dependent")


def _letter(text: str, pos: str | None) -> str:
    if AUXILIARIES.fullmatch(text) and (pos is None or text in ("be", "is", "are", "was", "were")):
        return "x"
    if pos:
        return pos
    if text in ("and", "or"):
        return "c"
    return "d" if text in DETERMINERS else "p" if text in PREPOSITIONS else "."
