"""Why two collections score as they do."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.hierarchy.dag import ROOT
from ifsm.hierarchy.names import NamedDag
from ifsm.measures import gcsm, simgic, traditional
from ifsm.measures.alignment import Alignment
from ifsm.measures.bags import Bags
from ifsm.measures.bgm import best_matching
from ifsm.measures.collections import BEST_MATCH_MEASURES, GENEALOGY_MEASURES, Measure
from ifsm.measures.concepts import common_ancestors
from ifsm.measures.elements import Elements
from ifsm.measures.likelihood import log_ratios
from ifsm.measures.rgm import importance

TABLE_MEASURES = (*BEST_MATCH_MEASURES, "likelihood")


@dataclass(frozen=True)
class Match:
    """Copies of one element and what they were matched with. BGM may split an element's copies."""

    element: str
    count: int
    weight: float
    match: str | None
    """None if nothing in the other collection is similar."""
    ancestor: str | None
    """Their lowest common ancestor."""
    leafsim: float
    """depth(ancestor) / depth(element), before any discount."""
    share: float
    """What these copies add to the score."""


@dataclass(frozen=True)
class Direction:
    score: float
    matches: tuple[Match, ...]
    """Largest share first. The shares sum to the score."""


@dataclass(frozen=True)
class Explanation:
    measure: str
    score: float
    """Both directions, combined by the chosen symmetry."""
    forward: Direction
    backward: Direction
    skipped: dict[str, int]
    """The copies of each element that was left out as unknown."""

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("collection_explanation", explanation=self)


# A source entry, its copies, the target's entry and place (or -1 for none), and the share.
_Part = tuple[int, int, int, int, float]


def explain(
    hierarchy: NamedDag, measure: Measure, first: Bags, second: Bags, skipped: Counter[str]
) -> Explanation:
    directed = replace(measure, symmetry="none")
    forward = _direction(hierarchy, directed, first, second)
    backward = _direction(hierarchy, directed, second, first)
    score = float(measure.scores(first, second)[0])
    return Explanation(measure.name, score, forward, backward, dict(skipped))


def _direction(hierarchy: NamedDag, measure: Measure, source: Bags, target: Bags) -> Direction:
    score = float(measure.scores(source, target)[0])
    only = np.zeros(1, np.int64)
    aligned = Alignment(source, target, only, only)
    if measure.needs_matching:
        parts = _assigned(aligned, measure)
    elif measure.name in TABLE_MEASURES:
        parts = _by_table(aligned, measure)
    else:
        shares = _shares(aligned, measure, score).tolist()
        parts = (_nearest(aligned, entry, share) for entry, share in enumerate(shares))

    names, ours, theirs = hierarchy.names, source.elements.values, target.elements.values
    uses_hierarchy = measure.name in (*GENEALOGY_MEASURES, *TABLE_MEASURES, "gcsm", "simgic")
    matches = []
    for entry, copies, match, place, share in parts:
        found = match >= 0 and (uses_hierarchy or ours[entry] == theirs[match])
        matches.append(
            Match(
                element=names[ours[entry]],
                count=copies,
                weight=float(source.weights[entry]),
                match=names[theirs[match]] if found else None,
                ancestor=names[target.trees.nodes.values[place]] if found else None,
                leafsim=_leafsim(aligned, entry, place) if found else 0.0,
                share=share,
            )
        )
    return Direction(score, tuple(sorted(matches, key=lambda row: (-row.share, row.element))))


def _leafsim(aligned: Alignment, entry: int, place: int) -> float:
    ours, ancestor = aligned.sources.trees, aligned.targets.trees.nodes.values[place]
    is_there = ours.nodes.values[ours.above[entry]] == ancestor
    return float(ours.leafsims[ours.above.span(entry)][is_there][0])


def _shares(aligned: Alignment, measure: Measure, score: float) -> Floats:
    source, target = aligned.sources, aligned.targets
    if measure.name == "gcsm":
        return gcsm.element_shares(source, target)
    if measure.name == "simgic":
        return simgic.element_shares(source, target, score)
    if measure.name == "rgm":
        return importance(aligned, measure.power) * aligned.leafsims
    if measure.name in GENEALOGY_MEASURES:
        return source.masses / float(source.totals[0]) * aligned.leafsims
    return traditional.element_shares(measure.name, source, target, score)


def _nearest(aligned: Alignment, entry: int, share: float) -> _Part:
    """All of an entry's copies, with the match that lies nearest under its best ancestor."""
    trees, copies = aligned.sources.trees, int(aligned.sources.counts[entry])
    if aligned.leafsims[entry] == 0:
        return entry, copies, -1, -1, share
    twins = aligned.twins[trees.above[entry]]
    is_best = (twins >= 0) & (trees.leafsims[trees.above.span(entry)] == aligned.leafsims[entry])
    place = int(twins[is_best][-1])
    return entry, copies, int(aligned.targets.trees.below[place][0]), place, share


def _by_table(aligned: Alignment, measure: Measure) -> Iterator[_Part]:
    """Each entry with the element that the measure itself rates highest."""
    source, target = aligned.sources, aligned.targets
    elements = target.derived(Elements)
    for block in elements.blocks(source):
        nodes, masses = source.elements.values[block], source.masses[block]
        table = measure.table(nodes, target)[:, elements.of_entry]
        matches = table.argmax(axis=1)
        if measure.name == "likelihood":
            shares = masses * log_ratios(nodes, target)[0]
        else:
            shares = masses * table.max(axis=1) / source.totals[0]
        ancestors, _ = common_ancestors(
            source.dag, source.depth, nodes, target.elements.values[matches]
        )
        place_of = {node: place for place, node in enumerate(target.trees.nodes.values.tolist())}
        found = zip(matches.tolist(), ancestors.tolist(), shares.tolist(), strict=True)
        for entry, (match, ancestor, share) in enumerate(found, block.start):
            is_related = ancestor != ROOT or nodes[entry - block.start] == ROOT
            yield (
                entry,
                int(source.counts[entry]),
                match if is_related else -1,
                place_of[ancestor],
                share,
            )


def _assigned(aligned: Alignment, measure: Measure) -> Iterator[_Part]:
    """The copies that each supplier sent along each edge, divided among the supplier's elements."""
    matching = best_matching(aligned, measure.beta, measure.skew)
    left = matching.copies.tolist()
    shares = (matching.gains / aligned.sources.totals[0]).tolist()
    edges: defaultdict[int, deque[int]] = defaultdict(deque)
    for edge in np.flatnonzero(matching.copies).tolist():
        edges[int(matching.suppliers[edge])].append(edge)
    for entry, supplier in enumerate(matching.supplier_of_slot.tolist()):
        if supplier < 0:
            yield _nearest(aligned, entry, 0.0)
            continue
        wanted = int(aligned.sources.counts[entry])
        while wanted:
            edge = edges[supplier][0]
            copies = min(wanted, left[edge])
            match, place = int(matching.matches[edge]), int(matching.ancestors[edge])
            yield entry, copies, match, place, copies * shares[edge]
            wanted -= copies
            left[edge] -= copies
            if not left[edge]:
                edges[supplier].popleft()
