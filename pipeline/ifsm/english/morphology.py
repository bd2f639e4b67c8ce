"""From inflected forms to WordNet's lemmas."""

import re
from collections.abc import Iterable

from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.lexicon.lexicon import Lexicon

SUFFIX_RULES = {
    "n": [
        ("s", ""),
        ("ses", "s"),
        ("xes", "x"),
        ("zes", "z"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("men", "man"),
        ("ies", "y"),
        ("oes", "o"),
        ("ves", "f"),
        ("ves", "fe"),
    ],
    "v": [
        ("s", ""),
        ("ies", "y"),
        ("es", ""),
        ("ed", "e"),
        ("ed", ""),
        ("ied", "y"),
        ("ing", "e"),
        ("ing", ""),
    ],
    "a": [("er", "e"), ("est", "e"), ("er", ""), ("est", "")],
    "r": [],
}
# WordNet lists such forms as irregular, but only for its own older verbs.
DOUBLED_ENDING = re.compile(r"(.{2,}([bdgklmnprt]))\2(?:ed|ing)")
REGULAR_AUXILIARIES = {"being", "having", "does", "doing"}
# A tagger guesses wildly at unknown words. One that has no such ending is taken for a noun.
ENDINGS_OF_POS = {
    "n": re.compile(""),
    "v": re.compile("(i[sz]e|ify|ate)$"),
    "a": re.compile("(al|ic|ive|ous|ble|ed|ing|[aeo]ry|[ae]nt|less|ful|ular|like|ish|ian|wise)$"),
    "r": re.compile("ly$"),
}
PREFIXES = (
    *("auto", "bio", "co", "hyper", "hypo", "inter", "intra", "macro", "meta", "micro", "mono"),
    *("multi", "neo", "neuro", "over", "poly", "post", "pre", "re", "sub", "super", "under"),
)
SHORTEST_BASE = {"n": 2, "v": 2, "a": 3, "r": 3}


def lemmas_of(lexicon: Lexicon, form: str, pos: str) -> list[int]:
    """The words that `form` may be an inflection of, the likeliest first."""
    if (irregular := lexicon.irregular_form(form, pos)) is not None:
        listed = lexicon.irregular_lemmas[irregular].split()
        # "Installed" is listed for "instal" only because "install" needs no listing.
        candidates = [f"{c}l" for c in listed if c[-1] == "l" and form.startswith(f"{c}l")] + listed
    elif form in FUNCTION_WORDS and (pos != "v" or form not in REGULAR_AUXILIARIES):
        return []  # Function words have no inflections.
    else:
        candidates = [
            form.removesuffix(suffix) + ending
            for suffix, ending in SUFFIX_RULES[pos]
            if form.endswith(suffix) and not form.endswith("ss")
        ]
        if pos == "v" and (doubled := DOUBLED_ENDING.fullmatch(form)):
            candidates.append(doubled[1])
    words = (lexicon.word(c, pos) for c in candidates if len(c) >= SHORTEST_BASE[pos])
    return [word for word in words if word is not None]


def look_inflected(lexicon: Lexicon, forms: Iterable[str], pos: str) -> list[bool]:
    """Quickly, whether `lemmas_of` could find anything for each form, or its first or last word."""
    endings = tuple(suffix for suffix, _ in SUFFIX_RULES[pos])
    irregular = {key[:-2] for key in lexicon.irregular_forms}
    parts = ((form, form.partition("_")[0], form.rpartition("_")[2]) for form in forms)
    return [
        own[0].endswith(endings) or own[1].endswith(endings) or not irregular.isdisjoint(own)
        for own in parts
    ]


def regular_singulars(form: str) -> list[str]:
    """Whether or not they are words."""
    if form.endswith(("ss", "us", "is")):
        return []
    return [
        form.removesuffix(suffix) + ending
        for suffix, ending in SUFFIX_RULES["n"]
        if form.endswith(suffix) and len(form) > len(suffix)
    ]


def base_form(lexicon: Lexicon, form: str, pos: str, inflected: bool) -> str:
    """The lemma of a lower-case form that a tagger has called inflected or not."""
    itself = lexicon.word(form, pos)
    if itself is not None and not inflected:
        return form
    lemmas = lemmas_of(lexicon, form, pos)
    if not lemmas:
        return _guess(form, pos) if inflected and itself is None else form
    # "Species" and "data" are commoner as they stand than "specie" and "datum"; "years" is not.
    counts = lexicon.word_tag_counts
    if pos == "n" and itself is not None and counts[itself] > counts[lemmas[0]]:
        return form
    return lexicon.lemma(lemmas[0])


def _guess(form: str, pos: str) -> str:
    """The likely lemma of an inflected form that WordNet lacks."""
    if pos not in "nv" or len(form) < 4 or form.endswith(("ss", "us", "is", "ics")):
        return form
    if form.endswith(("ies", "ied")):
        return form[:-3] + "y"
    if form.endswith(("sses", "xes", "ches", "shes")):
        return form[:-2]
    if pos == "v" and form.endswith(("ed", "ing")):
        stem = form.removesuffix("ed" if form.endswith("ed") else "ing")
        if len(stem) < 3:
            return form
        if stem[-1] == stem[-2] and stem[-1] not in "lsfz":
            return stem[:-1]
        return stem + "e" if stem.endswith(("at", "is", "iz", "c", "v", "ur", "bl")) else stem
    return form.removesuffix("s")
