"""NLTK's WordNet measures, as its users call them."""

from itertools import product

import nltk
from nltk.corpus import wordnet, wordnet_ic

from ifsm.data import nltk_data


def open_wordnet():
    """NLTK's WordNet, and its information content from the Brown corpus."""
    nltk.data.path += data_folders()
    return wordnet, wordnet_ic.ic("ic-brown.dat")


def data_folders() -> list[str]:
    return [str(nltk_data.locate(name).parents[1]) for name in ("wordnet", "omw-1.4", "wordnet_ic")]


def best_sense_score(wordnet, measure, a: str, b: str, pos: str | None) -> float:
    """The best score of two senses with one part of speech, or 0 if NLTK gives none."""
    first, second = (wordnet.synsets(word.replace(" ", "_"), pos) for word in (a, b))
    scores = (measure(x, y) for x, y in product(first, second) if x.pos() == y.pos())
    return max((score for score in scores if score is not None), default=0.0)
