"""A conda channel in a folder, and a server for it on the loopback address that can fail."""

import hashlib
import io
import json
import random
import tarfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from threading import Event

from ifsm.data import nltk_data, spacy_models

MODEL = "en_core_web_trf"
META = {"lang": "en", "name": "core_web_trf", "version": "3.8.0", "pipeline": ["tagger", "parser"]}
WEIGHTS = random.Random(0).randbytes(100_000).hex()


class Channel:
    def __init__(self, folder):
        self.folder = folder
        self.faults = {"archive": [], "index": []}  # what befalls the next requests
        self.takes_ranges = True
        self.starts = []  # where each request for an archive asked to start
        self.stalled, self.closed = Event(), Event()
        for platform in ("noarch", "linux-64"):
            (folder / platform).mkdir(parents=True)
            (folder / platform / "repodata.json").write_text('{"packages": {}}')

    def publish(self, name, version, platform, files):
        archive = self.folder / platform / f"{name}-{version}-0.tar.bz2"
        with tarfile.open(archive, "w:bz2") as package:
            for path, text in files.items():
                member = tarfile.TarInfo(path)
                member.size = len(text)
                package.addfile(member, io.BytesIO(text.encode()))
        record = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": []}
        record |= {"sha256": checksum(archive), "size": archive.stat().st_size, "subdir": platform}
        archive.with_name("repodata.json").write_text(
            json.dumps({"packages": {archive.name: record}})
        )
        return archive

    def publish_model(self):
        inside = f"site-packages/{MODEL}/{MODEL}-{spacy_models.VERSION}"
        files = {f"{inside}/config.cfg": "", f"{inside}/meta.json": json.dumps(META)}
        files[f"{inside}/weights"] = WEIGHTS
        return self.publish(f"spacy-model-{MODEL}", spacy_models.VERSION, "noarch", files)

    def publish_corpora(self, monkeypatch):
        files = {f"lib/nltk_data/corpora/{name}/README": name for name in nltk_data.KEPT}
        package = nltk_data.PACKAGE
        archive = self.publish(package.name, package.version, package.platform, files)
        monkeypatch.setattr(nltk_data, "PACKAGE", replace(package, sha256=checksum(archive)))
        return archive


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """A fault is an HTTP status, or "drop", "stall" or "end" with the bytes sent before it."""

    def do_HEAD(self):
        self.send_error(404)

    def do_GET(self):
        channel = self.server.channel
        path = channel.folder / self.path.removeprefix("/channel/")
        if not path.is_file():
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        kind = "index" if path.suffix == ".json" else "archive"
        if kind == "archive":
            channel.starts.append(start)
        fault = channel.faults[kind].pop(0) if channel.faults[kind] else ("", None)
        if isinstance(fault, int):
            return self.send_error(fault)
        whole, start = path.read_bytes(), start * channel.takes_ranges
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        if fault[0] != "end":
            self.send_header("Content-Length", str(len(whole) - start))
        self.end_headers()
        self.wfile.write(whole[start:][: fault[1]])
        if fault[0] == "stall":
            channel.stalled.set()
            channel.closed.wait()
        return None

    def log_message(self, *arguments):
        pass
