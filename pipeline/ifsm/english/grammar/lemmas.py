"""The content words of a sentence, as WordNet would list them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ifsm.english.grammar.symbols import SYMBOL_WORD, symbol_words
from ifsm.english.grammar.trees import Tree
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


class Lemma(NamedTuple):
    form: str
    """The base form. Only a proper name has capitals."""
    pos: str


class Lemmatizer:
    def __init__(self, lexicon: Lexicon, joins_corpus_phrases: bool = True) -> None:
        self._lexicon, self._joins_corpus_phrases = lexicon, joins_corpus_phrases
        keys = (key for key in lexicon.words if "_" in key or "-" in key)
        phrases = (key[:-2].replace("-", "_").split("_") for key in keys)
        self._adjacent = {pair for words in phrases for pair in pairwise(words)}
        self.single = lru_cache(maxsize=1 << 18)(self._single_word)

    def lemmas(self, tree: Tree) -> list[Lemma | None]:
        """The lemma that each token heads, if any. The other tokens of a compound head none."""
        return self.read(tree)[0]

    def read(self, tree: Tree) -> tuple[list[Lemma | None], dict[int, Sequence[int]]]:
        """`lemmas`, and the tokens of each compound and phrasal verb, by its head."""
        tokens: dict[int, Sequence[int]] = {}
        lemmas = [
            self.single(word, tag) if dep not in FUNCTION_LABELS or "_" in word else None
            for word, tag, dep in zip(tree.words, tree.tags, tree.deps, strict=True)
        ]
        for span in symbol_words(tree):
            head = max(t for t in span if tree.heads[t] not in span or tree.heads[t] == t)
            lemmas[span.start : span.stop] = [None] * len(span)
            lemmas[head], tokens[head] = self.single(tree.text(span.start, span.stop), "NN"), span
        for token in reversed(range(len(lemmas))):
            if (lemma := lemmas[token]) is None or not tree.children[token] or token in tokens:
                continue
            if lemma.pos == "v":
                for particle in tree.below(token, "prt")[::-1]:
                    form = f"{lemma.form}_{tree.words[particle].lower()}"
                    if self._word(form, "v") is not None:
                        lemmas[token], tokens[token] = Lemma(form, "v"), (token, particle)
            elif found := self._compound(tree, token, lemma):
                start, end, compound = found
                lemmas[start:end] = [None] * (end - start)
                lemmas[token], tokens[token] = compound, range(start, end)
        return lemmas, tokens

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

    def _compound(self, tree: Tree, head: int, lemma: Lemma) -> tuple[int, int, Lemma] | None:
        """The longest entry of the lexicon around `head` that its own modifiers spell."""
        # Most words stand beside no word that they have an entry with, which is quick to see.
        words, own = tree.words, (lemma.form.lower(), tree.words[head].lower())
        before, after = words[head - 1].lower(), words[(head + 1) % len(words)].lower()
        if "-" not in "".join(words[max(head - 2, 0) : head + 3]) and self._adjacent.isdisjoint(
            ((before, own[0]), (before, own[1]), (own[0], after), (own[1], after))
        ):
            return None
        starts, ends = _reach(tree, head, step=-1), _reach(tree, head, step=1)
        spans = [
            (s, e + 1) for s in starts for e in ends if s != e and "-" not in (words[s], words[e])
        ]
        forms = dict.fromkeys((lemma.form, tree.words[head]))
        for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
            for form in forms:
                words = [*tree.words[start:head], form, *tree.words[head + 1 : end]]
                joined = "".join(
                    word + "_" * space
                    for word, space in zip(words, tree.spaces[start:end], strict=True)
                ).rstrip("_")
                unhyphenated = [joined.replace("-", by) for by in ("_", "") if "-" in joined]
                for spelling in (joined, *unhyphenated):
                    if compound := self._entry(spelling, lemma.pos, tree.tags[head] in NAME_TAGS):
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


def _reach(tree: Tree, head: int, step: int) -> list[int]:
    """`head`, and the tokens on one side of it that a compound may extend to."""
    reached = [head]
    for token in range(head + step, head + step * (MOST_TOKENS_BESIDE_HEAD + 1), step):
        if not 0 <= token < len(tree.words):
            break
        glued = not tree.spaces[min(token, token - step)]
        hyphenated = glued and "-" in (tree.words[token], tree.words[token - step])
        modifies = abs(tree.heads[token] - head) <= MOST_TOKENS_BESIDE_HEAD and (
            tree.deps[token] in ("compound", "amod", "nmod")
            if step < 0
            else tree.deps[token] == "compound" or "of" in tree.words[head + 1 : head + 2]
        )
        if not (hyphenated or modifies):
            break
        reached.append(token)
    return reached
