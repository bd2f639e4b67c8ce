"""All that a model says about its corpus's use of words, opened when it is first asked."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial

from ifsm.base.arrays import Ints, largest
from ifsm.base.errors import InputError, RunError, UnknownTermError
from ifsm.english.resolver import normalized, pos_letter
from ifsm.lexicon.lexicon import POS_LETTERS
from ifsm.model.context.answers import InContext
from ifsm.model.explain.explainer import definition_of
from ifsm.model.neighbors import Neighborhood
from ifsm.model.parts import Parts
from ifsm.model.study import hits
from ifsm.model.study.concordance import Finder
from ifsm.model.study.contrast import Comparison, Corpus
from ifsm.model.study.hits import Hits
from ifsm.model.study.records import Concordance, Context, Contrast, Line, Profile, UsedSense
from ifsm.model.study.sketch import Sketcher, prominence
from ifsm.model.study.use_senses import UseSenses
from ifsm.store.arrays import Spread

LEAST_SHOWN_SHARE = 0.02
EXAMPLES = 3
LINES_FOR_EACH_EXAMPLE = 6
READABLE_CHARACTERS, CHARACTERS_ALIKE = 120, 60


class NoSentencesError(RunError):
    """A model holds no index of its corpus's sentences."""


class Study:
    def __init__(
        self, parts: Parts, context: InContext, spread: Spread, finder: Finder | None
    ) -> None:
        self._parts, self._vocabulary, self._finder = parts, parts.vocabulary, finder
        self._tagger, space = context.disambiguator.tagger, context.space
        self.spread, self.uses = spread, finder.uses if finder else None
        self.sketcher = Sketcher(parts, space.combinations, space.dictionary.usual_word)
        self.corpus = Corpus(
            parts.vocabulary, space.combinations, spread.burstiness, parts.statistics.sentences
        )

    @property
    def has_sentences(self) -> bool:
        return self._finder is not None

    @property
    def finder(self) -> Finder:
        if self._finder is None:
            raise NoSentencesError(
                "This model does not hold its corpus's sentences: it is an export without text, "
                "or from an early release. `ifsm run` on the corpus gives a model that has them."
            )
        return self._finder

    @cached_property
    def use_senses(self) -> UseSenses:
        return UseSenses(self._parts, self.finder.uses, self._tagger)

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
        source: str | None = None,
    ) -> tuple[int | None, Hits]:
        """The term that was asked for and its uses, or else the matches of the text as typed."""
        term: int | None
        try:
            term, found = self._of_term(text, pos, sense, feature)
        except UnknownTermError:
            from ifsm.model.study.patterns import matches

            if pos or sense or feature or not self.has_sentences:
                raise
            term, found = None, matches(self._parts.statistics.sentences, text)
            if not len(found.starts):
                raise
        found = hits.containing(self._parts, found, containing) if containing else found
        return term, hits.from_source(self._parts, found, source) if source else found

    def _of_term(
        self, text: str, pos: str | None, sense: str | None, feature: str | None
    ) -> tuple[int, Hits]:
        vocabulary, lexicon = self._vocabulary, self._vocabulary.lexicon
        if vocabulary.resolver.concepts(text) and sense is None:
            term = vocabulary.term(text, pos)
            words = lexicon.words_of(lexicon.senses_of_concepts[term]).tolist()
            return term, self.finder.hits(words, feature, partial(self._uses_as, term))
        concept = None if sense is None else vocabulary.term(sense, None)
        word = self.used_word(text, pos if concept is None else pos or vocabulary.pos(concept))
        if "*" in text and "*" not in vocabulary.written(vocabulary.concepts + word):
            raise UnknownTermError(f"No sentence has {text!r}.")
        if concept is not None and concept not in lexicon.senses[word]:
            names = ", ".join(map(vocabulary.name, vocabulary.senses[vocabulary.concepts + word]))
            raise InputError(f"{sense!r} is no sense of {text!r}. Choose from: {names}.")
        only = None if concept is None else partial(self._uses_as, concept)
        return vocabulary.concepts + word, self.finder.hits([word], feature, only)

    def _uses_as(self, concept: int, word: int) -> Ints:
        uses: Ints = self.finder.uses.of_word[word][self.use_senses.of_word(word) == concept]
        return uses

    def page(
        self, text: str, term: int | None, found: Hits, page: int, per_page: int | None
    ) -> Concordance:
        size = per_page or max(len(found.starts), 1)
        pages = max(-(-len(found.starts) // size), 1)
        if page > pages:
            raise InputError(f"There is no page {page}. The last is {pages}.")
        lines, vocabulary = (
            self.lines(found.only(slice((page - 1) * size, page * size))),
            self._vocabulary,
        )
        named = (text, "") if term is None else (vocabulary.written(term), vocabulary.pos(term))
        return Concordance(*named, self.count(found), page, pages, list(lines))

    def count(self, found: Hits) -> int:
        return int(self.finder.uses.frequency[found.sentences].sum())

    def lines(self, found: Hits) -> Iterator[Line]:
        return hits.lines_of(self._parts, self.finder.uses, found)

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
            else Profile(text, str(pos), 0, 0, [], [], [], [])
            for study in (self, other)
        )
        return first, second

    def _examples(self, word: int, contexts: list[Context]) -> list[Line]:
        """A sentence for each of its most typical contexts."""
        if not self.has_sentences:
            return []
        found = [self.finder.hits([word], own.feature) for own in contexts[:EXAMPLES]]
        chosen = [self.readable(own, 1) for own in found]
        chosen.append(self.readable(self.finder.hits([word], None), EXAMPLES))
        lines = {line.left + line.word + line.right: line for own in chosen[::-1] for line in own}
        return list(lines.values())[::-1][:EXAMPLES]

    def readable(self, found: Hits, count: int) -> list[Line]:
        """Some lines from all over the corpus: full sentences of a middling length, if any are."""
        lines = list(self.lines(found.spread(LINES_FOR_EACH_EXAMPLE * count)))
        texts = {own.left + own.word + own.right: own for own in lines}

        def faults(text: str) -> tuple[bool, int]:
            is_whole = text[0].isupper() and text.rstrip('"\u201d)').endswith((".", "?", "!"))
            return not is_whole, abs(len(text) - READABLE_CHARACTERS) // CHARACTERS_ALIKE

        return [texts[text] for text in sorted(texts, key=faults)[:count]]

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
            self._examples(word, best),
        )
