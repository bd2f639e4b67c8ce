"""The text layer of a PDF, in paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from pathlib import Path
from statistics import median_low

from ifsm.base.errors import InputError, NotProseError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.pdf_layout import FEWEST_ALIGNED, text_lines
from ifsm.corpus.formats.pdf_lines import Line, page_lines
from ifsm.corpus.text.wrapping import BULLET, FULL_LINE, reach
from ifsm.english.function_words import NEVER_LAST
from ifsm.files.faults import broken_record
from ifsm.files.records import Record
from ifsm.files.text import read_bytes

USUAL_LEADING = 1.2  # ems between baselines, unless the document shows its own
WIDEST_LEADING = 3
PARAGRAPH_GAP = 1.2  # times the leading
LISTING_GAP = 1.08  # the same, where typewriter type starts or ends
HEADING_SIZE = 1.05  # times that of most lines
SHORTEST_FULL_LINE = 30  # characters
_SCANNED = "has no text layer, as happens with a scan. Run OCR on it first"
_SENTENCE_END = re.compile(r"[.!?:][\"'\u2019\u201d)\]]*$")
_STOP = re.compile(r"\D[.!?:]|\.$")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Listing) [\d.]*\d[.:]? (?![a-z])")
_KEY = r"(?:[1-9]\d{0,2}|[A-Z][A-Za-z+]{1,7}\d\d[a-z]?)"
_KEYS = rf"(?:\[{_KEY}(?:[,;\u2013-]\s?{_KEY})*\])+"
_AUTHORS = r"[A-Z][\w-]+(?:,? (?:[A-Z][\w-]*|and|&|et al\.)){0,8}(?:,|(?<=al\.))"
_WORK = rf"(?:[A-Z] )?{_AUTHORS} (?:19|20)\d\d[a-z]?"
_CITATION = re.compile(rf"(?:^|\s|(?<=[.,;]))(?:{_KEYS}|\({_WORK}(?:; {_WORK})*\))")
_BEFORE_NOUN = (*NEVER_LAST, " in", " see", " See", " than", " as")
_BROKEN_ADDRESS = re.compile(
    r"(https?:(?:\S{0,200}[._])?|(?<=\S)/)-?\n(?=\S{0,200}(?:/|\w[._-]\w|\w[)\]]))"
    r"|(https?:\S{1,200}[#=])\n"
)
# The dash of an item, or a footnote's number in a font that lacks some raised digits.
_LABEL = re.compile(r"^\u2013 |(?:^|(?<=\.\s))(?:\d[⁰⁴-⁹]|\d\d?(?=[A-Z][a-z]))")


@dataclass(eq=False)
class Paragraph:
    page: int
    last_page: int
    lines: list[Line]
    is_cut: bool = False
    """Its last line is full and ends no sentence."""

    @property
    def is_open(self) -> bool:
        """It may be cut, though its last line falls short of a ragged edge."""
        last = self.lines[-1].text
        return self.is_cut or (len(last) >= SHORTEST_FULL_LINE and last[-1].islower())

    def extend(self, rest: "Paragraph") -> None:
        self.lines += rest.lines
        self.last_page, self.is_cut = rest.last_page, rest.is_cut


def read_pdf(path: Path, options: ReadOptions) -> Iterator[Record]:
    pages = list(_pages(path))
    if not any(pages):
        raise InputError(f"{path} {_SCANNED}.")
    paragraphs = _paragraphs(list(text_lines([page or [] for page in pages])))
    for number, group in groupby(_rejoined(_without_code(paragraphs)), lambda each: each.page):
        text = "\n\n".join(_text(paragraph) for paragraph in group)
        yield Record(text, f"page {number}", lines="flowing")
    for number, page in enumerate(pages, 1):
        if page is None:
            broken_record(NotProseError(f"{path}, page {number}: it {_SCANNED}."))


def _pages(path: Path) -> Iterator[list[Line] | None]:
    """The lines of each page, or None if it has only pictures."""
    import pypdfium2 as pdfium

    try:
        with closing(pdfium.PdfDocument(read_bytes(path))) as document:
            for page in document:
                with closing(page):
                    images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    yield page_lines(page) or (None if next(images, None) else [])
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path} is an encrypted PDF. Save it without a password.") from None
        raise InputError(f"{path} is damaged, or is no PDF. Download or copy it again.") from None


def _paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """A PDF has only lines. A gap, a short line, an indent or other type starts a paragraph."""
    leading = _leading(pages)
    paragraphs: list[Paragraph] = []
    for number, page in enumerate(pages, 1):
        goes_on = False
        for index, line in enumerate(page):
            if not goes_on:
                paragraphs.append(Paragraph(number, number, []))
            paragraph, following = paragraphs[-1], page[min(index + 1, len(page) - 1)]
            paragraph.lines.append(line)
            is_full = _is_full(line, following, page[max(index - 2, 0) : index + 3])
            has_end = bool(_SENTENCE_END.search(line.text))
            paragraph.is_cut = not has_end and (is_full or line.text.endswith((",", *NEVER_LAST)))
            gap = PARAGRAPH_GAP if line.is_typewritten == following.is_typewritten else LISTING_GAP
            widest = gap * leading[round(line.size)]
            is_next = 0 < _step(line, following) <= widest and _are_stacked(line, following)
            is_indent = following.left > line.left + line.size / 2 and len(paragraph.lines) > 1
            if not is_next or BULLET.match(following.text):
                goes_on = False
            elif _are_alike(line, following):
                runs_on = paragraph.is_cut or _runs_on(line, following)
                goes_on = runs_on or (is_full and not is_indent)
            else:
                goes_on = is_full and _runs_on(line, following)
    return paragraphs


def _leading(pages: list[list[Line]]) -> defaultdict[int, float]:
    """For each size of type, the usual step between two lines of one sentence."""
    steps = defaultdict(list)
    for page in pages:
        for line, following in pairwise(page):
            step = _step(line, following)
            if 0 < step < WIDEST_LEADING and _runs_on(line, following):
                steps[round(line.size)].append(step)
    usual = median_low(list(chain(*steps.values())) or [USUAL_LEADING])
    own = {size: median_low(each) for size, each in steps.items() if len(each) >= FEWEST_ALIGNED}
    return defaultdict(lambda: usual, own)


def _step(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / max(above.size, below.size)


def _are_stacked(one: Line, other: Line) -> bool:
    return one.left < other.right and other.left < one.right


def _are_alike(one: Line, other: Line) -> bool:
    """Code and addresses within a sentence are often set smaller."""
    return abs(one.size - other.size) < 0.5 or one.is_typewritten != other.is_typewritten


def _runs_on(line: Line, following: Line) -> bool:
    return following.text[0].islower() and not _SENTENCE_END.search(line.text)


def _is_full(line: Line, following: Line, near: list[Line]) -> bool:
    """Whether the next word would have taken the line to about the edge of its column."""
    edge = max((other.right for other in near if _are_stacked(line, other)), default=line.right)
    length = reach(line.text, following.text)
    width = (line.right - line.left) * length / len(line.text)
    return length >= SHORTEST_FULL_LINE and width >= FULL_LINE * (edge - line.left)


def _without_code(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Typewriter type marks a listing, unless most of the document's sentences are set in it."""
    ends = Counter(
        line.is_typewritten for each in paragraphs for line in each.lines if line.text[-1] == "."
    )
    if ends[True] >= ends[False]:
        return paragraphs
    kept: list[Paragraph] = []
    listing: list[Line] = []
    for each in paragraphs:
        if all(line.is_typewritten for line in each.lines):
            listing += each.lines
            continue
        # One displayed line within a sentence is a part of it, often its subject or object.
        is_within = len(listing) == 1 and kept and not kept[-1].lines[-1].text.endswith(".")
        if is_within and each.lines[0].text[0].islower():
            kept[-1].lines += listing
            kept[-1].extend(each)
        else:
            if is_within and kept[-1].is_open:
                kept[-1].lines += listing
                kept[-1].is_cut = False
            kept.append(each)
        listing = []
    return kept


