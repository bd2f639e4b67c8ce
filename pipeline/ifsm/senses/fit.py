"""How well each sense of a corpus's key word fits the way that the corpus uses it.

A sense fits if its definition has the words that the corpus puts beside the word, after Lesk
(1986), or if it is close to senses of the words that are used alike.
"""

from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints, run_starts, sums_by
from ifsm.base.sparse import matrix_of, row_of_entries, scale_columns, strongest, unit_rows
from ifsm.english.entries.wording import Wording
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.lexicon.names import (
    are_doubtful_abbreviations,
)
from ifsm.lexicon.specificity import domain_specificity, specialisation
from ifsm.senses.neighbors import closeness
from ifsm.senses.terms import Terms, word_frequencies

# Words that are less the corpus's own than this keep their senses.
LEAST_SPECIFICITY = 0.3
# With fewer contexts than this, no sense would seem to fit.
FEWEST_FEATURES = 60
NEIGHBORS = 12
CLOSENESS_WEIGHT = 0.5
ANCESTOR_DECAY = 0.5
# A sense that fits better by this much is e times likelier.
FIT_SCALE = 0.025
PRIOR_POWER = 0.5
# The best sense of half the words that fit this well is a chance match.
DOUBTFUL_FIT = 0.075
DOUBT_SCALE = 0.015
LEAST_OWN_SHARE = 0.4


class Fit(NamedTuple):
    shares: Floats
    own: dict[int, float]
    """For each term that no sense fits, the share of the corpus's own sense."""


def fit_senses(inventory: Inventory, terms: Terms) -> Fit:
    lexicon, senses = inventory.lexicon, inventory.lexicon.senses
    words, table = terms.words, terms.table
    known = np.flatnonzero((words != NO_WORD) & (terms.frequency >= terms.min_count))
    frequency = word_frequencies(table, lexicon)
    named, letters = table["named"].to_numpy(), table["term"].str.len_chars().to_numpy()
    own = domain_specificity(lexicon, frequency)[words]
    own *= specialisation(lexicon, frequency)
    in_doubt = are_doubtful_abbreviations(lexicon, words, named, letters, terms.frequency)
    own[in_doubt & ~table["term"].is_in(FUNCTION_WORDS).to_numpy()] = 1
    is_varied = terms.profiles.of_term.lengths >= FEWEST_FEATURES
    is_key = (own >= LEAST_SPECIFICITY) & is_varied & ~lexicon.word_is_defined[words]
    key = known[is_key[known]]
    if not len(key):
        return Fit(inventory.shares, {})
    of, sense = senses.entries(words[key])
    fit = _overlap(lexicon, terms, key[of], sense)
    neighbors = strongest(terms.neighbors[key[of]], NEIGHBORS)
    pair = row_of_entries(neighbors)
    close = closeness(lexicon, inventory.shares, sense[pair], words[neighbors.indices])
    fit += CLOSENESS_WEIGHT * sums_by(pair, close, len(sense)) / NEIGHBORS

    likely = inventory.shares[sense] ** PRIOR_POWER * np.exp(fit / FIT_SCALE)
    likely /= sums_by(of, likely, len(key))[of]
    shares = inventory.shares.copy()
    shares[sense] += own[key][of] * (likely - shares[sense])
    best = np.maximum.reduceat(fit, run_starts(of))
    own_share = own[key] / (1 + np.exp((best - DOUBTFUL_FIT) / DOUBT_SCALE))
    chosen = own_share >= LEAST_OWN_SHARE
    return Fit(shares, dict(zip(key[chosen].tolist(), own_share[chosen].tolist(), strict=True)))


def _overlap(lexicon: Lexicon, terms: Terms, term: Ints, sense: Ints) -> Floats:
    """The cosine of each term's contexts with the words that define a sense and its ancestors."""
    wording, profiles = Wording(lexicon), terms.profiles
    above = ancestors(lexicon, ANCESTOR_DECAY)[lexicon.senses.values[sense]]
    needed = np.unique(above.indices)
    entries = wording.of_texts(
        f"{lexicon.definitions[c]} {lexicon.examples[c]}" for c in needed.tolist()
    )
    entries += wording.of_names()[needed]
    rarity = np.log((len(needed) + 1) / entries.sum(axis=0).clip(min=1))
    defining = unit_rows(scale_columns(above[:, needed] @ entries, rarity), norm=2)

    column_of_term = np.array([wording.columns.get(t, NO_WORD) for t in terms.table["term"]])
    columns = np.append(column_of_term, NO_WORD)[profiles.words]
    named = np.flatnonzero(columns != NO_WORD)
    by_lemma = matrix_of(named, columns[named], 1.0, (len(columns), len(wording.columns)))
    contexts = profiles.matrix[term] @ by_lemma
    contexts.data *= contexts.indices != column_of_term[term][row_of_entries(contexts)]
    overlap: Floats = (unit_rows(contexts.sqrt(), norm=2) * defining).sum(axis=1).astype(float)
    return overlap
