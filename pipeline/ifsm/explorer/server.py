"""Serving the explorer to this machine alone."""

import errno
import logging
import socket
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

from werkzeug.serving import BaseWSGIServer, make_server

from ifsm.base import integrity
from ifsm.base.errors import InputError
from ifsm.base.notices import notify
from ifsm.explorer.app import make_app
from ifsm.explorer.open_models import OpenModels
from ifsm.neural import memo

LOOPBACK = "127.0.0.1"


def serve(
    folders: Sequence[Path], port: int, opens_browser: bool, decisions: str | None = None
) -> None:
    integrity.write_nothing()
    if not decisions:
        memo.write_nothing()
    models = OpenModels(folders, decisions)
    server = listening(models, port)
    address = f"http://{LOOPBACK}:{server.port}/"
    notify("The explorer is at this address. Ctrl-C stops it.")
    print(address, flush=True)
    Thread(target=models.warm_up, daemon=True).start()
    if opens_browser:
        # A browser for the terminal would not return until it is closed.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        server.serve_forever()
    finally:
        for ledger in models.ledgers.values():
            ledger.current()  # It puts back what a spreadsheet has saved over.


def listening(models: OpenModels, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        bound = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise InputError(
            f"Port {port} {cause}. If an explorer runs already, open http://{LOOPBACK}:{port}/. "
            "Otherwise give another --port, or --port 0 for any free one."
        ) from error
    with bound:
        own_port = bound.getsockname()[1]
        return make_server(LOOPBACK, own_port, make_app(models), threaded=True, fd=bound.fileno())
