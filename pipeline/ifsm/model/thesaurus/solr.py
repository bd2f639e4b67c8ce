"""A synonyms file for Solr, Elasticsearch and whatever else is built on Lucene."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ifsm.base.notices import notify
from ifsm.model.key_terms import Term
from ifsm.model.thesaurus.entries import spellings
from ifsm.model.thesaurus.relations import Network

Rule = tuple[Term, list[tuple[str, float]]]

# Those of Lucene's EnglishAnalyzer.
STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was will with""".split()  # noqa: SIM905
)
# Lucene's tokens: a dot or an apostrophe joins two letters, or two digits.
_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(rf"\w+(?:(?:(?<={_LETTER})[.:'\u2019](?={_LETTER})|(?<=\d)[.,;'](?=\d))\w+)*")
MOST_NAMED = 5


def rules(network: Network, topn: int) -> Iterator[Rule]:
    """For each spelling of a term, its other spellings and its own synonyms, with confidences."""
    decisions, left_out = network.entries.decisions, dict[str, None]()
    for key, node in network.nodes.items():
        own = spellings(node.term, node.written)
        synonyms = [pair for pair in network.related(key) if pair[1].relation == "synonym"]
        found = dict.fromkeys(own, 1.0) | {
            link.term: link.confidence
            for rank, (other, link) in enumerate(synonyms)
            if rank < topn or decisions.between(key, other)
        }
        # To an analyser, "foreign-key" is "foreign key".
        distinct = {_tokens(text): text for text in reversed(found)}.values()
        usable = {t: score for t, score in found.items() if t in distinct and is_loadable(t)}
        if len(distinct) > 1:
            left_out |= dict.fromkeys(text for text in found if not is_loadable(text))
        for text in filter(usable.__contains__, own):
            yield replace(node.term, term=text), [p for p in usable.items() if p[0] != text]
    if left_out:
        named = ", ".join(map(repr, list(left_out)[:MOST_NAMED]))
        more = f" and {len(left_out) - MOST_NAMED} more" * (len(left_out) > MOST_NAMED)
        notify(f"Left out, since Lucene refuses terms with a stop word or no word: {named}{more}.")


def is_loadable(text: str) -> bool:
    """One term that an analyser leaves a gap in, or nothing of, stops the whole file."""
    tokens = [re.sub("['\u2019]s$", "", token) for token in _tokens(text)]
    return any(token.strip("_") for token in tokens) and STOP_WORDS.isdisjoint(tokens)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.lower()))


def solr_lines(found: Iterable[Rule]) -> Iterator[str]:
    """Each rule goes one way, so that no two terms are joined through a third."""
    for term, synonyms in found:
        if synonyms:
            texts = [re.sub(r"[\\,=#]", r"\\\g<0>", text) for text in (term.term, *dict(synonyms))]
            yield f"{texts[0]} => {', '.join(texts)}"
