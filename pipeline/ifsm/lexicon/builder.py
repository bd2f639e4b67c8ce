"""The one builder of lexicons. WordNet extends the empty one, and other sources extend that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Ints, Ragged, Strings, offsets_of
from ifsm.hierarchy.dag import Dag
from ifsm.lexicon.lexicon import (
    LINK_KINDS,
    NAME,
    NO_POS,
    POS_LETTERS,
    Lexicon,
    Links,
    Origin,
    Register,
    Variants,
    word_key,
)
from ifsm.lexicon.names import has_capital, words_that_are_names


class NewSense(NamedTuple):
    spelling: str
    rank: int = 0
    """Orders the new senses of one word. They all follow the senses that it has already."""
    tag_count: int = 0
    keys: str = ""
    register: Register = Register.NEUTRAL
    apart: bool = False
    """Whether it is a name, and no sense of the common noun that is spelt so."""


@dataclass(frozen=True)
class NewConcept:
    senses: Sequence[NewSense]
    """One for each synonym. The first names the concept."""
    parents: Sequence[int]
    """Concepts of the lexicon, or new ones: the first new concept has the next free id."""
    definition: str = ""
    examples: str = ""
    pos: str = ""
    """This and `supersense` are the parent's, unless they are given."""
    supersense: str = ""
    satellite: bool = False
    instance: bool = False
    name: str = ""
    id: str = ""
    links: Sequence[tuple[str, int]] = ()


def empty_lexicon(edition: str, irregular: Mapping[str, Sequence[str]]) -> Lexicon:
    """Only a root, and the lemmas of each irregular form, by its `word_key`."""
    none, no_text, root = np.zeros(0, np.int32), Strings.of([]), Strings.of([""])
    forms = sorted(irregular)
    return Lexicon(
        edition=Strings.of([edition]),
        dag=Dag.from_parents([[]], [""]),
        names=root,
        lemmas=root,
        ids=root,
        pos=np.array([NO_POS], np.int8),
        satellite=np.zeros(1, bool),
        instance=np.zeros(1, bool),
        origin=np.zeros(1, np.int8),
        supersense=np.zeros(1, np.int8),
        supersense_names=no_text,
        definitions=root,
        examples=root,
        links=Links(none, none, none),
        words=no_text,
        word_is_name=np.zeros(0, bool),
        senses=Ragged.from_rows([]),
        spellings=no_text,
        capitalised=np.zeros(0, bool),
        register=np.zeros(0, np.int8),
        tag_counts=none,
        sense_keys=no_text,
        irregular_forms=Strings.of(forms),
        irregular_lemmas=Strings.of(" ".join(irregular[form]) for form in forms),
        variants=Variants.none(),
    )


def extend(lexicon: Lexicon, new: Sequence[NewConcept], origin: Origin | Ints) -> Lexicon:
    """A lexicon with the new concepts after the old ones, which keep their ids."""
    if not new:
        return lexicon
    first = len(lexicon.dag)
    senses = [(sense, id) for id, concept in enumerate(new, first) for sense in concept.senses]
    grown = with_senses(_with_concepts(lexicon, new, origin), senses)
    names = (c.name or grown.name_by(grown.lemmas[id], id) for id, c in enumerate(new, first))
    return replace(grown, names=lexicon.names + Strings.of(names))


def _with_concepts(lexicon: Lexicon, new: Sequence[NewConcept], origin: Origin | Ints) -> Lexicon:
    first = len(lexicon.dag)
    lemmas = lexicon.lemmas + Strings.of(concept.senses[0].spelling.lower() for concept in new)
    parents = [*lexicon.dag.parents.tolist(), *(concept.parents for concept in new)]
    dag = Dag.from_parents(parents, lemmas)
    supersenses = list(lexicon.supersense_names)
    supersenses += sorted({concept.supersense for concept in new} - {"", *supersenses})

    def inherited(known: Ints, given: list[str], codes: Sequence[str]) -> Ints:
        values = np.append(known, [codes.index(value) if value else 0 for value in given])
        lacking = np.append(np.zeros(first, bool), [not value for value in given])
        donor = np.arange(len(dag))
        while lacking[donor].any():
            donor = np.where(lacking[donor], dag.main_parent[donor], donor)
        return values[donor].astype(np.int8)

    old = lexicon.links
    links = {
        (LINK_KINDS.index(kind), source, target)
        for source, concept in enumerate(new, first)
        for kind, target in concept.links
    }
    added = np.array(sorted(links), np.int32).reshape(-1, 3).T
    return replace(
        lexicon,
        dag=dag,
        lemmas=lemmas,
        ids=lexicon.ids + Strings.of(concept.id for concept in new),
        pos=inherited(lexicon.pos, [concept.pos for concept in new], POS_LETTERS),
        satellite=np.append(lexicon.satellite, [concept.satellite for concept in new]),
        instance=np.append(lexicon.instance, [concept.instance for concept in new]),
        origin=np.append(lexicon.origin, np.full(len(new), origin, np.int8)),
        supersense=inherited(lexicon.supersense, [c.supersense for c in new], supersenses),
        supersense_names=Strings.of(supersenses),
        definitions=lexicon.definitions + Strings.of(concept.definition for concept in new),
        examples=lexicon.examples + Strings.of(concept.examples for concept in new),
        links=Links(*np.hstack([[old.kind, old.source, old.target], added])),
    )


def with_senses(lexicon: Lexicon, new: Sequence[tuple[NewSense, int]]) -> Lexicon:
    """A lexicon in which more words name its concepts."""
    if not new:
        return lexicon
    spellings, ranks, tag_counts, sense_keys, register, apart = zip(
        *(s for s, _ in new), strict=True
    )
    concepts = np.array([concept for _, concept in new])
    keys = [
        word_key(spelling.lower(), NAME if is_apart else POS_LETTERS[pos])
        for spelling, pos, is_apart in zip(
            spellings, lexicon.pos[concepts].tolist(), apart, strict=True
        )
    ]
    old_keys = list(lexicon.words)
    word_of = {key: word for word, key in enumerate(sorted(dict.fromkeys([*old_keys, *keys])))}
    moved, variants = np.array([word_of[key] for key in old_keys], np.int32), lexicon.variants
    old_words = moved[lexicon.senses.rows]
    words = np.append(old_words, [word_of[key] for key in keys])
    order = np.lexsort((np.append(np.full(len(old_words), -1), ranks), words))
    concepts = np.append(lexicon.senses.values, concepts)[order].astype(np.int32)
    senses = Ragged(offsets_of(np.bincount(words)), concepts)
    capitalised = np.append(lexicon.capitalised, list(map(has_capital, spellings)))[order]
    return replace(
        lexicon,
        words=Strings.of(word_of),
        word_is_name=words_that_are_names(senses, capitalised),
        senses=senses,
        spellings=(lexicon.spellings + Strings.of(spellings)).take(order),
        capitalised=capitalised,
        register=np.append(lexicon.register, np.array(register, np.int8))[order],
        tag_counts=np.append(lexicon.tag_counts, np.array(tag_counts, np.int32))[order],
        sense_keys=(lexicon.sense_keys + Strings.of(sense_keys)).take(order),
        variants=Variants(moved[variants.rarer], moved[variants.usual], variants.whole),
    )
