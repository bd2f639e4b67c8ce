"""What a whole corpus shows for or against each sense of its words."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, ranges, run_starts, sums_by, unit_vectors
from ifsm.base.fitted import Weights
from ifsm.base.sparse import matrix_of, row_of_entries, scale_columns, strongest, unit_rows
from ifsm.english.entries.wording import Wording
from ifsm.lexicon.graphs import ancestors
from ifsm.lexicon.lexicon import NO_WORD, POS_CODES, Inventory
from ifsm.lexicon.names import PEOPLE
from ifsm.lexicon.specificity import domain_specificity
from ifsm.neural.vectors import restored
from ifsm.senses import scorer
from ifsm.senses.neighbors import closeness
from ifsm.senses.sample import Sample
from ifsm.senses.terms import Terms, word_frequencies

NEIGHBORS = 12
EVIDENCE_WORDS = 5
LEAST_SHOWN_VOTE = 0.02
ANCESTOR_DECAY = 0.5
MOST_LOG_KEYNESS = 3
# A definition of a few common words says little, so each has this much weight of no words more.
WEIGHT_OF_NO_WORDS = 4
ROWS_AT_ONCE = 20_000


class Candidates(NamedTuple):
    """A row for each sense of each term in doubt. Those of a term stand together."""

    term: Ints
    sense: Ints

    @property
    def of(self) -> Ints:
        return np.unique(self.term, return_inverse=True)[1]

    def best(self, values: Floats) -> Floats:
        """For each row, the largest value of its term."""
        return np.maximum.reduceat(values, run_starts(self.term))[self.of]


class Encoded(NamedTuple):
    sample: Sample
    entries: scorer.Entries
    """For each row of the candidates."""
    terms: Floats
    weights: Weights
    """The scorer's."""


