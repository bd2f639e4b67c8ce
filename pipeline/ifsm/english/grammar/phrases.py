"""The stretches of a sentence that may be terms, such as "foreign key" or "quality of life"."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ifsm.english.function_words import FUNCTION_WORDS, PREPOSITIONS_IN_PHRASES
from ifsm.english.grammar.symbols import SYMBOL_WORD
from ifsm.english.grammar.trees import Tree

MOST_MODIFIERS = 3
MOST_WORDS_AFTER_PREPOSITION = 2
MOST_KEYWORDS = 3
NOUN_TAGS = {"NN", "NNP", "NNS", "NNPS"}
MODIFIER_TAGS = NOUN_TAGS | {"JJ", "VBN", "VBG"}
MODIFIER_LABELS = {"compound", "amod", "nmod", "npadvmod"}
# These point at a thing, count it or judge it, and do not say what kind of thing it is.
NOT_CLASSIFYING = (FUNCTION_WORDS - {"inside", "outside"}) | frozenset(
    """
    new old different following first second third last next previous given existing certain
    particular specific various possible available additional current corresponding respective
    entire whole individual one two three similar present appropriate actual usual important further
    main only good specified named original multiple separate overall desired relevant typical
    """.split()  # noqa: SIM905
)


class Phrase(NamedTuple):
    start: int
    end: int
    free: bool
    """Whether it stands alone here, and is not part of a longer phrase."""


class PhraseFinder:
    def __init__(self, tree: Tree, symbol_words: Sequence[range]) -> None:
        self._tree = tree
        # The tokens that go on with the written word before them.
        self._joined = {token for span in symbol_words for token in span[1:]}
        for token in range(len(tree.words)) if "-" in tree.words else ():
            self._joined |= {token, token + 1} if is_hyphen(tree, token) else set()

    def is_part_of_word(self, start: int, end: int) -> bool:
        return start in self._joined or end in self._joined

    def is_free(self, head: int, start: int, end: int) -> bool:
        """Whether the noun is a whole noun phrase, without modifiers of its own."""
        is_alone = not self._is_modifier(head) and not self.is_part_of_word(start, end)
        return is_alone and not self._starts(start)

    def around(self, head: int, start: int, end: int) -> Iterator[Phrase]:
        """The phrases around a noun, which is the tokens from `start` to `end`."""
        first, last = self._start_of_word(start + 1), self._end_of_word(end - 1)
        starts, ends_here = self._starts(first), not self._is_modifier(head)
        above = self._tree.heads[head]
        if last > end and (not ends_here or (first <= above < last and above != head)):
            return  # The "tree" of "tree-like" heads nothing.
        if (first, last) != (start, end):
            yield Phrase(first, last, ends_here and not starts)
        for left in starts:
            yield Phrase(left, last, ends_here and left == starts[-1])
        for right in self._ends(head, last):
            for left in (first, *starts[:1]):
                yield Phrase(left, right, left == min([first, *starts]))

    def keywords(self) -> Iterator[Phrase]:
        """Runs of words in capitals, such as ORDER BY, whatever the tagger has made of them."""
        words, start = self._tree.words, 0
        for is_upper, run in groupby(words, lambda w: w.isupper() and w.isalpha() and len(w) > 1):
            end = start + len(list(run))
            if is_upper and 1 < end - start <= min(MOST_KEYWORDS, len(words) - 1):
                yield Phrase(start, end, True)
            start = end

    def _is_modifier(self, token: int) -> bool:
        return self._tree.deps[token] in MODIFIER_LABELS and self._tree.heads[token] > token

    def _starts(self, first: int) -> list[int]:
        starts: list[int] = []
        while first and len(starts) < MOST_MODIFIERS:
            if not self._modifies(before := self._start_of_word(first), first):
                break
            starts.append(first := before)
        return starts

    def _ends(self, head: int, end: int) -> Iterator[int]:
        """Where it ends with a modifier after it: "accounts payable", "return on equity"."""
        tree = self._tree
        if end >= len(tree.words) or tree.heads[end] != head:
            return
        if tree.words[end].lower() in PREPOSITIONS_IN_PHRASES:
            end += 2 if tuple(tree.words[end + 1 : end + 2]) == ("the",) else 1
            for _ in range(MOST_WORDS_AFTER_PREPOSITION):
                if end >= len(tree.words) or not self._may_classify(end):
                    return
                end = self._end_of_word(end)
                if tree.tags[end - 1] in NOUN_TAGS and not self._is_modifier(end - 1):
                    yield end
                    return
        elif tree.tags[end] == "JJ" and self._may_classify(end) and not tree.children[end]:
            yield end + 1

    def _start_of_word(self, end: int) -> int:
        start = end - 1
        while start in self._joined:
            start -= 1
        return start

    def _end_of_word(self, start: int) -> int:
        end = start + 1
        while end in self._joined:
            end += 1
        return end

    def _may_classify(self, token: int) -> bool:
        word = self._tree.words[token]
        is_coined = token + 1 in self._joined or bool(SYMBOL_WORD.fullmatch(word))
        return is_coined or (
            self._tree.tags[token] in MODIFIER_TAGS
            and word[0].isalpha()
            and not ("/" in word or word.endswith("."))
            and word.lower() not in NOT_CLASSIFYING
        )

    def _modifies(self, start: int, end: int) -> bool:
        if not (self._tree.spaces[end - 1] and self._may_classify(start)):
            return False
        if end - start == 1:
            return self._is_modifier(start)
        # A number makes "5G" and "64-bit", but "10-20" is a range.
        return self._tree.words[end - 1][0].isalpha() or self._tree.words[start][0].isalpha()


def is_hyphen(tree: Tree, token: int) -> bool:
    """Whether this token joins two parts of one written word."""
    return (
        0 < token < len(tree.words) - 1
        and tree.words[token] == "-"
        and not (tree.spaces[token] or tree.spaces[token - 1])
        and tree.words[token - 1][0].isalnum()
        and tree.words[token + 1][0].isalnum()
    )
