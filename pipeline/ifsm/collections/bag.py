"""Collections as users give them, and as node ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged
from ifsm.base.errors import InputError, at, choose
from ifsm.base.notices import warn
from ifsm.files.frames import as_collection
from ifsm.files.rows import as_name
from ifsm.hierarchy.names import MOST_NAMES_SHOWN, NamedDag
from ifsm.hierarchy.values import as_count, as_weight


@dataclass(frozen=True)
class Bag:
    """A collection whose elements have amounts, such as kilograms or spend.

    An amount is shared by the element's copies, and multiplies the element's own weight. Without
    one, each copy amounts to 1. An element that has only an amount has one copy.

    >>> tree = ifsm.Hierarchy.from_paths(["fruit/apple", "dairy/milk"])
    >>> basket = ifsm.Bag({"apple": 6, "milk": 1}, amounts={"apple": 3.0, "milk": 1.0})
    >>> tree.similarity(basket, ["apple"], measure="ogm")
    0.75
    """

    counts: Mapping[Any, int] | Iterable[Any] = ()
    amounts: Mapping[Any, float] = field(default_factory=dict)


class NamedBags(dict[str, Bag]):
    """{id: Bag}, with the `names` that a file gives its collections, by id."""

    def __init__(self, bags: Mapping[str, Bag] | None = None) -> None:
        super().__init__(bags or {})
        self.names: dict[str, str] = {}


BagLike = Bag | Mapping[Any, int] | Iterable[Any] | int
"""Elements with repeats, {element: count}, a `Bag`, or a single element."""


@dataclass(frozen=True, eq=False)
class Entries:
    """Collections as node ids, before the elements' weights are known."""

    elements: Ragged
    counts: Ints
    amounts: Floats
    """The amount of one copy."""
    skipped: Counter[str]
    """The copies of each element that the hierarchy lacks."""

    def __add__(self, other: "Entries") -> "Entries":
        ours, theirs = self.elements, other.elements
        offsets = np.append(ours.offsets, ours.offsets[-1] + theirs.offsets[1:])
        return Entries(
            Ragged(offsets, np.append(ours.values, theirs.values)),
            np.append(self.counts, other.counts),
            np.append(self.amounts, other.amounts),
            self.skipped + other.skipped,
        )

    def bag(self, row: int, hierarchy: NamedDag) -> Bag:
        span = self.elements.span(row)
        names = [hierarchy.names[node] for node in self.elements.values[span].tolist()]
        counts, amounts = self.counts[span], self.counts[span] * self.amounts[span]
        return Bag(*(dict(zip(names, own.tolist(), strict=True)) for own in (counts, amounts)))


def skips_unknown(unknown: str) -> bool:
    return choose("value of unknown", unknown, {"error": False, "raise": False, "skip": True})


def resolve(
    hierarchy: NamedDag, bags: Iterable[BagLike], unknown: str, ids: Sequence[Any] | None = None
) -> Entries:
    """Look up every element. Spellings of one node are merged; `ids` name the bags in errors."""
    skip = skips_unknown(unknown)
    node_of: dict[Any, int] = {}
    skipped: Counter[str] = Counter()
    offsets, nodes, counts, amounts = [0], list[int](), list[int](), list[float]()
    for number, bag in enumerate(bags):
        entry_of: dict[int, int] = {}
        with nullcontext() if ids is None else at(f"Collection {ids[number]!r}"):
            for element, count, amount in _items(bag):
                if element not in node_of:
                    found = hierarchy.lookup.find(element)
                    is_settled = len(found) == 1 or (skip and not found)
                    node_of[element] = (*found, -1)[0] if is_settled else hierarchy.node(element)
                if (node := node_of[element]) < 0:
                    skipped[as_name(element)] += count
                elif (entry := entry_of.setdefault(node, len(nodes))) == len(nodes):
                    nodes.append(node)
                    counts.append(count)
                    amounts.append(amount)
                else:
                    counts[entry] += count
                    amounts[entry] += amount
        offsets.append(len(nodes))
    if skipped:
        warn(f"Skipped {skipped.total():,} element(s) that the hierarchy lacks: {listed(skipped)}.")
    copies = np.array(counts, np.int64)
    elements = Ragged(np.array(offsets), np.array(nodes, np.int64))
    return Entries(elements, copies, np.array(amounts) / copies, skipped)


def listed(names: Iterable[Any]) -> str:
    names = list(names)
    more = f" and {len(names) - MOST_NAMES_SHOWN:,} more" if len(names) > MOST_NAMES_SHOWN else ""
    return ", ".join(map(repr, names[:MOST_NAMES_SHOWN])) + more


def is_single(bag: object) -> bool:
    return isinstance(bag, str) or not isinstance(bag, Bag | Iterable)


def _items(bag: Any) -> Iterator[tuple[Any, int, float]]:
    """Each element that has copies, with its count and its whole amount."""
    counts, amounts = (bag.counts, bag.amounts) if isinstance(bag, Bag) else (bag, {})
    counts = as_collection(counts)
    amounts = dict(amounts.items())
    if is_single(counts):
        counts = {} if counts is None else {counts: 1}
    elif not isinstance(counts, Mapping):
        elements = [tuple(item) if isinstance(item, list) else item for item in counts]
        try:
            counts = Counter(elements)
        except TypeError as error:
            raise InputError(f"An element must be a name, an id or a path ({error}).") from None
    for element, given in {**dict.fromkeys(amounts, 1), **counts}.items():
        if count := as_count(given, element):
            amount = as_weight(amounts[element], element, "amount") if element in amounts else count
            yield element, count, amount
