"""Where each word, phrase, relation and surface triple occurs in a part of a corpus."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count, pairwise
from typing import Any

from ifsm.english.grammar.lemmas import Lemma, Lemmatizer
from ifsm.english.grammar.patterns import acronyms, defined, kinds
from ifsm.english.grammar.phrases import Phrase, PhraseFinder
from ifsm.english.grammar.symbols import symbol_words
from ifsm.english.grammar.trees import Tree
from ifsm.english.grammar.triples import Triple, findings

Row = tuple[Any, ...]

# A tagger's noun or verb is believed if it has one of these tags, or such a dependent.
SURE_TAGS = {"NNS", "VBZ", "VBD", "VBN", "VBG"}
SURE_LABELS = {"n": ("det", "poss"), "v": ("dobj",)}


class Occurrences:
    """The rows of each table, which end in a frequency and a sentence's number."""

    def __init__(self, lemmatizer: Lemmatizer, first_sentence: int) -> None:
        self._lemmatizer, self._sentences = lemmatizer, count(first_sentence)
        self.rows: dict[str, list[Row]] = defaultdict(list)

    def add_sentence(self, tree: Tree) -> None:
        lemmas, spans = self._lemmatizer.read(tree)
        found = findings(tree, lemmas)
        defines = list(defined(tree))
        mentions, phrases = _mentions(tree, lemmas, spans, defines)
        self._add(
            1,
            mentions=mentions,
            phrases=phrases,
            links=found.links,
            triples=found.triples,
            dropped=zip(found.drops),
            acronyms=acronyms(tree),
            kinds=kinds(tree),
            defined=zip(defines),
        )

    def add_triple(self, triple: Triple, frequency: int) -> None:
        kind, verb, first, second = triple
        links = [
            ("object" if kind.startswith("O") else "subject", 2, 1),
            (kind.partition("-")[2] or "object", 2, 3),
        ]
        # Tokens count from 1, as a capital marks a name even in the first slot.
        mentions = [
            (form, pos, form.replace("_", " "), token, token, token + 1, True, False, True, False)
            for token, (form, pos) in enumerate(zip((first, verb, second), "nvn", strict=True), 1)
        ]
        self._add(frequency, mentions=mentions, links=links, triples=[triple])

    def _add(self, frequency: int, **found: Any) -> None:
        place = frequency, next(self._sentences)
        for table, rows in found.items():
            self.rows[table] += [row + place for row in rows]


def _mentions(
    tree: Tree, lemmas: list[Lemma | None], spans: dict[int, Sequence[int]], defines: list[int]
) -> tuple[list[Row], list[Row]]:
    """The rows of a sentence's words, and those of its phrases."""
    words: list[Row] = []
    phrases: list[Row] = []
    finder, heading = PhraseFinder(tree, list(symbol_words(tree))), _heading(tree)

    def add(phrase: Phrase, token: int, start: int, end: int) -> None:
        edges = pairwise((phrase.start, start, end, phrase.end))
        before, head, after = (tree.text(*own, strip=False) for own in edges)
        after = " " * tree.spaces[end - 1] + after
        is_marked = phrase.free and (token in defines or phrase[:2] == heading)
        phrases.append((before, head.rstrip(), after.rstrip(), token, *phrase, is_marked))

    for token, lemma in enumerate(lemmas):
        if lemma is None:
            continue
        form, pos = lemma
        start, end, written = token, token + 1, tree.words[token]
        if (span := spans.get(token)) and pos == "v":
            written = f"{written} {tree.words[span[-1]]}"
        elif span:
            start, end = span[0], span[-1] + 1
            written = tree.text(start, end)
        is_sure = tree.tags[token] in SURE_TAGS or bool(
            tree.below(token, *SURE_LABELS.get(pos, ()))
        )
        is_free = pos == "n" and finder.is_free(token, start, end)
        is_marked = is_free and (token in defines or (start, end) == heading)
        flags = is_sure, finder.is_part_of_word(start, end), is_free, is_marked
        words.append((form, pos, written, token, start, end, *flags))
        for phrase in finder.around(token, start, end) if pos == "n" else ():
            add(phrase, token, start, end)
    for phrase in finder.keywords():
        add(phrase, phrase.start, phrase.end - 1, phrase.end)
    return words, phrases


def _heading(tree: Tree) -> tuple[int, int] | None:
    """The words of a sentence that has no closing mark, without a section's number or "The"."""
    if not tree.words or not tree.words[-1][0].isalnum():
        return None
    is_word = (word[0].isalpha() and word != "The" for word in tree.words)
    return next(compress(count(), is_word), 0), len(tree.words)
