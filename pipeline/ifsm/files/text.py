"""The one way from a file's bytes to its text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ifsm.base.errors import InputError

LONGEST_RECORD = 32_000_000  # characters in a line, cell or record, once decompressed
BLOCK_BYTES = 1 << 16
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# English has too few accents to tell code pages apart. Allowed more, chardet misreads Windows-1252.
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
    return next(_byte_blocks(path), b"")


def read_text(path: Path) -> str:
    return "".join(read_blocks(path))


def read_start(path: Path) -> str:
    """The start of the text, by which to recognise its format."""
    return "".join(islice(read_blocks(path), 2))


def read_lines(path: Path) -> Iterator[str]:
    """The lines of `read_blocks`, with their line ends."""
    number, rest = 1, ""
    for block in read_blocks(path):
        head, line_end, tail = block.partition("\n")
        rest += head
        if len(rest) > LONGEST_RECORD:
            raise too_long(f"{path}, line {number}", "the line")
        if line_end:
            lines = [rest + line_end, *io.StringIO(tail)]
            rest = "" if lines[-1].endswith("\n") else lines.pop()
            number += len(lines)
            yield from lines
    if rest:
        yield rest


def read_blocks(path: Path) -> Iterator[str]:
    """The file decompressed and decoded, with universal newlines and no byte-order mark."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        for block in map(newlines.decode, _decoded_blocks(path)):
            line += block.count("\n")
            yield block
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {line}: the bytes are not in the encoding of the text before them. "
            "Save the whole file as UTF-8."
        ) from None
    yield newlines.decode("", final=True)


def _decoded_blocks(path: Path) -> Iterator[str]:
    blocks = _byte_blocks(path)
    start = next(blocks, b"")
    for signature, cause in NOT_TEXT.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{path} {cause}.")
    for block in chain([start], blocks):
        if block.isascii() and b"\0" not in block:
            yield block.decode()
            continue
        # ASCII says nothing of the encoding, so chardet gets the first bytes that do.
        import chardet

        sample = block + next(blocks, b"")
        found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
        if found["encoding"] is None:
            raise InputError(f"{path} is binary, not text. If it should be text, save it as UTF-8.")
        yield from codecs.iterdecode(chain([sample], blocks), found["encoding"])


def _byte_blocks(path: Path) -> Iterator[bytes]:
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
        try:
            stream = xopen(nameless, "rb", threads=0)
            yield from iter(lambda: stream.read(BLOCK_BYTES), b"")
        except Exception as error:  # Each decompressor has error types of its own.
            raise InputError(
                f"{path} is truncated or damaged ({error}). Download or copy it again."
            ) from None
