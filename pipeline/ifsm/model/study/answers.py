"""All that a model says about its corpus's use of words, opened when it is first asked."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ifsm.base.arrays import largest
from ifsm.base.errors import InputError, RunError, UnknownTermError
from ifsm.english.resolver import normalized, pos_letter
from ifsm.lexicon.lexicon import POS_LETTERS
from ifsm.model.context.answers import InContext
from ifsm.model.explain.explainer import definition_of
from ifsm.model.neighbors import Neighborhood
from ifsm.model.parts import Parts
from ifsm.model.study.concordance import Finder, Hits
from ifsm.model.study.contrast import Comparison, Corpus
from ifsm.model.study.records import Concordance, Contrast, Line, Profile, UsedSense
from ifsm.model.study.sketch import Sketcher, prominence
from ifsm.store.arrays import Spread, Uses

LEAST_SHOWN_SHARE = 0.02


class NoSentencesError(RunError):
    """A model holds no index of its corpus's sentences."""


class Study:
    def __init__(self, parts: Parts, context: InContext, spread: Spread, uses: Uses | None) -> None:
        self._parts, self._vocabulary, self.uses = parts, parts.vocabulary, uses
        self._tagger, space = context.disambiguator.tagger, context.space
        self.spread = spread
        self.sketcher = Sketcher(parts, space.combinations, space.dictionary.usual_word)
        self.corpus = Corpus(parts.vocabulary, space.combinations, spread.burstiness)

    @property
    def has_sentences(self) -> bool:
        return self.uses is not None

    @cached_property
    def _finder(self) -> Finder:
        if self.uses is None:
            raise NoSentencesError(
                "This model does not hold its corpus's sentences: it is an export without text, "
                "or from an early release. `ifsm run` on the corpus gives a model that has them."
            )
        return Finder(self._parts, self.uses, self._tagger)

    def word(self, text: str, pos: str | None) -> int:
        """The word that the corpus is likeliest to mean by a text, even if it never uses it."""
        vocabulary, letter = self._vocabulary, pos_letter(pos)
        exact = self._parts.statistics.spellings.word(str(text), letter) if letter else None
        exact = (
            vocabulary.lexicon.word(normalized(text), letter) if exact is None and letter else exact
        )
        if exact is not None and vocabulary.frequency[exact]:
            return exact
        meanings = vocabulary.meanings(text, pos)
        if meanings[0].word is None:
            raise InputError(f"{text!r} is a synset. Give one of its words.")
        if pos is None:
            meanings = meanings + [
                m for _, own in vocabulary.forms.meanings(text).values() for m in own
            ]
        # A meaning's term may be another spelling of its word, or just one sense of it.
        words = [
            w
            for m in meanings
            for w in (m.word, m.term - vocabulary.concepts)
            if w is not None and w >= 0
        ]
        return next((word for word in words if vocabulary.frequency[word]), words[0])

    def used_word(self, text: str, pos: str | None) -> int:
        if not self._vocabulary.frequency[word := self.word(text, pos)]:
            raise UnknownTermError(f"The corpus does not use {text!r}. Try one of its neighbours.")
        return word

    def hits(
        self,
        text: str,
        pos: str | None,
        sense: str | None = None,
        feature: str | None = None,
        containing: str | None = None,
    ) -> tuple[int, Hits]:
        """The term that was asked for, and its uses."""
        term, hits = self._hits(text, pos, sense, feature)
        return term, self._finder.containing(hits, containing) if containing else hits

    def _hits(
        self, text: str, pos: str | None, sense: str | None, feature: str | None
    ) -> tuple[int, Hits]:
        vocabulary, lexicon = self._vocabulary, self._vocabulary.lexicon
        if vocabulary.resolver.concepts(text) and sense is None:
            term = vocabulary.term(text, pos)
            words = lexicon.words_of(lexicon.senses_of_concepts[term]).tolist()
            return term, self._finder.hits(words, term, feature)
        concept = None if sense is None else vocabulary.term(sense, None)
        word = self.used_word(text, pos if concept is None else pos or vocabulary.pos(concept))
        if concept is not None and concept not in lexicon.senses[word]:
            names = ", ".join(map(vocabulary.name, vocabulary.senses[vocabulary.concepts + word]))
            raise InputError(f"{sense!r} is no sense of {text!r}. Choose from: {names}.")
        return vocabulary.concepts + word, self._finder.hits([word], concept, feature)

    def page(self, term: int, hits: Hits, page: int, per_page: int | None) -> Concordance:
        size = per_page or max(len(hits.uses), 1)
        pages = max(-(-len(hits.uses) // size), 1)
        if page > pages:
            raise InputError(f"There is no page {page}. The last is {pages}.")
        lines = self.lines(hits.only(slice((page - 1) * size, page * size)))
        named = self._vocabulary.written(term), self._vocabulary.pos(term)
        return Concordance(*named, self.count(hits), page, pages, list(lines))

    def count(self, hits: Hits) -> int:
        return self._finder.count(hits)

    def lines(self, hits: Hits) -> Iterator[Line]:
        return self._finder.lines(hits)

    def senses(self, word: int) -> list[UsedSense]:
        """All of them, the commonest first."""
        vocabulary, term = self._vocabulary, self._vocabulary.concepts + word
        concepts, shares = vocabulary.senses[term], vocabulary.sense_shares(term)
        ranked = largest(shares, None)
        return [
            UsedSense(vocabulary.name(concept), definition_of(vocabulary, concept), share)
            for concept, share in zip(
                concepts[ranked].tolist(), shares[ranked].tolist(), strict=True
            )
        ]

    def contrast(
        self, other: "Study", top: int | None, pos: str | None, offensive: bool
    ) -> Contrast:
        return Comparison(self.corpus, other.corpus).contrast(top, pos, offensive)

    def side_by_side(
        self, other: "Study", text: str, pos: str | None, top: int | None, offensive: bool
    ) -> tuple[Profile, Profile]:
        """In the part of speech of the first corpus that uses the word. The other may lack it."""
        found: dict[Study, int] = {}
        for study in (self, other):
            with suppress(UnknownTermError):
                word = study.used_word(text, pos)
                if (
                    own := POS_LETTERS[study._vocabulary.lexicon.word_pos[word]]
                ) == pos or not found:
                    found[study], pos = word, own
        if not found:
            self.word(text, pos)  # An unknown word gets its suggestions.
            raise UnknownTermError(f"Neither corpus uses {text!r}.")
        first, second = (
            study._profile(found[study], top, offensive)
            if study in found
            else Profile(text, str(pos), 0, 0, [], [], [])
            for study in (self, other)
        )
        return first, second

    def _profile(self, word: int, top: int | None, offensive: bool) -> Profile:
        vocabulary, sketch = self._vocabulary, self.sketcher.sketch(word, top, None, offensive)
        found = Neighborhood(self._parts, offensive=offensive).of_term(
            vocabulary.concepts + word, top
        )
        contexts = (context for relation in sketch.relations for context in relation.contexts)
        best = sorted(contexts, key=lambda own: -prominence(own.count, own.log_dice))[:top]
        return Profile(
            sketch.word,
            sketch.pos,
            sketch.count,
            1e6 * sketch.count / max(float(vocabulary.frequency.sum()), 1),
            [s for s in self.senses(word) if s.share >= LEAST_SHOWN_SHARE][:top],
            [(vocabulary.written(term), score) for term, score in found],
            best,
        )
