"""How well a sentence defines a term, or shows its use.

`scripts/fit_definitions.py` writes the weights of the signs to `definitions.toml`.
"""

import re
from typing import NamedTuple

from ifsm.english.function_words import PREPOSITIONS

_ASIDE = r"[\"'\u201d]?(?: ?\([^()]*\)|, [^,]{1,60},| or [\w -]{1,30}?)?"
_ADVERBS = r"(?: (?:simply|essentially|basically|generally|typically|usually|thus|then|also))?"
# What follows the term, or for "named" what stands before it.
PATTERNS = {
    "refers to": rf"{_ASIDE}{_ADVERBS} "
    r"(?:refers? to(?! .{1,60} as )|denotes?|(?:is|are) defined as) ",
    "means": rf"{_ASIDE}{_ADVERBS} means? ",
    "is a": rf"{_ASIDE} (?:is|are){_ADVERBS} (?:an?|any) ",
    "is the": rf"{_ASIDE} (?:is|are){_ADVERBS} (?:the|those|what) ",
    "are things": rf"{_ASIDE} (?:is|are){_ADVERBS} (?!not |\w+(?:ed|ly|ble|ing) )"
    rf"(?!(?:{'|'.join(sorted(PREPOSITIONS))}) )"
    r"(?=(?:[\w-]+ ){1,3}(?:that|which|whose|who|of|for|where|used)\b)",
    "stands for": rf"{_ASIDE}{_ADVERBS} "
    r"(?:measures?|represents?|describes?|occurs? when|consists? of) ",
    "does": rf"{_ASIDE}{_ADVERBS} (?:shows?|contains?|holds?|specif(?:y|ies)|"
    r"(?:is|are) used (?:to|for)|allows?|tracks?) ",
    "entry": r"(?: \([^()]*\))?(?::| [-\u2013\u2014]+) (?=\w)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in PATTERNS.items()}
_NAMED = re.compile(
    r"(?:called|known as|termed|referred to as|we call) (?:an? |the )?[\"'\u201c]?$"
)
_ENDS_NAME = re.compile(r"[\"'\u201d]?(?:[.,;:)]| \(| or | because |$)")
_OPENING = re.compile(
    r"(?P<preamble>[^,:]{1,70}[,:\u2013] )?(?P<article>(?:an?|the)(?: term| word)? )?[\"'\u201c]?",
    re.IGNORECASE,
)
_NOUN_PHRASE = re.compile(r"(?:An?|The|Any) ")
_CLAUSE = re.compile(r"(?:(?!that |which )\S+ ){1,6}(?:is|are|will|can|has|have) ")
_JUDGING = re.compile(
    r"(?:\S+ ){0,4}?(?:important|key|one|most|only|just|very|separate|different|same|good|great|"
    r"simple|useful|common|main|major|first|another|example|similar|not|more|less|probably|\w+est)\b"
)
_POINTING = re.compile(r"\b(?:this|these|here|above|below|following|its|their|they|it)\b", re.I)
_PARTICULAR = re.compile(r"[\d$%]|\b(?:for example|figure|table|section|chapter)\b", re.I)
_NARROWING = re.compile(r"(?:\S+ ){1,4}?(?:that|which|who|whose|where|of|between|used|\w+ing)\b")
_GENUS = re.compile(
    r"(?:\S+ ){0,3}?(?:process|amount|measure|type|kind|set|situation|method|ratio|number|rate|"
    r"difference|total|value|study|collection|system|person|act|practice|percentage|sum|group|"
    r"object|form|document|cost|price|term|state|unit|ability|agreement|name)s?\b"
)
_INSTRUCTION = re.compile(r"\b(?:select|enter|click|choose|type in|see|you|we|optional)\b", re.I)
_HEDGE = re.compile(
    r"\b(?:but|however|because|although|while|if|also|often|may|will|would)\b", re.I
)
_WHOLE = re.compile(r"[\"'\u201c]?[A-Z].*[\w)\"\u201d]\.[\"\u201d]?")
READABLE_WORDS = 20


class Passage(NamedTuple):
    """A use of a term, with the sentence after it if that goes on from it."""

    left: str
    term: str
    right: str
    following: str = ""

    @property
    def sentence(self) -> str:
        return self.left + self.term + self.right


class Defining(NamedTuple):
    text: str
    signs: dict[str, float]


def defining(passage: Passage) -> Defining | None:
    """The text that may define the term, if it has the shape of a definition."""
    left, term, right, following = passage
    opening, text = _OPENING.fullmatch(left), passage.sentence
    if _NAMED.search(left) and _ENDS_NAME.match(right):
        pattern, said = "named", left
    elif not left and not right and _NOUN_PHRASE.match(following) and not _CLAUSE.match(following):
        pattern, said, text = "glossary", following, following
    elif found := opening and [(n, m) for n, p in _PATTERNS.items() if (m := p.match(right))]:
        pattern, said = found[0][0], right[found[0][1].end() :]
    else:
        return None
    article = ((opening and opening["article"]) or "").lower()
    signs = {
        **{name: name == pattern for name in (*PATTERNS, "named", "glossary")},
        "has a preamble": bool(opening and opening["preamble"]),
        "is indefinite": article.startswith("a"),
        "is definite": article == "the ",
        "judges": bool(_JUDGING.match(said)),
        "narrows": bool(_NARROWING.match(said)),
        "names a class": bool(_GENUS.match(said)),
        "instructs": bool(_INSTRUCTION.search(" ".join((left + said).split()[:4]))),
        "argues": bool(_HEDGE.search(left + said)),
        "is an entry with an article": pattern == "entry"
        and bool(_NOUN_PHRASE.match(said.title())),
        "is named last": pattern == "named" and len(right) < len('".)'),
        "points elsewhere": bool(_POINTING.search(" ".join((left + said).split()[:6]))),
        "is particular": bool(_PARTICULAR.search(left + said)),
        "repeats the term": term.lower() in said.lower(),
        "is short": len(said.split()) < 5,
        "is long": len(text.split()) > 2 * READABLE_WORDS,
        "is whole": is_whole(text),
    }
    return Defining(text, {name: float(value) for name, value in signs.items()})


def is_whole(sentence: str) -> bool:
    return bool(_WHOLE.fullmatch(sentence)) and sentence.count("(") == sentence.count(")")


def faults_as_example(passage: Passage) -> float:
    """Least for a whole sentence of a readable length that is about the term, and stands alone."""
    sentence, opening = passage.sentence, _OPENING.fullmatch(passage.left)
    faults = [
        bool(_POINTING.search(sentence)),
        bool(_PARTICULAR.search(sentence)),
        not opening or bool(opening["preamble"]),
    ]
    length = abs(len(sentence.split()) - READABLE_WORDS) / READABLE_WORDS
    return sum(faults) + 2 * length if is_whole(sentence) else float("inf")
