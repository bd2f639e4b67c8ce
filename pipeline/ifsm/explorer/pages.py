"""What each page shows, and the tables that it offers for download."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

from ifsm.base.errors import IfsmError, InputError
from ifsm.english.resolver import normalized
from ifsm.explorer.lines import marked
from ifsm.explorer.open_models import Shown
from ifsm.explorer.page import Page, Rows
from ifsm.explorer.places import place_of
from ifsm.explorer.reasons import steps_of
from ifsm.explorer.term_map import term_map
from ifsm.explorer.tree import broadest_terms
from ifsm.lexicon.lexicon import POS_LETTERS, Register
from ifsm.model.explain.explainer import definition_of
from ifsm.model.links import RELATIONS, Related
from ifsm.model.model import Model
from ifsm.model.neighbors import Neighborhood
from ifsm.model.study.records import Profile, SketchDifference

BROADEST_SHOWN = 30
TERMS_ON_MAP = 180
TERMS_LISTED = 24
NEIGHBORS = 15
CONTEXTS = 8
LINES_OF_WORD = 5
LINES_IN_PAGE = 40
CONTRASTED = 25
SIDE_BY_SIDE = 12
FEW_USES = 5


def home(shown: Shown, is_whole: bool) -> Page:
    model = shown.model

    def terms(pos: str) -> Iterator[Any]:
        return model.entries.key_terms(pos)

    def overview() -> dict[str, Any]:
        nouns = list(terms("n"))
        lists = {
            "Words": (term for _, term in nouns if term.kind == "word"),
            "Phrases": (term for _, term in nouns if term.kind == "phrase"),
            "Acronyms": (term for _, term in nouns if term.kind == "acronym"),
            "Verbs": (term for _, term in terms("v")),
        }
        return {
            "map": term_map(model.parts, nouns[:TERMS_ON_MAP]),
            "lists": {name: list(islice(own, TERMS_LISTED)) for name, own in lists.items()},
            "counts": model.manifest.stages["extract"].counts,
            "words": int((model.parts.vocabulary.frequency > 0).sum()),
        }

    decided = tuple(model.entries.decisions.rows)
    values = shown.kept(
        ("home", tuple(row for row in decided if row.label or not row.other)), overview
    )
    tops = (
        shown.kept(decided, lambda: broadest_terms(model)) if shown.suggested.is_ready() else None
    )
    values = values | {"tops": tops, "shown": None if is_whole else BROADEST_SHOWN}
    clusters = (
        {"cluster": number, "term": label.term.term, "frequency": label.term.frequency}
        for number, island in enumerate(values["map"].islands, 1)
        for label in island.labels
    )
    every = (asdict(term) for pos in POS_LETTERS for _, term in terms(pos))
    return Page("home", values, {"terms": every, "clusters": clusters})


def word(shown: Shown, text: str, pos: str | None, measure: str = "ifsm") -> Page:
    model, vocabulary = shown.model, shown.model.parts.vocabulary
    if not text:
        raise InputError("Type a word into the search box.")
    if vocabulary.resolver.concepts(text):
        return _concept(model, vocabulary.term(text, None), measure)
    study, lexicon = model.study, vocabulary.lexicon
    number = study.word(model.entries.decisions.spelling(text), pos)
    term, senses = vocabulary.concepts + number, study.senses(number)
    sketch = study.sketcher.sketch(number, CONTEXTS, None, False)
    sure = vocabulary.sure_concept(term)
    lines = []
    if sketch.count and study.has_sentences:
        hits = study.hits(sketch.word, sketch.pos)[1]
        lines = list(map(marked, study.lines(hits.spread(LINES_OF_WORD))))
    values = {
        "sketch": sketch,
        "expansion": model.parts.statistics.expansions[number],
        "uses": _uses(model, lexicon.lemma(number)),
        "senses": senses,
        "definition": model.entries.define(term),
        "place": sure and place_of(vocabulary, sure),
        "neighbors": (neighbors := _neighbors(model, term, measure)),
        "lines": lines,
        "related": _by_relation(shown, sketch.word, sketch.pos),
        "has_sentences": study.has_sentences,
    }

    def contexts() -> Iterator[dict[str, Any]]:
        for relation in study.sketcher.sketch(number, None, 1, False).relations:
            yield from ({"relation": relation.name, **asdict(own)} for own in relation.contexts)

    tables: dict[str, Rows] = {
        "senses": map(asdict, senses),
        "neighbours": neighbors,
        "sketch": contexts(),
    }
    return Page("word", values, tables)


def _by_relation(shown: Shown, text: str, pos: str) -> dict[str, list[Related]] | None:
    """None while the model's relations cannot be had."""
    if not shown.suggested.can_answer():
        return None
    found = shown.model.related(text, pos)
    groups = {name: [own for own in found if own.relation == name] for name in RELATIONS}
    return {name: own for name, own in groups.items() if own}


