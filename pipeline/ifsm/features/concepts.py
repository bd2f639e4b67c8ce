"""Sources whose features name concepts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ifsm.base.arrays import Ints
from ifsm.features.explanation import Feature
from ifsm.features.reasons import ReasonContext, Senses, summed
from ifsm.features.source import DictionarySource
from ifsm.lexicon.classes import is_telling
from ifsm.lexicon.lexicon import LINK_KINDS, Lexicon
from ifsm.lexicon.titles import titles_of_names

LINKS_IN_WORDS = {
    "similar": "WordNet lists them as similar",
    "also": "WordNet lists them as related",
    "verb_group": "WordNet groups them as verbs of like meaning",
    "derivation": "one is derived from the other",
    "pertainym": "one is derived from the other",
    "attribute": "one is a value of the other",
    "cause": "one causes the other",
}

OF_BOTH = {"a kind of": "both are kinds of", "a way to": "both are ways to", "is": "both are"}

Mutual = tuple[str, tuple[str, ...]]
"""How two concepts are related, and the words that show it."""
NONE: Mutual = "", ()


class ConceptSource(DictionarySource):
    def key(self, relation: str, target: str) -> str:
        return target

    def titles(self, numbers: Ints, lexicon: Lexicon) -> Sequence[str]:
        return titles_of_names(lexicon, super().titles(numbers, lexicon))

    def mutual_reasons(self, context: ReasonContext, waiting: dict[int, Feature]) -> list[Feature]:
        found, lexicon = dict[str, Feature](), context.lexicon
        for senses in context.senses:
            names = {lexicon.names[sense] for sense in senses}
            numbers = [number for number, feature in waiting.items() if feature.key in names]
            relation, words = self.relation_between(context, *senses) if numbers else NONE
            if relation and relation not in found:
                reason = self.feature(relation, "", summed(waiting, numbers), relation)
                found[relation] = replace(reason, words=words)
        return list(found.values())

    def relation_between(self, context: ReasonContext, a: int, b: int) -> Mutual:
        links = context.lexicon.links
        joining = np.isin(links.source, (a, b)) & (links.source + links.target == a + b)
        relations = (LINKS_IN_WORDS.get(LINK_KINDS[kind]) for kind in links.kind[joining].tolist())
        return next(filter(None, relations), ""), ()


class ClassSource(ConceptSource):
    """A term has the features of the concepts above it."""

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        return OF_BOTH[feature.relation]

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        if (concept := context.concept(feature)) is None:
            return None
        # A phrase has features of its modifiers too, and is no kind of those.
        is_class = is_telling(context.lexicon, concept) and context.is_above(concept, senses)
        return feature if is_class else None

    def without_implied(self, context: ReasonContext, reasons: list[Feature]) -> list[Feature]:
        """Without those that follow from a lower class, as "mammal" does from "carnivore"."""
        concepts, ancestors = list(map(context.concept, reasons)), context.lexicon.dag.ancestors
        implied = {above for c in concepts if c for above in ancestors[c].tolist() if above != c}
        return [own for own, c in zip(reasons, concepts, strict=True) if c not in implied]
