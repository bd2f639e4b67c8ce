"""Each sense's share of its word's uses, re-estimated from the corpus.

A word's neighbours in the corpus vote for those of its senses that are close to their own, as in
McCarthy et al. (2004). In financial news "share" is used like "stock" and "bond", and so is read
as a security.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import Floats, Ints, Ragged, ratio, run_starts, sums_by
from ifsm.base.sparse import row_of_entries
from ifsm.build.placement import Placement, place_unknown_words
from ifsm.build.step import Job, Step
from ifsm.build.steps import contexts, extract
from ifsm.build.steps import lexicon as lexicon_step
from ifsm.build.usage import Contexts, Usage, lexicon_words
from ifsm.lexicon.builder import NewConcept, NewSense, extend
from ifsm.lexicon.lexicon import POS_CODES, POS_LETTERS, Inventory, Lexicon, Origin
from ifsm.lexicon.priors import prior_shares
from ifsm.measures.concepts import lin
from ifsm.settings import Amount, Section, Size
from ifsm.store.manifest import Report

ROUNDS = 3
# Only close senses should count, and two nouns picked at random have a Lin similarity near 0.2.
CLOSENESS_POWER = 4
# A neighbour that is close to none of the senses keeps most of its vote.
ABSTENTION = 0.02
# Neighbours' senses with a smaller share than this do not vote.
LEAST_SHARE = 0.05
# However large the corpus, a sense that it never shows keeps a little of its prior.
MOST_TRUST = 20
EVIDENCE_WORDS = 5
LEAST_SHOWN_VOTE = 0.1
INFERRED_COLUMNS = pl.Schema(
    {
        "word": pl.String(),
        "pos": pl.String(),
        "frequency": pl.Int64(),
        "parent": pl.Int32(),
        "confidence": pl.Float64(),
        "evidence": pl.List(pl.String()),
    }
)


class Settings(Section):
    prior: Literal["tagged", "uniform"]
    adapt: Amount
    infer: bool
    min_count: Size


@dataclass(frozen=True)
class Estimate:
    inventory: Inventory
    senses: pl.DataFrame
    """The senses of the corpus's words, with their shares and the neighbours that voted."""
    inferred: pl.DataFrame
    """The words that the lexicon lacked, with their places."""


def build(job: Job[Settings]) -> Report:
    estimate = estimate_senses(
        job.arrays(lexicon_step.STEP, Lexicon),
        job.frame(extract.STEP, "words"),
        job.arrays(contexts.STEP, Contexts),
        job.settings,
    )
    lexicon = estimate.inventory.lexicon
    job.save(estimate.inventory)
    job.write("senses", estimate.senses)
    job.write("inferred", estimate.inferred)
    concepts = {"concept": np.arange(len(lexicon.dag), dtype=np.int32), "name": list(lexicon.names)}
    job.write("concepts", pa.table({**concepts, "definition": list(lexicon.definitions)}))
    return Report({"senses": len(estimate.senses), "inferred words": len(estimate.inferred)})


def estimate_senses(
    lexicon: Lexicon, words: pl.DataFrame, contexts: Contexts, settings: Settings
) -> Estimate:
    usage = Usage.of(lexicon_words(lexicon, words), len(lexicon.words), words, contexts)
    uniform = lexicon.senses.normalised(np.ones(len(lexicon.senses.values)))
    prior = prior_shares(lexicon) if settings.prior == "tagged" else uniform
    shares, voters = _reestimated(lexicon, prior, usage, settings)
    inventory = Inventory(lexicon, shares)
    placed = (
        place_unknown_words(inventory, words, contexts, settings.min_count)
        if settings.infer
        else []
    )
    return Estimate(
        _with_placed_words(inventory, placed),
        _senses_table(inventory, prior, usage, voters),
        pl.DataFrame(placed, schema=INFERRED_COLUMNS).sort(
            "frequency", "word", descending=[True, False]
        ),
    )


