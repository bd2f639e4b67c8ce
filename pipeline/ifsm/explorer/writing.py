"""The one address that writes, which only the explorer's own pages can use."""

import secrets
from collections.abc import Callable
from typing import Any

from flask import Flask, abort, g, redirect, render_template, request

from ifsm.explorer import review
from ifsm.explorer.addresses import link, view
from ifsm.explorer.ledger import ConflictError
from ifsm.explorer.open_models import OpenModels, Shown
from ifsm.model.thesaurus.decisions_editor import Change, value_in

VIEWS = ("review", "word", "pair")


def add_writing(app: Flask, models: OpenModels, opened: Callable[[str], Shown]) -> None:
    token = secrets.token_urlsafe()
    app.jinja_env.globals.update(
        token=token,
        in_words=lambda *change: review.in_words(Change(*change)),
        can_undo=lambda: request.args.get("did") in models.ledgers[g.name].actions,
        confirmation=lambda: review.confirmation(models.ledgers[g.name], request.args),
        decided=lambda column, term, other="": value_in(
            g.shown.model.entries.decisions, Change(column, term, other, "")
        ),
    )

    @app.post("/m/<name>/decide")
    def decide(name: str) -> Any:
        g.view = request.form["view"] if request.form.get("view") in VIEWS else VIEWS[0]
        # Another site can send a form here, but can neither read the token nor hide its origin.
        own_origin, given = request.host_url.removesuffix("/"), request.form.get("token", "")
        if request.headers.get("Origin", own_origin) != own_origin:
            abort(403, "Only the explorer's own pages can decide.")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(
                403, "Nothing was saved: that page is not from this run of the explorer. Reload it."
            )
        opened(name)
        try:
            arguments = review.act(models.ledgers[name], request.form, view())
        except ConflictError as conflict:
            values = {"change": conflict.change, "present": conflict.present}
            return render_template("conflict.html", **values), 409
        return redirect(link(g.view, **arguments), 303)
