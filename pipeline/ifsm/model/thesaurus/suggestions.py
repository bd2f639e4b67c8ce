"""The relations that the model itself finds. Each term's are kept in the cache, without text."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ifsm.base import digests
from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError
from ifsm.model.links import NONE, Link
from ifsm.model.parts import Parts
from ifsm.model.relations.candidates import PairFinder
from ifsm.model.relations.classifier import (
    INVERTED,
    JUDGED,
    OUTCOMES,
    PLAIN,
    chances,
    fitted_weights,
    signs_of_judge,
)
from ifsm.model.relations.evidence import EvidenceFinder
from ifsm.model.relations.signs import SignReader
from ifsm.model.relations.stated import statements, stating_sentences
from ifsm.neural.memo import Memo
from ifsm.store.arrays import Uses
from ifsm.store.manifest import Manifest

# The confidence that each relation needs to be listed. A wrong synonym is mostly a near one. Most
# candidates are related somehow, so that is said only if it is nearly certain.
LEAST_CONFIDENCE = {
    "synonym": 0.5,
    **dict.fromkeys(("broader", "narrower", "sibling", "opposite"), 0.6),
    "related": 0.85,
    NONE: np.inf,
}
# The judge is slow, so it sees a pair only if the other signs give a relation this chance.
WORTH_JUDGING = 0.2
PAIRS_AT_ONCE = 30_000
RELATED, UNRELATED = map(OUTCOMES.index, ("related", NONE))
_LEAST = np.array([LEAST_CONFIDENCE[name] for name in OUTCOMES], np.float32)
ROW = np.dtype(
    [("term", "i4"), ("other", "i4"), ("outcome", "i1"), ("confidence", "f4"), ("sentence", "i4")]
)

Rows = NDArray[np.void]


class Suggester:
    def __init__(
        self,
        parts: Parts,
        uses: Uses | None,
        manifest: Manifest,
        weights: Mapping[str, Any] | None = None,
    ) -> None:
        self._parts, self._uses, self._weights = parts, uses, weights or fitted_weights()
        self._judge, self._lock = manifest.config["judge"]["model"], Lock()
        self._finder, self._evidence = PairFinder(parts), EvidenceFinder(parts)
        self._reader = SignReader(parts, uses)
        files = {name: record.files for name, record in manifest.stages.items()}
        config = {**manifest.config, "thesaurus": None}
        self._memo = Memo(
            "relations", digests.of_value([version("ifsm-pipeline"), self._weights, files, config])
        )

    def around(self, terms: Sequence[int]) -> list[Link]:
        self._require_words(terms)
        keys = {term: term.to_bytes(4) for term in terms}
        known = self._memo.read(list(keys.values()))
        if new := [term for term, key in keys.items() if key not in known]:
            rows = self._decided(np.array(new), None)
            rows = rows[rows["confidence"] >= _LEAST[rows["outcome"]]]
            rows = np.sort(rows, order=["term", "other"])
            starts, ends = (np.searchsorted(rows["term"], new, side) for side in ("left", "right"))
            found = {
                keys[t]: rows[i:j].tobytes() for t, i, j in zip(new, starts, ends, strict=True)
            }
            self._memo.write(found)
            known |= found
        rows = np.frombuffer(b"".join(map(known.__getitem__, keys.values())), ROW)
        return _links(rows)

    def between(self, term: int, other: int) -> Link:
        self._require_words([term, other])
        return _links(self._decided(np.array([term]), other))[0]

    def evidence(self, link: Link) -> str:
        return self._evidence.of(link.term, link.other, link.relation, link.sentence)

    def _decided(self, terms: Ints, other: int | None) -> Rows:
        """The candidates of `terms`, or one with `other`, and then each in the other order."""
        with self._lock:
            stated = statements(self._parts, self._uses, terms)
            a, b = (terms, np.array([other])) if other else self._finder.pairs(terms, stated)
            found = np.zeros((len(a), len(OUTCOMES)))
            for start in range(0, len(a), PAIRS_AT_ONCE):
                some = slice(start, start + PAIRS_AT_ONCE)
                found[some] = self._chances(a[some], b[some], stated)
        outcomes, confidences = decided(found)
        rows = np.zeros(2 * len(a), ROW)
        rows["term"], rows["other"] = np.append(a, b), np.append(b, a)
        rows["outcome"] = np.append(outcomes, np.take(INVERTED, outcomes))
        rows["confidence"] = np.tile(confidences, 2)
        sentences = stating_sentences(self._parts, stated, a, b, np.take(OUTCOMES, outcomes))
        rows["sentence"] = np.tile(sentences, 2)
        return rows

    def _chances(self, a: Ints, b: Ints, stated: pl.DataFrame) -> Floats:
        first, second = np.append(a, b), np.append(b, a)
        signs = self._reader.signs(first, second, stated)
        found = chances(self._weights[PLAIN], signs)
        is_worth = found[:, :RELATED].max(axis=1) >= WORTH_JUDGING
        if self._judge and is_worth.any():
            both = np.tile(is_worth, 2)
            signs = {name: own[both] for name, own in signs.items()}
            signs |= signs_of_judge(self._judge, self._reader.texts(first[both], second[both]))
            found[is_worth] = chances(self._weights[JUDGED], signs)
        found[self._reader.are_given_as_synonyms(a, b)] = np.equal(OUTCOMES, "synonym")
        return found

    def _require_words(self, terms: Sequence[int]) -> None:
        vocabulary = self._parts.vocabulary
        for term in (term for term in terms if term < vocabulary.concepts):
            raise InputError(
                f"{vocabulary.name(term)} is a synset. Relations hold between words and phrases."
            )


def decided(found: Floats) -> tuple[Ints, Floats]:
    """Each row's outcome and its confidence. Where the kind is in doubt, a pair is just related."""
    best, any_relation = found[:, :RELATED].argmax(axis=1), 1 - found[:, UNRELATED]
    chance = found[np.arange(len(found)), best]
    cases = [chance >= _LEAST[best], any_relation > found[:, UNRELATED]]
    return (
        np.select(cases, [best, RELATED], UNRELATED),
        np.select(cases, [chance, any_relation], found[:, UNRELATED]),
    )


def _links(rows: Rows) -> list[Link]:
    return [
        Link(term, other, OUTCOMES[outcome], round(confidence, 3), sentence)
        for term, other, outcome, confidence, sentence in rows.tolist()
    ]
