"""Documents that are zip archives of XML, and the pages that they hold."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from ifsm.base.errors import InputError
from ifsm.corpus.formats.markup import read_html
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.faults import own_fault
from ifsm.files.records import Record
from ifsm.files.text import LARGEST_DOCUMENT_BYTES, ZIP_SIGNATURE, read_bytes, read_start

# In XHTML these are empty. To an HTML parser they would be open, and hide the page.
_EMPTY_TAG = re.compile(rb"<(title|script|style|textarea|iframe)\b[^<>]*/>")


class Archive:
    def __init__(self, path: Path, kind: str, content: bytes | None = None) -> None:
        self.path, self._kind, self._room = path, kind, LARGEST_DOCUMENT_BYTES
        content = content or read_bytes(path)
        if not content.startswith(ZIP_SIGNATURE):
            read_start(path)  # It names an old or encrypted file.
        with self._sound():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.members = {member.filename.lower(): member for member in self._zip.infolist()}

    @contextmanager
    def _sound(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # The archive and its XML have many error types.
            raise InputError(
                f"{self.path} is damaged, or is no {self._kind}. Save it again, without a password."
            ) from None

    def read(self, name: str) -> bytes:
        with self._sound(), self._zip.open(self.members[name.lower()]) as member:
            content = member.read(max(0, self._room) + 1)
        self._room -= len(content)
        if self._room < 0:
            limit = f"the limit of {LARGEST_DOCUMENT_BYTES:,} bytes"
            raise InputError(f"{self.path} unpacks to more than {limit}. Split it.")
        return content

    def xml(self, name: str) -> Any:
        """A part without its namespaces, in which alone Strict and Transitional Office differ."""
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        content = self.read(name)
        with self._sound():
            root = etree.fromstring(content, parser)
        etree.strip_elements(root, etree.Entity, with_tail=False)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            for key, value in element.items():
                if "}" in key:  # A slide's r:id takes the place of its id.
                    element.set(key.rpartition("}")[2], value)
        return root

    def links(self, name: str) -> dict[str, str]:
        """The parts that an Office part refers to, by id and by kind."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            posixpath.basename(link.get(key, "")): _beside(name, link.get("Target", ""))
            for link in (self.xml(listing) if listing.lower() in self.members else ())
            for key in ("Id", "Type")
        }

    def page(self, name: str) -> Iterator[Record]:
        with own_fault(), TemporaryDirectory() as folder:
            (page := Path(folder, "page.html")).write_bytes(_EMPTY_TAG.sub(b"", self.read(name)))
            try:
                yield from read_html(page, ReadOptions())
            except InputError as error:
                raise InputError(str(error).replace(str(page), f"{self.path}, {name}")) from None


def read_epub(path: Path, options: ReadOptions) -> Iterator[Record]:
    book = Archive(path, "EPUB book")
    name = book.xml("META-INF/container.xml").xpath("string(//@full-path)")
    package = book.xml(name)
    pages = {
        item.get("id"): _beside(name, item.get("href", ""))
        for item in package.iter("item")
        if "nav" not in item.get("properties", "").split()
    }
    for page in filter(None, dict.fromkeys(map(pages.get, package.xpath("//@idref")))):
        for record in book.page(page):
            yield record._replace(place=f"{posixpath.basename(page)}, {record.place}")


def _beside(name: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(target)))[1:]
