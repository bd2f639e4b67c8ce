"""How likely a terminologist would be to list each term: a logistic regression.

`scripts/fit_termhood.py` writes its weights to `termhood.toml`, with and without the encoder.
"""

from functools import cached_property

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.english.function_words import PREPOSITIONS_IN_PHRASES
from ifsm.english.term_spelling import spelling_of
from ifsm.lexicon.lexicon import NO_WORD, Lexicon
from ifsm.lexicon.specificity import SMOOTHING_OF_LISTS, general_shares
from ifsm.neural.encoder import Encoder

# The domain is where this many of the most typical nouns point.
TERMS_OF_DOMAIN = 150
KEYNESS_BESIDE_NEARNESS = 0.15
# More headings, definitions or stretches than this would only repeat the frequency.
MOST_COUNTED = 10
# Words that every text uses, whatever it is about.
GENERIC_WORDS = (  # noqa: SIM905
    "thing result example way case part number kind fact problem use change amount point "
    "information method reason order following important time people figure section"
).split()


class Counted:
    """The table of terms, beside general English."""

    def __init__(self, table: pl.DataFrame, lexicon: Lexicon) -> None:
        self.table, self.lexicon = table, lexicon
        found = (lexicon.word(*key) for key in table.select("term", "pos").iter_rows())
        self.words: Ints = np.array([NO_WORD if word is None else word for word in found], int)
        """The lexicon's word that is spelt like each term, even if the term is a name."""
        self.size = max(int(table.filter(pl.col("head").is_null())["frequency"].sum()), 1)
        general = general_shares(lexicon)
        self._general = np.append(general, general.min())[self.words]

    def log_keyness(self, smoothing: float = 0) -> Floats:
        own = self.table["frequency"].to_numpy() / self.size
        keyness: Floats = np.log((own + smoothing) / (self._general + smoothing))
        return keyness


class Encoded:
    """The terms as the encoder sees them."""

    def __init__(self, terms: Counted, vectors: Floats, encoder: Encoder) -> None:
        self._terms, self._vectors, self.encoder = terms, vectors, encoder

    def nearness_to(self, texts: list[str]) -> Floats:
        """Each term's cosine with the mean of these."""
        return self._nearness(self.encoder.vectors(texts))

    @cached_property
    def generic(self) -> Floats:
        return self.nearness_to(GENERIC_WORDS)

    @cached_property
    def domain(self) -> Floats:
        nouns = np.flatnonzero(self._terms.table["pos"] == "n")
        keyness = self._terms.log_keyness(SMOOTHING_OF_LISTS)[nouns]
        first = largest(keyness, TERMS_OF_DOMAIN)
        # A second round drops what is frequent but beside the point, such as "figure".
        scores = (self._nearness(self._vectors[nouns[first]]) - self.generic)[nouns]
        scores += KEYNESS_BESIDE_NEARNESS * keyness / max(_mean(keyness[first]), 1)
        return self._nearness(self._vectors[nouns[largest(scores, TERMS_OF_DOMAIN)]])

    def _nearness(self, vectors: Floats) -> Floats:
        total = vectors.sum(axis=0)
        cosines: Floats = self._vectors @ (total / max(float(np.linalg.norm(total)), 1))
        return cosines


def features(terms: Counted, encoded: Encoded | None) -> dict[str, Floats]:
    uses, words = pl.col("frequency"), [spelling_of(t).split("_") for t in terms.table["term"]]

    def few(column: str) -> pl.Expr:
        return pl.col(column).clip(upper_bound=MOST_COUNTED)

    columns = {
        "stands alone": (pl.col("free") + 0.5) / (pl.col("recognised") + 1),
        "is parsed as a term": ((pl.col("recognised") + 1) / (uses + 1)).log(),
        "in full sentences": (pl.col("in_prose") + 0.5) / (uses + 1),
        "in headings": few("marked").log1p(),
        "is defined": few("definitions").log1p(),
        "spread": (few("stretches") / few("frequency")).log(),
        "is a name": pl.col("named") & pl.col("written").str.contains(r"^\p{Lu}\p{Ll}"),
        "has a hyphen": pl.col("written").str.contains("-", literal=True),
        "is long": pl.col("written").str.count_matches("[ -]") > 1,
    }
    found = {column.name: column.to_numpy() for column in terms.table.select(**columns)} | {
        "keyness": terms.log_keyness(),
        "in the lexicon": terms.words != NO_WORD,
        "has a preposition": [not PREPOSITIONS_IN_PHRASES.isdisjoint(w[1:-1]) for w in words],
    }
    if encoded:
        # The terms of some domains are nearer to each other than those of others.
        nearest = encoded.domain[largest(encoded.domain, 2 * TERMS_OF_DOMAIN)]
        rarity = {word: encoded.encoder.rarity(word) for word in set[str]().union(*words)}
        found["near the domain"] = encoded.domain / max(_mean(nearest), 0.1)
        found["has rare words"] = [sum(map(rarity.__getitem__, own)) / len(own) for own in words]
    return {name: np.array(values, float) for name, values in found.items()}


def _mean(values: Floats) -> float:
    return float(values.sum()) / max(len(values), 1)
