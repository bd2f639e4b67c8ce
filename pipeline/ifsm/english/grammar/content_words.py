"""The content words of a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ifsm.english.grammar.analysis import Analysis
from ifsm.english.grammar.lemmas import Lemma, Lemmatizer
from ifsm.english.grammar.trees import Tree

NUMBER, LABEL, NEGATION, DENIAL = "number", "label", "negation", "denial"
NEGATIONS = {"not", "n't", "n\u2019t", "nt", "never", "without", "neither", "nor"}
ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
LETTERED = {"vitamin", "hepatitis", "influenza", "appendix", "annex"}
NUMBERED = {
    *("type", "class", "grade", "stage", "phase", "level", "tier", "group", "factor", "plan"),
    *("war", "part", "chapter", "volume", "section", "schedule", "category"),
}
_NUMERAL = re.compile(r"\d+(?:[.,:/-]\d+)*")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# Tags of foreign words, interjections and oddities. A rare name is often given one of them.
_OTHER_CONTENT_TAGS = {"FW", "UH", "XX", "ADD", "LS", "NN", "NNS", "NNP", "NNPS"}


class Word(NamedTuple):
    written: str
    form: str
    """The base form. Only a proper name has capitals."""
    pos: str
    """n, v, a, r, or one of the kinds above."""


def words_of(sentence: Analysis, lemmatizer: Lemmatizer) -> Iterator[Word]:
    """Nouns, verbs, adjectives, adverbs, names and numbers. A phrase of WordNet's is one word."""
    tree, lemmas, phrases = sentence.tree, list(sentence.lemmas), dict(sentence.spans)
    labels = {token: label for token in range(len(lemmas)) if (label := _label(tree, token))}
    # The parser finds "type II diabetes" and misses "type I diabetes", so neither is one word.
    for head in [head for head, own in phrases.items() if labels.keys() & {*own, own[-1] + 1}]:
        for token in phrases.pop(head):
            lemmas[token] = lemmatizer.single(tree.words[token], tree.tags[token])
    taken = {token for tokens in phrases.values() for token in tokens}
    for token, (written, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        if token in labels:
            yield Word(written, labels[token], LABEL)
        elif token not in taken and _negates(tree, token):
            yield Word(written, "not", NEGATION)
            if denied := _denied(tree, token, lemmas):
                yield Word(f"{written} {tree.words[denied[0]]}", f"not+{denied[1]}", DENIAL)
        elif lemma := lemmas[token]:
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


def _label(tree: Tree, token: int) -> str | None:
    """The letter or numeral that tells kinds apart, as in "vitamin A" and "type II"."""
    word, before = tree.words[token], tree.words[token - 1]
    if not token or not before.isalpha() or not tree.spaces[token - 1]:
        return None
    lower, is_numbered = word.lower(), before.lower() in NUMBERED
    if lower in ROMAN and (is_numbered or (len(word) > 1 and word.isupper())):
        is_pronoun = (
            lower == "i"
            and before.islower()
            and tree.tags[token + 1 : token + 2] in (["VBP"], ["VBD"], ["MD"])
        )
        return None if is_pronoun else f"#{ROMAN.index(lower) + 1}"
    if word.isdecimal():
        return f"#{word}" if is_numbered and len(word) < 3 else None
    if len(word) > 1 or not word.isalpha() or lower == "i":
        return None
    follows_noun = tree.tags[token - 1].startswith("NN") and word.isupper() and not before.isupper()
    return (
        f"#{lower}"
        if follows_noun or before.lower() in LETTERED or (is_numbered and word != "a")
        else None
    )


def _negates(tree: Tree, token: int) -> bool:
    word, after = tree.words[token].lower(), "".join(tree.words[token + 1 : token + 2]).lower()
    if word == "no":  # Neither the answer nor "No. 5".
        return tree.deps[token] in ("det", "neg", "advmod") and not after.startswith(".")
    return word in NEGATIONS and after not in ("only", "just")


def _denied(tree: Tree, token: int, lemmas: list[Lemma | None]) -> tuple[int, str] | None:
    """The word that a negation is about, with its base form."""
    head = tree.heads[token]
    below = tree.below(token, "pobj", "pcomp") or tree.below(head, "acomp", "attr")
    is_own = tree.deps[token] in ("det", "advmod")
    about = below[0] if below and not is_own else head
    lemma = lemmas[about] if about != token else None
    return (about, lemma.form.lower()) if lemma else None


def _is_other_content(written: str, tag: str) -> bool:
    if not any(map(str.isalnum, written)):
        return False
    is_code = any(map(str.isdigit, written))
    return is_code or (tag in _OTHER_CONTENT_TAGS and not (tag[0] == "N" and written.isalpha()))
