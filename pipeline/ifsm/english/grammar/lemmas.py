"""The content words of a sentence, as WordNet would list them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, pairwise, product, starmap
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints, found_at
from ifsm.english.grammar.forest import Column, Forest
from ifsm.english.grammar.symbols import SYMBOL_WORD, symbol_words
from ifsm.english.morphology import base_form
from ifsm.english.term_spelling import unaccented
from ifsm.lexicon.lexicon import Lexicon, Origin
from ifsm.lexicon.names import NAME_TAGS, is_used_as_name

POS_OF_TAG = {
    **dict.fromkeys(["NN", "NNS", "NNP", "NNPS"], "n"),
    **dict.fromkeys(["VB", "VBP", "VBZ", "VBD", "VBN", "VBG"], "v"),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "a"),
    **dict.fromkeys(["RB", "RBR", "RBS"], "r"),
}
INFLECTED_TAGS = {"NNS", "NNPS", "VBZ", "VBD", "VBN", "VBG", "JJR", "JJS", "RBR", "RBS"}
FUNCTION_LABELS = {"aux", "auxpass", "neg", "prt", "cc", "case", "mark", "det", "prep"}
# Tagged as nouns, but they stand for a thing without naming one.
INDEFINITE_PRONOUNS = {
    start + end for start in ("some", "any", "every", "no") for end in ("thing", "body", "one")
} | {"none", "one", "ones", "others"}
LATIN = {
    word + stop for word in ("et", "al", "etc", "vs", "cf", "e.g", "i.e") for stop in ("", ".")
}
CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
IDENTIFIER = re.compile(r"[A-Za-z][\w.]*_\w+|[a-z]{2,}(?:[A-Z][a-z\d]+)+")
PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")
MOST_TOKENS_BESIDE_HEAD = 4
LONGEST_WORD = 60
WORDS_REMEMBERED = 1 << 18


class Lemma(NamedTuple):
    form: str
    """The base form. Only a proper name has capitals."""
    pos: str


@dataclass(frozen=True, eq=False)
class Lemmas:
    """For each token, the lemma that it heads. The other tokens of a compound head none."""

    values: list[Lemma | None]
    codes: Ints
    extents: Ints
    """Three rows: the start and the end of each one's tokens, and a verb's particle or itself."""
    symbol_words: list[range]

    @cached_property
    def forms(self) -> Column:
        return self._column(0)

    @cached_property
    def pos(self) -> Column:
        return self._column(1)

    @cached_property
    def is_be(self) -> Flags:
        return self.forms.are("be") & self.pos.are("v")

    @property
    def is_phrase(self) -> Flags:
        start, end, particle = self.extents
        return np.asarray((end - start > 1) | (particle != np.arange(len(start))))

    def listed(self) -> list[Lemma | None]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def _column(self, field: int) -> Column:
        own = Column.of(lemma[field] if lemma else "" for lemma in self.values)
        return Column(own.values, own.codes[self.codes])


class Lemmatizer:
    def __init__(self, lexicon: Lexicon, joins_corpus_phrases: bool = True) -> None:
        self._lexicon, self._joins_corpus_phrases = lexicon, joins_corpus_phrases
        keys = (key for key in lexicon.words if "_" in key or "-" in key)
        phrases = (key[:-2].replace("-", "_").split("_") for key in keys)
        pieces = Column.of(word for words in phrases for pair in pairwise(words) for word in pair)
        self._number_of = dict(zip(pieces.values, count(1)))
        self._adjacent = np.unique(_pair(pieces.codes[::2] + 1, pieces.codes[1::2] + 1))
        self.single = lru_cache(WORDS_REMEMBERED)(self._single_word)
        self._longest = lru_cache(WORDS_REMEMBERED)(self._longest_entry)

    def read(self, forest: Forest) -> Lemmas:
        words, tags, tokens = forest.words, forest.tags, forest.tokens
        is_content = ~forest.deps.are(FUNCTION_LABELS) | words.test(lambda word: "_" in word)
        keys = np.where(is_content, words.codes * len(tags.values) + tags.codes, -1)
        _, examples, codes = np.unique(keys, return_index=True, return_inverse=True)
        examples = examples[is_content[examples]]
        values = [
            None,
            *starmap(self.single, zip(words.take(examples), tags.take(examples), strict=True)),
        ]
        codes += is_content.all()
        extents = np.stack([tokens, tokens + 1, tokens])
        found = Lemmas(values, codes, extents, list(symbol_words(forest)))

        def join(head: int, start: int, end: int, lemma: Lemma | None) -> None:
            codes[start:end], codes[head], extents[:2, head] = 0, len(values), (start, end)
            values.append(lemma)

        for span in found.symbol_words:
            head = max(t for t in span if int(forest.heads[t]) not in span or forest.is_root[t])
            join(head, span.start, span.stop, self.single(forest.text(span.start, span.stop), "NN"))
        alone = Lemmas(values, codes.copy(), extents, [])
        is_open = forest.has_children & ~alone.pos.are("") & ~found.is_phrase
        particles = forest.below("prt")
        is_phrasal = (is_open & alone.pos.are("v"))[particles.rows]
        verbs, own = particles.rows[is_phrasal][::-1], particles.values[is_phrasal][::-1]
        forms = map("{}_{}".format, alone.forms.take(verbs), forest.lower.take(own))
        for verb, particle, form in zip(verbs.tolist(), own.tolist(), forms, strict=True):
            if self._word(form, "v") is not None:
                join(verb, verb, verb + 1, Lemma(form, "v"))
                extents[2, verb] = particle
        for head, start, end, lemma in self._compounds(
            forest, alone, is_open & ~alone.pos.are("v")
        ):
            if codes[head]:
                join(head, start, end, lemma)
        extents[:, codes == 0] = tokens[codes == 0] + [[0], [1], [0]]
        return found

    def _single_word(self, word: str, tag: str) -> Lemma | None:
        # A tagger makes anything of these, and they have no inflections.
        if (IDENTIFIER.fullmatch(word) or SYMBOL_WORD.fullmatch(word)) and len(
            word
        ) <= LONGEST_WORD:
            return Lemma(word, "n")
        pos = POS_OF_TAG.get(tag)
        if pos == "n" and PLURAL_ACRONYM.fullmatch(word):
            return Lemma(word[:-1], pos)
        # WordNet writes "cafe" and "fiancee".
        if pos and not (word.isascii() or self._is_known(word, pos)):
            word = plain if self._is_known(plain := unaccented(word), pos) else word
        lower = word.lower()
        if pos == "v" and lower in CONTRACTIONS:
            return Lemma(CONTRACTIONS[lower], pos)
        if pos is None or lower in INDEFINITE_PRONOUNS or word in LATIN or not _is_wordlike(word):
            return None
        if not is_used_as_name(word, tag):
            return Lemma(base_form(self._lexicon, lower, pos, tag in INFLECTED_TAGS), pos)
        if tag == "NNPS" and lower.startswith(base := base_form(self._lexicon, lower, pos, True)):
            return Lemma(word[: len(base)], pos)
        return Lemma(word, pos)

    def _is_known(self, word: str, pos: str) -> bool:
        return self._word(base_form(self._lexicon, word.lower(), pos, True), pos) is not None

    def _word(self, lemma: str, pos: str) -> int | None:
        lexicon = self._lexicon
        if (word := lexicon.word(lemma, pos)) is None or self._joins_corpus_phrases:
            return word
        return None if lexicon.origin[lexicon.senses[word][0]] == Origin.PHRASE else word

    def _compounds(
        self, forest: Forest, alone: Lemmas, may_head: Flags
    ) -> Iterator[tuple[int, int, int, Lemma]]:
        """From the last: the longest entry around each head that its own modifiers spell."""
        before, after = _reach(forest, step=-1), _reach(forest, step=1)
        # Most words stand beside no word that they have an entry with, which is quick to see.
        lower, base = (self._numbers(own) for own in (forest.lower, alone.forms))
        pairs = [_pair(np.roll(lower, 1), own) for own in (lower, base)]
        pairs += [_pair(own, np.roll(lower, -1)) for own in (lower, base)]
        heads = np.flatnonzero(may_head & (before + after > 0))[::-1]
        places = found_at(self._adjacent, np.stack(pairs)[:, heads])
        is_likely = (places < len(self._adjacent)).any(axis=0)
        has_hyphen = forest.words.test(lambda word: "-" in word)
        is_likely |= np.any([forest.at(n, has_hyphen)[heads] for n in range(-2, 3)], axis=0)
        heads = heads[is_likely]
        words, spaces = forest.words.take(forest.tokens), forest.spaces.tolist()
        columns = heads, heads - before[heads], heads + after[heads] + 1, alone.codes[heads]
        is_name = forest.tags.are(NAME_TAGS)[heads].tolist()
        for (head, start, end, code), named in zip(
            np.transpose(columns).tolist(), is_name, strict=True
        ):
            run = tuple(words[start:end]), tuple(spaces[start:end]), head - start
            if found := self._longest(*run, alone.values[code], named):
                yield head, start + found[0], start + found[1], found[2]

    def _numbers(self, column: Column) -> Ints:
        numbers = [self._number_of.get(text.lower(), 0) for text in column.values]
        return np.array(numbers, np.int64)[column.codes]

    def _longest_entry(
        self, words: Sequence[str], spaces: Sequence[bool], head: int, lemma: Lemma, named: bool
    ) -> tuple[int, int, Lemma] | None:
        edges = product(range(head, -1, -1), range(head, len(words)))
        spans = [(s, e + 1) for s, e in edges if s != e and "-" not in (words[s], words[e])]
        for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
            for form in dict.fromkeys((lemma.form, words[head])):
                own = [*words[start:head], form, *words[head + 1 : end]]
                pieces = zip(own, spaces[start:end], strict=True)
                joined = "".join(word + "_" * space for word, space in pieces).rstrip("_")
                unhyphenated = [joined.replace("-", by) for by in ("_", "") if "-" in joined]
                for spelling in (joined, *unhyphenated):
                    if compound := self._entry(spelling, lemma.pos, named):
                        return start, end, compound
        return None

    def _entry(self, spelling: str, pos: str, named: bool) -> Lemma | None:
        word = self._word(spelling.lower(), pos)
        if word is None:
            return None
        capitalised = self._lexicon.capitalised[self._lexicon.senses.span(word)]
        # "A white house" is not the White House, but "the Grand Jury" is a grand jury.
        if capitalised.all() and spelling.islower():
            return None
        return Lemma(spelling if named and capitalised.any() else spelling.lower(), pos)


def _is_wordlike(word: str) -> bool:
    return word[:1].isalpha() and len(word) <= LONGEST_WORD and "/" not in word


def _pair(first: Ints, second: Ints) -> Ints:
    return first << 32 | second


def _reach(forest: Forest, step: int) -> Ints:
    """How many tokens on one side of each head a compound may extend to."""
    is_hyphen, heads = forest.words.are("-"), forest.tokens
    is_glued = ~forest.spaces if step < 0 else forest.at(-1, ~forest.spaces)
    hyphenated = is_glued & (is_hyphen | forest.at(-step, is_hyphen))
    labelled = forest.deps.are(("compound", "amod", "nmod") if step < 0 else "compound")
    before_of, reach = forest.at(1, forest.words.are("of")) & (step > 0), np.zeros_like(heads)
    for distance in range(1, MOST_TOKENS_BESIDE_HEAD + 1):
        tokens = heads + step * distance
        is_inside = (forest.first[heads] <= tokens) & (tokens < forest.end[heads])
        heads, tokens = heads[is_inside], tokens[is_inside]
        is_near = abs(forest.heads[tokens] - heads) <= MOST_TOKENS_BESIDE_HEAD
        heads = heads[hyphenated[tokens] | (is_near & (labelled[tokens] | before_of[heads]))]
        reach[heads] = distance
    return reach
