"""Words with symbols or digits, such as I/O, C# and 5G, which a tokeniser splits."""

import re
from collections.abc import Iterator

from ifsm.english.grammar.trees import Tree

# One side of a slash is short and in capitals. "Input/output" and "INSERT/UPDATE" are two words.
SYMBOL_WORD = re.compile(
    r"(?!AND/OR)[A-Z]{1,3}/[A-Za-z][A-Za-z\d]*|[A-Za-z]{1,2}#|[A-Za-z]+\+\+|\d[A-Z]|\.[A-Z]{3,}"
)
_SIGNS = frozenset("/#+0123456789")
MOST_TOKENS = 3


def symbol_words(tree: Tree) -> Iterator[range]:
    """The tokens of each."""
    words, end = tree.words, 0
    for sign in (token for token, word in enumerate(words) if word in _SIGNS):
        starts = range(max(sign - 1, end), sign + 1)
        spans = (range(s, min(s + n, len(words))) for s in starts for n in (MOST_TOKENS, 2))
        for span in spans:
            is_word = span[1:] and SYMBOL_WORD.fullmatch(tree.text(span.start, span.stop))
            if is_word and _is_whole(tree, span):
                end = span.stop
                yield span
                break


def _is_whole(tree: Tree, span: range) -> bool:
    """It is no part of a path, or of a longer row of choices such as "A/B/C"."""
    before = tree.words[span.start - 1] if span.start and not tree.spaces[span.start - 1] else ""
    after = "" if tree.spaces[span.stop - 1] else "".join(tree.words[span.stop : span.stop + 1])
    return not any(side == "/" or side.isalnum() for side in (before, after))