def _uses(model: Model, lemma: str) -> dict[str, int]:
    """In each part of speech that it has."""
    vocabulary = model.parts.vocabulary
    words = {pos: vocabulary.lexicon.word(normalized(lemma), pos) for pos in POS_LETTERS}
    return {pos: int(vocabulary.frequency[own]) for pos, own in words.items() if own is not None}


def _concept(model: Model, concept: int, measure: str) -> Page:
    vocabulary, lexicon = model.parts.vocabulary, model.parts.vocabulary.lexicon
    senses = lexicon.senses_of_concepts[concept]
    words = lexicon.words_of(senses[lexicon.register[senses] == Register.NEUTRAL]).tolist()
    values: dict[str, Any] = {
        "name": vocabulary.name(concept),
        "pos": vocabulary.pos(concept),
        "definition": definition_of(vocabulary, concept),
        "words": {
            vocabulary.written(vocabulary.concepts + w): int(vocabulary.frequency[w]) for w in words
        },
        "place": place_of(vocabulary, concept),
        "neighbors": _neighbors(model, concept, measure),
    }
    return Page("concept", values, {"neighbours": values["neighbors"]})


def _neighbors(model: Model, term: int, measure: str) -> list[dict[str, Any]]:
    vocabulary, around = model.parts.vocabulary, Neighborhood(model.parts, measure)
    if term < vocabulary.concepts:
        found = around.of_texts([vocabulary.name(term)], [], None, NEIGHBORS)
    else:
        found = around.of_term(term, NEIGHBORS)
    return [
        {"word": vocabulary.written(own), "score": score, "count": vocabulary.count(own)}
        for own, score in found
    ]


