"""The explorer's addresses. No address names a file."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from flask import Flask, Response, abort, g, jsonify, redirect, render_template, request, url_for
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError
from werkzeug.utils import secure_filename

from ifsm.base.cells import as_text_cell
from ifsm.base.errors import IfsmError, InputError, UnknownTermError, choose
from ifsm.base.notices import warnings_to
from ifsm.explorer import pages, review, search
from ifsm.explorer.addresses import here, link
from ifsm.explorer.open_models import OpenModels, Shown
from ifsm.explorer.page import Page
from ifsm.explorer.writing import add_writing
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH
from ifsm.model.model import Model
from ifsm.model.study.answers import NoSentencesError
from ifsm.model.thesaurus_files import FILE_NAMES, Export

HOSTS = ["127.0.0.1", "localhost"]
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
LARGEST_FORM = 1 << 16
ASSETS = {
    "style.css": "text/css",
    "search.js": "text/javascript",
    "keys.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}
LONGEST_ARGUMENT = 500
CHARACTERS_AT_ONCE = 1 << 16


def make_app(models: OpenModels) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=HOSTS, MAX_CONTENT_LENGTH=LARGEST_FORM)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        models=models.names,
        parts_of_speech=PARTS_OF_SPEECH,
        file_names=FILE_NAMES,
        can_write=models.can_write,
        link=link,
        here=here,
        measure=_measure,
        suggested=lambda: g.shown.suggested,
    )

    def opened(name: str) -> Shown:
        if name not in models.names:
            abort(404, f"No model is called {name!r} here.")
        with warnings_to(g.notes.append):
            g.name, g.shown = name, (shown := models.shown(name))
        if any(len(value) > LONGEST_ARGUMENT for value in request.args.values()):
            raise InputError(f"Give at most {LONGEST_ARGUMENT} characters.")
        return shown

    def route(address: str, view: Callable[[Shown], Page]) -> None:
        def respond(name: str) -> Response | str:
            shown = opened(name)
            g.notes += models.notices(name)
            with warnings_to(g.notes.append):
                page = view(shown)
            if (table := request.args.get("csv")) is None:
                return render_template(f"{page.template}.html", **page.values)
            if table not in page.tables:
                abort(404, f"This page has no table {table!r}.")
            return _download(table, page.tables[table])

        app.add_url_rule(f"/m/<name>/{address}", address or "home", respond)

    if models.can_write:
        route("review", lambda shown: review.queue(shown, request.args))
        add_writing(app, models, opened)

    route("", lambda shown: pages.home(shown, bool(_given("whole"))))
    route("word", lambda shown: pages.word(shown, _given("w"), _given("pos") or None, _measure()))
    route(
        "pair",
        lambda shown: pages.pair(
            shown, _given("a"), _given("b"), _given("pos") or None, _measure()
        ),
    )
    route("concordance", lambda shown: pages.concordance(shown, request.args))

    def contrast(shown: Shown) -> Page:
        others = [name for name in models.names if name != shown.name]
        against = _given("against") or next(iter(others), None)
        if against not in others:
            raise InputError(
                "A contrast needs a second model. Start the explorer with both, as in: "
                "ifsm serve --model runs/one --model runs/other"
            )
        with warnings_to(lambda _: None):  # They are about the other model's terms.
            other = models.shown(against)
        return pages.contrast(shown, other, _given("w"), _given("pos") or None)

    route("contrast", contrast)

    @app.get("/")
    def start() -> Any:
        return redirect(url_for("home", name=models.names[0]))

    @app.get("/m/<name>/search")
    def find(name: str) -> Any:
        address, arguments = search.destination(opened(name).model, _given("q"))
        return redirect(link(address, **arguments))

    @app.get("/m/<name>/export/<any(tsv, solr, skos, glossary, review):kind>")
    def export(name: str, kind: str) -> Response:
        shown = opened(name)
        if (ledger := models.ledgers.get(name)) and ledger.fault:
            raise InputError(ledger.fault)
        # Whole before it is sent, so that a fault gives an error and no short file.
        content = "".join(Export(shown.model, kind).lines())
        headers = {"Content-Disposition": f'attachment; filename="{FILE_NAMES[kind]}"'}
        return Response(content, mimetype="text/plain", headers=headers)

    @app.get("/m/<name>/complete")
    def complete(name: str) -> Response:
        return jsonify(search.completions(opened(name).model, request.args.get("q", "")))

    for asset, kind in ASSETS.items():
        content = files("ifsm.explorer").joinpath("assets", asset).read_bytes()
        app.add_url_rule(f"/{asset}", asset, lambda c=content, k=kind: Response(c, mimetype=k))

    @app.before_request
    def begin() -> None:
        g.name, g.notes, g.view = models.names[0], [], request.endpoint

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(IfsmError)
    def refused(error: IfsmError) -> tuple[str, int]:
        failed = "That was not saved" if request.method == "POST" else "That cannot be shown"
        title, status, message, near = failed, 400, str(error), {}
        if isinstance(error, UnknownTermError):
            title, status, near = "Nothing found", 404, _instead(models.shown(g.name).model)
            message = message.partition(" Did you mean")[0] if near else message
        elif isinstance(error, NoSentencesError):
            title, status = "No sentences in this model", 404
        return render_template("error.html", title=title, message=message, near=near), status

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Any:
        if isinstance(error, SecurityError):  # A page for another host names no model.
            return Response(
                f"Open the explorer as {' or '.join(HOSTS)}.", 400, mimetype="text/plain"
            )
        page = render_template("error.html", title=error.name, message=error.description, near={})
        return page, error.code

    return app


def _given(argument: str) -> str:
    return request.args.get(argument, "").strip()


def _measure() -> str:
    return choose(
        "measure", _given("measure") or "ifsm", {name: name for name in ("ifsm", "judged")}
    )


def _instead(model: Model) -> dict[str, str]:
    """Links to this view with a known word in place of the unknown one."""
    links: dict[str, str] = {}
    for argument in ("w", "a", "b"):
        if near := search.suggestions(model, _given(argument)) if _given(argument) else []:
            links |= {word: here(**{argument: word, "pos": None}) for word in near}
    return links


def _download(name: str, rows: Iterable[Mapping[str, Any]]) -> Response:
    def chunks() -> Iterator[str]:
        # The mark tells a spreadsheet that the text is UTF-8.
        buffer = io.StringIO("\ufeff")
        buffer.seek(1)
        writer = csv.writer(buffer)
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(map(as_text_cell, row))
            writer.writerow(as_text_cell(v) if isinstance(v, str) else v for v in row.values())
            if buffer.tell() > CHARACTERS_AT_ONCE:
                yield buffer.getvalue()
                buffer.seek(0)
                buffer.truncate()
        yield buffer.getvalue()

    file = secure_filename("-".join(filter(None, [g.name, *map(_given, ("w", "a", "b")), name])))
    headers = {"Content-Disposition": f'attachment; filename="{file}.csv"'}
    return Response(chunks(), mimetype="text/csv", headers=headers)
