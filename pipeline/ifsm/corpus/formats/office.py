"""Word, PowerPoint, OpenDocument and RTF as they show, with tracked changes accepted."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ifsm.base.errors import DataError, InputError, NotProseError
from ifsm.corpus.formats.containers import Archive
from ifsm.corpus.formats.options import ReadOptions
from ifsm.data import pandoc
from ifsm.files.faults import broken_record
from ifsm.files.records import Record
from ifsm.files.text import read_bytes

PANDOC_SECONDS = 120
PANDOC_MEGABYTES = 2000
CHARACTERS = {"tab": " ", "ptab": " ", "s": " ", "noBreakHyphen": "-"}
CHARACTERS |= dict.fromkeys(("br", "cr", "line-break"), "\n")
NOT_SHOWN = re.compile(
    r"\w+Pr|del|moveFrom|Fallback|oMath|rt|tracked-changes|annotation|note|placeholder|title|desc"
    r"|binary-data|ruby-text|script|table-of-content|[\w-]+-index|bibliography|number"
)
_OFF = "(@val='0' or @val='false' or @val='off')"
HIDDEN_IN_WORD = f"//*[sdtPr/showingPlcHdr[not{_OFF}] or trPr/del or tcPr/cellDel]"
HIDDEN_ON_SLIDE = (
    "//*[*/cNvPr[@hidden='1' or @hidden='true']"
    " or */nvPr/ph[@type='sldNum' or @type='dt' or @type='ftr' or @type='hdr']]"
)
_RAISED_ON_SLIDE = "//r[translate(rPr/@baseline, '%', '') > 0]"
# Without its end mark, a paragraph runs on into the next.
_RUNS_ON = f"pPr/rPr/*[self::del or self::moveFrom or self::vanish][not{_OFF}]"
_CODE_STYLE = re.compile(r"(?i)(source)?code|.*preformatted.*|macrotext|toc\d")
_ORDINAL = re.compile(r"\s*((st|nd|rd|th)[\s,.]*)?", re.IGNORECASE)


def read_word(path: Path, options: ReadOptions) -> Iterator[Record]:
    return _word(Archive(path, "Word document"))


def read_rtf(path: Path, options: ReadOptions) -> Iterator[Record]:
    content = read_bytes(path)
    if not content.lstrip().startswith(rb"{\rtf"):
        raise InputError(f"{path} is no RTF document. Give its format with --format.")
    # pandoc leaves out hidden text, but takes deleted text for text that is struck through.
    content = re.sub(rb"(\\\\)|\\deleted(?![a-z])", lambda match: match[1] or rb"\v", content)
    command = [str(pandoc.locate()), "+RTS", f"-M{PANDOC_MEGABYTES}m", "-RTS", "--sandbox"]
    command += ["--from=rtf", "--to=docx", "--output=-"]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=PANDOC_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise InputError(
            f"{path} is damaged, or needs over {PANDOC_SECONDS} seconds or {PANDOC_MEGABYTES:,} MB "
            "to convert. Save it as .docx."
        ) from None
    except OSError as error:
        raise DataError(f"pandoc cannot run: {error}. Set IFSM_CACHE to another folder.") from None
    yield from _word(Archive(path, "RTF document", done.stdout))


def read_slides(path: Path, options: ReadOptions) -> Iterator[Record]:
    archive = Archive(path, "PowerPoint presentation")
    main = archive.links("").get("officeDocument", "ppt/presentation.xml")
    links = archive.links(main)
    for number, id in enumerate(archive.xml(main).xpath("sldIdLst/sldId/@id"), 1):
        if (slide := archive.xml(part := links.get(id, ""))).get("show") not in ("0", "false"):
            hidden = [
                *slide.xpath(HIDDEN_ON_SLIDE),
                *filter(_is_mark, slide.xpath(_RAISED_ON_SLIDE)),
            ]
            for text in _paragraphs(archive, part, slide, hidden):
                yield Record(text, f"slide {number}", lines="flowing")


def read_opendocument(path: Path, options: ReadOptions) -> Iterator[Record]:
    archive = Archive(path, "OpenDocument text")
    content = archive.xml("content.xml")
    sheets = [archive.xml("styles.xml"), content] if "styles.xml" in archive.members else [content]
    styles = {style.get("name"): style for sheet in sheets for style in sheet.iter("style")}

    def is_hidden(element: Any) -> bool:
        chain = _inherited(styles, element.get("style-name"))
        own = [look for style in chain for look in style.iter("text-properties")]
        own += [*element.iterchildren("hidden-paragraph"), element]
        looks = {key: value for look in own for key, value in look.items()}
        is_raised = element.tag == "span" and re.match(
            "super|[1-9]", looks.get("text-position", "")
        )
        return (
            looks.get("display") == "none"
            or looks.get("is-hidden") == "true"
            or any(_CODE_STYLE.fullmatch(s.get("name").replace("_20_", "")) for s in chain)
            or (bool(is_raised) and _is_mark(element))
        )

    return _numbered(archive, "content.xml", content, filter(is_hidden, content.iter()))


def _word(archive: Archive) -> Iterator[Record]:
    main = archive.links("").get("officeDocument", "word/document.xml")
    if (document := archive.xml(main)).tag != "document":
        raise InputError(f"{archive.path} is no Word document. Give its format with --format.")
    sheet = archive.links(main).get("styles", "")
    listed = archive.xml(sheet).iter("style") if sheet.lower() in archive.members else ()
    styles = {style.get("styleId"): style for style in listed}

    def is_hidden(run: Any) -> bool:
        outer = _value(next(run.iterancestors("p"), run), "pPr/pStyle")
        chain = [*_inherited(styles, outer), *_inherited(styles, _value(run, "rPr/rStyle")), run]
        looks = {look.tag: look.get("val") for style in chain for look in style.iterfind("rPr/*")}
        is_mark = looks.get("vertAlign") == "superscript" and _is_mark(run)
        return is_mark or looks.get("vanish", "off") not in ("0", "false", "off")

    hidden = [*document.xpath(HIDDEN_IN_WORD), *filter(is_hidden, document.iter("r"))]
    hidden += (p for p in document.iter("p") if _CODE_STYLE.fullmatch(_value(p, "pPr/pStyle")))
    return _numbered(archive, main, document, hidden)


def _numbered(archive: Archive, part: str, root: Any, hidden: Iterable[Any]) -> Iterator[Record]:
    for number, text in enumerate(_paragraphs(archive, part, root, hidden), 1):
        yield Record(text, f"paragraph {number}", lines="flowing")


def _paragraphs(archive: Archive, part: str, root: Any, hidden: Iterable[Any]) -> list[str]:
    """The text of each paragraph, and after it that of its text boxes."""
    links, hidden = archive.links(part), set(hidden)
    is_mixed = part == "content.xml"  # In OpenDocument any element may hold text.
    found: list[list[str]] = []

    def collect(element: Any, pieces: list[str]) -> None:
        if element.tag in ("altChunk", "relIds", "OLEObject", "oleObj", "object-ole"):
            target = links.pop(element.get("dm") or element.get("id", ""), "")
            found.extend([text] for text in _embedded(archive, target, element))
        own = element.text if is_mixed or element.tag == "t" else ""
        pieces.append(CHARACTERS.get(element.tag, own or ""))
        runs_on = False
        for child in element:
            if child in hidden or NOT_SHOWN.fullmatch(child.tag):
                pass
            elif child.tag in ("p", "h"):
                if not runs_on:
                    found.append(paragraph := list[str]())
                collect(child, paragraph)
                runs_on = bool(child.xpath(_RUNS_ON))
            else:
                collect(child, pieces)
                runs_on = runs_on and not len(child)  # past a bookmark, but not past a table
            if is_mixed and child.tail:
                pieces.append(re.sub(r"\s+", " ", child.tail))

    collect(root, [])
    return list(map("".join, found))


def _embedded(archive: Archive, part: str, element: Any) -> list[str]:
    if part.lower() in archive.members:
        if element.tag == "relIds":  # a SmartArt diagram
            data = archive.xml(part)
            return _paragraphs(archive, "", data, filter(_is_mark, data.xpath(_RAISED_ON_SLIDE)))
        if part.lower().endswith((".htm", ".html", ".xhtml")):
            return ["".join(record.text) for record in archive.page(part)]
    if not element.get("ProgID", element.get("progId", "")).startswith("Equation"):
        what = f"{archive.path}: the embedded {part or 'object'} is not read"
        broken_record(NotProseError(f"{what}. If it has prose, save it as a file of its own."))
    return []


def _inherited(styles: dict[str, Any], name: str) -> list[Any]:
    """A style and those that it is based on, nearest last."""
    chain: list[Any] = []
    while name and (style := styles.get(name)) is not None and style not in chain:
        chain.insert(0, style)
        name = style.get("parent-style-name") or _value(style, "basedOn")
    return chain


def _is_mark(raised: Any) -> bool:
    """Raised text marks a note or a citation, unless it ends an ordinal such as 19th."""
    return not _ORDINAL.fullmatch("".join(raised.itertext()))


def _value(element: Any, path: str) -> str:
    return "" if (found := element.find(path)) is None else str(found.get("val", ""))
