"""Words with symbols or digits, such as I/O, C# and 5G, which a tokeniser splits."""

import re
from collections.abc import Iterator

import numpy as np

from ifsm.english.grammar.forest import Forest

# One side of a slash is short and in capitals. "Input/output" and "INSERT/UPDATE" are two words.
SYMBOL_WORD = re.compile(
    r"(?!AND/OR)[A-Z]{1,3}/[A-Za-z][A-Za-z\d]*|[A-Za-z]{1,2}#|[A-Za-z]+\+\+|\d[A-Z]|\.[A-Z]{3,}"
)
_SIGNS = frozenset("/#+0123456789")
MOST_TOKENS = 3


def symbol_words(forest: Forest) -> Iterator[range]:
    """The tokens of each."""
    is_glued, end = ~forest.spaces, 0
    is_piece = forest.words.are("/") | forest.words.test(str.isalnum)
    # It must be no part of a path, or of a longer row of choices such as "A/B/C".
    goes_back, goes_on = forest.at(-1, is_glued & is_piece), is_glued & forest.at(1, is_piece)
    signs = np.flatnonzero(forest.words.are(_SIGNS) & (is_glued | forest.at(-1, is_glued)))
    for sign, first, last in np.stack([signs, forest.first[signs], forest.end[signs]]).T.tolist():
        starts = range(max(sign - 1, end, first), sign + 1)
        spans = (range(s, min(s + n, last)) for s in starts for n in (MOST_TOKENS, 2))
        for span in spans:
            is_whole = span[1:] and not (goes_back[span[0]] or goes_on[span[-1]])
            if is_whole and SYMBOL_WORD.fullmatch(forest.text(span.start, span.stop)):
                end = span.stop
                yield span
                break
