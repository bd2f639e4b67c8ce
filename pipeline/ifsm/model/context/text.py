"""Running text as the tagger sees it: content words in their places, and the links between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.english.grammar.word_order import Link
from ifsm.english.relations import ONE_TRIPLE


class Word(NamedTuple):
    place: int
    term: int
    is_name: bool = False
    follower: str = ""
    """What the next token shows, as `word_order.follower` says."""


class Sentence(NamedTuple):
    words: Sequence[Word]
    links: Sequence[Link]
    tokens: tuple[str, ...] = ()
    """All of them, for the encoder. A word's `place` is among these. A bare triple has none."""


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
    written: Sequence[tuple[tuple[str, ...], int]]
    """For the encoder: each word's sentence in parts, and which part is the word."""

    @classmethod
    def of(cls, documents: Iterable[Iterable[Sentence]]) -> "Text":
        rows: list[tuple[int, int, int, int, bool]] = []
        followers, written, links, relations, number = [], [], [], dict[str, int](), 0
        for document, sentences in enumerate(documents):
            for words, own, tokens in sentences:
                at = {word.place: index for index, word in enumerate(words, len(rows))}
                rows += [(w.term, document, number, w.place, w.is_name) for w in words]
                followers += [word.follower for word in words]
                written += [(tokens, word.place) for word in words if tokens]
                links += [
                    (relations.setdefault(relation, len(relations)), at[head], at[dependent])
                    for relation, head, dependent in (*own, *_of_one_verb(own))
                    if head in at and dependent in at
                ]
                number += 1
        terms, of_document, of_sentence, places, is_name = np.array(rows, int).reshape(-1, 5).T
        table = np.array(links, int).reshape(-1, 3)
        return cls(
            terms,
            of_document,
            of_sentence,
            places,
            is_name > 0,
            followers,
            list(relations),
            table,
            written,
        )


def _of_one_verb(links: Sequence[Link]) -> Iterator[Link]:
    """The third side of each triple."""
    objects = {verb: noun for relation, verb, noun in links if relation == "object"}
    for relation, verb, subject in links:
        if relation == "subject" and objects.get(verb, subject) != subject:
            yield ONE_TRIPLE, subject, objects[verb]
