"""Section 4.6: each filtered triple gives a feature to the concepts that it was abstracted from.

A subject gets `ov` (the verb and object groups), an object `sv`, and a verb `so`.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, Strings, offsets_of, sums_by
from ifsm.base.sparse import Matrix, matrix_of, stacked, with_data
from ifsm.english.function_words import PREPOSITIONS
from ifsm.english.relations import shared_role
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import ReasonContext, Senses
from ifsm.features.source import CorpusSource
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.titles import titles_of_names
from ifsm.measures.association import rarity
from ifsm.store.arrays import SLOTS, Evidence, Features

if TYPE_CHECKING:
    import polars as pl

    from ifsm.features.run import Run

# For the holder of each slot: its role, and how the other two groups stand around a preposition.
_READINGS = {
    "SO": (("done by", "{}, to {}"), ("subject of", "{} {}"), ("object of", "{}, by {}")),
    "S": (("done by", "{}, @ {}"), ("subject of", "{} @ {}"), ("comes after", "{} @, said of {}")),
    "O": (("done to", "{}, @ {}"), ("object of", "{}, @ {}"), ("comes after", "{} {} @")),
}
READINGS = {
    f"{slot} in {kind}-{word}".removesuffix("-"): (role, form.replace("@", word))
    for kind, readings in _READINGS.items()
    for word in ([""] if kind == "SO" else PREPOSITIONS)
    for slot, (role, form) in zip(SLOTS, readings, strict=True)
}
# More than there can be of each.
TYPES, CONCEPTS = 2**8, 2**24


class Triples(CorpusSource):
    needs = ("expand", "filter")
    choices: ClassVar = {"weighting": ("idf", "entropy")}

    @classmethod
    def own_features(cls, run: "Run") -> OwnFeatures:
        keys, counts = _counts(run, len(run.lexicon.dag))
        by_entropy = run.maker.source.model_dump()["weighting"] == "entropy"
        worth = entropy_weights(counts) if by_entropy else rarity(counts)

        def finish(inherited: Matrix) -> Matrix:
            return with_data(inherited, np.log1p(inherited.data) * worth[inherited.indices])

        features = _features(keys, run.table("types")["name"].to_list(), run.lexicon)
        return OwnFeatures(counts, features, partial(_evidence, run, keys), finish)

    def key(self, relation: str, target: str) -> str:
        role, form = READINGS.get(relation, (relation, None))
        return super().key(role, form.format(*target.split(" ")) if form else target)

    def titles(self, numbers: Ints, lexicon: Lexicon) -> Sequence[str]:
        features = list(self.space.columns.take(numbers))
        names = list({name for _, target in features for name in target.split(" ")})
        title = dict(zip(names, titles_of_names(lexicon, names), strict=True))
        return [
            READINGS[own][1].format(*map(title.get, target.split(" ")))
            if own in READINGS
            else target
            for own, target in features
        ]

    def label(self, relation: str, title: str) -> str:
        return super().label(READINGS.get(relation, (relation,))[0], title)

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        role = READINGS.get(feature.relation, (feature.relation,))[0]
        return f"in triples, words like these {shared_role(role)[0]}"

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        """The title of a triple may hold commas itself."""
        return (title := super().named(context, feature, number)) and f"({title})"

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        has_root = not all(self.space.columns.targets[number].split(" "))
        return None if has_root else super().reason(context, feature, number, senses)


def _counts(run: "Run", concepts: int) -> tuple[Ints, Matrix]:
    """The features' sorted keys, and the frequency with which each concept has each."""
    import polars as pl

    from ifsm.base.partitions import in_ranges

    def holders() -> Iterator[pl.DataFrame]:
        for filtered in run.batches("filtered"):
            for slot in SLOTS:
                rows = filtered.select("frequency", key=_key(slot), concept=f"{slot}_senses")
                yield rows.explode("concept", empty_as_null=False)

    keys, columns = [], []
    for rows in in_ranges(holders(), pl.col("key"), run.scratch):
        own, feature = np.unique(rows["key"].to_numpy(), return_inverse=True)
        amounts = rows["concept"].to_numpy(), rows["frequency"].to_numpy()
        columns.append(matrix_of(feature, *amounts, (len(own), concepts)))
        keys.append(own)
    return np.concatenate(keys), stacked(columns).T.tocsr()


def _evidence(run: "Run", keys: Ints) -> Evidence:
    import polars as pl

    from ifsm.base.arrow import summed
    from ifsm.base.partitions import in_ranges
    from ifsm.store.surface import SurfaceTriples

    def supporters() -> Iterator[pl.DataFrame]:
        surface = run.arrays("expand", SurfaceTriples)
        for filtered in run.batches("filtered"):
            for column, slot in enumerate(SLOTS):
                rows = filtered.select("surface", key=_key(slot))
                rows = rows.explode("surface", empty_as_null=False).unique()
                own = rows["surface"].to_numpy()
                yield rows.with_columns(
                    frequency=surface.frequency[own],
                    sentence=surface.sentence[own],
                    word=surface.meant[own, column],
                )

    found = []
    for rows in in_ranges(supporters(), pl.col("key"), run.scratch):
        sums = summed([rows.unique(["key", "surface"]).lazy()], "key", "word")
        feature = np.searchsorted(keys, sums["key"].to_numpy()).astype(np.int32)
        columns = pl.col("word", "sentence").cast(pl.Int32), pl.col("frequency").cast(pl.Float32)
        found.append(sums.select(*columns, feature=feature))
    word, sentence, amount, feature = (column.to_numpy() for column in pl.concat(found))
    offsets = offsets_of(np.bincount(feature, minlength=len(keys)))
    return Evidence(Ragged(offsets, word), amount, sentence)


def _key(slot: str) -> "pl.Expr":
    """A feature is a triple with one slot left open: that slot, the type and the other groups."""
    import polars as pl

    key = pl.col("type").cast(pl.Int64) + SLOTS.index(slot) * TYPES
    for other in (other for other in SLOTS if other != slot):
        key = key * CONCEPTS + pl.col(other)
    return key


def _features(keys: Ints, types: Sequence[str], lexicon: Lexicon) -> Features:
    """The relation is the open slot and the type, and the target the other two groups."""
    relations = Strings.of(f"{slot} in {kind}" for slot in SLOTS for kind in types)
    slot, kind = np.divmod(keys // CONCEPTS**2, TYPES)
    first, second = map(lexicon.names.take, np.divmod(keys % CONCEPTS**2, CONCEPTS))
    targets = Strings.of(map(" ".join, zip(first, second, strict=True)))
    return Features(relations.take(slot * len(types) + kind), targets)


def entropy_weights(counts: Matrix) -> Floats:
    """Grefenstette's global weight: 1 for a feature of one concept, 0 for one spread over all."""
    share = counts.data / counts.sum(axis=0)[counts.indices]
    entropy = sums_by(counts.indices, -share * np.log(share), counts.shape[1])
    holders = int(np.count_nonzero(np.diff(counts.indptr)))
    weights: Floats = (1 - entropy / np.log(max(holders, 2))).clip(min=0)
    return weights


SOURCE = Triples
