"""Many parsed sentences as arrays over all their tokens, so that a rule reads them at once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count

import numpy as np

from ifsm.base.arrays import Flags, Ints, Ragged, Strings, offsets_of, ranges
from ifsm.english.grammar.trees import Tree


@dataclass(frozen=True, eq=False)
class Column:
    """A text for each token. Each distinct text is looked at only once."""

    values: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        code_of: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_of.__getitem__, texts), int)
        return cls(list(code_of), codes)

    def are(self, *texts: str | Collection[str]) -> Flags:
        """Whether each is one of these texts, or in one of these sets."""
        wanted = chain.from_iterable([own] if isinstance(own, str) else own for own in texts)
        is_wanted = np.zeros(len(self.values) + 1, bool)
        is_wanted[[self._code_of.get(text, -1) for text in wanted]] = True
        return is_wanted[self.codes]

    def test(self, question: Callable[[str], object]) -> Flags:
        found: Flags = np.fromiter(map(bool, map(question, self.values)), bool)[self.codes]
        return found

    def changed(self, change: Callable[[str], str]) -> "Column":
        new = Column.of(map(change, self.values))
        return Column(new.values, new.codes[self.codes])

    def take(self, tokens: Ints) -> list[str]:
        return list(map(self.values.__getitem__, self.codes[tokens].tolist()))

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return dict(zip(self.values, range(len(self.values)), strict=True))


class Forest:
    """Tokens count through all sentences. Tags are Penn's, and labels are spaCy's English ones."""

    def __init__(
        self, lengths: Ints, words: Column, tags: Column, deps: Column, heads: Ints, spaces: Flags
    ) -> None:
        """Each of the given `heads` counts from the start of its sentence."""
        self.words, self.tags, self.deps, self.spaces = words, tags, deps, spaces
        self.offsets, self.tokens = offsets_of(lengths), np.arange(len(heads))
        self.sentence = np.repeat(np.arange(len(lengths)), lengths)
        self.first, self.end = self.offsets[self.sentence], self.offsets[self.sentence + 1]
        """Where each token's sentence starts, and where the next one does."""
        self.heads: Ints = self.first + heads
        self.is_root: Flags = self.heads == self.tokens
        dependents = np.flatnonzero(~self.is_root)
        self.children = Ragged.from_pairs(self.heads[dependents], dependents, len(heads))
        self.has_children: Flags = self.children.lengths > 0
        self.below = cache(self._below)

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> "Forest":
        columns = [tree.columns() for tree in trees]
        *texts, heads, spaces = ([own for tree in columns for own in tree[n]] for n in range(5))
        words, tags, deps = map(Column.of, texts)
        lengths = np.array([len(tree.words) for tree in trees], int)
        return cls(lengths, words, tags, deps, np.array(heads, int), np.array(spaces, bool))

    def _below(self, *labels: str) -> Ragged:
        """Each token's dependents with these labels."""
        return self.children.only(self.deps.are(*labels)[self.children.values])

    def has(self, *labels: str) -> Flags:
        return self.has_child(self.deps.are(*labels))

    def has_child(self, chosen: Flags) -> Flags:
        found = np.zeros(len(chosen), bool)
        found[self.heads[chosen & ~self.is_root]] = True
        return found

    def at(self, step: int, flags: Flags) -> Flags:
        """The flag of the token so many steps on, or False beyond the sentence."""
        places = self.tokens + step
        found: Flags = (
            flags.take(places, mode="clip") & (self.first <= places) & (places < self.end)
        )
        return found

    def climbed(self, goes_up: Flags, most: int) -> Ints:
        """For each token, the first on its way to the root that does not go up."""
        reached, moving = self.tokens.copy(), np.flatnonzero(goes_up)
        for _ in range(most):
            reached[moving] = self.heads[reached[moving]]
            if not len(moving := moving[goes_up[reached[moving]]]):
                break
        return reached

    @cached_property
    def lower(self) -> Column:
        return self.words.changed(str.lower)

    @cached_property
    def initials(self) -> Column:
        return self.words.changed(lambda word: word[:1])

    def text(self, start: int, end: int) -> str:
        places = self._spaced.offsets
        return self._spaced.utf8[places[start] : places[end]].tobytes().decode().strip()

    def texts(self, starts: Ints, ends: Ints) -> Strings:
        """Each with any space after its last word."""
        places = self._spaced.offsets
        lengths = places[ends] - places[starts]
        return Strings(offsets_of(lengths), self._spaced.utf8[ranges(places[starts], lengths)])

    @cached_property
    def _spaced(self) -> Strings:
        words = Strings.of(f"{word} " for word in self.words.values)
        lengths = np.diff(words.offsets)[self.words.codes] - ~self.spaces
        starts = words.offsets[self.words.codes]
        return Strings(offsets_of(lengths), words.utf8[ranges(starts, lengths)])


def one_where(kept: Flags, values: Ints) -> Ragged:
    """Rows of one value, or of none."""
    return Ragged(offsets_of(kept), values[kept])


def either(condition: Flags, chosen: Ragged, other: Ragged) -> Ragged:
    """As `np.where`, for rows."""
    both = Ragged(
        np.append(chosen.offsets, chosen.offsets[-1] + other.offsets[1:]),
        np.append(chosen.values, other.values),
    )
    return both.take(np.arange(len(chosen)) + len(chosen) * ~condition)


def first_filled(chosen: Ragged, other: Ragged) -> Ragged:
    return either(chosen.lengths > 0, chosen, other)


def followed(first: Ragged, second: Ragged) -> Ragged:
    """Each value of `first` gives way to its row in `second`."""
    rows = second.take(first.values)
    return Ragged(rows.offsets[first.offsets], rows.values)


def product(first: Ragged, second: Ragged) -> tuple[Ints, Ints, Ints]:
    """Each row, with each value of it in `first` and each in `second`."""
    rows = first.rows
    entry, other = second.entries(rows)
    return rows[entry], first.values[entry], second.values[other]
