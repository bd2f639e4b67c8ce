"""The senses of the words of a text, or of a surface triple, with their cues."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ifsm.base.arrays import Ints, largest
from ifsm.english.grammar.word_order import NOUN_PHRASE
from ifsm.model.context.cues import NAMES_REMEMBERED, CueFinder
from ifsm.model.context.judgements import Cue, TaggedWord
from ifsm.model.context.reading import Parsed, Reader, checked
from ifsm.model.context.tagger import Tagger
from ifsm.model.context.terms import TermSpace
from ifsm.model.context.text import Sentence, Text, Word
from ifsm.model.explain.explainer import definition_of


class Disambiguator:
    def __init__(self, space: TermSpace) -> None:
        self.tagger, self.reader = Tagger(space), Reader(space.vocabulary)
        self._cues = CueFinder(space)
        self._definition = lru_cache(NAMES_REMEMBERED)(partial(definition_of, space.vocabulary))

    def of_parsed(self, sentences: Sequence[Parsed]) -> list[TaggedWord]:
        text = Text.of([[parsed.sentence for parsed in sentences]])
        found: dict[tuple[int, int], tuple[str | None, float | None, str, list[Cue]]] = {}
        for block in self.tagger.blocks(text):
            probabilities = block.probabilities()
            best = block.best(probabilities)
            places = zip(
                *(c[block.words].tolist() for c in (text.sentences, text.places)), strict=True
            )
            concepts = block.concepts[best].tolist()
            columns = (
                map(self._cues.name, concepts),
                probabilities[best].tolist(),
                map(self._definition, concepts),
                self._cues.cues(text, block, probabilities, best),
            )
            found.update(zip(places, zip(*columns, strict=True), strict=True))
        words = []
        for number, parsed in enumerate(sentences):
            for place, (form, pos) in parsed.lemmas.items():
                own = found.get((number, place)) or (None, None, "", [])
                words.append(TaggedWord(parsed.written(place), form, pos, number, place, *own))
        return words

    def of_split(self, document: Any) -> list[list[str | None]]:
        sentences = checked(document)
        text = Text.of([map(self.reader.split, sentences)])
        names: list[list[str | None]] = [[None] * len(tokens) for tokens in sentences]
        columns = text.sentences, text.places, self.tagger.concepts(text)
        for sentence, place, concept in zip(*(column.tolist() for column in columns), strict=True):
            if sentences[sentence][place][1]:
                names[sentence][place] = self._cues.name(concept)
        return names

    def of_triple(self, terms: Sequence[int], top: int) -> Iterator[tuple[Ints, float, list[Cue]]]:
        """The likeliest concepts of a subject, a verb and an object, with their probability."""
        text = text_of_triples([terms])
        block = next(self.tagger.blocks(text))
        probabilities = block.probabilities()
        rows = [np.flatnonzero(block.of == slot) for slot in range(len(terms))]
        readings = np.stack(np.meshgrid(*rows, indexing="ij"), -1).reshape(-1, len(terms))
        joint = probabilities[readings].prod(axis=1)
        for index in largest(joint, top).tolist():
            cues = self._cues.cues(text, block, probabilities, readings[index])
            yield (
                block.concepts[readings[index]],
                float(joint[index]),
                [c for own in cues for c in own],
            )


def text_of_triples(triples: Sequence[Sequence[int]]) -> Text:
    """Each subject, verb and object as a document."""
    links = [("subject", 3, 1), ("object", 3, 5)]

    def sentence(subject: int, verb: int, noun: int) -> Sentence:
        words = [Word(1, subject), Word(3, verb, follower=NOUN_PHRASE), Word(5, noun)]
        return Sentence(words, links)

    return Text.of([sentence(*triple)] for triple in triples)
