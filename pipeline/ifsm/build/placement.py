"""A place in the hierarchy for each frequent word that the lexicon lacks.

Known words vote with their senses: those that the corpus uses like the new word, and those that
end like it, as "fuel" ends "biofuel".
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, ratio, sums_by
from ifsm.build.usage import NO_WORD, Contexts, Usage, lexicon_words
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import POS_CODES, Inventory, Lexicon, is_name
from ifsm.lexicon.morphology import lemmas_of

WORDLIKE = r"^\p{L}[\p{L}\d_-]{2,}$"
COSINE_POWER = 2
ENDING_LENGTHS = (3, 4, 5, 6, 7, 8)
ENDING_VOTE = 0.3
# A word that the new one is a compound of is better evidence than any one neighbour.
HEAD_VOTE = 0.6
SHORTEST_HEAD = 4
# A place is as specific as this part of the winning supersense's votes agrees on.
AGREEMENT = 0.4
EVIDENCE_WORDS = 5


@dataclass(frozen=True)
class Placement:
    word: str
    pos: str
    frequency: int
    parent: int
    confidence: float
    """The share of the votes that went to the parent and the concepts below it."""
    evidence: list[str]


def place_unknown_words(
    inventory: Inventory, words: pl.DataFrame, contexts: Contexts, min_count: int
) -> list[Placement]:
    lexicon = inventory.lexicon
    known = len(lexicon.words)
    word_of_row = lexicon_words(lexicon, words)
    unknown = _unknown_words(lexicon, words, word_of_row, min_count)
    for number, rows in enumerate(unknown["rows"].to_list()):
        word_of_row[rows] = known + number
    usage = Usage.of(word_of_row, known + len(unknown), words, contexts)
    ballot = _Ballot(inventory)

    placements = []
    for pos, code in POS_CODES.items():
        new = known + np.flatnonzero((unknown["pos"] == pos).to_numpy())
        of_pos = lexicon.word_pos == code
        neighbors = usage.neighbors(
            new, np.flatnonzero(of_pos & (usage.frequency[:known] >= min_count))
        )
        familiar = usage.frequency[:known] + lexicon.word_tag_counts > 0
        endings = _Endings(lexicon, np.flatnonzero(of_pos & familiar))
        for word in new.tolist():
            span = slice(*neighbors.indptr[word : word + 2])
            voters, votes = neighbors.indices[span], neighbors.data[span] ** COSINE_POWER
            if not len(voters):
                continue
            form = unknown["form"][word - known]
            groups = [(voters, ratio(votes, votes.sum()))]
            if not is_name(form):
                groups += endings.voters(form)
            parent, confidence, evidence = ballot.count(
                *map(np.concatenate, zip(*groups, strict=True))
            )
            placements.append(
                Placement(form, pos, int(usage.frequency[word]), parent, confidence, evidence)
            )
    return placements


def _unknown_words(
    lexicon: Lexicon, words: pl.DataFrame, word_of_row: Ints, min_count: int
) -> pl.DataFrame:
    """The usual `form`, the `pos` and the `rows` of each word that deserves a place."""
    frequent = (
        words.with_row_index("rows")
        .filter(pl.Series(word_of_row == NO_WORD) & pl.col("form").str.contains(WORDLIKE))
        .sort("frequency", "form", descending=True)
        .group_by("pos", lemma=pl.col("form").str.to_lowercase())
        .agg("rows", pl.col("form").first(), pl.col("frequency").sum())
        .filter(pl.col("frequency") >= min_count)
        # Other adverbs that a dictionary lacks are function words, such as "else".
        .filter((pl.col("pos") != "r") | pl.col("lemma").str.ends_with("ly"))
        # A word's rarer parts of speech are most often the tagger's mistakes.
        .filter(pl.col("frequency") * 4 >= pl.col("frequency").max().over("lemma"))
        .sort("lemma", "pos")
    )

    def is_new(lemma: str) -> bool:
        """A form that is known as another part of speech is most often mistagged."""
        return not any(
            lexicon.word(lemma, pos) is not None or lemmas_of(lexicon, lemma, pos)
            for pos in POS_CODES
        )

    return frequent.filter(pl.Series(list(map(is_new, frequent["lemma"])), dtype=pl.Boolean))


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
        heads = (form[start:] for start in range(3, len(form) - SHORTEST_HEAD + 1))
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
        dag, senses = self._lexicon.dag, self._lexicon.senses
        self._specificity = dag.information
        # An instance, such as a person, cannot be a parent.
        common_names = sums_by(senses.values, ~self._lexicon.capitalised, len(dag))
        self._is_class = (common_names > 0) | (dag.children.lengths > 0)

    def count(self, voters: Ints, votes: Floats) -> tuple[int, float, list[str]]:
        """The best concept within the best supersense, its share of the votes, and its voters."""
        lexicon = self._lexicon
        voter, sense = lexicon.senses.entries(voters)
        concepts, votes = lexicon.senses.values[sense], votes[voter] * self._shares[sense]
        by_supersense = sums_by(lexicon.supersense[concepts], votes, 0)
        winner = by_supersense.argmax()
        votes = votes * (lexicon.supersense[concepts] == winner)

        below, entry = lexicon.dag.ancestors.entries(concepts)
        places, place = np.unique(lexicon.dag.ancestors.values[entry], return_inverse=True)
        agreement = sums_by(place, votes[below], 0) / votes.sum()
        order = (self._specificity[places], agreement.clip(max=AGREEMENT), self._is_class[places])
        best = np.lexsort((*order, (lexicon.supersense[places] == winner) & (places != ROOT)))[-1]
        under_best = below[place == best]
        by_voter = sums_by(voter[under_best], votes[under_best], len(voters))
        strongest = [v for v in np.argsort(-by_voter, kind="stable") if by_voter[v] > 0]
        evidence = list(dict.fromkeys(voters[strongest].tolist()))[:EVIDENCE_WORDS]
        return (
            int(places[best]),
            float(by_voter.sum() / by_supersense.sum()),
            [lexicon.spelling(word) for word in evidence],
        )
