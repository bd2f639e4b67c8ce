import os
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest

from ifsm.data import spacy_models, transfer
from support.channel import Channel, Handler


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, on a machine without NLTK's data, spaCy's models or a proxy."""
    monkeypatch.setenv("IFSM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("IFSM_CHANNEL", str(tmp_path / "no-channel"))
    monkeypatch.setattr(transfer, "SECONDS_BEFORE_RETRY", 0)
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr(spacy_models, "find_spec", lambda name: None)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return tmp_path / "cache"


@pytest.fixture
def channel(cache, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.channel = Channel(tmp_path / "a channel")
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("IFSM_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        yield server.channel
        server.channel.closed.set()
        server.shutdown()
