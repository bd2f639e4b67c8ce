"""A place in the hierarchy for each frequent word that the lexicon lacks, if the evidence agrees.

Known words vote with their senses: those that the corpus uses like the new word, those that it
says the word is a kind of, and those that end like it, as "fuel" ends "biofuel".
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.english.morphology import PREFIXES
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import NO_WORD, POS_CODES, Inventory, Lexicon
from ifsm.senses.terms import Terms, word_frequencies

COSINE_POWER = 2
# Neighbours whose votes sum to less than this cast only part of a ballot.
FAINT_VOTES = 0.25
ENDING_LENGTHS = (3, 4, 5, 6, 7, 8)
ENDING_VOTE = 0.3
# A word that the new one is a compound of is better evidence than any one neighbour.
HEAD_VOTE = 0.6
SHORTEST_HEAD = 4
# One or two of many neighbours may agree by chance.
FEWEST_VOTERS = 3
NEIGHBORS_FOR_EACH_VOTER = 8
# For each sentence such as "fuels such as biodiesel", up to the most for all of them.
STATEMENT_VOTE = 0.4
MOST_STATEMENT_VOTES = 1.5
# A place is as specific as this part of the winning supersense's votes agrees on.
AGREEMENT = 0.4
LEAST_CONFIDENCE = 0.3
# A place with less of the most information than this, such as "object", says nothing.
LEAST_INFORMATION = 0.18
EVIDENCE_WORDS = 5


class Placement(NamedTuple):
    parent: int | None
    """None if the guess is weak."""
    confidence: float
    """The share of the votes that went to the best guess and the concepts below it."""
    evidence: list[str]


def place_terms(
    inventory: Inventory,
    terms: Terms,
    new: Ints,
    members: pl.DataFrame,
) -> list[Placement]:
    """`members` has what the corpus says that each term is."""
    lexicon, table, words = inventory.lexicon, terms.table, terms.words
    if not len(new):
        return []
    neighbors = terms.neighbors
    familiar = word_frequencies(table, lexicon) + lexicon.word_tag_counts > 0
    endings = {
        pos: _Endings(lexicon, np.flatnonzero(familiar & (lexicon.word_pos == code)))
        for pos, code in POS_CODES.items()
    }
    stated, ballot = _stated_kinds(lexicon, table, words, members), _Ballot(inventory)
    placements = []
    for term, (form, pos, named) in zip(
        new.tolist(), table[new].select("term", "pos", "named").rows(), strict=True
    ):
        span = slice(*neighbors.indptr[term : term + 2])
        votes = neighbors.data[span] ** COSINE_POWER
        groups = [(words[neighbors.indices[span]], votes / max(votes.sum(), FAINT_VOTES))]
        if kinds := stated.get(term) if pos == "n" else None:
            votes = STATEMENT_VOTE * np.array(list(kinds.values()))
            groups.append(
                (np.array(list(kinds)), votes * min(1, MOST_STATEMENT_VOTES / votes.sum()))
            )
        if form.isalpha() and not named:
            groups += endings[pos].voters(form)
        voters, votes = map(np.concatenate, zip(*groups, strict=True))
        placements.append(
            ballot.count(voters, votes, len(groups[0][0]))
            if len(voters)
            else Placement(None, 0.0, [])
        )
    return placements


def _stated_kinds(
    lexicon: Lexicon, table: pl.DataFrame, words: Ints, members: pl.DataFrame
) -> dict[int, dict[int, int]]:
    """How often each term is said to be a kind of each noun. A phrase counts as its head."""
    stated: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    heads = table["head"].to_list()
    for member, kind, count in members.select("member", "kind", "frequency").iter_rows():
        word = int(words[kind]) if words[kind] != NO_WORD else lexicon.word(heads[kind] or "", "n")
        if word is not None and lexicon.word_pos[word] == POS_CODES["n"]:
            stated[member][word] += count
    return stated


class _Endings:
    def __init__(self, lexicon: Lexicon, familiar: Ints) -> None:
        self._word_of = {
            lemma: word for word in familiar.tolist() if (lemma := lexicon.spelling(word)).islower()
        }
        self._ending_in = defaultdict(list)
        for lemma in filter(str.isalpha, self._word_of):
            for length in ENDING_LENGTHS:
                if len(lemma) > length:
                    self._ending_in[lemma[-length:]].append(lemma)

    def voters(self, form: str) -> Iterator[tuple[Ints, Floats]]:
        starts = range(2, len(form) - SHORTEST_HEAD + 1)
        heads = (
            form[i:]
            for i in starts
            if form[:i] in PREFIXES or (i > 2 and form[:i] in self._word_of)
        )
        if head := next((head for head in heads if head in self._word_of), None):
            yield np.array([self._word_of[head]]), np.array([HEAD_VOTE])
        for length in reversed(ENDING_LENGTHS):
            alike = self._ending_in.get(form[-length:], []) if len(form) > length + 1 else []
            if len(alike) >= EVIDENCE_WORDS:
                votes = np.full(len(alike), ENDING_VOTE / len(alike))
                yield np.array([self._word_of[lemma] for lemma in alike]), votes
                return


class _Ballot:
    def __init__(self, inventory: Inventory) -> None:
        self._lexicon, self._shares = inventory.lexicon, inventory.shares
        self._specificity = self._lexicon.dag.information

    def count(self, voters: Ints, votes: Floats, neighbors: int) -> Placement:
        """The best concept within the best supersense. A sense of the corpus's own abstains.

        The first `neighbors` voters are the words that are used alike.
        """
        lexicon, cast = self._lexicon, max(votes.sum(), 1)
        voter, sense = lexicon.senses.entries(voters)
        concepts, votes = lexicon.senses.values[sense], votes[voter] * self._shares[sense]
        if not votes.any():
            return Placement(None, 0.0, [])
        by_supersense = sums_by(lexicon.supersense[concepts], votes, 0)
        winner = by_supersense.argmax()
        votes = votes * (lexicon.supersense[concepts] == winner)

        below, entry = lexicon.dag.ancestors.entries(concepts)
        places, place = np.unique(lexicon.dag.ancestors.values[entry], return_inverse=True)
        agreement = sums_by(place, votes[below], 0) / votes.sum()
        # Where few votes agree, a more general place may still be a safe one.
        needed = max(AGREEMENT, LEAST_CONFIDENCE * cast / votes.sum())
        order = (self._specificity[places], agreement.clip(max=needed), ~lexicon.instance[places])
        best = np.lexsort((*order, (lexicon.supersense[places] == winner) & (places != ROOT)))[-1]
        under_best = below[place == best]
        by_voter = sums_by(voter[under_best], votes[under_best], len(voters))
        strongest = [v for v in np.argsort(-by_voter, kind="stable") if by_voter[v] > 0]
        evidence = list(dict.fromkeys(voters[strongest].tolist()))[:EVIDENCE_WORDS]
        parent, confidence = int(places[best]), float(by_voter.sum() / cast)
        is_telling = self._specificity[parent] >= LEAST_INFORMATION * self._specificity.max()
        needed_voters = min(FEWEST_VOTERS, neighbors / NEIGHBORS_FOR_EACH_VOTER)
        is_backed = np.count_nonzero(by_voter) >= needed_voters or by_voter[neighbors:].any()
        is_sure = confidence >= LEAST_CONFIDENCE and is_telling and is_backed
        return Placement(
            parent if is_sure else None, confidence, list(map(lexicon.spelling, evidence))
        )
