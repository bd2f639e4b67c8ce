"""Why each word has its sense: what each kind of evidence adds to its odds against the others."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import numpy as np

from ifsm.base.arrays import Floats, Ints, ratio, run_starts, sums_by
from ifsm.base.sparse import matrix_of
from ifsm.english.grammar.word_order import END, NOUN_PHRASE
from ifsm.english.relations import context_key
from ifsm.model.context.judgements import Cue
from ifsm.model.context.tagger import Block, CueTerms
from ifsm.model.context.terms import TermSpace
from ifsm.model.context.text import Text
from ifsm.senses import scorer

LEAST_CUE = 0.2
MOST_CUES = 4
NAMES_REMEMBERED = 1 << 16
SEEN_IN = {"relations": "the corpus", "dictionary's relations": "WordNet's entries"}
FOLLOWED = {END: "with nothing after it", NOUN_PHRASE: "with an object after it"}
PLAIN = {
    "share": "a usual sense",
    "entry": "the sentence is like its definition",
    "tagged": "used as such senses are in SemCor",
    "document": "the rest of the document",
    "triples": "the corpus's abstract triples",
}

Found = tuple[int, str, float, str]
"""A word of the block, the other word, the score and the label."""


class CueFinder:
    def __init__(self, space: TermSpace) -> None:
        self._space = space
        self.name = lru_cache(NAMES_REMEMBERED)(space.vocabulary.name)
        self._written = lru_cache(NAMES_REMEMBERED)(space.vocabulary.written)

    def cues(
        self, text: Text, block: Block, probabilities: Floats, chosen: Ints
    ) -> list[list[Cue]]:
        """For the `chosen` sense of each word, the strongest first."""
        size = len(block.words)
        rivals = probabilities.copy()
        rivals[chosen] = 0
        total = sums_by(block.of, rivals, size)
        against = -ratio(rivals, total[block.of])
        against[chosen] = total > 0
        contrast = matrix_of(block.of, np.arange(len(against)), against, (size, len(against)))
        margins = {
            kind: block.weights[kind] * (contrast @ own) for kind, own in block.evidence.items()
        }
        nearby, links = block.surroundings, block.links
        directions = contrast @ self._space.dictionary.vectors_of(block.concepts)
        closer = directions @ self._space.vectors(nearby.terms).T
        gains = {kind: block.weights[kind] * own * closer for kind, own in nearby.weights.items()}
        margins["document"] -= gains["document"].sum(axis=1)

        @cache
        def reading(link: int) -> tuple[str, str]:
            other = self._written(int(text.terms[links.other[link]]))
            return other, context_key(text.relations[links.relation[link]], links.side[link], other)

        ends = zip(links.word.tolist(), text.terms[links.other].tolist(), strict=True)
        link_of = {pair: link for link, pair in enumerate(ends)}
        of_words = np.sum(list(gains.values()), axis=0)
        found: list[Found] = []
        for word, column in np.argwhere(of_words >= LEAST_CUE).tolist():
            other = self._written(term := int(nearby.terms[column]))
            label = reading(link_of[word, term])[1] if (word, term) in link_of else f"near: {other}"
            found.append((word, other, float(of_words[word, column]), label))
        for kind, where in SEEN_IN.items():
            found += self._from_partners(
                block.partners[kind], directions, margins[kind], reading, where
            )
        found += self._from_examples(text, block, chosen, margins)
        if scorer.KINDS[0] in margins:
            margins["entry"] = margins["word"] + margins["sentence"]
        for kind, label in ((kind, own) for kind, own in PLAIN.items() if kind in margins):
            found += [(word, "", score, label) for word, score in _strong(margins[kind])]
        cues: list[list[Cue]] = [[] for _ in range(size)]
        names = list(map(self.name, block.concepts[chosen].tolist()))
        for word, other, score, label in sorted(found, key=lambda cue: -cue[2]):
            if len(cues[word]) < MOST_CUES:
                cues[word].append(Cue(names[word], other, score, label))
        return cues

    def _from_partners(
        self,
        pairs: CueTerms,
        directions: Floats,
        margins: Floats,
        reading: Callable[[int], tuple[str, str]],
        where: str,
    ) -> Iterator[Found]:
        """For each word, the partner that does most for its sense."""
        assert pairs.link is not None
        kept = (margins[pairs.word] >= LEAST_CUE) & self._space.vocabulary.filter.allows(pairs.term)
        word, term, link = pairs.word[kept], pairs.term[kept], pairs.link[kept]
        closer = np.einsum("ij,ij->i", directions[word], self._space.vectors(term))
        for row in np.lexsort((-pairs.weight[kept] * closer, word))[run_starts(word)].tolist():
            other, label = reading(int(link[row]))
            like = f'like "{self._written(int(term[row]))}" in {where}, {label}'
            yield int(word[row]), other, float(margins[word[row]]), like

    def _from_examples(
        self, text: Text, block: Block, chosen: Ints, margins: dict[str, Floats]
    ) -> Iterator[Found]:
        space, links = self._space, block.links
        for word, score in _strong(margins["follower"]):
            after = text.followers[block.words[word]]
            yield (
                word,
                "",
                score,
                f"as in WordNet's examples, {FOLLOWED.get(after, f'followed by: {after}')}",
            )
        for word, score in _strong(margins["examples"]):
            others = text.terms[links.other[links.word == word]]
            shown = space.dictionary.in_examples[block.concepts[chosen[word]]]
            is_shown = np.isin(space.dictionary.usual_word[space.words(others)], shown)
            other = self._written(int(others[is_shown.argmax()]))
            yield word, other, score, f"as in WordNet's examples, with: {other}"


def _strong(margins: Floats) -> Iterator[tuple[int, float]]:
    words = np.flatnonzero(margins >= LEAST_CUE)
    return zip(words.tolist(), margins[words].tolist(), strict=True)