def _reestimated(
    lexicon: Lexicon, prior: Floats, usage: Usage, settings: Settings
) -> tuple[Floats, pl.DataFrame]:
    """The shares, and a row for each of the strongest `voter`s for each `sense`."""
    senses = lexicon.senses
    frequent = (usage.frequency >= settings.min_count) & (settings.adapt > 0)
    # Only nouns and verbs have a hierarchy to measure closeness in.
    nouns, verbs = (np.flatnonzero(frequent & (lexicon.word_pos == POS_CODES[p])) for p in "nv")
    neighbors = usage.neighbors(nouns[senses.lengths[nouns] > 1], nouns)
    neighbors += usage.neighbors(verbs[senses.lengths[verbs] > 1], verbs)
    word, voter, strength = row_of_entries(neighbors), neighbors.indices, neighbors.data**2
    strength = ratio(strength, sums_by(word, strength, len(senses))[word])
    # A word seen often has better neighbours, so they weigh more against the prior.
    trust = (settings.adapt * usage.frequency).clip(max=MOST_TRUST)

    vote, sense = senses.entries(word)
    shares = prior
    for _ in range(ROUNDS):
        closeness = _closeness(lexicon, shares, sense, voter[vote])
        support = closeness * np.sqrt(shares[sense])
        votes = strength[vote] * support / (ABSTENTION + sums_by(vote, support, len(word))[vote])
        won = sums_by(sense, votes, len(prior))
        turnout = sums_by(senses.rows, won, len(senses))
        # Squared, because every sense picks up a few stray votes.
        voted = senses.normalised(won**2)
        shares = senses.normalised(prior + (trust * turnout)[senses.rows] * voted)

    ballots = pl.DataFrame({"sense": sense, "voter": voter[vote], "votes": votes})
    evidence = (
        ballots.filter(pl.col("votes") > LEAST_SHOWN_VOTE * pl.col("votes").max().over("sense"))
        .sort("sense", "votes", "voter", descending=[False, True, False])
        .group_by("sense", maintain_order=True)
        .head(EVIDENCE_WORDS)
    )
    return shares, evidence


def _closeness(lexicon: Lexicon, shares: Floats, sense: Ints, voter: Ints) -> Floats:
    """How close each sense is to its voter's nearest sense, favouring the voter's usual ones."""
    senses = lexicon.senses
    usual = np.maximum.reduceat(shares, senses.offsets[:-1])[senses.rows]
    likely = np.flatnonzero(shares >= np.minimum(LEAST_SHARE, usual))
    likely_senses = Ragged.from_pairs(senses.rows[likely], likely, len(senses))
    pair, entry = likely_senses.entries(voter)
    theirs = likely_senses.values[entry]
    dag = lexicon.dag
    similarity = lin(dag, dag.information, senses.values[sense[pair]], senses.values[theirs])
    closeness = similarity**CLOSENESS_POWER * shares[theirs] / usual[theirs]
    return np.maximum.reduceat(closeness, run_starts(pair)) if len(pair) else closeness


def _with_placed_words(inventory: Inventory, placed: list[Placement]) -> Inventory:
    new = [NewConcept([NewSense(place.word)], (place.parent,)) for place in placed]
    lexicon = extend(inventory.lexicon, new, Origin.INFERRED)
    shares = np.ones(len(lexicon.senses.values))
    shares[lexicon.origin[lexicon.senses.values] != Origin.INFERRED] = inventory.shares
    return Inventory(lexicon, shares)


def _senses_table(
    inventory: Inventory, prior: Floats, usage: Usage, voters: pl.DataFrame
) -> pl.DataFrame:
    lexicon = inventory.lexicon
    word = lexicon.senses.rows
    seen = np.flatnonzero(usage.frequency[word] > 0)
    lemmas = pl.Series([key[:-2] for key in lexicon.words])
    columns = {
        "sense": seen,
        "word": lemmas[word[seen]],
        "pos": np.array(POS_LETTERS)[lexicon.word_pos[word[seen]]],
        "concept": lexicon.senses.values[seen],
        "frequency": usage.frequency[word[seen]].astype(np.int64),
        "prior": prior[seen],
        "share": inventory.shares[seen],
    }
    evidence = (
        voters.with_columns(evidence=lemmas.gather(voters["voter"]))
        .group_by("sense")
        .agg("evidence")
    )
    return (
        pl.DataFrame(columns)
        .join(evidence, on="sense", how="left")
        .with_columns(pl.col("evidence").fill_null([]))
        .sort("frequency", "sense", descending=[True, False])
        .drop("sense")
    )


STEP = Step("senses", build, (lexicon_step.STEP, extract.STEP, contexts.STEP))
