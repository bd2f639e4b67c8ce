"""Why a word is taken for a name. Every such decision is made here.

In the lexicon, a sense is a name if WordNet spells it with a capital, and a word if all its senses
are. A concept is an individual if WordNet makes it an instance. `dictionaries/` stores both.
In a corpus, a use is a name by its tag and capital. `corpus/terms/terminology.py` decides which
terms are names, and one that is spelt like a common noun becomes a word of its own.
In a query, a capital multiplies the uses of the readings that are names, and the reading with most
uses wins in `english/resolver.py`.
"""

from collections.abc import Callable, Iterable

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, sums_by
from ifsm.lexicon.lexicon import NAME, NO_WORD, Lexicon, Origin

# Rivers, mountains and planets are filed under objects.
PEOPLE, PLACES = ("noun.person",), ("noun.location", "noun.object")
# With less than this, an individual is no part of what a word such as "rice" or "colon" means.
LEAST_SHARE_OF_INDIVIDUAL = 0.2
# How much likelier a typed capital makes a name. Most words are a surname too, so those gain less.
GAIN_OF_NAME, GAIN_OF_SURNAME = 50, 5
NAME_TAGS = {"NNP", "NNPS"}
MOST_LETTERS_OF_ABBREVIATION = 3
# A few slips of the writer or the tagger do not change what an abbreviation means.
FEWEST_USES_WITHOUT_CAPITALS = 50


def has_capital(text: str) -> bool:
    return text != text.lower()


def is_used_as_name(word: str, tag: str) -> bool:
    return tag in NAME_TAGS and has_capital(word)


def words_that_are_names(senses: Ragged, capitalised: Flags) -> Flags:
    """The column `Lexicon.word_is_name`: "Paris" is a name, and "turkey" is not."""
    return np.logical_and.reduceat(capitalised, senses.offsets[:-1])


def is_person(lexicon: Lexicon, concept: int) -> bool:
    """Whether it is one person, whom WordNet lists under the bare surname too."""
    return bool(lexicon.instance[concept]) and lexicon.supersense_of(concept) in PEOPLE


def is_surname(lexicon: Lexicon, word: int) -> bool:
    return bool(lexicon.word_is_name[word]) and is_person(lexicon, int(lexicon.senses[word][0]))


def gain_from_capital(lexicon: Lexicon, concept: int) -> int:
    return GAIN_OF_SURNAME if is_person(lexicon, concept) else GAIN_OF_NAME


def senses_open_to_names(lexicon: Lexicon) -> Flags:
    """Those that a name in a corpus can have: Mr. Baker is not one who bakes."""
    senses: Flags = lexicon.capitalised | (lexicon.origin[lexicon.senses.values] != Origin.WORDNET)
    return senses


def word_of_use(lexicon: Lexicon, form: str, pos: str) -> int | None:
    """With a capital, it is the corpus's name if there is one."""
    name = lexicon.word(form.lower(), NAME) if pos == "n" and has_capital(form) else None
    return lexicon.word(form.lower(), pos) if name is None else name


def senses_of_uses(lexicon: Lexicon, uses: Iterable[tuple[str, str]]) -> Ragged:
    """The senses that each (base form, part of speech) may have. Only a name keeps its capital."""
    # A view is as quick to index as a list, and takes no time to make.
    offsets, is_open = lexicon.senses.offsets.data, senses_open_to_names(lexicon).data
    rows: list[list[int]] = []
    for form, pos in uses:
        word = word_of_use(lexicon, form, pos)
        senses = range(0) if word is None else range(offsets[word], offsets[word + 1])
        rows.append([sense for sense in senses if is_open[sense] or not has_capital(form)])
    return Ragged.from_rows(rows)


def words_of_uses(lexicon: Lexicon, uses: Iterable[tuple[str, str]]) -> Ints:
    """The word that has the senses of `senses_of_uses`, or `NO_WORD`."""
    senses = senses_of_uses(lexicon, uses)
    found = np.full(len(senses), NO_WORD)
    found[senses.rows] = lexicon.senses.rows[senses.values]
    return found


def are_doubtful_abbreviations(
    lexicon: Lexicon, words: Ints, named: Flags, letters: Ints, frequency: Ints
) -> Flags:
    """Terms like "de", which need not be DE, the state, in a corpus that does use capitals."""
    is_short = (letters <= MOST_LETTERS_OF_ABBREVIATION) & (words != NO_WORD)
    is_short &= lexicon.word_is_name[words]
    uses_capitals = (is_short & ~named).sum() < (is_short & named).sum()
    found: Flags = is_short & ~named & uses_capitals & (frequency >= FEWEST_USES_WITHOUT_CAPITALS)
    return found


def are_namesakes(lexicon: Lexicon, shares: Floats) -> Flags:
    """The senses in which an individual only happens to be called by a common word."""
    is_common = ~lexicon.word_is_name[lexicon.senses.rows]
    is_rare = shares < LEAST_SHARE_OF_INDIVIDUAL
    senses: Flags = is_common & is_rare & lexicon.instance[lexicon.senses.values]
    return senses


def mean_individuals(
    lexicon: Lexicon,
    shares: Floats,
    kind: tuple[str, ...],
    in_use: Flags,
    written: Callable[[int], str],
) -> Flags:
    """The words in use that, among `PEOPLE` or `PLACES`, stand for one person or place.

    They are no neighbours of a common word of that kind, as "Tagus" is none of "river".
    """
    senses = lexicon.senses
    of_kind = np.isin(list(lexicon.supersense_names), kind)[lexicon.supersense[senses.values]]
    is_single = of_kind & lexicon.instance[senses.values] & in_use[senses.rows]
    single, general = (
        sums_by(senses.rows, shares * which, len(senses))
        for which in (is_single, of_kind & ~is_single)
    )
    # As a place, "bologna" is the city, even without its capital.
    found: Flags = single >= np.maximum(general, LEAST_SHARE_OF_INDIVIDUAL)
    for word in senses.rows[is_single].tolist():
        found[word] |= lexicon.word_is_name[word] or has_capital(written(word))
    return found
