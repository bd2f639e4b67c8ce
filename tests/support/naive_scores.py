"""The score of a model whose words mix their senses, from its exported features."""

from itertools import combinations

import numpy as np

from ifsm.sources.usage import LEAST_APART, MIDPOINT, STEEPNESS
from support.naive import weighted_jaccard

FROM_CORPUS = ("triples", "relations")


def scores(model, terms):
    """The score of each pair of `terms`, of which none are opposites."""
    features = model.feature_matrix(terms)
    held = {term: {source: {} for source in features.sources} for term in terms}
    for term, row in zip(terms, features.matrix.toarray().tolist(), strict=True):
        for column in np.flatnonzero(row).tolist():
            held[term][features.sources[column]][column] = row[column]
    return {(a, b): _score(model, a, b, held[a], held[b]) for a, b in combinations(terms, 2)}


def _score(model, a, b, of_a, of_b):
    config, (vocabulary, scorer, statistics) = model.manifest.config, model.parts[:3]
    weights = {n: s["weight"] for n, s in config["features"].items() if isinstance(s, dict)}
    apart = 1 - weighted_jaccard(of_a["distinctive"], of_b["distinctive"]) ** 2

    def with_marks(held, source):
        marks = {column: weights["distinctive"] * x for column, x in held["distinctive"].items()}
        return held[source] | marks

    are_verbs = all(vocabulary.pos(vocabulary.term(term, None)) == "v" for term in (a, b))
    total = mass = 0
    for source in of_a.keys() - {"distinctive", "usage"}:
        if source in ("mentions", "encoder"):
            weight = weights[source] * apart * bool(of_a[source] and of_b[source])
        else:
            weight = weights[source] * bool(of_a[source] or of_b[source])
        weight *= statistics.corpus_trust[0] if source in FROM_CORPUS else 1
        if source in ("glosses", "mentions") and are_verbs:
            weight *= config["similarity"]["verbs"]
        jaccard = weighted_jaccard(with_marks(of_a, source), with_marks(of_b, source))
        total, mass = total + weight * jaccard ** config["similarity"]["power"], mass + weight

    usage = scorer.sources["usage"].exported(vocabulary.lexicon, text=True)[0]
    rows = [usage.space.row_of[vocabulary.term(term, None)] for term in (a, b)]
    specificity = (usage.specificity[rows].mean() + usage.specificity[rows].max()) / 2
    least = config["usage"]["least"] * min(usage.topical[rows])
    apart = max(apart, LEAST_APART if least and rows[0] != rows[1] else 0)
    part = config["usage"]["weight"] * apart * min(usage.evidence[rows])
    part *= least + (1 - least) * specificity
    overlap = weighted_jaccard(of_a["usage"], of_b["usage"]) if part else 0
    trust = 1 if rows[0] == rows[1] else usage.trust[rows].prod()
    is_nested = not vocabulary.is_general and (f" {a} " in f" {b} " or f" {b} " in f" {a} ")
    kept = 1 - config["similarity"]["nesting"] * is_nested
    return kept * ((1 - part) * total / mass + part * trust * _curve(overlap) / _curve(1))


def _curve(overlap):
    return overlap**STEEPNESS / (overlap**STEEPNESS + MIDPOINT**STEEPNESS)
