"""The signs by which a pair's relation is told. Each is of the first term, beside the second."""

from functools import cache, cached_property

import numpy as np
import polars as pl

from ifsm.base.arrays import Flags, Floats, Ints, found_at, ratio, sums_by
from ifsm.base.sparse import Matrix, as_ones, from_ragged, matrix_of, view_of
from ifsm.english.statements import PATTERNS
from ifsm.english.wording import differing, signs_of_wording, wording_of
from ifsm.features.pairs import Pairs
from ifsm.lexicon.lexicon import Origin
from ifsm.lexicon.specificity import domain_specificity
from ifsm.measures.features import weighted_jaccard
from ifsm.model.parts import Parts
from ifsm.model.relations.stated import sentences_of, statements
from ifsm.sources.registry import USAGE
from ifsm.store.arrays import KINDS, Uses

Signs = dict[str, Floats]

SOURCES = ("translations", "glosses", "links", "mentions", "usage", "encoder")
SENTENCES_IN_PASSAGE = 25
OVERLAP_BY_CHANCE = 0.01
# Words as common as "way" and "effect" have many synonyms in a dictionary, and few in a field.
COMMON_TAG_COUNT = 20


class SignReader:
    def __init__(self, parts: Parts, uses: Uses | None) -> None:
        self._parts, self._uses = parts, uses
        self._vocabulary, self._lexicon = parts.vocabulary, parts.vocabulary.lexicon
        self.spelt_out = cache(parts.spelt_out)

    def texts(self, a: Ints, b: Ints) -> list[tuple[str, str, str]]:
        """Each pair as the judge reads it, with its part of speech."""
        pairs = zip(a.tolist(), b.tolist(), strict=True)
        return [(self.spelt_out(x), self.spelt_out(y), self._vocabulary.pos(x)) for x, y in pairs]

    def are_given_as_synonyms(self, a: Ints, b: Ints) -> Flags:
        """By the user's own terms."""
        is_users = (self._lexicon.origin == Origin.USER) * np.float32(1)
        found: Flags = self._shares[a].multiply(self._shares[b]) @ is_users > 0
        return found

    def signs(self, a: Ints, b: Ints, stated: pl.DataFrame) -> Signs:
        """All but those of the pretrained models."""
        words, is_own = np.stack([a, b]) - self._vocabulary.concepts, self._is_of_corpus(a, b)
        commonness = np.log1p(self._lexicon.word_tag_counts[words].max(axis=0) / COMMON_TAG_COUNT)
        return {
            "is of general English": 1 - is_own,
            "has a very common word": commonness * is_own,
            **{name: own[words[0]] * is_own for name, own in self._of_words_in_corpus.items()},
            **{name: own[words[0]] for name, own in self._of_words.items()},
            **self._of_meaning(a, b, stated),
            **self._of_wording(a, b),
        }

    def _is_of_corpus(self, a: Ints, b: Ints) -> Floats:
        """A corpus that hardly uses one of two words says nothing against their usual relation."""
        return np.where((self._fewer_uses(a, b) > 1) & (not self._vocabulary.is_general), 1.0, 0.0)

    def _fewer_uses(self, a: Ints, b: Ints) -> Floats:
        words = np.stack([a, b]) - self._vocabulary.concepts
        uses: Floats = self._vocabulary.frequency[words].min(axis=0)
        return uses

    def _of_meaning(self, a: Ints, b: Ints, stated: pl.DataFrame) -> Signs:
        return self._of_scores(a, b) | self._of_senses(a, b) | self._of_text(a, b, stated)

    @cached_property
    def _of_words_in_corpus(self) -> Signs:
        vocabulary = self._vocabulary
        ends = np.concatenate(self._parts.statistics.nested.pairs) - vocabulary.concepts
        phrases = np.bincount(ends[ends >= 0], minlength=len(self._lexicon.words))
        return {
            "uses": np.log1p(vocabulary.frequency),
            "specificity": domain_specificity(self._lexicon, vocabulary.frequency),
            "phrases with it": np.log1p(phrases),
        }

    @cached_property
    def _of_words(self) -> Signs:
        lexicon, statistics = self._lexicon, self._parts.statistics
        listed, is_named = statistics.key_terms, np.zeros(len(lexicon.words))
        is_named[listed.words] = np.isin(listed.kinds, list(map(KINDS.index, ("person", "place"))))

        def share(of_concepts: np.ndarray) -> Floats:
            of_senses = self._vocabulary.shares * of_concepts[lexicon.senses.values]
            return sums_by(lexicon.senses.rows, of_senses, len(lexicon.words))

        return {
            "uses in general English": np.log1p(lexicon.word_tag_counts),
            "is no noun": (lexicon.word_pos > 0) * 1.0,
            "is a person or place": is_named,
            "is an individual": share(lexicon.instance),
            "is an acronym": (np.diff(statistics.expansions.offsets) > 0) * 1.0,
            "senses": np.log(lexicon.senses.lengths),
            "depth": share(lexicon.dag.information) / 10,
        }

    def _of_scores(self, a: Ints, b: Ints) -> Signs:
        scorer = self._parts.scorer
        # The pairs keep each source's overlap, which the score and the likenesses all need.
        pairs = scorer.pairs(a, b) if scorer.mixes_senses else None
        score = scorer.scores(pairs) if pairs else self._parts.measure("ifsm")(a, b)
        return {
            "score": np.sqrt(score),
            **{
                f"likeness by {name}": np.sqrt(scorer.sources[name].likeness(pairs))
                if pairs and name in scorer.sources
                else np.zeros(len(a))
                for name in SOURCES
            },
            "are antonyms": self._parts.statistics.opposites.between(a, b),
            **self._of_usage(a, b, pairs),
        }

    def _of_usage(self, a: Ints, b: Ints, pairs: Pairs | None) -> Signs:
        """Words with one sense share a profile, whose overlap then shows nothing."""
        usage, is_own = self._parts.scorer.sources.get(USAGE), self._is_of_corpus(a, b)
        is_pooled, overlap = np.zeros(len(a), bool), np.zeros(len(a))
        if usage and pairs:
            is_pooled = usage.space.row_of[a] == usage.space.row_of[b]
            jaccard = weighted_jaccard(*pairs.overlap(usage.space))
            overlap = np.log(jaccard + OVERLAP_BY_CHANCE) * is_own
        return {
            "share a profile": is_pooled * is_own,
            "overlap of contexts": overlap,
            "overlap of contexts, by uses": overlap * np.log1p(self._fewer_uses(a, b)),
        }

    def _of_senses(self, a: Ints, b: Ints) -> Signs:
        """By WordNet's own senses: the place of a new word or a phrase is only a guess."""
        terms, place = np.unique(np.append(a, b), return_inverse=True)
        first, second = np.split(place, 2)
        shares, (parents, above) = self._shares[terms], self._hierarchy
        any_sense, roots = as_ones(shares), shares.sqrt()
        of_parents, of_ancestors = shares @ parents, shares @ above

        def shared(ours: Matrix, theirs: Matrix) -> Floats:
            return np.asarray(ours[first].multiply(theirs[second]).sum(axis=1)).clip(max=1)

        return {
            "share a usual sense": shared(shares, shares),
            "share a likely sense": shared(roots, roots),
            "share a sense": shared(any_sense, any_sense),
            "its usual sense is one of the other's": shared(shares, any_sense),
            "is just below": np.sqrt(shared(of_parents, shares)),
            "is below": np.sqrt(shared(of_ancestors, shares)),
            "is below some sense": shared(of_ancestors, any_sense),
            "share a parent": np.sqrt(shared(of_parents, of_parents)),
        }

    @cached_property
    def _shares(self) -> Matrix:
        vocabulary = self._vocabulary
        is_known = self._lexicon.origin[vocabulary.senses.values] <= Origin.USER
        shares = from_ragged(
            vocabulary.senses, vocabulary.term_shares * is_known, vocabulary.concepts
        )
        shares.eliminate_zeros()
        return shares

    @cached_property
    def _hierarchy(self) -> tuple[Matrix, Matrix]:
        dag = self._lexicon.dag
        parents = view_of(dag.parents, (dag.parents.values > 0) * np.float32(1), len(dag))
        return parents, view_of(dag.ancestors, (dag.hops > 0) * np.float32(1), len(dag))

    def _of_wording(self, a: Ints, b: Ints) -> Signs:
        vocabulary = self._vocabulary
        pairs = [
            (wording_of(self.spelt_out(x)), wording_of(self.spelt_out(y)))
            for x, y in zip(a.tolist(), b.tolist(), strict=True)
        ]
        rows = [signs_of_wording(*pair) for pair in pairs]
        signs = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
        # Of "family income" and "household income", the words that differ decide.
        parallel = np.flatnonzero(signs["has another modifier"] + signs["has another head"])
        texts = [(differing(x, y), differing(y, x)) for x, y in map(pairs.__getitem__, parallel)]
        first, second = vocabulary.pairs(texts, None)
        known = (np.minimum(first, second) >= vocabulary.concepts) & (first != second)
        first, second, parallel = first[known], second[known], parallel[known]
        stated = statements(self._parts, self._uses, np.unique(first))
        of_parts = self._of_meaning(first, second, stated) | {"are known": np.ones(len(first))}
        for name, own in of_parts.items():
            signs[f"where they differ: {name}"] = sums_by(parallel, own, len(a))
        uses = [vocabulary.frequency[own - vocabulary.concepts] for own in (a, b)]
        for name in ("narrows its head", "is modified by it"):
            signs[f"{name}, in most of its uses"] = signs[name] * np.sqrt(ratio(*uses).clip(max=1))
        return signs

    def _of_text(self, a: Ints, b: Ints, stated: pl.DataFrame) -> Signs:
        counts = stated.group_by("statement", key=pl.col("first") * 2**32 + pl.col("second")).len()
        signs, keys = {}, a.astype(np.int64) << 32 | b
        for name in PATTERNS:
            own = counts.filter(statement=name).sort("key")
            place = found_at(own["key"].to_numpy(), keys)
            signs[f"stated: {name}"] = np.log1p(np.append(own["len"].to_numpy(), 0)[place])
        sizes = {"shares its sentences": 1, "shares its passages": SENTENCES_IN_PASSAGE}
        if not self._uses:
            return signs | {name: np.zeros(len(a)) for name in sizes}
        terms, place = np.unique(np.append(a, b), return_inverse=True)
        first, second = np.split(place, 2)
        row, sentence = sentences_of(self._uses, terms - self._vocabulary.concepts)
        shape = len(terms), len(self._uses.of_sentence)
        for name, size in sizes.items():
            held = as_ones(matrix_of(row, sentence // size, 1.0, shape))
            both = held[first].multiply(held[second]).sum(axis=1)
            signs[name] = np.sqrt(both / (held.sum(axis=1)[first] + 1))
        return signs
