"""A parsed sentence as plain lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np


@dataclass(frozen=True, slots=True)
class Annotation:
    """A sentence as a treebank or a pipeline gives it, with "" for what it leaves out."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    pos: tuple[str, ...]
    tags: tuple[str, ...]
    features: tuple[str, ...]
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    spaces: tuple[bool, ...]


@dataclass(frozen=True, slots=True)
class ParsedSentence:
    """A tree with Penn tags and spaCy's English labels. Heads count from 0; a root heads itself."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    spaces: tuple[bool, ...]
    place: str


class Tree:
    """Tokens are indexes into the lists. Tags are Penn's, and labels are spaCy's English ones."""

    __slots__ = ("deps", "heads", "spaces", "tags", "words")

    def __init__(
        self,
        words: Sequence[str],
        tags: Sequence[str],
        deps: Sequence[str],
        heads: Sequence[int],
        spaces: Sequence[int],
    ) -> None:
        self.words, self.tags, self.deps, self.heads, self.spaces = words, tags, deps, heads, spaces

    def columns(self) -> tuple[Sequence[Any], ...]:
        """What `Tree` is made from."""
        return self.words, self.tags, self.deps, self.heads, list(map(bool, self.spaces))

    def below(self, token: int, *labels: str) -> list[int]:
        own = (child for child, head in enumerate(self.heads) if head == token != child)
        return [child for child in own if self.deps[child] in labels]

    def text(self, start: int = 0, end: int | None = None) -> str:
        pairs = zip(self.words[start:end], self.spaces[start:end], strict=True)
        return "".join([f"{word} " if space else word for word, space in pairs]).strip()


def trees_of(doc: Any, strings: dict[int, str]) -> Iterator[Tree]:
    """The sentences of a spaCy Doc. `strings` remembers the text of the hashes seen so far."""
    # Signed, because a head is given as its distance from the token.
    array = doc.to_array(["ORTH", "TAG", "DEP", "HEAD", "SPACY", "SENT_START"]).view(np.int64)
    *hashes, distances, spaces, opens = array.T.tolist()
    for new in set().union(*hashes).difference(strings):
        strings[new] = doc.vocab.strings[new % 2**64]
    words, tags, deps = (list(map(strings.__getitem__, column)) for column in hashes)
    for start, end in pairwise([*(i for i, flag in enumerate(opens) if flag == 1), len(opens)]):
        span = slice(start, end)
        heads = [token + distance for token, distance in enumerate(distances[span])]
        yield Tree(words[span], tags[span], deps[span], heads, spaces[span])


def tree_of(sentence: ParsedSentence) -> Tree:
    return Tree(sentence.words, sentence.tags, sentence.deps, sentence.heads, sentence.spaces)
