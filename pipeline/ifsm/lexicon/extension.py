"""Adding concepts below WordNet's: the user's own terms, and words placed by their contexts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ifsm.base.arrays import Ragged, Strings
from ifsm.hierarchy.dag import Dag
from ifsm.lexicon.lexicon import POS_LETTERS, Lexicon, Origin, is_name, word_key


@dataclass(frozen=True)
class NewConcept:
    spelling: str
    parents: tuple[int, ...]
    """Concepts of the lexicon, or new ones: the first new concept has the next free id."""
    definition: str = ""


def extend(lexicon: Lexicon, new: Sequence[NewConcept], origin: Origin) -> Lexicon:
    """A lexicon in which each new concept is the last sense of its word. Concept ids are kept."""
    if not new:
        return lexicon
    old_concepts, old_senses = len(lexicon.dag), len(lexicon.senses.values)
    names, spelt = list(lexicon.names), [concept.spelling for concept in new]
    parents = [lexicon.dag.parents[concept].tolist() for concept in range(old_concepts)]
    dag = Dag.from_parents([*parents, *(concept.parents for concept in new)], [*names, *spelt])
    # Each new concept takes its part of speech and supersense from the known one above it.
    anchor = np.arange(len(dag))
    while (anchor >= old_concepts).any():
        anchor = np.where(anchor >= old_concepts, dag.main_parent[anchor], anchor)
    pos = lexicon.pos[anchor]

    offsets = lexicon.senses.offsets.tolist()
    senses = {key: list(range(*offsets[word : word + 2])) for word, key in enumerate(lexicon.words)}
    for number, lemma in enumerate(map(str.lower, spelt)):
        letter = POS_LETTERS[pos[old_concepts + number]]
        of_word = senses.setdefault(word_key(lemma, letter), [])
        of_word.append(old_senses + number)
        names.append(f"{lemma}.{letter}.{len(of_word):02d}")
    words = sorted(senses)
    order = Ragged.from_rows([senses[key] for key in words])

    spellings = [*lexicon.spellings, *spelt]
    concepts = np.append(lexicon.senses.values, np.arange(old_concepts, len(dag), dtype=np.int32))
    return replace(
        lexicon,
        dag=dag,
        names=Strings.of(names),
        pos=pos,
        origin=np.append(lexicon.origin, np.full(len(new), origin, np.int8)),
        supersense=lexicon.supersense[anchor],
        definitions=Strings.of([*lexicon.definitions, *(concept.definition for concept in new)]),
        examples=Strings.of([*lexicon.examples, *[""] * len(new)]),
        words=Strings.of(words),
        senses=Ragged(order.offsets, concepts[order.values]),
        spellings=Strings.of(spellings[sense] for sense in order.values.tolist()),
        capitalised=np.append(lexicon.capitalised, list(map(is_name, spelt)))[order.values],
        tag_counts=np.append(lexicon.tag_counts, np.zeros(len(new), np.int32))[order.values],
    )
