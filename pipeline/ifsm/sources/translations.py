"""Concepts that other languages call by one name are alike.

A concept's features are the concepts that it shares names with in the Open Multilingual Wordnet,
and more weakly those that they share names with.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, partitions, sums_by
from ifsm.base.sparse import (
    Matrix,
    as_ones,
    matrix_of,
    product_in_blocks,
    row_of_entries,
    scale_columns,
    stacked,
    strongest,
    unit_rows,
    values_at,
    with_data,
)
from ifsm.dictionaries.languages import CONFIRMING_FAMILIES, FAMILY_OF, NAME_OF
from ifsm.features.concepts import NONE, ConceptSource, Mutual
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import FAMILIAR_TAG_COUNT, ReasonContext, Senses, nearness
from ifsm.features.source import Stored
from ifsm.features.spaces import Base
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.classes import is_telling
from ifsm.lexicon.graphs import NEAR_LINKS, ancestors, linked
from ifsm.lexicon.lexicon import POS_CODES, POS_LETTERS, Lexicon, Origin
from ifsm.measures.association import rarity
from ifsm.store.arrays import Features, ForeignNames

RELATION = "translated like"
# A name that only one concept has says little that the taxonomy does not.
UNSHARED_WEIGHT = 0.3
# Every name leads back to the concept itself, which would otherwise drown the others.
SELF_WEIGHT = 0.2
# What is left of a link that rests on one family of languages, unless WordNet confirms it.
UNCONFIRMED = 0.25
UNCONFIRMED_IN_FIELD = 0.9
STEPS_TO_NEAR_CLASS = 2
PAIRS_AT_ONCE = 200_000
# A word for more concepts than this, such as Slovene "biti", proves nothing to a reader.
MOST_MEANINGS_OF_EVIDENCE = 30
FLATTENING = 0.7
SECOND_STEP_WEIGHT = 0.5
CONCEPTS_FOLLOWED = 40
CONCEPTS_KEPT = 200
LANGUAGES_SHOWN = 3
COUSINS = 1 / 4


class Translations(ConceptSource):
    beside = ForeignNames
    sets_apart = False
    shared_as = "their translations link both to"

    @classmethod
    def data(cls) -> str:
        from ifsm.dictionaries.translations import fingerprint

        return fingerprint()

    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: object) -> OwnFeatures:
        return OwnFeatures(_weights(lexicon), Features.of(RELATION, lexicon.names))

    @classmethod
    def of_added(cls, lexicon: Lexicon, base: Base) -> OwnFeatures:
        """No other language names a concept from the corpus, so it is like itself alone."""
        added, size = np.arange(base.concepts, len(lexicon.dag)), len(lexicon.dag)
        weights = matrix_of(added - base.concepts, added, 1.0, (len(added), size))
        return OwnFeatures(weights, Features.of(RELATION, lexicon.names))

    @classmethod
    def make_beside(cls, lexicon: Lexicon) -> ForeignNames:
        from ifsm.base.arrow import as_strings
        from ifsm.dictionaries.translations import load_translations

        found = load_translations(lexicon)
        name = found["name"].rle_id().to_numpy()
        meanings = np.bincount(name)[name]
        shared = found.filter((meanings > 1) & (meanings <= MOST_MEANINGS_OF_EVIDENCE))
        pairs = shared["concept"].to_numpy(), shared["name"].rle_id().to_numpy()
        foreign = as_strings(shared["name"].unique(maintain_order=True))
        return ForeignNames(Ragged.from_pairs(*pairs, len(lexicon.dag)), foreign)

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        self._foreign_names: ForeignNames = stored.arrays(ForeignNames)

    def exported(self, lexicon: Lexicon, text: bool) -> list[Any]:
        return [*super().exported(lexicon, text), self._foreign_names]

    def relation_between(self, context: ReasonContext, a: int, b: int) -> Mutual:
        names = self._common_names(context, a, b)
        # Wordnets map verbs more loosely than nouns.
        if len(names) < CONFIRMING_FAMILIES + (context.lexicon.pos[a] == POS_CODES["v"]):
            return NONE
        return "other languages have one word for both", tuple(names[:LANGUAGES_SHOWN])

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        """The link may lead through a third concept, so no single word need show it."""
        in_wordnet = (s for s in context.senses if max(s) < len(self._foreign_names.of_concept))
        is_clear = any(_clear_concept(context, feature, senses) for senses in in_wordnet)
        return feature.target if is_clear and context.is_telling(feature) else None

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        if (concept := _clear_concept(context, feature, senses)) is None:
            return None
        each = [self._common_names(context, sense, concept) for sense in senses]
        for_all = [name for name in each[0] if name in each[-1]]
        if len(for_all) >= CONFIRMING_FAMILIES:
            return replace(feature, words=tuple(for_all[:LANGUAGES_SHOWN]))
        if (
            context.lexicon.pos[concept] == POS_CODES["v"]
            or min(map(len, each)) < CONFIRMING_FAMILIES
        ):
            return None
        terms = zip(each, map(context.vocabulary.written, context.terms), strict=True)
        return replace(feature, words=tuple(f"{names[0]} for {term}" for names, term in terms))

    def _common_names(self, context: ReasonContext, a: int, b: int) -> list[str]:
        """Words for both concepts, such as "Spanish coche": one for each family of languages."""
        names, lexicon = self._foreign_names, context.lexicon
        if max(a, b) >= len(names.of_concept):  # The corpus has added one.
            return []
        senses = lexicon.senses_of_concepts
        english = {s.lower() for c in (a, b) for s in lexicon.spellings.take(senses[c])}
        shared = names.foreign.take(np.intersect1d(names.of_concept[a], names.of_concept[b]))
        codes, found = list(NAME_OF), dict[int, str]()
        entries = [name.split(" ", 1) for name in shared if name[:3] in NAME_OF]
        for code, word in sorted(entries, key=lambda entry: (codes.index(entry[0]), len(entry[1]))):
            # Some wordnets were made by machine, and kept the English word where they had no other.
            if word.replace(" ", "_") not in english and context.vocabulary.filter.allows_text(
                word
            ):
                found.setdefault(
                    FAMILY_OF[code], f"{NAME_OF[code]} {word.replace('_', ' ').replace('+', '')}"
                )
        return list(found.values())


def _clear_concept(context: ReasonContext, feature: Feature, senses: Senses) -> int | None:
    """The one that a feature names, if it is of the senses' kind and its title makes it known."""
    lexicon, concept = context.lexicon, context.concept(feature)
    if concept is None or (lexicon.supersense[list(senses)] != lexicon.supersense[concept]).any():
        return None
    pos = POS_LETTERS[lexicon.pos[concept]]
    if pos in "nv" and nearness(lexicon, np.array(senses), concept).min() < COUSINS:
        return None
    # "Blue" is no reason for "sad": a reader would think of the colour.
    word = lexicon.word(feature.target.lower().replace(" ", "_"), pos)
    is_usual = word is not None and lexicon.senses[word][0] == concept
    is_known = is_usual and context.tag_count(feature.target) >= FAMILIAR_TAG_COUNT
    return (
        concept
        if is_known or (context.is_above(concept, senses) and is_telling(lexicon, concept))
        else None
    )


