"""Headlines in capitals as ordinary text. A parser would take every word in them for a name."""

import re

from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.morphology import lemmas_of

# Three words or more, and nothing in lower case between them.
CAPITALS = re.compile(r"\b[A-Z]+(?:[^a-zA-Z]*?\s[^a-zA-Z\s]*[A-Z]+\b){2,}(?:'S\b)?")
WORD = re.compile(r"(?:[A-Z]\.){2,}|[A-Z]+N'T|'[A-Z]{1,2}\b|[^\W\d_]+")
SENTENCE_START = re.compile(r"(?:^|(?<![A-Z])[.!?] )[\"'(]*[a-z]")
LONGEST_ACRONYM = 4
STAY_CAPITALS = {"I", "US"}


def recased(text: str, lexicon: Lexicon) -> str:
    """`text`, with each run of words in capitals written as it would be in a sentence."""
    if not (text.isupper() or CAPITALS.search(text)):
        return text

    if text.isupper():
        ordinary = in_usual_case(text, lexicon)
    else:
        ordinary = CAPITALS.sub(lambda run: in_usual_case(run[0], lexicon), text)
    return SENTENCE_START.sub(lambda start: start[0].upper(), ordinary)


def in_usual_case(capitals: str, lexicon: Lexicon) -> str:
    return WORD.sub(lambda word: _usual_case(word[0], lexicon), capitals)


def _usual_case(word: str, lexicon: Lexicon) -> str:
    from spacy.lang.en.stop_words import STOP_WORDS

    lower = word.lower()
    if word in STAY_CAPITALS or "." in word:
        return word
    if lower in STOP_WORDS or len(word) == 1 or "'" in word:
        return lower
    entries = {
        pos: [entry] if (entry := lexicon.word(lower, pos)) is not None else []
        for pos in ("n", "v", "a", "r")
    }
    words = {pos: found or lemmas_of(lexicon, lower, pos) for pos, found in entries.items()}
    if not any(words.values()):
        return word if len(word) <= LONGEST_ACRONYM else word.capitalize()
    senses = lexicon.senses.span(next(found[0] for found in words.values() if found))
    capitalised = lexicon.capitalised[senses]
    only_a_noun = not (words["v"] or words["a"] or words["r"])
    tagged_as_verb = any(lexicon.tag_counts[lexicon.senses.span(v)].any() for v in words["v"])
    if (capitalised[0] and not tagged_as_verb) or (only_a_noun and capitalised.mean() > 0.5):
        return word if lexicon.spellings[senses.start].isupper() else word.capitalize()
    return lower
