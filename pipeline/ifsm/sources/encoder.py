"""The nouns that the pretrained encoder puts nearest to a noun, such as "Dallas" for "Houston".

It knows names and newer words that the dictionary says little about. It also takes any two phrases
with a word in common to be alike, so it gives way to a word's own usage, as the dictionary does.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, Strings, largest
from ifsm.base.sparse import Matrix, matrix_of, stacked
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import ReasonContext
from ifsm.features.source import CorpusSource, Stored
from ifsm.lexicon.lexicon import NO_WORD, POS_CODES
from ifsm.lexicon.synonyms import pooling
from ifsm.store.arrays import Features

if TYPE_CHECKING:
    from ifsm.features.run import Run

NEAR = "the encoder puts it near"
# A noun's nearest are sought among this many of the commonest.
MOST_TARGETS = 15_000
# Among few nouns, even the farthest would be one of the nearest hundred.
TARGETS_FOR_EACH_NEAREST = 15
PIECE, NEAREST_NAMED = 3, 40
CELLS_AT_ONCE = 10_000_000


class Encoder(CorpusSource):
    needs = ("encode",)
    sets_apart = False
    shared_as = "the encoder puts both near"

    @classmethod
    def settings_in(cls, config: Mapping[str, Any]) -> Mapping[str, Any] | None:
        return super().settings_in(config) if config.get("encoder", {}).get("model") else None

    @classmethod
    def own_features(cls, run: "Run") -> OwnFeatures:
        words, texts, vectors, uses = _nouns(run)
        targets = np.sort(largest(uses, min(MOST_TARGETS, int(np.count_nonzero(uses)))))
        rows = stacked(list(_nearest(vectors, vectors[targets], run.maker.source.keep)))
        by_word = matrix_of(words, np.arange(len(words)), 1.0, (len(run.lexicon.words), len(words)))
        columns = Features.of(NEAR, Strings.of(texts[target] for target in targets.tolist()))
        return OwnFeatures(pooling(run.lexicon) @ by_word @ rows, columns, of_words=True)

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored._replace(corpus_trust=1))

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        """The encoder reads words in pieces, and so puts "cabana" and "Cabot" near "cab"."""
        words = feature.target.lower().split()
        ours = [own for name in context.names for own in name.lower().split()]
        is_alike = any(a != b and a[:PIECE] == b[:PIECE] for a in words for b in ours)
        rows = map(self.space.row, context.terms)
        is_near = all(number in numbers[largest(own * 1.0, NEAREST_NAMED)] for numbers, own in rows)
        return super().named(context, feature, number) if is_near and not is_alike else None


def _nouns(run: "Run") -> tuple[Ints, list[str], Floats, Floats]:
    """Each word, its text, its vector and its uses. A general vocabulary has the lexicon's too."""
    from ifsm.neural.vectors import remembered, restored

    lexicon, table = run.lexicon, run.table("vectors")
    terms = table["term"].to_numpy()
    is_noun = (run.terms["pos"] == "n").to_numpy() & (run.words != NO_WORD)
    is_noun &= ~(run.terms["apart"].to_numpy() & run.is_general)
    vectors, terms = table["vector"].to_numpy()[is_noun[terms]], terms[is_noun[terms]]
    words, texts = run.words[terms], run.terms["written"].gather(terms).to_list()
    uses = run.terms["frequency"].to_numpy()[terms] * 1.0
    if run.is_general and run.encoder:
        others = np.setdiff1d(np.flatnonzero(lexicon.word_pos == POS_CODES["n"]), words)
        others = others[[_is_wanted(run, word) for word in others.tolist()]]
        spelt = [lexicon.spelling(word).replace("_", " ") for word in others.tolist()]
        vectors = np.concatenate([vectors, remembered(run.encoder, spelt, run.map)])
        words, texts = np.append(words, others), texts + spelt
        uses = np.append(uses, np.zeros(len(others))) + lexicon.word_tag_counts[words]
    return words, texts, restored(vectors), uses


def _is_wanted(run: "Run", word: int) -> bool:
    """A phrase of the lexicon has a long definition, but a person or a place has little."""
    lexicon = run.lexicon
    return "_" not in lexicon.lemma(word) or bool(lexicon.instance[lexicon.senses[word][0]])


def _nearest(vectors: Floats, targets: Floats, count: int) -> Iterator[Matrix]:
    """Each weighs by how far its cosine passes that of the first one that is left out."""
    count = min(count or len(targets), len(targets) // TARGETS_FOR_EACH_NEAREST)
    for block in np.array_split(vectors, len(vectors) * len(targets) // CELLS_AT_ONCE + 1):
        cosines = block @ targets.T
        nearest = (
            np.argpartition(-cosines, count, axis=1)[:, : count + 1]
            if count
            else np.zeros((len(block), 0), int)
        )
        weights = np.take_along_axis(cosines, nearest, axis=1)
        weights = (weights - weights[:, -1:])[:, :count]
        rows = np.repeat(np.arange(len(block)), count)
        yield matrix_of(rows, nearest[:, :count].ravel(), weights.ravel(), cosines.shape)


SOURCE = Encoder
