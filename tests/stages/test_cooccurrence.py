"""The counts of which terms go together, against plain loops."""

import random
from collections import Counter
from itertools import product
from typing import NamedTuple

import polars as pl
import pytest

from ifsm.corpus.terms.cooccurrence import READABLE_LENGTH, SENTENCES, WORDS_IN_WINDOW, pairs_in

WORDS, PHRASES, FUNCTION_WORD = range(8), range(8, 11), 0


class Use(NamedTuple):
    term: int
    sentence: int
    token: int
    start: int
    end: int
    frequency: int
    longest: bool
    telling: bool
    in_prose: bool = True


class Link(NamedTuple):
    sentence: int
    relation: str
    head: int
    dependent: int


def random_part(seed):
    """Some tokens head no term, and some head a phrase as well as a word."""
    chance, uses, links = random.Random(seed), [], []
    for sentence in range(12):
        length, frequency = chance.randint(2, 3 * WORDS_IN_WINDOW), chance.randint(1, 3)
        for token in (token for token in range(length) if chance.random() < 0.8):
            starts = {chance.choice(WORDS): token}
            if token and chance.random() < 0.3:
                starts[chance.choice(PHRASES)] = max(token - chance.randint(1, 2), 0)
            for term, start in starts.items():
                flags = start == min(starts.values()), term != FUNCTION_WORD
                uses.append(Use(term, sentence, token, start, token + 1, frequency, *flags))
        for _ in range(length):
            relation = chance.choice(["object", "compound", "conjunct"])
            links.append(Link(sentence, relation, *chance.sample(range(length), 2)))
    return uses, links


def frame(rows):
    return pl.DataFrame([row._asdict() for row in rows])


def counted(uses, links):
    is_content = pl.Series([term != FUNCTION_WORD for term in (*WORDS, *PHRASES)])
    columns = "term", "other", "relation", "side", pl.col("frequency") * 1.0, "example"
    return pl.concat(own.select(columns) for own in pairs_in(frame(uses), frame(links), is_content))


def counts(table, *keys):
    sums = table.group_by("term", "other", *keys).agg(pl.col("frequency").sum())
    return {row[:-1]: row[-1] for row in sums.rows()}


def linked(uses, links):
    """Each link from each side, with the uses at its two ends."""
    for link, side in product(links, (0, 1)):
        here = [use for use in uses if use.sentence == link.sentence]
        ends = (link.dependent, link.head) if side else (link.head, link.dependent)
        for use, other in product(here, here):
            if (use.token, other.token) == ends:
                yield link.relation, side, use, other


@pytest.fixture(params=range(4))
def part(request):
    uses, links = random_part(request.param)
    return uses, links, counted(uses, links)


def test_nearby_words_count_for_less_with_distance(part):
    uses, _, table = part
    expected = Counter()
    for use in uses:
        words = [u for u in uses if u.sentence == use.sentence and u.term in WORDS and u.telling]
        before = [word for word in reversed(words) if word.token < use.start]
        after = [word for word in words if word.token >= use.end]
        for distance, word in (
            *enumerate(before[:WORDS_IN_WINDOW]),
            *enumerate(after[:WORDS_IN_WINDOW]),
        ):
            expected[use.term, word.term] += use.frequency * (1 - distance / WORDS_IN_WINDOW)
    assert counts(table.filter(relation="window")) == pytest.approx(dict(expected))


def test_grammar_counts_the_words_outside_a_term(part):
    uses, links, table = part
    expected = Counter()
    for relation, side, use, other in linked(uses, links):
        if other.term in WORDS and not use.start <= other.token < use.end:
            expected[use.term, other.term, relation, side] += use.frequency
    grammar = table.filter(~pl.col("relation").is_in(["list", "window"]))
    assert counts(grammar, "relation", "side") == expected != {}


def test_lists_count_whole_terms(part):
    uses, links, table = part
    expected = Counter()
    for relation, _, use, other in linked(uses, links):
        if relation == "conjunct" and use.longest and other.longest and use.term != other.term:
            expected[use.term, other.term] += use.frequency
    assert counts(table.filter(relation="list")) == expected != {}


def test_the_example_is_the_first_sentence_of_a_readable_length():
    lengths = [2, 5 * READABLE_LENGTH, READABLE_LENGTH, READABLE_LENGTH]
    uses = [
        Use(term, sentence, token, token, token + 1, 1, True, True)
        for sentence, length in enumerate(lengths)
        for term, token in enumerate((length - 2, length - 1), WORDS[1])
    ]
    examples = counted(uses, [Link(0, "object", 0, 1)]).filter(relation="window")
    best = examples.group_by("term").agg(pl.col("example").min())["example"]
    assert (best % SENTENCES).to_list() == [2, 2]
