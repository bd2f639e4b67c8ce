"""The one way from a file's bytes to its text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from ifsm.base.errors import InputError

LONGEST_RECORD = 32_000_000  # characters in a line, cell or record, once decompressed
BLOCK_BYTES = 1 << 16
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
ZIP_SIGNATURE = b"PK\x03\x04"
PARQUET_SIGNATURE = b"PAR1\x15"
NOT_TEXT = {
    rb"%PDF-": "is a PDF. Convert it to text first, for example with pdftotext",
    rb"\{\\rtf": "is an RTF document. Save it as plain text",
    rb"\xd0\xcf\x11\xe0": "is an old or encrypted Word or Excel file. Save it as text or .xlsx",
    ZIP_SIGNATURE + rb".*word/": "is a Word document. Save it as plain text",
    ZIP_SIGNATURE: "is a zip archive or an office document. Unpack it, or save it as text",
    rb".{257}ustar[\0 ]": "is a tar archive. Unpack it and give the folder",
}


def format_suffix(path: Path) -> str:
    """The lower-case suffix under any compression suffix: ".obo" for "a.OBO.gz"."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSION_SUFFIXES else suffix


def too_long(where: str, what: str) -> InputError:
    return InputError(
        f"{where}: {what} is longer than the limit of {LONGEST_RECORD:,} characters. Split it."
    )


def first_bytes(path: Path) -> bytes:
    """The start of the decompressed file, by which to recognise its format."""
    if path.is_fifo() or path.is_char_device():
        raise InputError(f"{path} is a pipe, which can be read only once. Save it as a file.")
    with _open_bytes(path) as stream:
        return _read_block(stream, path)


@contextmanager
def open_text(path: Path, *, limit_lines: bool = True) -> Iterator[TextIO]:
    """The file decompressed and decoded, with universal newlines and no byte-order mark.

    A reader that takes blocks and bounds its own records can turn off `limit_lines`.
    """
    with _open_bytes(path) as stream:
        blocks = _decoded_blocks(stream, path)
        buffer = io.BufferedReader(_Utf8Stream(_checked(blocks, path, limit_lines)), BLOCK_BYTES)
        with io.TextIOWrapper(buffer, encoding="utf-8-sig", newline="\n") as text:
            yield text


@contextmanager
def _open_bytes(path: Path) -> Iterator[IO[bytes]]:
    from xopen import xopen

    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Give a file.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    # A descriptor has no suffix, so the content alone says how the file is compressed.
    with file, open(file.fileno(), "rb", closefd=False) as nameless:
        yield xopen(nameless, "rb", threads=0)


def _read_block(stream: IO[bytes], path: Path) -> bytes:
    try:
        return stream.read(BLOCK_BYTES)
    except Exception as error:  # Each decompressor has error types of its own.
        raise InputError(
            f"{path} is truncated or damaged ({error}). Download or copy it again."
        ) from None


def _decoded_blocks(stream: IO[bytes], path: Path) -> Iterator[str]:
    block = _read_block(stream, path)
    for signature, cause in NOT_TEXT.items():
        if re.match(signature, block, re.DOTALL):
            raise InputError(f"{path} {cause}.")
    # ASCII says nothing of the encoding, so the choice waits for a block that does.
    while block and block.isascii() and b"\0" not in block:
        yield block.decode("ascii")
        block = _read_block(stream, path)
    if not block:
        return
    block += _read_block(stream, path)
    decoder = codecs.getincrementaldecoder(_encoding_of(block, path))()
    while block:
        yield decoder.decode(block)
        block = _read_block(stream, path)
    yield decoder.decode(b"", final=True)


def _encoding_of(sample: bytes, path: Path) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is binary, not text. If it should be text, save it as UTF-8.")
    return encoding


def _checked(blocks: Iterator[str], path: Path, limit_lines: bool) -> Iterator[str]:
    """The blocks with plain line ends, and an error that names the line where they go wrong."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, length = 1, 0
    try:
        for block in map(newlines.decode, blocks):
            head, line_end, _ = block.partition("\n")
            length += len(head)
            if limit_lines and length > LONGEST_RECORD:
                raise too_long(f"{path}, line {line}", "the line")
            if line_end:
                line += block.count("\n")
                length = len(block) - block.rindex("\n") - 1
            yield block
        yield newlines.decode("", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {line}: the bytes are not in the encoding of the text before them. "
            "Save the whole file as UTF-8."
        ) from None


class _Utf8Stream(io.RawIOBase):
    """Blocks of text as bytes, so that Python's own text layer can split the lines."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = filter(None, blocks)
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = memoryview(next(self._blocks, "").encode())
        size = min(len(buffer), len(self._unread))
        buffer[:size] = self._unread[:size]
        self._unread = self._unread[size:]
        return size
