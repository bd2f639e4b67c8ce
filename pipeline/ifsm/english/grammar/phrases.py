"""The stretches of a sentence that may be terms, such as "foreign key" or "quality of life"."""

from collections.abc import Sequence

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.english.function_words import FUNCTION_WORDS, PREPOSITIONS_IN_PHRASES
from ifsm.english.grammar.forest import Forest
from ifsm.english.grammar.symbols import SYMBOL_WORD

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


NONE = -1


class PhraseFinder:
    """It gives phrases as four rows: a number, the start, the end, and whether it is free.

    A free phrase stands alone, and is not part of a longer one.
    """

    def __init__(self, forest: Forest, symbol_words: Sequence[range]) -> None:
        self._forest, tokens, every = forest, forest.tokens, np.arange(len(forest.tokens) + 1)
        # The tokens that go on with the written word before them. The end of all never does.
        self._joined = joined = np.zeros(len(every), bool)
        joined[[token for span in symbol_words for token in span[1:]]] = True
        hyphens = np.flatnonzero(_is_hyphen(forest))
        joined[hyphens] = joined[hyphens + 1] = True
        self._start_of_word = np.maximum.accumulate(np.where(joined, 0, every))
        self._end_of_word = np.minimum.accumulate(np.where(joined, len(tokens), every)[:0:-1])[::-1]
        self._is_modifier = forest.deps.are(MODIFIER_LABELS) & (forest.heads > tokens)
        is_coined = joined[1:] | forest.words.test(SYMBOL_WORD.fullmatch)
        is_plain = forest.words.test(lambda w: w[:1].isalpha() and "/" not in w and w[-1] != ".")
        is_plain &= forest.tags.are(MODIFIER_TAGS) & ~forest.lower.are(NOT_CLASSIFYING)
        self._may_classify = is_coined | is_plain
        self._modifier = np.append(self._modifiers(), NONE)

    def is_part_of_word(self, starts: Ints, ends: Ints) -> Flags:
        return self._joined[starts] | self._joined[ends]

    def is_free(self, heads: Ints, starts: Ints, ends: Ints) -> Flags:
        """Whether each noun is a whole noun phrase, without modifiers of its own."""
        is_alone = ~self._is_modifier[heads] & ~self.is_part_of_word(starts, ends)
        return np.asarray(is_alone & (self._modifier[starts] == NONE))

    def around(self, heads: Ints, starts: Ints, ends: Ints) -> Ints:
        """The phrases around some nouns, each with its noun's place among those."""
        first, last = self._start_of_word[starts], self._end_of_word[ends - 1]
        lefts, ends_here, above = [first], ~self._is_modifier[heads], self._forest.heads[heads]
        for _ in range(MOST_MODIFIERS):
            lefts.append(self._modifier[lefts[-1]])
        is_longest = [*(left == NONE for left in lefts[1:]), np.ones(len(heads), bool)]
        # The "tree" of "tree-like" heads nothing.
        is_inside = ~ends_here | ((first <= above) & (above < last) & (above != heads))
        last = np.where((last > ends) & is_inside, NONE, last)
        right, numbers = (
            np.where(last == NONE, NONE, self._ends(heads, last)),
            np.arange(len(heads)),
        )
        options = [
            (numbers, left, last, ends_here & free)
            for left, free in zip(lefts, is_longest, strict=True)
        ]
        options += [(numbers, lefts[n], right, is_longest[n]) for n in (0, 1)]
        found = np.array(options).transpose(1, 2, 0).reshape(4, -1)
        is_noun = (found[1] == starts[found[0]]) & (found[2] == ends[found[0]])
        return np.asarray(found[:, (found[1:3] != NONE).all(axis=0) & ~is_noun])

    def keywords(self) -> tuple[Ints, Ints]:
        """The starts and ends of runs in capitals, such as ORDER BY, whatever their tags."""
        forest = self._forest
        is_upper = forest.words.test(lambda w: w.isupper() and w.isalpha() and len(w) > 1)
        starts = np.flatnonzero(is_upper & ~forest.at(-1, is_upper))
        ends = np.flatnonzero(is_upper & ~forest.at(1, is_upper)) + 1
        most = np.minimum(MOST_KEYWORDS, (forest.end - forest.first)[starts] - 1)
        is_keyword = (ends - starts > 1) & (ends - starts <= most)
        return starts[is_keyword], ends[is_keyword]

    def _modifiers(self) -> Ints:
        """Where the written word before each token starts, if it modifies."""
        forest, is_word = self._forest, self._forest.initials.test(str.isalpha)
        last = (forest.tokens - 1).clip(0)
        start = self._start_of_word[last]
        # A number makes "5G" and "64-bit", but "10-20" is a range.
        modifies = np.where(start == last, self._is_modifier[start], is_word[last] | is_word[start])
        return np.where(
            modifies & forest.at(-1, forest.spaces) & self._may_classify[start], start, NONE
        )

    def _ends(self, heads: Ints, ends: Ints) -> Ints:
        """Where each ends with a modifier after it: "accounts payable", "return on equity"."""
        forest, found = self._forest, np.full(len(heads), NONE)
        rows = np.flatnonzero(ends < forest.end[heads])
        rows = rows[forest.heads[ends[rows]] == heads[rows]]
        is_preposition, at = forest.lower.are(PREPOSITIONS_IN_PHRASES), ends[rows]
        is_adjective = (forest.tags.are("JJ") & self._may_classify & ~forest.has_children)[at]
        is_adjective &= ~is_preposition[at]
        found[rows[is_adjective]] = at[is_adjective] + 1
        rows, at = rows[is_preposition[at]], at[is_preposition[at]]
        at = at + 1 + forest.at(1, forest.words.are("the"))[at]
        is_noun = forest.tags.are(NOUN_TAGS) & ~self._is_modifier
        for _ in range(MOST_WORDS_AFTER_PREPOSITION):
            goes_on = (at < forest.end[heads[rows]]) & self._may_classify.take(at, mode="clip")
            rows, at = rows[goes_on], self._end_of_word[at[goes_on]]
            is_last = is_noun[at - 1]
            found[rows[is_last]] = at[is_last]
            rows, at = rows[~is_last], at[~is_last]
        return found


def _is_hyphen(forest: Forest) -> Flags:
    """Whether each token joins two parts of one written word."""
    is_piece, is_glued = forest.initials.test(str.isalnum), ~forest.spaces
    is_between = forest.at(-1, is_piece & is_glued) & forest.at(1, is_piece)
    return forest.words.are("-") & is_glued & is_between
