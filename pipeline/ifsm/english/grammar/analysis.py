"""What the rules find, sentence by sentence, for callers that go on with one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ifsm.english.grammar.arguments import Arguments
from ifsm.english.grammar.forest import Forest
from ifsm.english.grammar.lemmas import Lemma, Lemmatizer
from ifsm.english.grammar.trees import Tree
from ifsm.english.grammar.triples import Found, Triple, links_in, triples_in


@dataclass
class Analysis:
    """Tokens count from the sentence's start."""

    tree: Tree
    lemmas: list[Lemma | None]
    """The one that each token heads, if any. The other tokens of a compound head none."""
    spans: dict[int, Sequence[int]] = field(default_factory=dict)
    """The tokens of each compound and phrasal verb, by its head."""
    links: list[tuple[str, int, int]] = field(default_factory=list)
    """Each relation, with the tokens of its head and its dependent."""
    slots: list[tuple[str, int, int, int]] = field(default_factory=list)
    """Each triple's type, with the tokens of its verb and its nouns."""

    @property
    def triples(self) -> list[Triple]:
        forms = [lemma.form if lemma else "" for lemma in self.lemmas]
        return [Triple(kind, *map(forms.__getitem__, tokens)) for kind, *tokens in self.slots]


def analysed(trees: Sequence[Tree], lemmatizer: Lemmatizer) -> list[Analysis]:
    forest = Forest.of(trees)
    lemmas, arguments = lemmatizer.read(forest), Arguments(forest)
    each, firsts, sentence = lemmas.listed(), forest.offsets.tolist(), forest.sentence.tolist()
    found = [Analysis(tree, each[firsts[n] : firsts[n + 1]]) for n, tree in enumerate(trees)]
    for head in np.flatnonzero(lemmas.is_phrase).tolist():
        first = firsts[sentence[head]]
        start, end, particle = (int(own[head]) - first for own in lemmas.extents)
        span = range(start, end) if end - start > 1 else (start, particle)
        found[sentence[head]].spans[head - first] = span

    def by_sentence(rows: Found) -> Iterator[tuple[int, Any]]:
        own = Found(rows.names, rows.tokens - forest.first[rows.tokens])
        return zip(forest.sentence[rows.tokens[0]].tolist(), own.rows(), strict=True)

    for number, link in by_sentence(links_in(arguments, lemmas)):
        found[number].links.append(link)
    for number, triple in by_sentence(triples_in(arguments, lemmas)[0]):
        found[number].slots.append(triple)
    return found


def analysed_texts(texts: Sequence[Sequence[Tree]], lemmatizer: Lemmatizer) -> list[list[Analysis]]:
    found = iter(analysed([tree for text in texts for tree in text], lemmatizer))
    return [[next(found) for _ in text] for text in texts]