class CorpusEvidence:
    def __init__(
        self, prior: Inventory, terms: Terms, rows: Candidates, encoded: Encoded | None
    ) -> None:
        self._terms, self._rows, self._lexicon = terms, rows, (lexicon := prior.lexicon)
        self._concepts, self._words = lexicon.senses.values[rows.sense], terms.spelt_like[rows.term]
        self._neighbors = strongest(terms.neighbors[rows.term], NEIGHBORS)
        self._frequency = word_frequencies(terms.table, lexicon)
        own = prior.shares[rows.sense] / sums_by(rows.of, prior.shares[rows.sense], 0)[rows.of]
        found = self._by_encoder(own, encoded) if encoded else {"answers": own}
        # The neighbours vote with the senses that their own uses show.
        shares, is_common = prior.shares.copy(), terms.words[rows.term] != NO_WORD
        shares[rows.sense[is_common]] = found["answers"][is_common]
        pair, voter = row_of_entries(self._neighbors), terms.words[self._neighbors.indices]
        votes = closeness(lexicon, shares, rows.sense[pair], voter)
        self._ballots = pl.DataFrame({"row": pair, "voter": voter, "votes": votes})
        is_person = np.isin(list(lexicon.supersense_names), PEOPLE)
        found |= self._by_definitions() | {
            "votes": np.sqrt(sums_by(pair, votes, len(own)) / NEIGHBORS),
            "number of senses": np.log(np.bincount(rows.of))[rows.of],
            "tag count": np.log1p(lexicon.tag_counts[rows.sense]),
            "is a noun": 1.0 * (lexicon.pos[self._concepts] == POS_CODES["n"]),
            "is a person": 1.0 * is_person[lexicon.supersense[self._concepts]],
        }
        for name in sorted(
            found.keys() & {"votes", "defined by its contexts", "like its sentences"}
        ):
            found[f"{name}, beside the best"] = found[name] - rows.best(found[name])
        self.features = found

    def voters(self) -> list[list[str]]:
        """For each row, the words that vote most for it."""
        found: list[list[str]] = [[] for _ in self._rows.term]
        strong = self._ballots.filter(pl.col("votes") >= LEAST_SHOWN_VOTE)
        for row, word in strong.sort(-pl.col("votes"), "voter")["row", "voter"].iter_rows():
            found[row] += [self._lexicon.lemma(word)] * (len(found[row]) < EVIDENCE_WORDS)
        return found

    def _by_encoder(self, prior: Floats, encoded: Encoded) -> dict[str, Floats]:
        """The scorer's mean answer over each term's sample, and the means of its evidence."""
        (sample, entries, vectors, weights), terms = encoded, self._rows.term
        first = np.searchsorted(terms, sample.terms)
        senses = np.searchsorted(terms, sample.terms, "right") - first
        use, row = np.repeat(np.arange(len(first)), senses), ranges(first, senses)
        blocks = np.array_split(np.arange(len(row)), len(row) // ROWS_AT_ONCE + 1)
        each = [
            entries.evidence(row[b], *(restored(v[use[b]]) for v in sample[1:])) for b in blocks
        ]
        kinds = {kind: np.concatenate([own[kind] for own in each]) for kind in scorer.KINDS}
        answers = scorer.probabilities(weights, kinds | {"share": np.log(prior[row])}, use)
        mean = unit_rows(matrix_of(row, np.arange(len(row)), 1.0, (len(prior), len(row))))
        sentences = matrix_of(row, use, 1.0, (len(prior), len(first))) @ restored(sample.sentences)

        def without_the_word(rows: Floats) -> Floats:
            """Any text with "trigger" is like any entry with it, whatever it means by it."""
            return unit_vectors(rows - _dots(rows, vectors[terms])[:, None] * vectors[terms])

        return {
            "answers": mean @ answers,
            "word": mean @ kinds["word"],
            "tagged": mean @ kinds["tagged"],
            "like its sentences": _dots(*map(without_the_word, (entries.vectors, sentences))),
            "like its neighbours": _dots(entries.vectors, unit_vectors(self._neighbors @ vectors)),
            "is used as usual": _dots(vectors[terms], unit_vectors(sentences)),
        }

    def _by_definitions(self) -> dict[str, Floats]:
        """A corpus that never says "woody" or "trunk" does not mean the plant by "tree"."""
        lexicon, wording = self._lexicon, Wording(self._lexicon)
        seen, general = (
            sums_by(wording.of_word, counts, len(wording.columns))
            for counts in (self._frequency, lexicon.word_tag_counts)
        )
        general = (general + 1) / (general + 1).sum()
        keyness = np.log((seen + 0.5) / (general * seen.sum() + 0.5))
        defining = wording.of_texts(lexicon.definitions.take(self._concepts))
        is_other = defining.indices != wording.of_word[self._words][row_of_entries(defining)]
        defining.data = defining.data * is_other * -np.log(general)[defining.indices]
        total = defining.sum(axis=1) + WEIGHT_OF_NO_WORDS
        specificity = domain_specificity(lexicon, self._frequency)[self._words]
        return {
            "defined by key words": defining
            @ keyness.clip(-MOST_LOG_KEYNESS, MOST_LOG_KEYNESS)
            / total,
            "defined by foreign words": specificity * (defining @ (1.0 * (seen < 2))) / total,
            "defined by its contexts": self._in_contexts(wording),
        }

    def _in_contexts(self, wording: Wording) -> Floats:
        """Lesk (1986): the cosine of a term's contexts with a sense's entry and those above."""
        lexicon, profiles, term = self._lexicon, self._terms.profiles, self._rows.term
        above = ancestors(lexicon, ANCESTOR_DECAY)[self._concepts]
        needed = np.unique(above.indices)
        entries = wording.of_texts(
            f"{lexicon.definitions[c]} {lexicon.examples[c]}" for c in needed.tolist()
        )
        entries += wording.of_names()[needed]
        rarity = np.log((len(needed) + 1) / entries.sum(axis=0).clip(min=1))
        defining = unit_rows(scale_columns(above[:, needed] @ entries, rarity), norm=2)

        column_of = np.array([wording.columns.get(t, NO_WORD) for t in self._terms.table["term"]])
        columns = np.append(column_of, NO_WORD)[profiles.words]
        named = np.flatnonzero(columns != NO_WORD)
        by_lemma = matrix_of(named, columns[named], 1.0, (len(columns), len(wording.columns)))
        contexts = profiles.matrix[term] @ by_lemma
        contexts.data *= contexts.indices != column_of[term][row_of_entries(contexts)]
        overlap: Floats = (unit_rows(contexts.sqrt(), norm=2) * defining).sum(axis=1).astype(float)
        return overlap


def _dots(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", a, b)
    return products
