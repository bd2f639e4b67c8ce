"""What a corpus adds to the lexicon: words, phrases, acronyms, and senses of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.base.arrow import positions
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.offensive.register import with_register
from ifsm.english.resolver import Resolver
from ifsm.lexicon.builder import NewConcept, NewSense, extend, with_senses
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon, Origin
from ifsm.lexicon.names import are_doubtful_abbreviations, is_person
from ifsm.lookup.forms import Forms
from ifsm.lookup.phrases import pieces_of
from ifsm.senses.fit import Judged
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


def discover(
    inventory: Inventory, terms: Terms, members: pl.DataFrame, judged: Judged
) -> Discovery:
    table = terms.table
    own = dict.fromkeys(_doubtful_abbreviations(terms), SHARE_OF_ACRONYM) | judged.own
    new = _NewTerms(inventory, terms, Judged(judged.table, own))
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

    def __init__(self, before: Inventory, terms: Terms, judged: Judged) -> None:
        table, known = terms.table, terms.words
        self.before, self._known, self._rows = before, known, table.rows(named=True)
        self._judged = judged.table
        nouns = table.with_row_index().filter(pos="n").sort("apart", descending=True)
        self._nouns: dict[str, int] = dict(nouns.select("term", "index").iter_rows())
        is_acronym, is_phrase = (table[c].is_not_null().to_numpy() for c in ("expansion", "head"))
        self._names = self._known_names(terms)
        is_new = (known == NO_WORD) & ~is_acronym
        is_new[list(self._names)] = False
        self._own = {
            t: own for t, own in judged.own.items() if known[t] != NO_WORD and not is_acronym[t]
        }
        self.words: list[int] = np.flatnonzero(is_new & ~is_phrase).tolist()
        self._phrases: list[int] = np.flatnonzero(is_new & is_phrase).tolist()
        added = [*self._own, *self.words, *self._phrases]
        self._concepts = dict(zip(added, count(len(before.lexicon.dag))))
        acronyms = np.flatnonzero(is_acronym).tolist()
        meant = {term: self._usual_concept(self._rows[term]["expansion"]) for term in acronyms}
        self._acronyms = {term: concept for term, concept in meant.items() if concept is not None}

    def _known_names(self, terms: Terms) -> dict[int, int]:
        """What the lexicon calls by each name that is apart, as "Sun" is the star.

        If the corpus cannot say, it is the first such sense that is no person, as surnames are.
        """
        lexicon, judged, found = self.before.lexicon, set(self._judged["term"]), {}
        is_name = terms.table["apart"] & terms.table["expansion"].is_null()
        for term in np.flatnonzero(is_name.to_numpy() & (terms.spelt_like != NO_WORD)).tolist():
            span = lexicon.senses.span(terms.spelt_like[term])
            for sense in reversed(range(span.start, span.stop)) if term not in judged else ():
                concept = int(lexicon.senses.values[sense])
                if lexicon.spellings[sense] == self._rows[term]["written"] and not is_person(
                    lexicon, concept
                ):
                    found[term] = concept
        sure = self._judged.filter("sure", is_name.gather(self._judged["term"])).sort(
            "share", "sense"
        )
        return found | {t: int(lexicon.senses.values[s]) for t, s in sure["term", "sense"].rows()}

    def voters(self) -> Inventory:
        """In a corpus whose senses are judged, only the sure ones."""
        lexicon, shares = self.before.lexicon, self.before.shares
        if len(self._judged):
            # A word that is too rare to judge counts if it has one sense.
            is_sure = (lexicon.senses.lengths == 1)[lexicon.senses.rows]
            is_sure[self._judged["sense"].to_numpy()] = False
            is_sure[self._judged.filter("sure")["sense"].to_numpy()] = True
            return Inventory(lexicon, shares * is_sure)
        left = np.ones(len(lexicon.words))
        left[self._known[list(self._own)]] = 0
        return Inventory(lexicon, shares * left[lexicon.senses.rows])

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


def _doubtful_abbreviations(terms: Terms) -> list[int]:
    table = terms.table
    named, letters = table["named"].to_numpy(), table["term"].str.len_chars().to_numpy()
    found = are_doubtful_abbreviations(terms.lexicon, terms.words, named, letters, terms.frequency)
    return list(map(int, np.flatnonzero(found & ~table["term"].is_in(FUNCTION_WORDS).to_numpy())))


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