def _rejoined(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Give a cut paragraph its rest, from past the foot of a column, footnotes and figures."""
    whole: list[Paragraph] = []
    cut: list[Paragraph] = []
    body = median_low([line.size for each in paragraphs for line in each.lines] or [0])
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        alike = [each for each in cut if _are_alike(each.lines[-1], first)]
        if alike and _is_rest(alike[-1], paragraph):
            alike[-1].extend(paragraph)
            paragraph = alike[-1]
        else:
            whole.append(paragraph)
            is_prose = paragraph.is_open or _SENTENCE_END.search(paragraph.lines[-1].text)
            if _CAPTION.match(first.text) or not is_prose:
                continue
        cut = [each for each in cut if each not in alike and each.last_page >= paragraph.page - 1]
        is_heading = first.size > HEADING_SIZE * body and len(paragraph.lines) <= 2
        if paragraph.is_open and not is_heading:
            cut.append(paragraph)
    return whole


def _is_rest(paragraph: Paragraph, rest: Paragraph) -> bool:
    last, first = paragraph.lines[-1], rest.lines[0]
    if rest.page > paragraph.last_page + 1 or _CAPTION.match(first.text):
        return False
    is_prose = rest.is_cut or any(_STOP.search(line.text) for line in rest.lines)
    is_new_column = rest.page > paragraph.last_page or first.baseline > last.baseline + last.size
    if not paragraph.is_cut:
        return is_prose and is_new_column and first.text[0].islower()
    is_sure = first.text[0].islower() or last.text.endswith(NEVER_LAST)
    return is_prose and (is_sure or is_new_column) and not BULLET.match(first.text)


def _text(paragraph: Paragraph) -> str:
    """Only line ends after hyphens are kept, since the lexicon will say if those are to stay."""
    text = _BROKEN_ADDRESS.sub(r"\1\2", "\n".join(line.text for line in paragraph.lines))
    text = re.sub(r"(?<![-\xad])\n", " ", _LABEL.sub("", text))
    return _CITATION.sub(_unless_noun, text)


def _unless_noun(citation: re.Match[str]) -> str:
    """A sentence such as "It is proved in [3]." or "[3] proves it." needs its citation."""
    text, start, end = citation.string, citation.start(), citation.end()
    is_subject = (not start or text.endswith(". ", 0, start + 1)) and text[end : end + 2].islower()
    return citation[0] if is_subject or text.endswith(_BEFORE_NOUN, 0, start) else ""