def _weights(lexicon: Lexicon) -> Matrix:
    from ifsm.dictionaries.translations import load_translations

    found, size = load_translations(lexicon), len(lexicon.dag)
    nameless = np.setdiff1d(np.flatnonzero(_needs_name(lexicon)), found["concept"])
    known = found["name"].n_unique()
    concept = np.append(found["concept"], nameless)
    name = np.append(found["name"].rle_id(), known + np.arange(len(nameless)))
    names = matrix_of(concept, name, 1.0, (size, known + len(nameless)))
    worth = rarity(names) ** 2 * np.where(np.bincount(name) > 1, 1, UNSHARED_WEIGHT)

    sharing = unit_rows(scale_columns(names, worth)) @ unit_rows(names.T.tocsr())
    languages = found["name"].unique(maintain_order=True).str.slice(0, 3)
    families = languages.replace_strict(FAMILY_OF, default=-1).to_numpy()
    sharing = with_data(
        sharing, sharing.data * _trust(lexicon, sharing, names[:, :known], families)
    )
    sharing = unit_rows(scale_columns(sharing, rarity(sharing) ** 2).power(FLATTENING))
    followed = strongest(sharing, CONCEPTS_FOLLOWED)
    second_step = [strongest(b, CONCEPTS_KEPT) for b in product_in_blocks(followed, followed)]
    weights = strongest(sharing + SECOND_STEP_WEIGHT * stacked(second_step), CONCEPTS_KEPT)
    return unit_rows(weights)


def _trust(lexicon: Lexicon, sharing: Matrix, names: Matrix, families: Ints) -> Floats:
    """For each two concepts that share names: whether that is more than one language's homonym."""
    first, second = row_of_entries(sharing), sharing.indices
    of_families = (scale_columns(names, families == family) for family in np.unique(families))
    confirming = sum((as_ones(own @ own.T.tocsr()) for own in of_families), 0 * sharing)
    near = as_ones(ancestors(lexicon, 0.5) >= 0.5**STEPS_TO_NEAR_CLASS) + linked(
        lexicon, *NEAR_LINKS
    )
    is_sure = values_at(confirming, sharing) >= CONFIRMING_FAMILIES
    for block in partitions(1.0 - is_sure, PAIRS_AT_ONCE):
        is_sure[block] = near[first[block]].multiply(near[second[block]]).sum(axis=1) > 0
    # WordNet puts all adjectives in one field, and all adverbs in another.
    has_field = lexicon.pos[first] <= POS_CODES["v"]
    in_one_field = has_field & (lexicon.supersense[first] == lexicon.supersense[second])
    cases = [first == second, is_sure, in_one_field]
    return np.select(cases, [SELF_WEIGHT, 1, UNCONFIRMED_IN_FIELD], UNCONFIRMED)


def _needs_name(lexicon: Lexicon) -> Flags:
    """Without a name of its own, a concept would equal its parent, or its word's other senses.

    A concept deep in the user's thesaurus has neither in WordNet, so this source is silent on it.
    """
    dag, senses = lexicon.dag, lexicon.senses
    needs: Flags = lexicon.origin != Origin.USER
    needs[ROOT] = False
    needs |= sums_by(dag.ancestors.rows, needs[dag.ancestors.values], len(dag)) > 0
    is_linked = np.isin(senses.values, lexicon.links.source)
    needs[senses.values[(senses.lengths > 1)[senses.rows] & ~is_linked]] = True
    return needs


SOURCE = Translations
