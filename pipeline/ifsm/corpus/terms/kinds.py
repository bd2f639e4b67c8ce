"""The kind of each term: a word, phrase or acronym; or a person, a place, or a piece of code."""

from collections import Counter

import numpy as np
import polars as pl

from ifsm.base.arrays import Flags, Floats
from ifsm.corpus.terms.termhood import Counted, Encoded
from ifsm.lexicon.lexicon import NO_WORD

CODE = r"_|\w\.\w{2}|^[a-z]{2,}[A-Z][a-z]|\w/\w+/"
TITLE_CASE = r"^\p{Lu}\p{Ll}+(?:[ '-]\p{L}+\.?)*$"
# A name with this share of its uses beside "click" or "menu", or "Dr." or "said", is of that kind.
LEAST_SHARE_OF_SIGNS = 0.2
# So many of WordNet's people, and of its places, show the encoder what such names look like.
EXAMPLES = 150
LEAST_NEARNESS = {"noun.person": 0.42, "noun.location": 0.5}


def kinds_of(terms: Counted, encoded: Encoded | None) -> pl.Series:
    table, written, is_known = terms.table, terms.table["written"], terms.words != NO_WORD
    is_title = (table["named"] & written.str.contains(TITLE_CASE)).to_numpy()
    least = LEAST_SHARE_OF_SIGNS * table["frequency"]
    person, place = (_likeness(terms, supersense, encoded) for supersense in LEAST_NEARNESS)
    # "Committee" and "Central" may look like such names, but the lexicon knows them otherwise.
    is_title = is_title & (~is_known | _has_name(terms))
    is_person = is_title & ((person > place) | (table["as_person"] > least).to_numpy())
    is_variable = (table["in_code"] > least / 2) & ~written.str.contains(" ")
    is_code = (table["named"] & (table["as_label"] > least)) | (
        (written.str.contains(CODE) | is_variable) & ~pl.Series(is_known)
    )
    is_open = ~(is_known & terms.lexicon.word_is_defined[terms.words])  # The user's are terms.
    cases = {
        "acronym": table["expansion"].is_not_null().to_numpy(),
        "code": is_open & is_code.to_numpy(),
        "person": is_open
        & (is_person | (table["named"].to_numpy() & _are_parts_of(table, is_person))),
        "place": is_open & is_title & (place > 0),
        "phrase": written.str.contains(" ", literal=True).to_numpy(),
    }
    return pl.Series("kind", np.select(list(cases.values()), list(cases), "word"), pl.String)


def _has_name(terms: Counted) -> Flags:
    """Whether one of the senses that are spelt like each term is an individual."""
    senses = terms.lexicon.senses
    has_name = np.logical_or.reduceat(terms.lexicon.instance[senses.values], senses.offsets[:-1])
    return np.asarray(has_name[terms.words])


def _likeness(terms: Counted, supersense: str, encoded: Encoded | None) -> Floats:
    """Above 0 for a term like the names of WordNet's individuals, or with no encoder for those."""
    lexicon, concepts = terms.lexicon, terms.lexicon.senses.values
    is_one = np.isin(list(lexicon.supersense_names), [supersense])[lexicon.supersense[concepts]]
    is_one &= lexicon.instance[concepts] & lexicon.capitalised
    if not (encoded and is_one.any()):
        return np.where(
            is_one[lexicon.senses.offsets[:-1][terms.words]] & (terms.words != NO_WORD), 1.0, 0.0
        )
    senses = np.flatnonzero(is_one)
    examples = lexicon.spellings.take(senses[:: len(senses) // EXAMPLES + 1])
    cosines = encoded.nearness_to([name.replace("_", " ") for name in examples])
    least = np.maximum(encoded.domain, encoded.generic).clip(min=LEAST_NEARNESS[supersense])
    return cosines * (cosines > least)


def _are_parts_of(terms: pl.DataFrame, chosen: Flags) -> Flags:
    """ "Lane" is a person's name if most of its uses are in "Tom Lane"."""
    inside = Counter[str]()
    for written, count in terms.filter(chosen).select("written", "frequency").iter_rows():
        inside.update(dict.fromkeys(written.split() if " " in written else (), count))
    rows = terms.select("written", "frequency").iter_rows()
    return np.array([2 * inside[written] > count for written, count in rows], bool)
