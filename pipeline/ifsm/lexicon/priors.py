"""How often each sense is meant, before any corpus is read."""

import numpy as np

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.lexicon.lexicon import POS_CODES, Lexicon, Origin, Register

# "Cat" seldom means the make of tractor.
NAME_WEIGHT = 0.1
PLAIN_WEIGHT = 200
TRANSLATION_POWER = 2
# A word is likelier to mean a concept that is named after it.
OWN_NAME_WEIGHT = 2


def prior_shares(lexicon: Lexicon) -> Floats:
    """Each sense's share of its word, by WordNet's tag counts and its order of senses.

    The offensive senses of a neutral word have none.
    """
    words = lexicon.senses.rows
    first = lexicon.senses.offsets[words]
    rank = 1 + np.arange(len(words)) - first
    name_of_common_word = lexicon.capitalised & ~lexicon.capitalised[first]
    weights = np.where(name_of_common_word, NAME_WEIGHT, 1) / rank + lexicon.tag_counts
    weights[lexicon.register == Register.INSULT] = 0
    # A user who defines a word means that sense as often as all the others together.
    defined = lexicon.origin[lexicon.senses.values] == Origin.USER
    # Unless it is one of a whole thesaurus's words, it hardly ever means anything else.
    others = sums_by(words, weights, len(lexicon.words))[words]
    is_plain = lexicon.capitalised & lexicon.word_is_name[words]
    is_plain |= not lexicon.has_thesaurus
    weights = np.where(defined, others * np.where(is_plain, PLAIN_WEIGHT, 1), weights)
    return lexicon.senses.normalised(weights)


def with_translations(lexicon: Lexicon, shares: Floats, languages: Ints) -> Floats:
    """The shares, moved towards the concepts that many `languages` have a word for.

    Tag counts are few and come from one corpus. Those who translated WordNet began with what their
    readers would need, so their choices are a second count. For verbs it says nothing more.
    """
    senses, concepts = lexicon.senses, lexicon.senses.values
    lemmas, keys = lexicon.lemmas.take(concepts), lexicon.words.take(senses.rows)
    is_named_so = lemmas.equals(keys.without_last(len(" n")))
    power = TRANSLATION_POWER * (lexicon.pos[concepts] != POS_CODES["v"])
    factors = (1 + languages[concepts]) ** power * np.where(is_named_so, OWN_NAME_WEIGHT, 1)
    of_wordnet = shares * (lexicon.origin[concepts] == Origin.WORDNET)
    together = sums_by(senses.rows, of_wordnet, len(senses))[senses.rows]
    moved: Floats = shares - of_wordnet + together * senses.normalised(of_wordnet * factors)
    return moved
