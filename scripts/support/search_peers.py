"""What users would search with instead: bm25s, MiniLM's vectors, and the sum of the two."""

from collections.abc import Sequence

import bm25s
import numpy as np
import Stemmer

from ifsm.base.arrays import Floats
from ifsm.neural.encoder import LONGEST_READ, MINILM, load_encoder, locate


class Bm25:
    """With English stop words and stemming."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._stemmer, self._index = Stemmer.Stemmer("english"), bm25s.BM25()
        self._index.index(self._terms(texts), show_progress=False)
        self._count = len(texts)

    def scores(self, query: str) -> Floats:
        [terms] = self._terms([query])
        return self._index.get_scores(terms) if terms else np.zeros(self._count)

    def _terms(self, texts: Sequence[str]) -> list[list[str]]:
        return bm25s.tokenize(
            list(texts), stemmer=self._stemmer, return_ids=False, show_progress=False
        )


class MiniLM:
    """The encoder that ifsm uses, with an exact search of its vectors in single precision."""

    def __init__(self, texts: Sequence[str], vectors: Floats | None = None) -> None:
        self._encoder = load_encoder(locate(MINILM.name))
        self.vectors = self._encoder.vectors(texts, LONGEST_READ) if vectors is None else vectors

    def scores(self, query: str) -> Floats:
        return self.vectors @ self._encoder.vectors([query], LONGEST_READ)[0]


class Peers:
    def __init__(self, texts: Sequence[str]) -> None:
        self._peers = {"bm25s": Bm25(texts), "MiniLM": MiniLM(texts)}

    def scores(self, query: str) -> dict[str, Floats]:
        """Before they are added, each peer's scores are divided by their standard deviation."""
        found = {name: peer.scores(query) for name, peer in self._peers.items()}
        return found | {"their sum": sum(own / (own.std() or 1) for own in found.values())}
