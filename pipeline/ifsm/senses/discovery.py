"""What a corpus adds to the lexicon: words, phrases, acronyms, and senses of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.base.arrow import positions
from ifsm.english.offensive.register import with_register
from ifsm.english.resolver import Resolver
from ifsm.lexicon.builder import NewConcept, NewSense, extend, with_senses
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon, Origin
from ifsm.lexicon.names import is_person
from ifsm.lookup.forms import Forms
from ifsm.lookup.phrases import pieces_of
from ifsm.senses.fit import Fit, fit_senses
from ifsm.senses.placement import place_terms
from ifsm.senses.terms import Terms, words_of

# A phrase has this much of its features from its words. The rest are its own.
BORROWED = 0.55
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


def discover(inventory: Inventory, terms: Terms, members: pl.DataFrame, adapt: bool) -> Discovery:
    old, table = inventory.lexicon, terms.table
    fit = fit_senses(inventory, terms) if adapt else Fit(inventory.shares, {})
    new = _NewTerms(Inventory(old, fit.shares), table, terms.words, fit.own)
    places = place_terms(new.voters(), terms, np.array(new.words, int), members)
    lexicon = new.added_to_lexicon([place.parent for place in places])
    shares, known = _shares(new.before, lexicon, words_of(table, lexicon), new.given_shares())
    placed = table[new.words].select("written", "pos", "frequency").rows()
    rows = [(*term, *place) for term, place in zip(placed, places, strict=True)]
    inferred = pl.DataFrame(rows, INFERRED, orient="row")
    return Discovery(
        Inventory(lexicon, shares),
        shares[known],
        inferred.sort("frequency", "word", descending=[True, False]),
        pl.DataFrame(list(new.parts(lexicon)), PARTS, orient="row"),
    )


class _NewTerms:
    """The terms that get a concept or a sense, as rows of their table."""

    def __init__(
        self, before: Inventory, table: pl.DataFrame, known: Ints, own: dict[int, float]
    ) -> None:
        """`known` has the lexicon's word for each term, and `own` the shares of new senses."""
        self.before, self._known, self._rows = before, known, table.rows(named=True)
        self._nouns = {row["term"]: t for t, row in enumerate(self._rows) if row["pos"] == "n"}
        self._nouns |= {
            r["term"]: t for t, r in enumerate(self._rows) if r["pos"] == "n" and not r["apart"]
        }
        is_acronym, is_phrase = (table[c].is_not_null().to_numpy() for c in ("expansion", "head"))
        names = {
            t: self._named(t)
            for t in np.flatnonzero(table["apart"].to_numpy() & ~is_acronym).tolist()
        }
        self._names = {term: concept for term, concept in names.items() if concept is not None}
        is_new = (known == NO_WORD) & ~is_acronym
        is_new[list(self._names)] = False
        self._own = {term: share for term, share in own.items() if not is_acronym[term]}
        self.words: list[int] = np.flatnonzero(is_new & ~is_phrase).tolist()
        self._phrases: list[int] = np.flatnonzero(is_new & is_phrase).tolist()
        added = [*self._own, *self.words, *self._phrases]
        self._concepts = dict(zip(added, count(len(before.lexicon.dag))))
        acronyms = np.flatnonzero(is_acronym).tolist()
        meant = {term: self._usual_concept(self._rows[term]["expansion"]) for term in acronyms}
        self._acronyms = {term: concept for term, concept in meant.items() if concept is not None}

    def voters(self) -> Inventory:
        """The known words, without the shares that go to the corpus's own senses."""
        lexicon = self.before.lexicon
        left = np.ones(len(lexicon.words))
        left[self._known[list(self._own)]] -= list(self._own.values())
        return Inventory(lexicon, self.before.shares * left[lexicon.senses.rows])

    def added_to_lexicon(self, places: list[int | None]) -> Lexicon:
        old, known = self.before.lexicon, self._known
        heads = [self._usual_concept(self._rows[term]["head"]) for term in self._phrases]
        parents = [*[None] * len(self._own), *places, *heads]
        concepts = [
            NewConcept(
                [self._sense(term)],
                [] if parent is None or parent == concept else [parent],
                pos=self._rows[term]["pos"],
            )
            for (term, concept), parent in zip(self._concepts.items(), parents, strict=True)
        ]
        origins = [Origin.OWN, Origin.INFERRED, Origin.PHRASE]
        grown = extend(old, concepts, np.repeat(origins, [len(self._own), len(places), len(heads)]))
        acronyms = [
            (self._sense(term), concept)
            for term, concept in (self._acronyms | self._names).items()
            if known[term] == NO_WORD or concept not in old.senses[known[term]]
        ]
        return with_register(with_senses(grown, acronyms))

    def given_shares(self) -> dict[tuple[int, int], float]:
        own = {(term, self._concepts[term]): share for term, share in self._own.items()}
        return own | dict.fromkeys(self._acronyms.items(), SHARE_OF_ACRONYM)

    def parts(self, lexicon: Lexicon) -> Iterator[tuple[int, int, float]]:
        forms = Forms(Resolver(lexicon))
        for term in self._phrases:
            pieces = pieces_of(forms, self._rows[term]["term"].replace("-", "_"), "n")
            for part, weight in pieces.weighted if pieces else ():
                if (word := part - len(lexicon.dag)) >= 0:  # A text may name a synset.
                    yield self._concepts[term], word, BORROWED * weight

    def _usual_concept(self, noun: str) -> int | None:
        lexicon, term = self.before.lexicon, self._nouns.get(noun, NO_WORD)
        if term in self._concepts and self._own.get(term, 1) >= 0.5:
            return self._concepts[term]
        if (word := lexicon.word(noun, "n")) is None:
            return None
        return int(lexicon.senses[word][self.before.shares[lexicon.senses.span(word)].argmax()])

    def _sense(self, term: int) -> NewSense:
        row = self._rows[term]
        written = row["written"].replace(" ", "_")
        is_name = row["named"] and written.lower() == row["term"]
        spelling = written if is_name else row["term"].capitalize() if row["apart"] else row["term"]
        return NewSense(spelling, apart=row["apart"])

    def _named(self, term: int) -> int | None:
        """What the lexicon calls by this name, unless it is a person, as most surnames are."""
        lexicon, row = self.before.lexicon, self._rows[term]
        if (word := lexicon.word(row["term"], "n")) is None:
            return None
        senses = enumerate(lexicon.senses[word].tolist(), lexicon.senses.offsets[word])
        named = (concept for sense, concept in senses if lexicon.spellings[sense] == row["written"])
        return next((concept for concept in named if not is_person(lexicon, concept)), None)


def _shares(
    before: Inventory, lexicon: Lexicon, words: Ints, given: dict[tuple[int, int], float]
) -> tuple[Floats, Ints]:
    """The shares in a grown lexicon, and where its earlier senses are.

    `given` has the share of some terms' concepts. A word's other senses split the rest.
    """
    old, senses = before.lexicon.senses, lexicon.senses
    moved = positions(before.lexicon.words, lexicon.words)
    known = senses.offsets[moved[old.rows]] + np.arange(len(old.values)) - old.offsets[old.rows]
    shares, fixed = np.ones(len(senses.values)), np.zeros(len(senses.values))
    shares[known] = before.shares
    for (term, concept), share in given.items():
        sense = senses.offsets[words[term]] + senses[words[term]].tolist().index(concept)
        shares[sense], fixed[sense] = 0, share
    rest = 1 - sums_by(senses.rows, fixed, len(senses))[senses.rows]
    return senses.normalised(senses.normalised(shares) * rest + fixed), known
