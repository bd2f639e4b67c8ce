"""The ways in which two terms go together, and what a term's contexts are called."""

from collections.abc import Iterator

from ifsm.english.function_words import PREPOSITIONS

ONE_TRIPLE = "subject and object"
CONJUNCT = "conjunct"
# The role of a relation's head, and of its dependent.
ROLES = {
    "subject": ("done by", "subject of"),
    "object": ("done to", "object of"),
    "adjective": ("described as", "describes"),
    "adverb": ("modified by", "modifies"),
    "compound": ("comes after", "comes before"),
    "owner": ("belongs to", "has"),
    CONJUNCT: ("listed with", "listed with"),
    "complement": ("leads to", "follows"),
    ONE_TRIPLE: ("acts on", "acted on by"),
    **{word: (f"followed by {word}", f"comes after {word}") for word in sorted(PREPOSITIONS)},
}
GRAMMAR = sorted(ROLES.keys() - {ONE_TRIPLE})
# Beside those, two terms may be a few words apart, or whole items of one list.
WINDOW, LIST = "window", "list"
NEAR = "near"
LISTED_WITH = {
    "n": "listed with",
    "v": "listed with verb",
    "a": "listed with adjective",
    "r": "listed with adverb",
}
STARTS_WITH, ENDS_IN, SPELT_WITH = "starts with", "ends in", "spelt with"
SPELLING = (STARTS_WITH, ENDS_IN, SPELT_WITH)
DESCRIBED_AS, OBJECT_OF = ROLES["adjective"][0], ROLES["object"][1]

# Keys hold across models and releases. Those of all other roles read "role: target".
_KEYS = {
    **{f"followed by {word}": f"followed by: {word} {{}}" for word in PREPOSITIONS},
    **{f"comes after {word}": f"comes after: {{}} {word}" for word in PREPOSITIONS},
    LISTED_WITH["v"]: "listed with: to {}",
    LISTED_WITH["a"]: "listed with: being {}",
    LISTED_WITH["r"]: "listed with: done {}",
}


FILL_THE_GAP = "fill the gap in"
# What is said of several terms in one role, and how each of its words is written after that.
_SHARED = {
    "subject of": ("are subjects of", "{}"),
    "object of": ("are objects of", "{}"),
    "describes": ("describe", "{}"),
    "modifies": ("modify", "{}"),
    "comes after": ("come just after", "{}"),
    "comes before": ("come just before", "{}"),
    "belongs to": ("belong to", "{}"),
    "has": ("have", "{}"),
    "leads to": ("lead to", "{}"),
    "follows": ("follow", "{}"),
    NEAR: ("appear near", "{}"),
    **dict.fromkeys(LISTED_WITH.values(), ("are listed with", "{}")),
    **{f"followed by {word}": (FILL_THE_GAP, f"... {word} {{}}") for word in PREPOSITIONS},
    **{f"comes after {word}": (FILL_THE_GAP, f"{{}} {word} ...") for word in PREPOSITIONS},
}
# A parser also gives these roles to a noun that it takes for an adjective or a verb.
_OF_NOUNS = {
    "describes": "comes before",
    "modifies": "",
    "done to": "",
    "done by": "",
    "leads to": "",
}


def role_of(role: str, pos: str) -> str:
    """What a reader would call it, if a word of this part of speech can have it."""
    return _OF_NOUNS.get(role, role) if pos == "n" else role


def shared_role(role: str) -> tuple[str, str]:
    return _SHARED.get(role, (f"are {role}", "{}"))


def key_of(role: str, target: str) -> str:
    return _KEYS[role].format(target) if role in _KEYS else f"{role}: {target}"


def context_key(relation: str, side: int, word: str) -> str:
    """Such as "object of: chase"."""
    return key_of(ROLES[relation][side], word)


def contexts_meant(typed: str) -> Iterator[tuple[str, int, str]]:
    """Each relation, side and word whose key a user may have typed."""
    roles = [
        (role, relation, side) for relation in ROLES for side, role in enumerate(ROLES[relation])
    ]
    roles += [(LISTED_WITH[pos], CONJUNCT, side) for pos in "var" for side in (0, 1)]
    for role, relation, side in (*roles, (NEAR, WINDOW, 0)):
        before, _, after = key_of(role, "\0").partition("\0")
        if typed.lower().startswith(before) and typed.lower().endswith(after):
            yield relation, side, typed[len(before) : len(typed) - len(after)]


def heading_of(relation: str, side: int, word: str) -> str:
    """What a word's contexts in one role are listed under."""
    if relation not in PREPOSITIONS:
        return ROLES[relation][side]
    return f"... {relation} {word}" if side else f"{word} {relation} ..."
