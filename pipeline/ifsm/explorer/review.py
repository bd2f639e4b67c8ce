"""Reviewing a thesaurus: the next suggestion, and what a person does with it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ifsm.base.errors import InputError, choose
from ifsm.explorer.ledger import Action, Ledger
from ifsm.explorer.lines import marked
from ifsm.explorer.open_models import Shown
from ifsm.explorer.page import Page
from ifsm.explorer.relations import Suggestion
from ifsm.model.explain.summary import STATED
from ifsm.model.links import NONE, RELATIONS
from ifsm.model.thesaurus.decisions_editor import DEFINITION, RELATION, Change, value_in
from ifsm.model.thesaurus.solr import is_loadable

SENTENCES_OF_EACH = 3
LONGEST_DEFINITION = 2_000


def queue(shown: Shown, arguments: Mapping[str, str]) -> Page:
    """The first suggestion from `at` on that is still open."""
    if not shown.suggested.is_ready():
        return Page("review", {"is_ready": False}, {})
    only, at = arguments.get("relation", ""), arguments.get("at", "0")
    if not (at.isascii() and at.isdecimal()) or only not in ("", *RELATIONS):
        raise InputError(f"Give a place in the queue from 0, and one of: {', '.join(RELATIONS)}.")
    every, decisions = shown.suggested.queue, shown.model.entries.decisions
    pairs, dropped = decisions.pairs, decisions.dropped.keys()
    is_open = [b not in pairs.get(a, ()) and dropped.isdisjoint((a, b)) for (a, b), _, _ in every]
    totals = Counter(own.link.relation for own in every)
    left = Counter(own.link.relation for own, o in zip(every, is_open, strict=True) if o)
    later = range(int(at), len(every))
    place = next((n for n in later if is_open[n] and only in ("", every[n].link.relation)), None)
    values = {
        "is_ready": True,
        "only": only,
        "progress": {name: (total - left[name], total) for name, total in totals.items()},
        "done": totals[only] - left[only] if only else totals.total() - left.total(),
        "total": totals[only] if only else totals.total(),
        "place": place,
    }
    return Page("review", values | ({} if place is None else _shown(shown, every[place])), {})


def _shown(shown: Shown, suggestion: Suggestion) -> dict[str, Any]:
    model, link, sides = shown.model, suggestion.link, []
    study, vocabulary = model.study, model.parts.vocabulary
    for term, text in zip((link.term, link.other), suggestion.texts, strict=True):
        hits = (
            study.finder.hits([term - vocabulary.concepts], None) if study.has_sentences else None
        )
        sides.append(
            {
                "text": text,
                "is_loadable": is_loadable(text),
                "pos": vocabulary.pos(term),
                "count": vocabulary.count(term),
                "definition": model.entries.define(term),
                "lines": list(map(marked, study.readable(hits, SENTENCES_OF_EACH))) if hits else [],
            }
        )
    return {"suggestion": link, "evidence": shown.suggested.evidence(link), "sides": sides}


def act(ledger: Ledger, form: Mapping[str, str], view: dict[str, str]) -> dict[str, str]:
    """Does what a form asks, and gives the arguments of the page to show next."""
    name, value = form.get("do", ""), " ".join(form.get("value", "").split())
    if name == "undo":
        return _undo(ledger, view)
    if name == "skip":
        if not (at := view.get("at", "0")).isdecimal():
            raise InputError("Only a suggestion in the queue can be skipped.")
        return view | {"at": str(int(at) + 1), "did": ledger.note(Action(None, "", view))}
    column = choose("action", name, {own: own for own in (RELATION, DEFINITION)})
    term, other = (" ".join(form.get(own, "").split()) for own in ("term", "other"))
    allowed = ("", NONE, *(RELATIONS if other else ()))
    if not term or (value not in allowed if column == RELATION else other):
        raise InputError("That is no decision. Reload the page, and try again.")
    if len(value) > LONGEST_DEFINITION:
        raise InputError(f"A definition has at most {LONGEST_DEFINITION:,} characters.")
    change = Change(column, term, other, value)
    before = ledger.decide(change, form.get("was", ""))
    return view | {"did": ledger.note(Action(change, before, view))}


def _undo(ledger: Ledger, view: dict[str, str]) -> dict[str, str]:
    if (action := ledger.actions.get(view.get("did", ""))) is None:
        raise InputError("There is nothing to undo. Change a decision on the page of its pair.")
    if action.change:
        ledger.decide(action.change._replace(value=action.before), action.change.value)
    return {**action.view, "undid": view["did"]}


def confirmation(ledger: Ledger, arguments: Mapping[str, str]) -> str:
    """What the last action did, if the file still says so."""
    is_undone = "undid" in arguments
    if (action := ledger.actions.get(arguments.get("undid" if is_undone else "did", ""))) is None:
        return ""
    if action.change is None:
        return "Back at the suggestion that you skipped." if is_undone else "Skipped."
    if value_in(ledger.decisions, action.change) != (
        action.before if is_undone else action.change.value
    ):
        return ""
    if is_undone:
        now = in_words(action.change._replace(value=action.before))
        return f"Undone in {ledger.path.name}. Now {now}."
    return f"Saved in {ledger.path.name}: {in_words(action.change)}."


def in_words(change: Change) -> str:
    a, b, value = f"\u201c{change.term}\u201d", f"\u201c{change.other}\u201d", change.value
    if change.column == DEFINITION:
        return f"{a} means \u201c{value}\u201d" if value else f"{a} has no definition of yours"
    if not change.other:
        return f"{a} is dropped" if value else f"{a} is kept"
    said = {**STATED, "broader": "{a} is narrower than {b}", "narrower": "{a} is broader than {b}"}
    said |= {NONE: "{a} and {b} are not linked", "": "{a} and {b} are undecided"}
    return said[value].format(a=a, b=b)
