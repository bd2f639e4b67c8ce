"""Fit the projection from a sense's entry and classes to its uses in SemCor, and write it.

Usage: python -m scripts.fit_projection

SemCor was tagged at Princeton University. No set that senses are judged on takes part.
"""

import random
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from nltk.corpus.reader import XMLCorpusReader
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ifsm.base.arrays import run_starts
from ifsm.base.workers import Workers
from ifsm.data import nltk_data
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import Lexicon
from ifsm.neural.encoder import MINILM, load_encoder, locate
from ifsm.senses import scorer

# More uses would let a few verbs decide the whole projection.
USES_OF_WORD = 120
CLASSES = 300
RIDGE = 0.05
STEPS = 20
ROWS_AT_ONCE = 20_000
# The projection learns only what these leave open.
FIXED = {"share": 0.6, "word": 5, "sentence": 3}


def tagged_uses(lexicon: Lexicon) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The tokens of a sentence, one of them, and its sense."""
    sense_of = {key: n for n, keys in enumerate(lexicon.sense_keys) for key in keys.split()}
    with nltk_data.opened("semcor") as root:
        reader = XMLCorpusReader(root, r".*/tagfiles/.*\.xml")
        for sentence in (s for file in reader.fileids() for s in reader.xml(file).iter("s")):
            tokens = tuple((word.text or "").replace("_", " ") for word in sentence)
            for place, word in enumerate(sentence):
                key = f"{word.get('lemma')}%{word.get('lexsn', '').partition(';')[0]}"
                if key in sense_of and not word.get("pn"):
                    yield tokens, place, sense_of[key]


def main() -> None:
    lexicon, folder = load_wordnet(), locate(MINILM.name)
    senses, by_word = lexicon.senses, defaultdict(list)
    for use in tagged_uses(lexicon):
        by_word[senses.rows[use[2]]].append(use)
    choose = random.Random(0).sample
    open_words = (own for word, own in by_word.items() if senses.lengths[word] > 1)
    uses = sorted(use for own in open_words for use in choose(own, min(len(own), USES_OF_WORD)))
    read, last, states = load_encoder(folder).read, None, []
    for tokens, place, _ in uses:
        if tokens != last:
            (sentence, parts), last = read(tokens), tokens
        states.append((parts[place].copy(), sentence))
    words, sentences = map(np.array, zip(*states, strict=True))
    meant = np.array([sense for *_, sense in uses])
    of, sense = senses.entries(senses.rows[meant])
    concepts, row = np.unique(senses.values[sense], return_inverse=True)
    is_right = sense == meant[of]

    entries = scorer.entry_vectors(lexicon, concepts, folder, Workers().map)
    below = np.bincount(lexicon.dag.ancestors.values[lexicon.dag.ancestors.entries(concepts)[1]])
    below[ROOT] = 0
    names = list(lexicon.supersense_names), list(lexicon.names.take((-below).argsort()[:CLASSES]))
    described = scorer.descriptions(lexicon, concepts, entries, *names)

    def products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        blocks = np.array_split(np.arange(len(of)), len(of) // ROWS_AT_ONCE + 1)
        return np.concatenate([np.einsum("ij,ij->i", left[of[b]], right[row[b]]) for b in blocks])

    # WordNet's counts are of these very uses, so each is left out of its own.
    others = (lexicon.tag_counts[sense] - is_right).clip(min=0)
    evidence = {
        "share": np.log(others + 1 / (1 + sense - senses.offsets[senses.rows[sense]])),
        "word": products(words, entries),
        "sentence": products(sentences, entries),
    }
    shape, offsets = (described.shape[1], words.shape[1]), np.append(run_starts(of), len(of))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        tagged = products(words, described @ values.reshape(shape).astype(np.float32))
        chances = scorer.probabilities(FIXED | {"tagged": 1}, evidence | {"tagged": tagged}, of)
        errors = csr_array(((chances - is_right).astype(np.float32), row, offsets))
        slope = (described.T @ (errors.T @ words)).ravel() + RIDGE * values
        return RIDGE * values @ values / 2 - np.log(chances[is_right]).sum(), slope

    options = {"maxiter": STEPS}
    found = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options=options)
    unit = np.abs(found.x).max() / 127
    np.savez_compressed(
        scorer.PROJECTION,
        matrix=(found.x / unit).round().astype(np.int8).reshape(shape),
        unit=unit,
        supersenses=names[0],
        classes=names[1],
        origin="Written by scripts/fit_projection.py, on SemCor.",
    )
    print(f"{len(uses):,} uses, mean loss {found.fun / len(uses):.3f}")


if __name__ == "__main__":
    main()
