"""The text layer of a PDF, in paragraphs."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

from ifsm.base.errors import InputError, NotProseError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.faults import broken_record
from ifsm.files.records import Record
from ifsm.files.text import read_bytes

PARAGRAPH_GAP = 1.3  # times the usual distance between lines
MARGINAL_PARAGRAPHS = 3  # the most that a running header or footer has
SHORTEST_FULL_LINE = 30
FEWEST_LINES_TO_JUDGE_BY = 5
_SCANNED = "has no text layer, as happens with a scan. Run OCR on it first"
_LINE = re.compile(r"[^\s][^\r\n\ufffe]*\ufffe?")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5}")


def read_pdf(path: Path, options: ReadOptions) -> Iterator[Record]:
    held: list[str] = []
    scans, has_text, number = [], False, 0
    for number, paragraphs in enumerate(_pages(path), 1):
        if paragraphs is None:
            scans.append(number)
        paragraphs = paragraphs or []
        has_text = has_text or bool(paragraphs)
        _finish_sentence(held, paragraphs)
        if held:
            yield Record("\n\n".join(held), f"page {number - 1}", lines="wrapped")
        held = paragraphs
    if not has_text:
        raise InputError(f"{path} {_SCANNED}.")
    yield Record("\n\n".join(held), f"page {number}", lines="wrapped")
    for number in scans:
        broken_record(NotProseError(f"{path}, page {number}: it {_SCANNED}."))


def _pages(path: Path) -> Iterator[list[str] | None]:
    """The paragraphs of each page, or None if it has only pictures."""
    import pypdfium2 as pdfium

    try:
        with closing(pdfium.PdfDocument(read_bytes(path))) as document:
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    yield _paragraphs(text) or (None if next(images, None) else [])
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path} is an encrypted PDF. Save it without a password.") from None
        raise InputError(f"{path} is damaged, or is no PDF. Download or copy it again.") from None


def _paragraphs(page: Any) -> list[str]:
    """A PDF has only lines. A wider gap than usual between two starts a paragraph."""
    lines = list(_LINE.finditer(page.get_text_range()))
    last = page.count_chars() - 1
    boxes = [page.get_charbox(min(line.start(), last), loose=True) for line in lines]
    gaps = [above[1] - below[1] for above, below in pairwise(boxes)]
    heights = [top - bottom for _, bottom, _, top in boxes]
    steps = [gap for gap in gaps if gap > 1]
    usual = median_low(steps if len(steps) >= FEWEST_LINES_TO_JUDGE_BY else heights or [0])
    paragraphs: list[list[str]] = []
    for line, gap in zip(lines, [0, *gaps], strict=False):
        above = paragraphs[-1][-1] if paragraphs and paragraphs[-1] else ""
        runs_on = _is_unfinished(above) and line[0][0].islower()
        if not paragraphs or (gap > PARAGRAPH_GAP * usual and not runs_on):
            paragraphs.append([])
        if not _CONTENTS_ENTRY.search(line[0]):
            # PDFium marks the hyphen that ends a line. The lexicon will say if it is to stay.
            paragraphs[-1].append(line[0].replace("\ufffe", "-").strip())
    return ["\n".join(paragraph) for paragraph in paragraphs if paragraph]


def _is_unfinished(text: str) -> bool:
    return len(text) >= SHORTEST_FULL_LINE and (text[-1].islower() or text[-1] in ",-")


def _finish_sentence(page: list[str], following: list[str]) -> None:
    """Move the rest of a paragraph back over the page break, and past the footer and header."""
    for end in reversed(range(len(page))[-MARGINAL_PARAGRAPHS:]):
        if _is_unfinished(page[end]):
            for start, rest in enumerate(following[:MARGINAL_PARAGRAPHS]):
                if rest[0].islower():
                    page[end] += "\n" + following.pop(start)
                    return
