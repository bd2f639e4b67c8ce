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
from ifsm.base.arrays import Ints, Ragged, Strings, offsets_of, sums_by
from ifsm.build.steps.contexts import find_contexts
from ifsm.build.steps.senses import Settings, estimate_senses
from ifsm.build.usage import NO_WORD, lexicon_words
from ifsm.cli.output import print_rows
from ifsm.lexicon.lexicon import POS_CODES, Lexicon
from ifsm.lexicon.wordnet import load_wordnet

FREQUENT = 20
HIDDEN_PART = 0.1
SEEDS = range(5)


def frequent_nouns(lexicon: Lexicon, words: pl.DataFrame) -> Ints:
    word = lexicon_words(lexicon, words)
    known = word != NO_WORD
    frequency = sums_by(word[known], words["frequency"].to_numpy()[known], len(lexicon.words))
    return np.flatnonzero((frequency >= FREQUENT) & (lexicon.word_pos == POS_CODES["n"]))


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
        tag_counts=lexicon.tag_counts[senses],
    )


def main(run_folder: Path) -> None:
    model, lexicon = ifsm.load(run_folder), load_wordnet()
    words, relations = (pl.DataFrame(model.table(name)) for name in ("words", "relations"))
    settings, contexts = (
        Settings(**model.manifest.config["senses"]),
        find_contexts(words, relations),
    )
    nouns = frequent_nouns(lexicon, words)
    first_senses = lexicon.senses.values[lexicon.senses.offsets[nouns]]
    commonest = np.bincount(lexicon.supersense[first_senses]).argmax()
    rows = []
    for seed in SEEDS:
        hidden = np.random.default_rng(seed).choice(nouns, int(HIDDEN_PART * len(nouns)), False)
        truth = {lexicon.lemma(w): lexicon.supersense[lexicon.senses[w]] for w in hidden}
        placed = estimate_senses(without(lexicon, set(truth)), words, contexts, settings).inferred
        guess = {
            word.lower(): lexicon.supersense[parent]
            for word, parent in placed.filter(pos="n").select("word", "parent").iter_rows()
        }
        # A noun that gets no place counts as wrong.
        rows.append(
            {
                "seed": str(seed),
                "hidden": len(truth),
                "placed": mean(float(word in guess) for word in truth),
                "first sense": mean(float(guess.get(w) == of[0]) for w, of in truth.items()),
                "any sense": mean(float(guess.get(w, -1) in of) for w, of in truth.items()),
                "commonest class": mean(float(of[0] == commonest) for of in truth.values()),
            }
        )
    means = {name: mean(row[name] for row in rows) for name in list(rows[0])[1:]}
    print_rows(list(rows[0]), [*rows, {"seed": "mean", **means}])


if __name__ == "__main__":
    typer.run(main)
