"""Sentences for the tagger, from trees or from words that are already split."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from ifsm.base.errors import InputError
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.grammar.word_order import follower, guessed_links
from ifsm.english.resolver import pos_letter
from ifsm.lexicon.lexicon import POS_LETTERS
from ifsm.lexicon.names import has_capital, word_of_use
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.model.context.text import Sentence, Word

if TYPE_CHECKING:
    from ifsm.english.grammar.analysis import Analysis
    from ifsm.english.grammar.lemmas import Lemmatizer
    from ifsm.english.grammar.trees import Tree
    from ifsm.english.grammar.triples import Triple

Token = tuple[str, str | None]
WORDS_REMEMBERED = 1 << 16
SHAPE = 'Give a text, or a list of sentences such as [[("the", None), ("bank", "n")]].'


class Parsed:
    """A tree's content words, known or not, by the place of their heads."""

    def __init__(self, found: "Analysis", vocabulary: Vocabulary) -> None:
        from ifsm.english.grammar.lemmas import Lemma

        tree, lemmas, spans, lexicon = found.tree, found.lemmas, found.spans, vocabulary.lexicon
        self.tree, self._spans = tree, spans
        self.lemmas = {place: lemma for place, lemma in enumerate(lemmas) if lemma}
        self.triples: list[Triple] = found.triples
        words, has_names = [], not tree.text().isupper()
        for place, (form, pos) in self.lemmas.items():
            word = word_of_use(lexicon, form, pos)
            # The tagger may have taken "swam" for a noun.
            if (
                word is None
                and not has_capital(form)
                and (word := vocabulary.resolver.word(tree.words[place])) is not None
            ):
                self.lemmas[place] = Lemma(lexicon.lemma(word), POS_LETTERS[lexicon.word_pos[word]])
            if word is not None:
                end = max(spans.get(place, (place,))) + 1
                after = follower(tree.words[end] if end < len(tree.words) else "")
                words.append(
                    Word(place, vocabulary.concepts + word, has_names and has_capital(form), after)
                )
        self.sentence = Sentence(words, found.links, tuple(tree.words))

    def tokens(self, place: int) -> Sequence[int]:
        """All those of a compound or a phrasal verb."""
        return self._spans.get(place, (place,))

    def written(self, place: int) -> str:
        tokens = self.tokens(place)
        if isinstance(tokens, range):
            return self.tree.text(tokens.start, tokens.stop)
        return " ".join(self.tree.words[token] for token in tokens)


class Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._word = lru_cache(WORDS_REMEMBERED)(self._word_of)

    @cached_property
    def _lemmatizer(self) -> "Lemmatizer":
        from ifsm.english.grammar.lemmas import Lemmatizer

        return Lemmatizer(
            self._vocabulary.lexicon, joins_corpus_phrases=not self._vocabulary.is_general
        )

    def parsed(self, trees: Sequence["Tree"]) -> list[Parsed]:
        from ifsm.english.grammar.analysis import analysed

        return [Parsed(own, self._vocabulary) for own in analysed(trees, self._lemmatizer)]

    def split(self, tokens: Sequence[Token]) -> Sentence:
        """A content word without a part of speech is still a cue to the others."""
        lexicon, words, read = self._vocabulary.lexicon, [], list(tokens)
        for place, (text, pos) in enumerate(tokens):
            if (word := self._word(text, pos)) is not None:
                after = follower(tokens[place + 1][0] if place + 1 < len(tokens) else "")
                words.append(Word(place, self._vocabulary.concepts + word, False, after))
                read[place] = text, POS_LETTERS[lexicon.word_pos[word]]
        return Sentence(
            words, list(guessed_links(read)), tuple(text.replace("_", " ") for text, _ in tokens)
        )

    def _word_of(self, text: str, pos: str | None) -> int | None:
        lexicon, lemma = self._vocabulary.lexicon, text.lower().replace(" ", "_")
        if pos is None:
            is_content = text[:1].isalpha() and text[1:] and lemma not in FUNCTION_WORDS
            return self._vocabulary.resolver.word(text) if is_content else None
        if (word := lexicon.word(lemma, pos)) is not None:
            return word
        readings = self._vocabulary.resolver.readings(text).get(pos)
        return readings[0].word if readings else None


def checked(document: Any) -> list[list[Token]]:
    """A document that the user has split, with letters for its parts of speech."""

    def token(item: Any) -> Token:
        match item:
            case (str(text), str() | None as pos):
                return text, pos_letter(pos or None)
        raise InputError(f"{item!r} is not a word with its part of speech. {SHAPE}")

    def tokens(sentence: Any) -> list[Token]:
        if isinstance(sentence, str):
            raise InputError(f"Tag several texts one at a time, or join them. {SHAPE}")
        return list(map(token, sentence))

    try:
        return list(map(tokens, document))
    except TypeError:
        raise InputError(f"{type(document).__name__} cannot be tagged. {SHAPE}") from None
