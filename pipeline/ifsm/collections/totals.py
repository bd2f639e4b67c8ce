"""The totals that spreadsheets and pivot tables add to a table of collections."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

_TOTAL = re.compile(r"((grand|row|column)[ _]?)?totals?:?", re.IGNORECASE)
_PERHAPS_TOTAL = re.compile(r"(.*\W)?(sub)?totals?(\W.*)?|sum|all|overall|σ", re.IGNORECASE)  # noqa: RUF001


def says_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(name))


def may_say_total(name: str) -> bool:
    """Such a name may also be a customer's, so only the numbers can tell."""
    return says_total(name) or bool(_PERHAPS_TOTAL.fullmatch(name))


def find_totals(collections: Mapping[str, Mapping[Any, int]]) -> list[str]:
    """The ids that are named like a total and hold the sum of all others, or of a run of them."""
    named = dict.fromkeys(filter(may_say_total, collections))
    if not named:
        return []
    runs: list[Counter[Any]] = [Counter()]
    for name, counts in collections.items():
        if name in named:
            runs.append(Counter())
        else:
            runs[-1].update(counts)
    everything: Counter[Any] = Counter()
    for run in runs:
        everything.update(run)
    return [
        name
        for name, above, below in zip(named, runs, runs[1:], strict=False)
        if collections[name] and collections[name] in (everything, above, below)
    ]
