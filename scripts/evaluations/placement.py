"""How often a noun that is hidden from WordNet is placed back in its supersense.

Usage: python -m scripts.evaluations.placement RUN_FOLDER
"""

from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl
import typer

import ifsm
from ifsm.base.arrays import Ragged, Strings, offsets_of
from ifsm.cli.output import print_rows
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.lexicon.lexicon import POS_CODES, Inventory, Lexicon, Variants
from ifsm.lexicon.priors import prior_shares
from ifsm.senses import fit
from ifsm.senses.discovery import discover
from ifsm.senses.evidence import Candidates
from ifsm.senses.terms import Terms, word_frequencies
from ifsm.store.arrays import Profiles
from ifsm.store.migration import open_arrays

FREQUENT = 20
HIDDEN_PART = 0.1
SEEDS = range(5)


def without(lexicon: Lexicon, lemmas: set[str]) -> Lexicon:
    """The lexicon with no trace of these words, in any part of speech."""
    keys = list(lexicon.words)
    kept = np.array([word for word, key in enumerate(keys) if key[:-2] not in lemmas])
    senses = lexicon.senses.entries(kept)[1]
    return replace(
        lexicon,
        words=Strings.of(keys[word] for word in kept),
        senses=Ragged(offsets_of(lexicon.senses.lengths[kept]), lexicon.senses.values[senses]),
        spellings=lexicon.spellings.take(senses),
        sense_keys=lexicon.sense_keys.take(senses),
        capitalised=lexicon.capitalised[senses],
        register=lexicon.register[senses],
        word_is_name=lexicon.word_is_name[kept],
        tag_counts=lexicon.tag_counts[senses],
        variants=Variants.none(),
    )


def main(run_folder: Path) -> None:
    model, lexicon = ifsm.load(run_folder), load_wordnet()
    table, members = (pl.DataFrame(model.table(name)) for name in ("terms", "members"))
    profiles = open_arrays(Profiles, run_folder, model.manifest, "profiles")
    is_noun = lexicon.word_pos == POS_CODES["n"]
    nouns = np.flatnonzero(is_noun & (word_frequencies(table, lexicon) >= FREQUENT))
    first_senses = lexicon.senses.values[lexicon.senses.offsets[nouns]]
    commonest = np.bincount(lexicon.supersense[first_senses]).argmax()
    rows, none = [], np.zeros(0, int)
    unjudged = fit.judged(Candidates(none, none), np.zeros(0), [])
    for seed in SEEDS:
        hidden = np.random.default_rng(seed).choice(nouns, int(HIDDEN_PART * len(nouns)), False)
        truth = {lexicon.lemma(w): lexicon.supersense[lexicon.senses[w]] for w in hidden}
        rest = without(lexicon, set(truth))
        min_count = model.manifest.config["senses"]["min_count"]
        terms = Terms(table, profiles, rest, min_count)
        found = discover(Inventory(rest, prior_shares(rest)), terms, members, unjudged)
        placed = found.inferred.filter(pos="n").select("word", "parent").drop_nulls()
        guesses = {word.lower(): lexicon.supersense[parent] for word, parent in placed.iter_rows()}
        judged = [(guesses[word], own) for word, own in truth.items() if word in guesses]
        rows.append(
            {
                "seed": str(seed),
                "hidden": len(truth),
                "placed": len(judged) / len(truth),
                "first sense": mean(float(guess == own[0]) for guess, own in judged),
                "any sense": mean(float(guess in own) for guess, own in judged),
                "commonest class": mean(float(own[0] == commonest) for _, own in judged),
            }
        )
    means = {name: mean(row[name] for row in rows) for name in list(rows[0])[1:]}
    print_rows(list(rows[0]), [*rows, {"seed": "mean", **means}])


if __name__ == "__main__":
    typer.run(main)
