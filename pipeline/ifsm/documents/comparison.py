"""Two texts under `hybrid`, passage by passage, and why they score as they do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Strings
from ifsm.base.errors import choose
from ifsm.collections.explanation import Direction, Explanation
from ifsm.documents.differences import difference
from ifsm.documents.hits import best_matches, uses_in
from ifsm.documents.hybrid import FIRST_HITS, HYBRID, Hybrid, Query, rounded
from ifsm.documents.matches import WordMatch
from ifsm.documents.postings import Postings
from ifsm.measures.collections import SYMMETRIES, MeasureOptions

LENT = "words of the first hits"
ENCODER = "the encoder's likeness of the passages"
# Texts that differ in a telling detail keep a third of what their score has above this.
CAPPED_FROM, KEPT_ABOVE_CAP = 0.7, 1 / 3


@dataclass(frozen=True)
class HybridDirection(Direction):
    """The last of `matches` is the encoder's part, so that all their shares sum to the score."""

    words: float
    encoder: float
    """The two parts of the score."""
    passage: str
    """The one of the other text that matched best."""


@dataclass(frozen=True)
class HybridExplanation(Explanation):
    difference: str = ""
    """A negation, opposite, number or unit in which they differ, if that has lowered the score."""


class Side(NamedTuple):
    """A text's passages."""

    texts: Sequence[str]
    postings: Postings


def direction(hybrid: Hybrid, queries: Sequence[Query], own: Side, other: Side) -> HybridDirection:
    """Each passage takes its best match, and counts by its length."""
    rows: dict[tuple[str, str | None, str | None], WordMatch] = {}
    weights, encoder, cosine, best = own.postings.lengths.astype(float), 0.0, 0.0, []
    for query, weight in zip(queries, (weights / weights.sum()).tolist(), strict=True):
        scores = hybrid.scores(query, other.postings)
        best.append((weight * scores.max(), row := int(scores.argmax())))
        likeness = weight * float(hybrid.cosines(query, other.postings)[row])
        encoder, cosine = encoder + query.encoder_share * likeness, cosine + likeness
        for match in _matches(hybrid, query, other, row, weight):
            if earlier := rows.get(key := (match.element, match.match, match.ancestor)):
                sums = {n: vars(earlier)[n] + vars(match)[n] for n in ("count", "weight", "share")}
                theirs = tuple(dict.fromkeys(earlier.match_words + match.match_words))
                match = replace(earlier, **sums, match_words=theirs)
            rows[key] = match
    matches = sorted(rows.values(), key=lambda own: (own.ancestor == FIRST_HITS, -own.share))
    words, share = sum(own.share for own in matches), queries[0].encoder_share
    last = WordMatch(ENCODER, 1, share, ENCODER, ENCODER, cosine, encoder, (), ())
    score = float(rounded(np.array(words + encoder)))
    return HybridDirection(score, (*matches, last), words, encoder, other.texts[max(best)[1]])


def _matches(
    hybrid: Hybrid, query: Query, other: Side, row: int, weight: float
) -> Iterator[WordMatch]:
    found, text = list(best_matches(hybrid, query, other.postings, row)), other.texts[row]
    written: dict[str, dict[str, None]] = {}
    for stem, (start, end) in uses_in(text, {like.stem for _, like, _ in found if like}):
        written.setdefault(stem, {})[text[start:end]] = None
    for wanted, like, share in found:
        own = wanted.stem, wanted.uses, weight * wanted.share
        theirs = tuple(written[like.stem]) if like else ()
        if like and like.kind == FIRST_HITS:
            yield WordMatch(LENT, *own[1:], LENT, FIRST_HITS, 1, weight * share, (), theirs[:1])
        elif like:
            yield WordMatch(
                *own, like.stem, like.kind, like.leafsim, weight * share, wanted.written, theirs
            )
        elif wanted.uses:
            yield WordMatch(*own, None, None, 0.0, 0.0, wanted.written, ())


def symmetry_in(options: MeasureOptions, default: str) -> str:
    return choose("symmetry", options.get("symmetry") or default, {own: own for own in SYMMETRIES})


def duplicates_among(
    close: Iterable[tuple[int, int, float, float]], texts: Strings, least: float, symmetry: str
) -> dict[tuple[int, int], float]:
    """Without a symmetry, either direction makes a pair."""
    both, pairs = SYMMETRIES["max" if symmetry == "none" else symmetry], {}
    for a, b, forward, backward in close:
        score = float(both(np.array(forward), np.array(backward)))
        if score >= least and not difference(texts[a], texts[b]):
            pairs[a, b] = score
    return pairs


def combined(
    forward: float, backward: float, symmetry: str, first: str, second: str
) -> tuple[float, str]:
    """The score of both directions, and any difference that has lowered it."""
    score = float(SYMMETRIES[symmetry](np.array(forward), np.array(backward)))
    found = difference(first, second) if score > CAPPED_FROM and symmetry != "none" else ""
    return (CAPPED_FROM + KEPT_ABOVE_CAP * (score - CAPPED_FROM) if found else score), found


def explained(
    forward: HybridDirection, backward: HybridDirection, symmetry: str, first: str, second: str
) -> HybridExplanation:
    score, found = combined(forward.score, backward.score, symmetry, first, second)
    return HybridExplanation(HYBRID, score, forward, backward, {}, found)
