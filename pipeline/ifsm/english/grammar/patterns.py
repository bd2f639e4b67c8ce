"""What a sentence says outright of its terms: what an acronym stands for, and what a thing is."""

import re
from collections.abc import Iterator

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.grammar.arguments import Arguments
from ifsm.english.grammar.forest import Forest, followed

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
_CAPITALS = re.compile(r"[A-Z]\S*[A-Z\d]")
OPENERS = frozenset({"(", "[", "{", "or", "stands", "short"})
STATING = (", or ", "stands for ", "short for ")
LONGEST_EXPANSION = 200
FORMS_OF_BE = {"is", "are"}
NAMING = {"called", "termed", "known", "referred"}
MEANING = {"refers", "refer", "means", "denotes", "defined"}
GENERIC = {"a", "an", "the"}


def acronyms_in(forest: Forest) -> Iterator[tuple[str, str, int]]:
    """Each acronym, its expansion and its sentence."""
    sentences = np.unique(forest.sentence[forest.words.are(OPENERS)])
    texts = forest.texts(forest.offsets[sentences], forest.offsets[sentences + 1])
    for sentence, text in zip(sentences.tolist(), texts, strict=True):
        if _CAPITALS.search(text):
            yield from ((*own, sentence) for own in acronyms(text.strip()))


def acronyms(text: str) -> Iterator[tuple[str, str]]:
    """Each acronym with its expansion, from "write-ahead log (WAL)" or "WAL (write-ahead log)"."""
    for short, long in _beside_each_other(text):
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
    for found in STATED.finditer(text) if any(own in text for own in STATING) else ():
        yield found["short"] or found["first"], found["long"] or found["then"].strip("\"'")


def _expansion(letters: str, text: str) -> str | None:
    """The end of `text` that has the letters in order, after Schwartz and Hearst (2003)."""
    if not (match := LONG_FORM.search(text.removesuffix("'s"))):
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


def kinds(arguments: Arguments) -> Ints:
    """A row of the tokens of kinds, and one of their members, after Hearst (1992)."""
    forest = arguments.forest
    words, heads = forest.words, forest.heads
    opens = words.are("including") | (words.are("as") & forest.at(-1, words.are("such")))
    listed = followed(forest.below("pobj"), arguments.conjuncts)
    listed = listed.only(opens[listed.rows])
    is_other = words.are("other") & forest.at(-1, words.are("and", "or"))
    last = heads[is_other & forest.deps.are("conj")[heads]]
    is_stated = (words.are(FORMS_OF_BE) & ~forest.has("neg"))[heads] & forest.deps.are("attr")
    classes = heads[words.are("a", "an") & is_stated[heads]]
    subjects = forest.below("nsubj").take(heads[classes])
    pairs = [
        (heads[listed.rows], listed.values),
        (last, heads[last]),
        (classes[subjects.rows], subjects.values),
    ]
    found = np.concatenate(pairs, axis=1)
    return np.asarray(found[:, np.argsort(found[0], kind="stable")])


def is_defined(forest: Forest) -> Flags:
    """Whether its sentence defines each token: "An X is a ...", "... is called X"."""
    words, deps, heads = forest.words, forest.deps, forest.heads
    is_named = words.are(NAMING)[heads]
    after_as = (is_named & deps.are("prep") & words.are("as"))[heads] & deps.are("pobj")
    # A noun follows that is narrowed further, as in "is a table that ...".
    has_class = forest.has_child(deps.are("attr") & forest.has("relcl", "acl", "prep"))
    defines = words.are(MEANING) | (words.are(FORMS_OF_BE) & has_class)
    defines &= forest.is_root & ~forest.has("neg")
    is_particular = forest.has_child(deps.are("det", "poss", "nummod") & ~forest.lower.are(GENERIC))
    is_subject = defines[heads] & deps.are("nsubj", "nsubjpass") & ~is_particular
    return np.asarray(((is_named & deps.are("oprd")) | after_as | is_subject) & ~forest.is_root)