def pair(shown: Shown, a: str, b: str, pos: str | None, measure: str = "ifsm") -> Page:
    if not (a and b):
        raise InputError('Give two words, as in "row, tuple".')
    model = shown.model
    usable = model.parts.vocabulary.forms.usable_pos([a, b], pos)
    explanation = model.explain(a, b, usable, measure=measure)
    steps, own = steps_of(model, explanation)
    difference: SketchDifference | None
    try:
        difference = model.sketch(a, b, pos, CONTEXTS + CONTEXTS // 2)
    except IfsmError:  # One is a synset, or no word of the corpus.
        difference = None
    tables: dict[str, Rows] = {
        "reasons": (
            {
                "reason": reason.label,
                "feature": own.label,
                "source": own.source,
                "weight": own.weight,
            }
            for reason in explanation.shared
            for own in reason.members or [reason]
        ),
        "contexts": (
            {"of": name, "feature": c.feature}
            | dict(
                zip(
                    ("count a", "count b", "log_dice a", "log_dice b"),
                    c.counts + c.log_dice,
                    strict=True,
                )
            )
            for name in (("shared", "only_first", "only_second") if difference else ())
            for c in getattr(difference, name)
        ),
    }
    vocabulary, names = model.parts.vocabulary, (explanation.a, explanation.b)
    terms = [vocabulary.find_word(*own) for own in zip(names, explanation.pos, strict=True)]
    is_of_words = min(terms) >= vocabulary.concepts and terms[0] != terms[1]
    is_of_words &= a in model and b in model
    texts = list(map(vocabulary.written, terms)) if is_of_words else [a, b]
    counts = dict(zip(texts, map(vocabulary.count, terms), strict=True)) if is_of_words else {}
    rare = {t: n for t, n in counts.items() if not vocabulary.is_general and (n or 0) < FEW_USES}
    values = {
        "rare": rare,
        "explanation": explanation,
        "steps": steps,
        "own": own,
        "texts": texts,
        "relation": _relation(shown, texts, explanation.pos[0]) if is_of_words else None,
        "is_of_words": is_of_words,
        "difference": difference,
    }
    return Page("pair", values | {"a": a, "b": b}, tables)


def _relation(shown: Shown, texts: list[str], pos: str) -> Related | None:
    groups = _by_relation(shown, texts[0], pos) or {}
    return next((own for own in chain(*groups.values()) if own.term == texts[1]), None)


def concordance(shown: Shown, arguments: Mapping[str, str]) -> Page:
    text, pos, sense, feature, page, source = (
        arguments.get(name, "").strip() or None
        for name in ("w", "pos", "sense", "feature", "page", "source")
    )
    if text is None or not (page is None or (page.isdecimal() and int(page) > 0)):
        raise InputError("Give a word, and for the page a number from 1.")
    study, containing = shown.model.study, arguments.get("containing", "").strip()
    term, hits = study.hits(text, pos, sense, feature, containing, source)
    found = study.page(text, term, hits, int(page or 1), LINES_IN_PAGE)
    word = -1 if term is None else term - shown.model.parts.vocabulary.concepts
    values = {
        "found": found,
        "lines": list(map(marked, found.lines)),
        "sense": sense and shown.model.senses(sense)[0],
        "senses": []
        if word < 0
        else [s for s in study.senses(word) if s.name and (s.share or s.name == sense)],
        "feature": feature,
        "containing": containing,
        "source": source,
        "is_whole": bool(arguments.get("whole")),
    }
    columns = "left", "word", "right", "source", "count"
    rows = ({column: getattr(line, column) for column in columns} for line in study.lines(hits))
    return Page("concordance", values, {"concordance": rows})


def contrast(shown: Shown, other: Shown, text: str, pos: str | None) -> Page:
    names = shown.name, other.name
    if text:
        profiles = shown.model.contrast(other.model, text, pos, SIDE_BY_SIDE)
        sides = dict(zip(names, profiles, strict=True))
        rows = (row for name, profile in sides.items() for row in _profile_rows(name, profile))
        examples = {name: list(map(marked, own.examples)) for name, own in sides.items()}
        word = next(profile.word for profile in profiles if profile.count)
        letters = [
            p for p in POS_LETTERS if any(_uses(s.model, word).get(p) for s in (shown, other))
        ]
        return Page(
            "contrast_word",
            {"sides": sides, "examples": examples, "names": names, "letters": letters},
            {"contrast": rows},
        )
    found = shown.kept(
        (other.name, other.rebuilt_at, pos),
        lambda: shown.model.contrast(other.model, None, pos, CONTRASTED),
    )
    typical = dict(zip(names, (found.typical, found.typical_of_other), strict=True))
    tables: dict[str, Rows] = {
        "typical": (
            {"typical of": n, **asdict(term)} for n, own in typical.items() for term in own
        ),
        "different": (
            asdict(s)
            | {"contexts": "; ".join(s.contexts), "other_contexts": "; ".join(s.other_contexts)}
            for s in found.shifted
        ),
    }
    values = {"typical": typical, "shifted": found.shifted, "names": names, "pos": pos}
    return Page("contrast", values, tables)


def _profile_rows(name: str, profile: Profile) -> Iterator[dict[str, Any]]:
    for kind, items in (
        ("uses", [(profile.word, profile.count)]),
        ("sense", [(sense.name, sense.share) for sense in profile.senses]),
        ("neighbour", profile.neighbors),
        ("context", [(context.feature, context.count) for context in profile.contexts]),
        ("sentence", [(own.left + own.word + own.right, own.source) for own in profile.examples]),
    ):
        yield from (
            {"model": name, "kind": kind, "item": item, "value": value} for item, value in items
        )
