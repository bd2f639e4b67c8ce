"""An index's collections and hierarchy as plain arrays, for its folder and for pickling."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, Strings
from ifsm.collections.hierarchy import Hierarchy
from ifsm.hierarchy.dag import Dag
from ifsm.hierarchy.names import NamedDag
from ifsm.hierarchy.wording import Wording


@dataclass(frozen=True, eq=False)
class SavedHierarchy:
    dag: Dag
    names: Strings
    labels: Strings
    depths: Floats
    definitions: Strings
    unlabelled: Ints
    aliases: Strings
    alias_nodes: Ints
    synonyms: Strings
    synonym_nodes: Ints

    @classmethod
    def of(cls, tree: NamedDag) -> Self:
        wording = tree.wording
        synonyms = [(node, text) for node, texts in wording.synonyms.items() for text in texts]
        return cls(
            tree.dag,
            Strings.of(tree.names),
            Strings.of(tree.labels),
            tree.depths,
            Strings.of(wording.definitions.get(node, "") for node in range(len(tree))),
            np.array(sorted(wording.unlabelled), np.int32),
            Strings.of(tree.aliases),
            np.array(list(tree.aliases.values()), np.int32),
            Strings.of(text for _, text in synonyms),
            np.array([node for node, _ in synonyms], np.int32),
        )

    def restored(self, is_wordnet: bool) -> Hierarchy:
        if is_wordnet:
            from ifsm.collections.wordnet import wordnet_hierarchy

            # With another WordNet installed, only the names of synsets can be looked up.
            if np.array_equal(Strings.of(wordnet_hierarchy().names).utf8, self.names.utf8):
                return wordnet_hierarchy()
        synonyms: dict[int, list[str]] = {}
        for node, text in zip(self.synonym_nodes.tolist(), self.synonyms, strict=True):
            synonyms.setdefault(node, []).append(text)
        definitions = {node: text for node, text in enumerate(self.definitions) if text}
        aliases = dict(zip(self.aliases, self.alias_nodes.tolist(), strict=True))
        wording = Wording(synonyms, definitions, set(self.unlabelled.tolist()))
        return Hierarchy(self.dag, self.names, self.labels, aliases, self.depths, wording)


@dataclass(frozen=True, eq=False)
class SavedCollections:
    hierarchy: SavedHierarchy
    ids: Strings
    """One string, from `encoded`."""
    names: Strings
    elements: Ragged
    """In the order that `Bags` needs."""
    counts: Ints
    amounts: Floats
    information: Floats
    weights: Floats
    """This and `depth` have a number for each node if they were given, and else none."""
    depth: Floats
