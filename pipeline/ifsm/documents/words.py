"""The content words of a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ifsm.corpus.lemmas import Lemma, Lemmatizer
from ifsm.corpus.trees import Tree

NUMBER = "#"
_NUMERAL = re.compile(r"\d+(?:[.,:/-]\d+)*")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# Tags of foreign words, interjections and oddities. A rare name is often given one of them.
_OTHER_CONTENT_TAGS = {"FW", "UH", "XX", "ADD", "LS", "NN", "NNS", "NNP", "NNPS"}


class Word(NamedTuple):
    written: str
    form: str
    """The base form. Only a proper name has capitals."""
    pos: str
    """n, v, a, r or `NUMBER`."""


def words_of(tree: Tree, lemmatizer: Lemmatizer) -> Iterator[Word]:
    """Nouns, verbs, adjectives, adverbs, names and numbers. A phrase of WordNet's is one word."""
    terms = lemmatizer.lemmas(tree)
    phrases = {token: _tokens_of(tree, terms, token, t) for token, t in enumerate(terms) if t}
    taken = {token for tokens in phrases.values() for token in tokens}
    for token, (written, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        if term := terms[token]:
            first, *_, last = phrases[token] * 2
            is_whole = last - first < len(phrases[token])
            text = tree.text(first, last + 1) if is_whole else f"{written} {tree.words[last]}"
            yield Word(text, *term)
        elif token in taken:
            continue
        elif tag == "CD" or _NUMERAL.fullmatch(written):
            digits = written.replace(",", "") if _GROUPED.fullmatch(written) else written
            yield Word(written, digits.lower(), NUMBER)
        elif _is_other_content(written, tag):
            yield Word(written, written.lower(), "n")


def _is_other_content(written: str, tag: str) -> bool:
    if not any(map(str.isalnum, written)):
        return False
    is_code = any(map(str.isdigit, written))
    return is_code or (tag in _OTHER_CONTENT_TAGS and not (tag[0] == "N" and written.isalpha()))


def _tokens_of(tree: Tree, terms: list[Lemma | None], head: int, term: Lemma) -> list[int]:
    """The head and the other tokens that spell its term, in order."""
    if term.pos == "v":
        particles = tree.below(head, "prt")
        return [head, *(p for p in particles if term.form.endswith(f"_{tree.words[p].lower()}"))]
    spelt, start, end = _letters(term.form), head, head + 1
    if len(spelt) <= len(_letters(tree.words[head])):
        return [head]
    for token in reversed(range(max(head - len(spelt), 0), head)):
        if terms[token]:
            break
        before = _letters(tree.text(token, head))
        if before and _letters(tree.words[token]) and spelt.startswith(before):
            start = token if spelt[len(before) :][:1] == tree.words[head][0].lower() else start
    is_phrase = "_" in term.form or "-" in term.form
    for token in range(head + 1, min(head + len(spelt), len(terms))):
        if terms[token]:
            break
        after = _letters(tree.text(head + 1, token + 1))
        if is_phrase and _letters(tree.words[token]) and spelt.endswith(after):
            end = token + 1
    return list(range(start, end))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
