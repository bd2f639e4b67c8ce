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
from ifsm.explorer import pages, search
from ifsm.explorer.open_models import OpenModels, Shown
from ifsm.explorer.pages import Page
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH
from ifsm.model.model import Model
from ifsm.model.study.answers import NoSentencesError

HOSTS = ["127.0.0.1", "localhost"]
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
ASSETS = {"style.css": "text/css", "search.js": "text/javascript", "icon.svg": "image/svg+xml"}
LONGEST_ARGUMENT = 500
CHARACTERS_AT_ONCE = 1 << 16


def make_app(models: OpenModels) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = HOSTS
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        models=models.names,
        parts_of_speech=PARTS_OF_SPEECH,
        link=_link,
        here=_here,
        measure=_measure,
    )

    def opened(name: str) -> Shown:
        if name not in models.names:
            abort(404, f"No model is called {name!r} here.")
        g.name, shown = name, models.shown(name)
        g.notes = list(filter(None, [models.notice(name)]))
        if any(len(value) > LONGEST_ARGUMENT for value in request.args.values()):
            raise InputError(f"Give at most {LONGEST_ARGUMENT} characters.")
        return shown

    def route(address: str, view: Callable[[Shown], Page]) -> None:
        def respond(name: str) -> Response | str:
            shown = opened(name)
            with warnings_to(g.notes.append):
                page = view(shown)
            if (table := request.args.get("csv")) is None:
                return render_template(f"{page.template}.html", **page.values)
            if table not in page.tables:
                abort(404, f"This page has no table {table!r}.")
            return _download(table, page.tables[table])

        app.add_url_rule(f"/m/<name>/{address}", address or "home", respond)

    route("", pages.home)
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
        return pages.contrast(shown, models.shown(against), _given("w"), _given("pos") or None)

    route("contrast", contrast)

    @app.get("/")
    def start() -> Any:
        return redirect(url_for("home", name=models.names[0]))

    @app.get("/m/<name>/search")
    def find(name: str) -> Any:
        address, arguments = search.destination(opened(name).model, _given("q"))
        return redirect(_link(address, **arguments))

    @app.get("/m/<name>/complete")
    def complete(name: str) -> Response:
        return jsonify(search.completions(opened(name).model, request.args.get("q", "")))

    for asset, kind in ASSETS.items():
        content = files("ifsm.explorer").joinpath("assets", asset).read_bytes()
        app.add_url_rule(f"/{asset}", asset, lambda c=content, k=kind: Response(c, mimetype=k))

    @app.before_request
    def begin() -> None:
        g.name, g.notes = models.names[0], []

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(IfsmError)
    def refused(error: IfsmError) -> tuple[str, int]:
        title, status, message, near = "That cannot be shown", 400, str(error), {}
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


def _link(address: str, **arguments: Any) -> str:
    """In the model at hand, unless `name` is another's."""
    return url_for(address, **{"name": g.name} | {k: v for k, v in arguments.items() if v})


def _here(**changes: Any) -> str:
    """This page's address, with other arguments."""
    kept = {k: v for k, v in request.args.items() if k in pages.ARGUMENTS}
    return _link(str(request.endpoint), **kept | changes)


def _instead(model: Model) -> dict[str, str]:
    """Links to this view with a known word in place of the unknown one."""
    links: dict[str, str] = {}
    for argument in ("w", "a", "b"):
        if near := search.suggestions(model, text := _given(argument)) if _given(argument) else []:
            links |= {word: _here(**{argument: word, "pos": None}) for word in near}
            if near[-1] in text.split():
                links[f'sentences with "{text}"'] = _link(
                    "concordance", w=near[-1], containing=text
                )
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
