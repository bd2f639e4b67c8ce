"""What the senders wrote in an e-mail or an mbox, without headers, quotes and attachments."""

import email
import re
from collections.abc import Iterator
from email.message import Message
from itertools import chain
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.formats.markup import Page
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.faults import own_fault
from ifsm.files.records import Record
from ifsm.files.text import LONGEST_RECORD, byte_blocks, too_long

_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d")
# Quoted lines, and the line that introduces them, which may be wrapped.
_QUOTE = re.compile(
    r"^(?:>.*|On (?=.{0,40}\d).{0,200}(?:(?<![.!?])\n.{0,80})?\bwrote:$"
    r"|.{0,200} (?:wrote|writes):\n+(?=>))",
    re.MULTILINE,
)
# A signature, or an earlier message that is quoted without marks.
_TAIL = re.compile(
    r"^(?:-- +$|-{2,} ?(?:Original|Forwarded) [Mm]essage|(?:_+\n+)?From: .*\n+(?:Sent|Date|To): )",
    re.MULTILINE,
)


def read_mail(path: Path, options: ReadOptions) -> Iterator[Record]:
    for number, content in enumerate(_messages(path), 1):
        place = f"message {number}"
        with own_fault():
            if len(content) > LONGEST_RECORD:
                raise too_long(f"{path}, {place}", "the message")
            try:
                message = email.message_from_bytes(content)
                text = "\n\n".join(_bodies(message, Path(f"{path}, {place}")))
            except (RecursionError, ValueError):
                raise InputError(f"{path}, {place}: the message is damaged.") from None
            if text and not message.keys():
                raise InputError(f"{path}, {place}: there are no mail headers. Give --format text.")
            if text := _QUOTE.sub("", _TAIL.split(text, maxsplit=1)[0]).strip():
                yield Record(text, place)


def _messages(path: Path) -> Iterator[bytearray]:
    """As bytes, since each part has its own encoding. `mailbox` cannot read a compressed file."""
    message, rest, is_mbox = bytearray(), b"", False
    for block in chain(byte_blocks(path), [b"\n\n"]):
        *lines, rest = (rest + block).splitlines(keepends=True)
        if len(rest) > LONGEST_RECORD:
            raise too_long(str(path), "a line")
        for line in (own.rstrip(b"\r\n") for own in lines):
            line = line if message else line.removeprefix(b"\xef\xbb\xbf").strip()
            if (is_mbox or not message) and _SEPARATOR.match(line[:200]):
                if message:
                    yield message
                message, is_mbox = bytearray(), True
            elif (line or message) and len(message) <= LONGEST_RECORD:
                message += line[is_mbox and line.startswith(b">From ") :] + b"\n"
    yield message


def _bodies(part: Message, where: Path) -> Iterator[str]:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment" or part.get_filename():
        return
    if kind in ("text/plain", "text/html"):
        text = _decoded(part).replace("\r\n", "\n")
        if kind == "text/html":
            blocks = Page(where, unread="blockquote").read([text])
            text = "\n\n".join(str(block.text).replace("\n", " ") for block in blocks)
        elif str(part.get_param("format")).lower() == "flowed":
            joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?=[^>\n])", rf"\1{joint}", text)
        yield text
    elif kind.startswith("multipart/"):
        if not isinstance(children := part.get_payload(), list):
            raise ValueError
        texts = ("\n\n".join(_bodies(sub, where)) for sub in children if isinstance(sub, Message))
        if kind in ("multipart/alternative", "multipart/related"):
            yield next(filter(str.strip, texts), "")
        else:
            yield from texts


def _decoded(part: Message) -> str:
    if encoding := part["Content-Transfer-Encoding"]:
        part.replace_header("Content-Transfer-Encoding", str(encoding).strip())
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    # Mail that claims ASCII or Latin-1 is often in UTF-8 or Windows-1252.
    charset = part.get_content_charset("us-ascii")
    try:
        return content.decode("utf-8" if charset in ("us-ascii", "iso-8859-1") else charset)
    except (LookupError, ValueError):
        return content.decode("utf-8" if charset == "utf-8" else "cp1252", "replace")
