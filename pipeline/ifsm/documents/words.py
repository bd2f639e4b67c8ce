"""The content words of a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ifsm.corpus.lemmas import Lemmatizer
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
    lemmas, phrases = lemmatizer.read(tree)
    taken = {token for tokens in phrases.values() for token in tokens}
    for token, (written, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        if lemma := lemmas[token]:
            tokens = phrases.get(token, [token])
            first, last = tokens[0], tokens[-1]
            is_whole = 0 <= last - first < len(tokens)
            text = tree.text(first, last + 1) if is_whole else f"{written} {tree.words[last]}"
            yield Word(text, *lemma)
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
