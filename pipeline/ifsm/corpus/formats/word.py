"""The paragraphs of a Word document, with tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.records import Record
from ifsm.files.text import LARGEST_DOCUMENT_BYTES, ZIP_SIGNATURE, read_bytes, read_start

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# A paragraph within a paragraph is in a text box, and has its own turn.
NOT_SHOWN = {f"{_W}p", f"{_W}pPr", f"{_W}del", f"{_W}moveFrom", _FALLBACK}
_NOT_PROSE_STYLE = re.compile(r"(?i)(source)?code|.*preformatted.*|macrotext|toc\d")


def read_word(path: Path, options: ReadOptions) -> Iterator[Record]:
    for number, paragraph in enumerate(_body(path).iter(f"{_W}p"), 1):
        is_copy = next(paragraph.iterancestors(_FALLBACK), None) is not None
        if not is_copy and not _NOT_PROSE_STYLE.fullmatch(paragraph.style or ""):
            yield Record(_text(paragraph), f"paragraph {number}", lines="flowing")


def _body(path: Path) -> Any:
    import docx

    content = read_bytes(path)
    if not content.startswith(ZIP_SIGNATURE):
        read_start(path)  # It names an old or encrypted file.
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= LARGEST_DOCUMENT_BYTES:
            return docx.Document(io.BytesIO(content)).element.body
    except Exception:  # The archive, its XML and the library each have error types of their own.
        raise InputError(
            f"{path} is damaged, or is no Word document. Save it again as .docx."
        ) from None
    raise InputError(
        f"{path} unpacks to more than the limit of {LARGEST_DOCUMENT_BYTES:,} bytes. Split it."
    )


def _text(element: Any) -> str:
    if element.tag == f"{_W}t":
        return element.text or ""
    if element.find(f"{_W}rPr/{_W}vertAlign[@{_W}val='superscript']") is not None:
        return ""
    shown = (child for child in element if child.tag not in NOT_SHOWN)
    return CHARACTERS.get(element.tag) or "".join(map(_text, shown))
