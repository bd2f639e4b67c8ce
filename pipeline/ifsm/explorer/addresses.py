"""Links between the explorer's pages."""

from typing import Any

from flask import g, request, url_for

ARGUMENTS = (
    *("w", "a", "b", "pos", "measure", "against"),
    *("sense", "feature", "containing", "source", "page", "whole"),
    *("relation", "at", "did"),
)


def link(address: str, **arguments: Any) -> str:
    """In the model at hand, unless `name` is another's."""
    return url_for(address, **{"name": g.name} | {k: v for k, v in arguments.items() if v})


def view() -> dict[str, str]:
    """The arguments that say what this page shows."""
    return {name: value for name, value in request.args.items() if name in ARGUMENTS}


def here(address: str | None = None, **changes: Any) -> str:
    """This page's address, with other arguments."""
    return link(address or str(g.view), **view() | changes)
