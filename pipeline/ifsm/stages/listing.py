"""What queries keep of the table of terms: which are listed, and what each spelling means."""

from itertools import starmap

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints
from ifsm.base.arrow import as_strings
from ifsm.english.corpus_spellings import CorpusSpellings
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.term_spelling import spelling_of
from ifsm.lexicon.lexicon import NAME, NO_WORD, word_key
from ifsm.store.arrays import KINDS, KeyTerms

MOST_VARIANTS = 8


def key_terms(terms: pl.DataFrame, words: Ints) -> KeyTerms:
    """`terms` has `kind`, `termhood` and `key` too, and `words` the lexicon's word for each."""
    written, is_acronym = pl.col("written"), pl.col("kind") == "acronym"
    is_word = (written.str.len_chars() > 1) & (is_acronym | ~pl.col("term").is_in(FUNCTION_WORDS))
    # The other kinds are asked for by name, so they need not be typical.
    is_key = pl.col("key") | ~pl.col("kind").is_in(["word", "phrase"])
    # Beside its common noun, such a name is mostly a title, as of the chapter "Oligopoly".
    is_key &= ~pl.col("apart") | (pl.len().over("term", "pos") == 1) | is_acronym
    listed = (
        terms.with_columns(word=words)
        .filter(is_word & is_key & (pl.col("word") != NO_WORD))
        .sort("termhood", "word", descending=[True, False])
    )
    variants = pl.Series(starmap(_variants, listed["written", "variants"].rows()), dtype=pl.String)
    kinds = listed["kind"].cast(pl.Enum(KINDS)).to_physical().to_numpy().astype(np.int8)
    return KeyTerms(listed["word"].to_numpy().astype(np.int32), kinds, as_strings(variants))


def _variants(usual: str, every: list[str]) -> str:
    """Of those that differ only in their capitals, the commonest."""
    distinct = {usual.lower(): usual}
    for text in every:
        distinct.setdefault(text.lower(), text)
    return "\n".join(list(distinct.values())[1 : MOST_VARIANTS + 1])


def corpus_spellings(terms: pl.DataFrame, words: Ints) -> CorpusSpellings:
    """A term's own spelling is always that term. Any other goes to the commonest that has it."""
    rows = (
        terms.with_columns(word=words).filter(pl.col("word") != NO_WORD).sort("frequency", "word")
    )
    columns = "word", "pos", "named", "kind", "written", "variants"
    fallbacks, variants, own = dict[str, int](), dict[str, int](), dict[str, int]()
    for word, pos, is_name, kind, written, others in rows.select(columns).iter_rows():
        key, spelling = NAME if is_name else pos, spelling_of(written)
        own[word_key(spelling, key)] = word
        if pos == "n":
            variants |= {word_key(spelling_of(text), key): word for text in others}
        # Typed in lower case, "python" is the corpus's Python, but "lane" is not Mr. Lane.
        if is_name and kind not in ("person", "code"):
            fallbacks[word_key(spelling, pos)] = word
    return CorpusSpellings.of(fallbacks | variants | own)
