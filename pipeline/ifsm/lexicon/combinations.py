"""Which words go with which, and how often: in a corpus's grammar, or in a dictionary's entries."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ifsm.base.arrays import Ints, Ragged, Strings, found_at, offsets_of, ranges, run_starts

# The two sides of a relation. A verb is the head of its object, and a noun that of its adjective.
HEAD, DEPENDENT = 0, 1
NO_SLOT = -1


@dataclass(frozen=True, eq=False)
class Combinations:
    """A slot is one side of a relation. A row is a word in a slot, and the last row is empty."""

    relations: Strings
    keys: Ints
    """The word and slot of each row but the last, sorted, as `word << 16 | slot`."""
    partners: Ragged
    """The words on the other side, the commonest first."""
    counts: Ints
    examples: Ints
    """Where each combination can be read: a sentence of a corpus, or a concept's entry."""
    totals: Ints
    """The sum of each row's counts."""
    slot_totals: Ints

    @classmethod
    def of(
        cls,
        relations: Iterable[str],
        words: Ints,
        slots: Ints,
        partners: Ints,
        counts: Ints,
        examples: Ints,
    ) -> Self:
        """From distinct combinations, in any order."""
        names, keys = Strings.of(relations), words.astype(np.int64) << 16 | slots
        order = np.lexsort((partners, -counts.astype(np.int64), keys))
        # A table of triples may state any count.
        fits = counts.max(initial=0) <= np.iinfo(np.int32).max
        keys, counts = keys[order], counts[order].astype(np.int32 if fits else np.int64)
        offsets = np.append(run_starts(keys), [len(keys)] * 2)
        return cls(
            names,
            keys[offsets[:-2]],
            Ragged(offsets, partners[order].astype(np.int32)),
            counts,
            examples[order].astype(np.int32),
            np.diff(offsets_of(counts)[offsets]),
            np.bincount(slots[order], counts, 2 * len(names)).astype(np.int64),
        )

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.relations)}

    def slot(self, relation: str, side: int) -> int:
        return 2 * self._codes[relation] + side if relation in self._codes else NO_SLOT

    def rows(self, words: Ints, slots: Ints | int) -> Ints:
        return found_at(self.keys, words.astype(np.int64) << 16 | slots)

    def rows_of(self, word: int) -> Ints:
        return np.arange(*np.searchsorted(self.keys, [word << 16, word + 1 << 16]))

    def slots_of(self, rows: Ints) -> Ints:
        return self.keys[rows] & 0xFFFF

    def total_in(self, slot: int) -> int:
        return 0 if slot == NO_SLOT else int(self.slot_totals[slot])

    def commonest(self, rows: Ints, top: int) -> tuple[Ints, Ints]:
        """As `Ragged.entries`, for the first `top` partners of each row."""
        starts = self.partners.offsets[rows]
        lengths = (self.partners.offsets[rows + 1] - starts).clip(max=top)
        return np.repeat(np.arange(len(rows)), lengths), ranges(starts, lengths)

    def entry(self, row: Ints, partner: Ints) -> Ints:
        """For one row and one partner: its index in `counts`, or nothing."""
        entries = self.partners.entries(row)[1]
        found: Ints = entries[self.partners.values[entries] == partner]
        return found

    def count(self, rows: Ints, partners: Ints) -> Ints:
        """How often each row has the partner beside it."""
        distinct, place = np.unique(rows, return_inverse=True)
        row, entry = self.partners.entries(distinct)
        known = row << 32 | self.partners.values[entry]
        order = np.argsort(known)
        found = found_at(known[order], place << 32 | partners)
        counts: Ints = np.append(self.counts[entry[order]], 0)[found]
        return counts
