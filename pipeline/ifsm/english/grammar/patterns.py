"""What a sentence says outright of its terms: what an acronym stands for, and what a thing is."""

import re
from collections.abc import Iterator

from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.grammar.arguments import with_conjuncts
from ifsm.english.grammar.trees import Tree

ACRONYM = re.compile(r"(?=(?:.*[A-Z]){2}|[A-Z]\d[A-Z]?$)[^\W\d_](?:[&/.-]?[^\W_]){1,7}\.?")
LONG_FORM = re.compile(r"[^\W_]+(?:(?:[ '/-]| & |' )[^\W_]+)*$")
# The text up to a bracket, and the first item in it, without quotes or a word such as "or".
BRACKETED = re.compile(
    r"""["'\u201d]? ?[(\[{](?:(?:or|the|hereafter|abbreviated|also|i\.e\.),? )*"""
    r"""["'\u201c]?(?P<inside>[^()\[\]{};,"\u201d]+?)"""
    r"""["'\u201d]?(?: for short| hereafter)?[)\]};,]"""
)
STATED = re.compile(
    r"(?P<long>[^,()]{1,100}), or (?P<short>\S+?)(?: for short)?[,.]"
    r"|\b(?P<first>\S{2,12}?),? (?:which )?(?:stands for|is short for) (?P<then>[^,.;()]+)"
)
OPENERS = frozenset({"(", "[", "{", "or", "stands", "short"})
LONGEST_EXPANSION = 200
FORMS_OF_BE = {"is", "are"}
NAMING = {"called", "termed", "known", "referred"}
MEANING = {"refers", "refer", "means", "denotes", "defined"}
GENERIC = {"a", "an", "the"}


def acronyms(tree: Tree) -> Iterator[tuple[str, str]]:
    """Each acronym with its expansion, from "write-ahead log (WAL)" or "WAL (write-ahead log)"."""
    if OPENERS.isdisjoint(tree.words):
        return
    for short, long in _beside_each_other(tree.text()):
        if ACRONYM.fullmatch(short):
            short = short.removesuffix("s")
            letters = "".join(filter(str.isalnum, short.lower()))
            if expansion := _expansion(letters, " ".join(long.split()[-3 * len(letters) :])):
                yield short, expansion


def _beside_each_other(text: str) -> Iterator[tuple[str, str]]:
    for found in BRACKETED.finditer(text):
        before = text[max(found.start() - LONGEST_EXPANSION, 0) : found.start()]
        if ACRONYM.fullmatch(found["inside"]):
            yield found["inside"], before
        else:
            yield before.rpartition(" ")[2].lstrip("\"'\u201c"), found["inside"]
    for found in STATED.finditer(text) if ", or " in text or " for " in text else ():
        yield found["short"] or found["first"], found["long"] or found["then"].strip("\"'")


def _expansion(letters: str, text: str) -> str | None:
    """The end of `text` that has the letters in order, after Schwartz and Hearst (2003)."""
    if not (match := LONG_FORM.search(text)):
        return None
    parts = list(re.finditer(r"[^ /&-]+", match[0]))
    pattern = re.compile(".*?".join(letters))
    # Initials are tried first: the shortest match for "ACL" in "access control list" is too short.
    for by_initials in (True, False):
        for first in reversed(range(max(len(parts) - 2 * len(letters), 0), len(parts))):
            own = [part[0].lower() for part in parts[first:]]
            initials = "".join(word[0] for word in own if word not in FUNCTION_WORDS)
            fits = initials == letters if by_initials else pattern.match(" ".join(own))
            is_whole = not own[0].startswith(letters) and letters not in own
            is_whole &= FUNCTION_WORDS.isdisjoint([own[0], own[-1], *own[1:2] * (len(own[0]) == 1)])
            if fits and is_whole and len(initials) <= len(letters) and initials[-1] in letters:
                return match[0][parts[first].start() :]
    return None


def kinds(tree: Tree) -> Iterator[tuple[int, int]]:
    """The tokens of a kind and of one of its members, after Hearst (1992)."""
    words = tree.words
    for token, word in enumerate(words):
        head = tree.heads[token]
        if word == "including" or (word == "as" and words[token - 1] == "such"):
            for member in tree.below(token, "pobj"):
                yield from ((head, one) for one in with_conjuncts(tree, member))
        elif word == "other" and words[token - 1] in ("and", "or") and tree.deps[head] == "conj":
            yield head, tree.heads[head]
        elif word in ("a", "an") and tree.deps[head] == "attr":
            verb = tree.heads[head]
            if words[verb] in FORMS_OF_BE and not tree.below(verb, "neg"):
                yield from ((head, subject) for subject in tree.below(verb, "nsubj"))


def defined(tree: Tree) -> Iterator[int]:
    """The token of each noun that the sentence defines: "An X is a ...", "... is called X"."""
    words = tree.words
    for token, word in enumerate(words):
        if word in NAMING:
            after_as = [t for t in tree.below(token, "prep") if words[t] == "as"]
            yield from tree.below(token, "oprd")
            yield from (noun for t in after_as for noun in tree.below(t, "pobj"))
        elif word in MEANING or (word in FORMS_OF_BE and _has_class(tree, token)):
            for subject in tree.below(token, "nsubj", "nsubjpass"):
                marks = tree.below(subject, "det", "poss", "nummod")
                is_generic = all(words[t].lower() in GENERIC for t in marks)
                if is_generic and tree.heads[token] == token and not tree.below(token, "neg"):
                    yield subject


def _has_class(tree: Tree, verb: int) -> bool:
    """Whether a noun follows that is narrowed further, as in "is a table that ..."."""
    return any(tree.below(noun, "relcl", "acl", "prep") for noun in tree.below(verb, "attr"))
