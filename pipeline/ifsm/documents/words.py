"""The words of a text that say what it is about."""

from collections.abc import Iterator
from typing import NamedTuple

from ifsm.corpus.terms import Term, TermFinder
from ifsm.corpus.trees import Tree


class Word(NamedTuple):
    written: str
    term: Term


def words_of(tree: Tree, finder: TermFinder) -> Iterator[Word]:
    for written, tag, term in zip(tree.words, tree.tags, finder.terms(tree), strict=True):
        if term:
            yield Word(written, term)
        elif tag == "CD":
            yield Word(written, Term(written, "n"))
