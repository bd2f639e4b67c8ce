"""A map of a corpus's key terms: clusters as islands, with alike ones near each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage, to_tree

from ifsm.base.arrays import Floats
from ifsm.model.key_terms import Term
from ifsm.model.parts import Parts

MOST_MEMBERS = 8
FEWEST_MEMBERS = 2
MOST_CLUSTERS = 20
# The mean score within a cluster, and that between two which are joined by a line.
LEAST_COHESION = 0.13
LEAST_LINK = 0.07
UNLIKE = 0.01
# In the units of the picture.
WIDTH, PADDING, GAP, LINE_WIDTH = 1120, 14, 26, 190
SIZES = (13, 23)
LINE_HEIGHT = 1.35
WIDTH_OF_LETTER = {**dict.fromkeys("iljtfr .-'I", 0.36), **dict.fromkeys("mwMW", 0.92)}


@dataclass
class Label:
    term: Term
    size: float
    x: float = 0
    y: float = 0
    """The middle of its baseline, from the middle of its island."""

    @property
    def width(self) -> float:
        letters = (WIDTH_OF_LETTER.get(c, 0.72 if c.isupper() else 0.6) for c in self.term.term)
        return self.size * sum(letters)


@dataclass
class Island:
    labels: list[Label]
    width: float = 0
    height: float = 0
    x: float = 0
    y: float = 0

    def overlaps(self, other: "Island") -> bool:
        return (
            abs(self.x - other.x) < (self.width + other.width) / 2 + GAP
            and abs(self.y - other.y) < (self.height + other.height) / 2 + GAP
        )


@dataclass
class TermMap:
    islands: list[Island] = field(default_factory=list)
    links: list[tuple[Island, Island]] = field(default_factory=list)
    view: tuple[float, float, float, float] = (0, 0, 1, 1)


def term_map(parts: Parts, terms: Sequence[tuple[int, Term]]) -> TermMap:
    if len(terms) < FEWEST_MEMBERS:
        return TermMap()
    numbers, (a, b) = np.array([number for number, _ in terms]), np.triu_indices(len(terms), 1)
    scores = np.eye(len(terms))
    scores[a, b] = scores[b, a] = parts.measure("ifsm")(numbers[a], numbers[b])
    tree = to_tree(linkage(-np.log((scores[a, b] + UNLIKE) / (1 + UNLIKE)).clip(max=0), "average"))
    # Terms come by keyness, so low numbers make a cluster matter.
    clusters = sorted(_clusters(tree, scores), key=lambda own: -sum(1 / (n + 10) for n in own))
    if not (clusters := clusters[:MOST_CLUSTERS]):
        return TermMap()
    counts = np.log([term.frequency for _, term in terms])
    sizes = np.interp(counts, (counts.min(), counts.max() + 1e-9), SIZES)
    islands = [_island([Label(terms[n][1], float(sizes[n])) for n in own]) for own in clusters]
    between = np.array([[scores[np.ix_(x, y)].mean() for y in clusters] for x in clusters])
    _place(islands, between)
    np.fill_diagonal(between, 0)
    nearest = {
        frozenset((n, int(row.argmax())))
        for n, row in enumerate(between)
        if row.max() >= LEAST_LINK
    }
    links = [
        (islands[x], islands[y])
        for x, y in combinations(range(len(islands)), 2)
        if {x, y} in nearest
    ]
    top = min(island.y - island.height / 2 for island in islands) - GAP / 2
    bottom = max(island.y + island.height / 2 for island in islands) + GAP / 2
    return TermMap(islands, links, (-WIDTH / 2, top, WIDTH, bottom - top))


def _clusters(node: Any, scores: Floats) -> Iterator[list[int]]:
    """The largest branches that are small and alike enough."""
    if node.count < FEWEST_MEMBERS:
        return
    members = sorted(node.pre_order())
    cohesion = (scores[np.ix_(members, members)].sum() - node.count) / (
        node.count * (node.count - 1)
    )
    if node.count <= MOST_MEMBERS and cohesion >= LEAST_COHESION:
        yield members
    else:
        yield from _clusters(node.left, scores)
        yield from _clusters(node.right, scores)


def _island(labels: list[Label]) -> Island:
    def width(line: list[Label]) -> float:
        return sum(label.width for label in line) + PADDING * (len(line) - 1)

    lines: list[list[Label]] = [[]]
    for label in labels:
        if lines[-1] and width([*lines[-1], label]) > LINE_WIDTH:
            lines.append([])
        lines[-1].append(label)
    heights = [LINE_HEIGHT * max(label.size for label in line) for line in lines]
    y = -sum(heights) / 2
    for line, height in zip(lines, heights, strict=True):
        x, y = -width(line) / 2, y + height
        for label in line:
            label.x, label.y = x + label.width / 2, y - height / 4
            x += label.width + PADDING
    return Island(labels, max(map(width, lines)) + 2 * PADDING, sum(heights) + 1.5 * PADDING)


def _place(islands: list[Island], between: Floats) -> None:
    """By classical scaling. Each then takes the free spot that is nearest to its own."""
    squares = np.log(between + UNLIKE) ** 2 * (1 - np.eye(len(islands)))
    centring = np.eye(len(islands)) - 1 / len(islands)
    axes = np.linalg.eigh(-centring @ squares @ centring)[1]
    wanted = np.pad(axes[:, ::-1], ((0, 0), (0, 1)))[:, :2]
    # Ranks spread the islands evenly.
    wanted = (wanted.argsort(axis=0).argsort(axis=0) + 0.5) / len(islands) - 0.5
    area = sum((island.width + GAP) * (island.height + GAP) for island in islands)
    wanted *= min(WIDTH, 2 * area**0.5) * 0.85, area / WIDTH
    for number, (island, (x, y)) in enumerate(zip(islands, wanted.tolist(), strict=True)):
        reach = max((WIDTH - island.width - GAP) / 2, 0)
        for step in count():
            radius, angle = 6 * step**0.5, 2.4 * step
            island.x = float(np.clip(x + 2 * radius * np.cos(angle), -reach, reach))
            island.y = y + radius * float(np.sin(angle))
            if not any(map(island.overlaps, islands[:number])):
                break
