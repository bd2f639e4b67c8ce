"""Which line ends are only hard wrapping, and how to mend the text across them."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ifsm.english.function_words import FUNCTION_WORDS, NEVER_LAST
from ifsm.english.morphology import lemmas_of
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, Lexicon

LineMode = Literal["auto", "wrapped", "separate"]

SOFT_HYPHEN = "\xad"
BULLET = re.compile(r"[-*+\u2022\u25e6\u25aa\u2023] ")
WIDEST_WRAP = 200
FULL_LINE = 0.8  # of the width; text set in a proportional font has a ragged edge
_NUMBERED = re.compile(r"\(?\d{1,2}[.)] ")
_INNER_SENTENCE_END = re.compile(r"\w\w[.!?][\"')]* ")
_LAST_WORD = re.compile(r"[\w-]+$")
_FIRST_WORD = re.compile(r"[\w-]*")


@dataclass(frozen=True)
class Wrapping:
    """How a stretch of text uses line ends."""

    width: int | None  # the column at which lines are wrapped, if they are
    capitalised: bool  # sentences start with a capital, so a lower-case line continues one

    def continues(self, line: str, following: str, opening: str) -> bool:
        """Whether `following` goes on from `line`, in the passage whose first line is `opening`."""
        if _ends_in_hyphen(line) and following[0].isalnum():
            return True
        if _is_headline(line, following, opening):
            return False
        if _runs_on(line, following):
            return self.capitalised or self.width is not None
        if _starts_item(line, following, opening):
            return False
        if self.width is None:
            return self.capitalised and line.endswith(NEVER_LAST)
        is_full = reach(line, following) >= FULL_LINE * self.width
        return is_full or line.endswith((",", *NEVER_LAST))


# In markup a line end is a space, however short the line.
FLOWING = Wrapping(width=0, capitalised=True)


def judge_wrapping(lines: list[str], mode: LineMode) -> Wrapping:
    """Tell hard-wrapped prose from one text a line, by line lengths, capitals and full stops."""
    breaks = [(a, b) for a, b in pairwise(lines) if a and b and (b.isupper() or not a.isupper())]
    open_breaks = [pair for pair in breaks if not _ends_sentence(pair[0])]
    lengths = sorted(len(line) for line, _ in open_breaks or breaks)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    if mode == "wrapped":
        return Wrapping(width, capitalised=True)

    filled = [line for line in lines if line]
    inner_ends = sum(bool(_INNER_SENTENCE_END.search(line, 0, WIDEST_WRAP)) for line in filled)
    line_ends = sum(map(_ends_sentence, filled))
    starts = [b for a, b in pairwise(["", *lines]) if b and (not a or _ends_sentence(a))]
    punctuated = line_ends > 0 and 12 * (inner_ends + line_ends) >= len(filled)
    capitalised = punctuated and 30 * sum(map(_starts_lower, starts)) <= len(starts)
    if not open_breaks or width > WIDEST_WRAP:
        return Wrapping(None, capitalised)

    run_on = sum(_runs_on(*pair) for pair in breaks) / len(breaks)
    full = sum(reach(*pair) >= FULL_LINE * width for pair in open_breaks) / len(open_breaks)
    brimful = sum(reach(*pair) > width >= len(pair[0]) for pair in breaks) / len(breaks)
    dangling = sum(line.lower().endswith(NEVER_LAST) for line, _ in breaks) / len(breaks)
    is_wrapped = (
        (capitalised and run_on >= 0.2)
        or (full >= 0.75 and 2 * len(open_breaks) > len(breaks) and 5 * inner_ends > len(filled))
        or (full >= 0.75 and dangling >= 0.15)
        or (full >= 0.75 and run_on >= 0.5 and punctuated and width >= 40)
        or (brimful >= 0.75 and run_on >= 0.5 and len(breaks) >= 5 and width >= 55)
    )
    return Wrapping(width if is_wrapped else None, capitalised)


def line_with_joint(line: str, following: str, lexicon: Lexicon) -> str:
    """`line` with the ending that it needs for `following` to be appended."""
    if not _ends_in_hyphen(line):
        return line + " "
    if line.endswith(SOFT_HYPHEN):
        return line[:-1]
    before = _LAST_WORD.search(line[-50:-1])
    after = _FIRST_WORD.match(following, 0, 50)
    left, right = before[0] if before else "", after[0] if after else ""
    if right in ("and", "or") and not _is_word(left + right, lexicon):
        return line + " "  # as in "pre- and post-war"
    left, right = left.rpartition("-")[2], right.partition("-")[0]
    return line[:-1] if _is_one_word(left, right, lexicon) else line


def _is_one_word(left: str, right: str, lexicon: Lexicon) -> bool:
    """True for "com" and "mittee", false for "well" and "known"."""
    if not (left + right).isalpha() or left[-1:].isupper() != right[:1].isupper():
        return False
    if _is_word(left + right, lexicon):
        return True
    # Both halves of "pro-grammatic" are words by chance: "program" reaches well past the break.
    is_in_stem = any(_is_word(left + right[:end], lexicon) for end in range(4, len(right) - 2))
    are_words = _is_word(left, lexicon) and _is_word(right, lexicon) and not is_in_stem
    return not (are_words or _is_word(f"{left}-{right}", lexicon))


def _is_word(form: str, lexicon: Lexicon) -> bool:
    form = form.lower()
    return form in FUNCTION_WORDS or any(
        lexicon.word(form, pos) is not None or lemmas_of(lexicon, form, pos)
        for pos in PARTS_OF_SPEECH
    )


def _ends_in_hyphen(line: str) -> bool:
    return line[-1] == SOFT_HYPHEN or (line[-1] == "-" and line[-2:-1].isalnum())


def _ends_sentence(line: str) -> bool:
    return line.rstrip("\"')]").endswith((".", "!", "?"))


def _starts_lower(line: str) -> bool:
    # The second letter tells "iPhone" and "eBay" from ordinary words.
    return line[0].islower() and not line[1:2].isupper()


def _runs_on(line: str, following: str) -> bool:
    return _starts_lower(following) and not _ends_sentence(line)


def reach(line: str, following: str) -> int:
    """How long `line` would be with the next word on it."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _is_headline(line: str, following: str, opening: str) -> bool:
    """Whether a headline in capitals ends or starts at this line end."""
    if following.isupper():
        return not line.isupper() and _ends_sentence(line) and not _ends_sentence(following)
    is_acronym = _runs_on(line, following) and line.count(" ") < 2
    return line.isupper() and opening.isupper() and not is_acronym


def _starts_item(line: str, following: str, opening: str) -> bool:
    return any(
        marker.match(following) and (marker.match(opening) or line[-1] in ".:!?")
        for marker in (BULLET, _NUMBERED)
    )
