"""What a corpus adds to the lexicon: words, phrases, acronyms, and senses of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.build.fit import fit_senses
from ifsm.build.lexical_terms import Terms, words_of
from ifsm.build.placement import PREFIXES, place_terms
from ifsm.build.usage import NO_WORD
from ifsm.lexicon.builder import NewConcept, NewSense, extend, with_senses
from ifsm.lexicon.function_words import FUNCTION_WORDS
from ifsm.lexicon.lexicon import Inventory, Lexicon, Origin, word_key

# A phrase has the features of its head and its modifiers in these parts. The rest are its own.
HEAD_WEIGHT = 0.3
MODIFIERS_WEIGHT = 0.25
# So has a word that is a prefix and a known word, such as "subquery".
STEM_WEIGHT = 0.4
PREFIXED = re.compile(f"(?:{'|'.join(PREFIXES)})-?([a-z]{{5,}})")
SHARE_OF_ACRONYM = 0.99
PARTS = pl.Schema({"concept": pl.Int32(), "word": pl.Int32(), "weight": pl.Float64()})
INFERRED = pl.Schema(
    {
        "word": pl.String(),
        "pos": pl.String(),
        "frequency": pl.Int64(),
        "parent": pl.Int32(),
        "confidence": pl.Float64(),
        "evidence": pl.List(pl.String()),
    }
)


@dataclass(frozen=True)
class Discovery:
    inventory: Inventory
    known_shares: Floats
    """The shares of the senses that the lexicon had before."""
    inferred: pl.DataFrame
    """The words that the lexicon lacked, with their places."""
    parts: pl.DataFrame
    """The words of each phrase."""

    @classmethod
    def of_nothing(cls, inventory: Inventory) -> Self:
        return cls(inventory, inventory.shares, INFERRED.to_frame(), PARTS.to_frame())


def discover(
    inventory: Inventory, terms: Terms, members: pl.DataFrame, min_count: int, adapt: bool
) -> Discovery:
    old, table = inventory.lexicon, terms.table
    words = words_of(table, old)
    shares, own = (
        fit_senses(inventory, terms, words, min_count) if adapt else (inventory.shares, {})
    )
    is_acronym, is_phrase = (table[c].is_not_null().to_numpy() for c in ("expansion", "head"))
    own = {term: share for term, share in own.items() if not is_acronym[term]}
    left = np.ones(len(old.words))
    left[words[list(own)]] -= list(own.values())
    inventory = Inventory(old, shares * left[old.senses.rows])

    is_new = (words == NO_WORD) & ~is_acronym
    new_words, phrases = np.flatnonzero(is_new & ~is_phrase), np.flatnonzero(is_new & is_phrase)
    places = place_terms(inventory, terms, words, new_words, members, min_count)
    rows = table.rows(named=True)
    added = [*own, *new_words.tolist(), *phrases.tolist()]
    nouns = {row["term"]: term for term, row in enumerate(rows) if row["pos"] == "n"}
    concept_of = dict(zip(added, range(len(old.dag), len(old.dag) + len(added)), strict=True))

    def usual_concept(noun: str) -> int | None:
        term, word = nouns.get(noun, NO_WORD), old.word(noun, "n")
        if term in concept_of and own.get(term, 1) >= 0.5:
            return concept_of[term]
        return (
            None if word is None else int(old.senses[word][shares[old.senses.span(word)].argmax()])
        )

    def new_sense(term: int) -> NewSense:
        written = rows[term]["written"].replace(" ", "_")
        return NewSense(
            written
            if rows[term]["named"] and written.lower() == rows[term]["term"]
            else rows[term]["term"]
        )

    parents = [None] * len(own) + [place.parent for place in places]
    parents += [usual_concept(rows[term]["head"]) for term in phrases.tolist()]
    concepts = [
        NewConcept(
            [new_sense(term)],
            [] if parent in (None, concept_of[term]) else [parent],
            pos=rows[term]["pos"],
        )
        for term, parent in zip(added, parents, strict=True)
    ]
    kinds = Origin.OWN, Origin.INFERRED, Origin.PHRASE
    lexicon = extend(old, concepts, np.repeat(kinds, [len(own), len(new_words), len(phrases)]))
    meant = {t: usual_concept(rows[t]["expansion"]) for t in np.flatnonzero(is_acronym).tolist()}
    acronyms = {term: concept for term, concept in meant.items() if concept is not None}
    lacking = [
        t for t, c in acronyms.items() if words[t] == NO_WORD or c not in old.senses[words[t]]
    ]
    lexicon = with_senses(lexicon, [(new_sense(term), acronyms[term]) for term in lacking])

    given = {(term, concept_of[term]): share for term, share in own.items()}
    given |= dict.fromkeys(acronyms.items(), SHARE_OF_ACRONYM)
    all_shares, known = _shares(Inventory(old, shares), lexicon, words_of(table, lexicon), given)
    inferred = [
        (rows[term]["written"], rows[term]["pos"], rows[term]["frequency"], *place)
        for term, place in zip(new_words.tolist(), places, strict=True)
    ]
    parts = [
        (concept_of[term], *part)
        for term in phrases.tolist()
        for part in _parts(rows[term]["term"], rows[term]["head"], lexicon)
    ]
    for term in new_words.tolist():
        if not rows[term]["named"] and (stem := _stem(rows[term]["term"], rows[term]["pos"], old)):
            parts.append((concept_of[term], lexicon.word_ids[stem], STEM_WEIGHT))
    return Discovery(
        Inventory(lexicon, all_shares),
        all_shares[known],
        pl.DataFrame(inferred, INFERRED, orient="row").sort(
            "frequency", "word", descending=[True, False]
        ),
        pl.DataFrame(parts, PARTS, orient="row"),
    )


def _shares(
    before: Inventory, lexicon: Lexicon, words: Ints, given: dict[tuple[int, int], float]
) -> tuple[Floats, Ints]:
    """The shares in a grown lexicon, and where its earlier senses are.

    `given` has the share of some terms' concepts. A word's other senses split the rest.
    """
    old, senses = before.lexicon.senses, lexicon.senses
    moved = np.array([lexicon.word_ids[key] for key in before.lexicon.word_ids])
    known = senses.offsets[moved[old.rows]] + np.arange(len(old.values)) - old.offsets[old.rows]
    shares, fixed = np.ones(len(senses.values)), np.zeros(len(senses.values))
    shares[known] = before.shares
    for (term, concept), share in given.items():
        sense = senses.offsets[words[term]] + senses[words[term]].tolist().index(concept)
        shares[sense], fixed[sense] = 0, share
    rest = 1 - sums_by(senses.rows, fixed, len(senses))[senses.rows]
    return senses.normalised(senses.normalised(shares) * rest + fixed), known


def _stem(word: str, pos: str, lexicon: Lexicon) -> str | None:
    """The key of the known word that follows a prefix."""
    match = PREFIXED.fullmatch(word)
    return word_key(match[1], pos) if match and lexicon.word(match[1], pos) is not None else None


def _parts(phrase: str, head: str, lexicon: Lexicon) -> Iterator[tuple[int, float]]:
    def word(lemma: str, parts_of_speech: str) -> int | None:
        found = [w for pos in parts_of_speech if (w := lexicon.word(lemma, pos)) is not None]
        return max(found, key=lexicon.word_tag_counts.__getitem__, default=None)

    if head != phrase and (found := word(head, "n")) is not None:
        yield found, HEAD_WEIGHT
    others = re.split("[_-]", phrase.replace(head, "", 1))
    modifiers = [w for m in others if m not in FUNCTION_WORDS and (w := word(m, "nav")) is not None]
    yield from ((modifier, MODIFIERS_WEIGHT / len(modifiers)) for modifier in modifiers)
