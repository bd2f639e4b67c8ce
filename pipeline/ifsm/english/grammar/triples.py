"""Surface triples (Hirakawa et al., section 4.1) and two-word relations, read off sentences."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints, Ragged
from ifsm.english.grammar.arguments import Arguments
from ifsm.english.grammar.forest import Column, first_filled, followed, product
from ifsm.english.grammar.lemmas import Lemmas

# The relation that a label stands for, and the parts of speech of its head and its dependent.
MODIFIERS = {
    "amod": ("adjective", "n", "av"),
    "advmod": ("adverb", "var", "r"),
    "compound": ("compound", "n", "n"),
    "poss": ("owner", "n", "n"),
    "appos": ("conjunct", "n", "n"),
    "xcomp": ("complement", "va", "v"),
}


class Triple(NamedTuple):
    """`SO` is subject, verb, object. `O-with` and `S-to` join an object or subject to a phrase."""

    type: str
    verb: str
    noun1: str
    noun2: str


class Found(NamedTuple):
    """Links or triples: the name of each, and a row for each of their slots."""

    names: Column
    tokens: Ints

    def only(self, kept: Flags | Ints) -> "Found":
        return Found(Column(self.names.values, self.names.codes[kept]), self.tokens[:, kept])

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(
            self.names.take(np.arange(self.tokens.shape[1])), *self.tokens.tolist(), strict=True
        )


def triples_in(arguments: Arguments, lemmas: Lemmas) -> tuple[Found, Found]:
    """The verb and the two nouns of each triple. Then the dropped ones, named by the reason."""
    forest, subjects, objects = arguments.forest, arguments.subjects, arguments.objects
    verbs, prepositions, nouns = _prepositional(arguments)
    others = first_filled(objects, subjects)
    phrase, other = others.entries(verbs)
    slots = verbs[phrase], others.values[other], nouns[phrase]
    words = forest.lower.take(prepositions[phrase])
    sides = np.where(objects.lengths[slots[0]] > 0, "O", "S").tolist()
    kinds = Column.of(map("{}-{}".format, sides, words))
    found = _in_order([_named("SO", *product(subjects, objects)), Found(kinds, np.stack(slots))])
    found = found.only((lemmas.pos.are("v") & ~lemmas.is_be)[found.tokens[0]])
    pair = found.tokens[1:]
    are_nouns = np.minimum(*lemmas.pos.are("n")[pair])
    has_pronoun = forest.tags.are("PRP")[pair].any(axis=0)
    reasons = Column(("not a noun", "personal pronoun"), has_pronoun.astype(int))
    kept = found.only(are_nouns & (pair[0] != pair[1]))
    return kept, Found(reasons, found.tokens).only(~are_nouns)


def links_in(arguments: Arguments, lemmas: Lemmas) -> Found:
    """The head and the dependent of each relation."""
    forest, conjuncts, pos = arguments.forest, arguments.conjuncts, lemmas.pos
    is_word, is_noun = ~pos.are(""), pos.are("n")
    is_head, is_verb = is_word & ~lemmas.is_be, pos.are("v")

    def links(relation: str, rows: Ragged, may_head: Flags, may_depend: Flags) -> Found:
        found = _named(relation, rows.rows, rows.values)
        return found.only(may_head[found.tokens[0]] & may_depend[found.tokens[1]])

    parts = [
        links("subject", arguments.subjects, is_verb & is_head, is_noun),
        links("object", arguments.objects, is_verb & is_head, is_noun),
    ]
    # "The dog is big" says what "the big dog" says.
    adjectives = followed(forest.below("acomp"), conjuncts)
    verbs, subjects, described = product(arguments.grammatical_subjects, adjectives)
    is_said = is_verb[verbs] & is_word[subjects] & pos.are("a")[described]
    parts.append(_named("adjective", subjects, described).only(is_said))
    for label, (relation, above, below) in MODIFIERS.items():
        modifiers = followed(forest.below(label), conjuncts)
        parts.append(links(relation, modifiers, is_head & pos.are(*above), pos.are(*below)))
    listed = links("conjunct", conjuncts, is_head, is_word)
    parts.append(listed.only(np.equal(*pos.codes[listed.tokens])))
    heads, prepositions, nouns = _prepositional(arguments)
    phrases = Found(Column.of(forest.lower.take(prepositions)), np.stack([heads, nouns]))
    found = _in_order([*parts, phrases.only(is_head[heads] & is_noun[nouns])])
    return found.only(found.tokens[0] != found.tokens[1])


def _prepositional(arguments: Arguments) -> tuple[Ints, Ints, Ints]:
    """Each phrase's head, preposition and noun."""
    prepositions, nouns = arguments.prepositions, arguments.objects_of_preposition
    row, entry = nouns.entries(prepositions.values)
    return prepositions.rows[row], prepositions.values[row], nouns.values[entry]


def _named(name: str, *slots: Ints) -> Found:
    return Found(Column([name], np.zeros(len(slots[0]), int)), np.stack(slots))


def _in_order(parts: Iterable[Found]) -> Found:
    """By their first slot."""
    code_of: dict[str, int] = {}
    codes, tokens = [], []
    for names, own in parts:
        new = [code_of.setdefault(name, len(code_of)) for name in names.values]
        codes.append(np.array(new, int)[names.codes])
        tokens.append(own)
    found = Found(Column(list(code_of), np.concatenate(codes)), np.concatenate(tokens, axis=1))
    return found.only(np.argsort(found.tokens[0], kind="stable"))
