"""The grammatical contexts of a concept's words in the corpus, such as "object of: chase".

Whole triples are too rare in a small corpus, so these relate just two words. Counts are pooled
up the hierarchy before they are weighted, so that a class learns from all its members.
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ifsm.base.arrays import Ints, Ragged, Strings
from ifsm.base.sparse import (
    Matrix,
    from_ragged,
    matrix_of,
    product_in_blocks,
    scale_rows,
    stacked,
    strongest,
    unit_rows,
    view_of,
    with_data,
    without_empty_columns,
)
from ifsm.english.relations import GRAMMAR, shared_role
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import ReasonContext
from ifsm.features.source import CorpusSource
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, Lexicon
from ifsm.measures.association import positive_pmi
from ifsm.store.arrays import Evidence

if TYPE_CHECKING:
    from ifsm.features.run import Run

POOLING_DECAY = 0.25
CONTEXTS_OF_CLASS = 400
PMI_POWER = 4
# A context that only one word has says little about which words are alike.
UNSHARED_WEIGHT = 0.05
# PMI overrates what is rare. At this count a class is half trusted.
HALF_TRUSTED_CLASS = 3
RARE_WORD = "a rare word"


class Relations(CorpusSource):
    needs = ("cooccurrence",)

    @classmethod
    def own_features(cls, run: "Run") -> OwnFeatures:
        from ifsm.features.contexts import Contexts

        lexicon, contexts = run.lexicon, Contexts(run.files("cooccurrence"), run.terms, GRAMMAR)
        blocks = list(contexts.blocks())
        counts = stacked(block.counts for block in blocks)
        sentences = np.concatenate([block.sentences.data - 1 for block in blocks])
        # A phrase's uses are its head's too.
        rows = np.flatnonzero(run.terms["head"].is_null().to_numpy() & (run.words != NO_WORD))
        words = matrix_of(rows, run.words[rows], 1.0, (len(run.words), len(lexicon.words)))
        shares = words @ from_ragged(lexicon.senses, run.inventory.shares, len(lexicon.dag))
        worth = np.where(contexts.are_shared, 1, UNSHARED_WEIGHT).astype(np.float32)

        def weighted(pooled: Matrix) -> Matrix:
            associated = positive_pmi(pooled, contexts.by_chance) ** PMI_POWER
            kept = with_data(pooled, associated * worth[pooled.indices])
            seen = pooled.sum(axis=1)
            own = unit_rows(strongest(kept, CONTEXTS_OF_CLASS))
            return scale_rows(own, seen / (seen + HALF_TRUSTED_CLASS))

        pooling = (shares @ ancestors(lexicon, POOLING_DECAY)).T.tocsr()
        weights = stacked(map(weighted, product_in_blocks(pooling, counts)))
        weights, held = without_empty_columns(weights)
        evidence = partial(_evidence, counts, sentences, rows, run.words[rows], held)
        return OwnFeatures(weights, contexts.features(held), evidence)

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        return f"words like these {shared_role(feature.relation)[0]}"

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        word = super().named(context, feature, number)
        return word and shared_role(feature.relation)[1].format(word)

    def exported(self, lexicon: Lexicon, text: bool) -> list[Any]:
        """A context that is no word of the model may be a name, an address or a password."""
        [space] = super().exported(lexicon, text)
        known = {key[:-2].replace("_", " ") for key in lexicon.words}
        targets = Strings.of(
            word if text or word.lower().replace("_", " ") in known else f"{RARE_WORD} ({number})"
            for number, word in enumerate(space.columns.targets)
        )
        return [replace(space, columns=replace(space.columns, targets=targets))]


def _evidence(counts: Matrix, sentences: Ints, rows: Ints, words: Ints, held: Ints) -> Evidence:
    cells = Ragged(counts.indptr, counts.indices)
    entries = view_of(cells, np.arange(counts.nnz, dtype=np.int32), counts.shape[1])
    of_context = entries[rows][:, held].tocsc()
    holders = Ragged(of_context.indptr, words.astype(np.int32)[of_context.indices])
    return Evidence(holders, counts.data[of_context.data], sentences[of_context.data])


SOURCE = Relations
