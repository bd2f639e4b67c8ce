"""Concepts that other languages call by one name are alike.

A concept's features are the concepts that it shares names with in the Open Multilingual Wordnet,
and more weakly those that they share names with.
"""

from typing import Any

import numpy as np
from scipy.sparse import diags_array, vstack

from ifsm.base.arrays import Flags, sums_by
from ifsm.base.sparse import matrix_of, product_in_blocks, scale_columns, strongest, unit_rows
from ifsm.build.inheritance import OwnFeatures
from ifsm.build.source import Source, naming, rarity
from ifsm.build.step import Job
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import Inventory, Lexicon, Origin
from ifsm.lexicon.translations import fingerprint, load_translations

# A name that only one concept has says little that the taxonomy does not.
UNSHARED_WEIGHT = 0.3
# Every name leads back to the concept itself, which would otherwise drown the others.
SELF_WEIGHT = 0.2
FLATTENING = 0.7
SECOND_STEP_WEIGHT = 0.5
CONCEPTS_FOLLOWED = 40
CONCEPTS_KEPT = 200


def translations(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    found, size = load_translations(inventory.lexicon), len(inventory.lexicon.dag)
    nameless = np.setdiff1d(np.flatnonzero(_needs_name(inventory.lexicon)), found["concept"])
    known = found["name"].n_unique()
    concept = np.append(found["concept"], nameless)
    name = np.append(found["name"].rle_id(), known + np.arange(len(nameless)))
    names = matrix_of(concept, name, 1.0, (size, known + len(nameless)))
    worth = rarity(names) ** 2 * np.where(np.bincount(name) > 1, 1, UNSHARED_WEIGHT)

    sharing = unit_rows(scale_columns(names, worth)) @ unit_rows(names.T.tocsr())
    sharing -= diags_array((1 - SELF_WEIGHT) * sharing.diagonal())
    sharing = unit_rows(scale_columns(sharing, rarity(sharing) ** 2).power(FLATTENING))
    followed = strongest(sharing, CONCEPTS_FOLLOWED)
    second_step = [strongest(b, CONCEPTS_KEPT) for b in product_in_blocks(followed, followed)]
    weights = strongest(sharing + SECOND_STEP_WEIGHT * vstack(second_step, "csr"), CONCEPTS_KEPT)
    return naming(inventory.lexicon, "translated like", unit_rows(weights))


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


SOURCE = Source("translations", translations, data=fingerprint)
