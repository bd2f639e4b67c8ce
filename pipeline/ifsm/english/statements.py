"""What a sentence states of two terms, by the words between them (Hearst 1992)."""

_QUOTE = "[\"'\u2018\u2019\u201c\u201d]?"
_ARTICLE = f"(?:an? |the |its |their |your )?{_QUOTE}"
_MODIFIERS = r"(?:[\w-]+ ){0,2}"
_ALSO = "(?:also|sometimes|often|commonly|usually|simply|otherwise|more|generally|formerly)"
_CALLED = "(?:called|known as|referred to as|termed|named|abbreviated(?: as)?)"

ALIAS, APPOSITION, BRACKET = "alias", "apposition", "bracket"
CONTRAST, CHOICE, LIST = "contrast", "choice", "list"
EXAMPLE, OTHER, IS_A, TYPE_OF = "such as", "and other", "is a", "is a type of"

# For each statement: how the text before the first term ends, the text between the two, and how the
# text after the second starts. The first that fits counts. All are in lower case.
PATTERNS = {
    ALIAS: (
        "",
        rf"(?:,? \(?(?:which )?(?:is |are )?(?:{_ALSO} )+{_CALLED}|,? \(?a\.?k\.?a\.?| (?:is|are) "
        rf"(?:(?:another|a|an alternative) (?:name|term|word|synonym) for|the same as|"
        rf"synonymous with|short for)) {_ARTICLE}",
        "",
    ),
    APPOSITION: ("", rf"(?:, | \()(?:or|i\.e\.,?|that is,) (?:just |simply )?{_ARTICLE}", r"[,.)]"),
    BRACKET: ("", rf" \({_ARTICLE}", r"\)"),
    TYPE_OF: (
        "",
        rf" (?:is|are) (?:an?|one) {_MODIFIERS}(?:kind|type|form|class) of {_MODIFIERS}",
        "",
    ),
    IS_A: (
        r"(?:^|[,:] |that )(?:an? |the |each )?",
        rf"(?: \([^()]*\))? (?:is an?|are) {_MODIFIERS}",
        "",
    ),
    OTHER: ("", rf",? (?:and|or) (?:any |some |many )?other {_MODIFIERS}", ""),
    EXAMPLE: (
        "",
        rf"(?:,? |,? \(|\u2014)(?:such as|including|includes?|like|especially|called|known as|"
        rf"(?:e\.g\.|for example|for instance),?) {_ARTICLE}",
        "",
    ),
    CONTRAST: (
        "",
        rf",? (?:versus|vs\.?|rather than|instead of|as opposed to|but not|not|nor) {_ARTICLE}",
        "",
    ),
    CHOICE: ("", rf"(?:,? or |/){_ARTICLE}{_MODIFIERS}", ""),
    LIST: ("", rf"(?:,? (?:and|and/or|&|as well as) {_ARTICLE}{_MODIFIERS}|, {_ARTICLE})", ""),
}
PATTERNS = {
    name: (f"{before}{_QUOTE}$", f"^{_QUOTE}(?:{between})$", f"^{_QUOTE}{after}")
    for name, (before, between, after) in PATTERNS.items()
}
IN_LISTS = (CHOICE, LIST)
EMBEDDED = f" of {_ARTICLE}$"


def _either_way(*names: str) -> list[tuple[str, bool]]:
    return [(name, is_reversed) for name in names for is_reversed in (False, True)]


_OF_BROADER = [(TYPE_OF, False), (OTHER, False), (IS_A, False), (EXAMPLE, True)]
# For each relation, the statements that bear it out, the plainest first, and whether the other term
# comes first in them.
STATING = {
    "synonym": _either_way(ALIAS, APPOSITION, BRACKET),
    "broader": _OF_BROADER,
    "narrower": [(name, not is_reversed) for name, is_reversed in _OF_BROADER],
    "sibling": _either_way(CONTRAST, LIST, CHOICE),
    "opposite": _either_way(CONTRAST, CHOICE, LIST),
    "related": _either_way(*PATTERNS),
}


def assertion(term: str, pos: str) -> str:
    """A sentence with just the term, for an entailment model."""
    if pos == "n":
        return f"This is {'an' if term[0].lower() in 'aeiou' else 'a'} {term}."
    return f"They {term} it." if pos == "v" else f"It is {term}."


def bare_assertion(term: str, pos: str) -> str:
    """With no article or object, which suits degrees of likeness better."""
    return f"They {term}." if pos == "v" else f"This is {term}."
