"""The prose of LaTeX, without its preamble, formulas, listings, tables and citations."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ifsm.base.errors import InputError, NotProseError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.faults import broken_record
from ifsm.files.records import Record
from ifsm.files.text import read_whole

# The arguments of commands: "{" is required, "[" and "*" are optional.
HEADINGS = dict.fromkeys(
    "title part chapter section subsection subsubsection paragraph subparagraph caption "  # noqa: SIM905
    "frametitle".split(),
    "*[{",
)
# Commands that are no prose, by the number of arguments in braces that go with them.
HIDDEN = {
    0: r"maketitle|hyperref",
    1: r"[a-zA-Z]*[cC]ite[a-z]*|label|(?:eq|page|auto|name|[cCvV])?ref|includegraphics|usepackage"
    r"|lstinputlisting|footnote(?:text)?|marginpar|todo|index|input|include|[vh]space|author|date"
    r"|bibliography(?:style)?|thanks|(?:this)?pagestyle|documentclass|(?:text|page)?color|colorbox"
    r"|parbox|raisebox|scalebox|foreignlanguage|hyper(?:link|target|setup)|[vh]?phantom",
    2: r"(?:set|addto)(?:length|counter)|rule|resizebox|fontsize|newtheorem",
    3: r"(?:re)?newenvironment|definecolor|addcontentsline",
}
_NOT_PROSE = (
    "[BL]?[Vv]erbatim|lstlisting|minted|alltt|comment|algorithm(?:ic)?|tikzpicture|picture"
    "|thebibliography|tabular[xy]?|longtable|equation|(?:fl)?align(?:at)?|eqnarray|gather|multline"
    "|displaymath|math|filecontents"
)
# What TeX reads by other rules, so that a % in it starts no comment.
_VERBATIM = re.compile(
    r"\A(?:.*\n)*?[^%\n]*\\begin\{document\}|\\end\{document\}[\s\S]*"
    rf"|\\begin\{{(?P<block>(?:{_NOT_PROSE})\*?)\}}[\s\S]*?(?:\\end\{{(?P=block)\}}|(?P<open>\Z))"
    r"|\\(?:url|href|nolinkurl)\s*\{[^{}]*\}|(?P<kept>\\[%\\])|(?P<comment>%.*)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w+\})"
    r"(?:\{(?P<braced>[^{}\n]*)\}|(?P<mark>[^\w\s])(?P<code>.{0,500}?)(?P=mark))"
)
_GROUP = r"\{(?:[^{}\\]++|\\[\s\S])*+\}"
for _ in range(7):  # A pattern cannot count, so braces nest to this depth.
    _GROUP = rf"\{{(?:[^{{}}\\]++|\\[\s\S]|{_GROUP})*+\}}"
_OPTIONS = r"\*?(?:\[[^\]]{0,300}\])*+"
_DEFINE = r"\\(?:[egx]?def|(?:new|renew|provide|DeclareRobust)[cC]ommand\*?)\s*\{?(\\[a-zA-Z@]+)\}?"
_ABBREVIATION = re.compile(_DEFINE + r"\{((?:[^{}#%\n]|\{[^{}#%\n]{0,50}\}){1,50})\}")
# These may hold empty lines, so they go before the text is split into paragraphs.
_HIDDEN = re.compile(
    rf"{_DEFINE}(?P<parameters>{_OPTIONS}[#\d]*+)\s*(?P<body>{_GROUP})"
    r"|(?P<kept>\\\\)|\\\[(?:[^\\]++|\\[^\[\]])*+\\\]|(?m:^) *\\iffalse\b"
    r"(?:[^\\]++|\\if(?!false|f\b)[\s\S]{0,500}?\\fi\b|\\(?!fi\b|else\b|iffalse))*+\\(?:fi|else)\b"
    rf"|(?P<frame>\\begin\{{frame\}})(?:<[^<>]*>)?{_OPTIONS}(?=\{{)"
    r"|(?P<edge>\\(?:begin|end)\{[\w*]+\}(?:\[[^\]\n]*\]|\{[^{}\s]*\})*)|"
    + "|".join(
        rf"\\(?:{names})(?![a-zA-Z])(?:{_OPTIONS}(?:%\n|\s)*+{_GROUP}){{{count}}}"
        + _OPTIONS * (not count)
        for count, names in HIDDEN.items()
    )
)
_PLAIN_WORDS = re.compile(r"(?:\\(?:text\w\w|emph|xspace)\b|[\w {}~.'-])++")
_SENTENCE = re.compile(r"(?:\s[a-z]+){4}")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
_ESCAPES = {ord(mark): f"\\{mark}" for mark in "%$&#_{}"} | {ord("\\"): r"\textbackslash{}"}
_ESCAPES |= {ord("-"): "-{}", ord("~"): r"\textasciitilde{}"}
_EMPTY_COMMENT = re.compile(r"(?<!\\)%\n[ \t]*")
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_SPACE_BEFORE_MARK = re.compile(r"(?<=\S)[ \xa0]+(?=[.,;:](?:\s|$))")


def read_latex(path: Path, options: ReadOptions) -> Iterator[Record]:
    source = read_whole(path).replace("\xa0", " ")  # pylatexenc drops one after a backslash.
    words = _abbreviations(source, path)
    source = _VERBATIM.sub(lambda match: _without_verbatim(match, path), source)
    uses = Counter(name for name in _COMMAND.findall(source) if name not in words)
    source = _HIDDEN.sub(lambda match: _blanked(match, uses), source)
    line, position = 1, 0
    for paragraph in _PARAGRAPH.finditer(source):
        line, position = line + source.count("\n", position, paragraph.start()), paragraph.start()
        text = _COMMAND.sub(lambda name: words.get(name[0], name[0]), paragraph[0])
        try:
            text = _converter()(_EMPTY_COMMENT.sub("", text).replace("\n", " "))
        except Exception:  # pylatexenc has no one type for what it cannot parse.
            broken_record(InputError(f"{path}, line {line}: this is not LaTeX. Mend it."))
        else:
            yield Record(_SPACE_BEFORE_MARK.sub("", text), f"line {line}", lines="flowing")


def _abbreviations(source: str, path: Path) -> dict[str, str]:
    """The macros that stand for the same plain words throughout."""
    source = re.sub(r"(?<!\\)%.*", "", source)
    definitions, uses = Counter(re.findall(_DEFINE, source)), Counter(_COMMAND.findall(source))
    found = _ABBREVIATION.findall(source)
    words = {name: f"{{{body}}}" for name, body in found if _PLAIN_WORDS.fullmatch(body)}
    for name, body in words.items():
        if 1 < definitions[name] < uses[name] and not _SENTENCE.search(body):
            fault = f"{name} is defined more than once, so its words are not read. Define it once."
            broken_record(NotProseError(f"{path}: {fault}"))
    return {name: body for name, body in words.items() if definitions[name] == 1}


def _without_verbatim(match: re.Match[str], path: Path) -> str:
    """Lines keep their numbers. An empty comment stays, since it ends no paragraph."""
    if match["open"] is not None:
        line = match.string.count("\n", 0, match.start()) + 1
        fault = f"{match['block']} is never closed, which hides the rest of the file. Close it."
        broken_record(InputError(f"{path}, line {line}: {fault}"))
    if code := match["code"] or match["braced"]:
        return f"{{{code.translate(_ESCAPES)}}}"
    return match["kept"] or ("%" if match["comment"] else "\n" * match[0].count("\n"))


def _blanked(match: re.Match[str], uses: Counter[str]) -> str:
    # A macro that is used and holds whole sentences is read once, where it is defined.
    if uses[match[1]] > 1 and not match["parameters"] and _SENTENCE.search(match["body"]):
        above = match.string.count("\n", match.start(), match.start("body"))
        return "%\n" * above + _HIDDEN.sub(lambda inner: _blanked(inner, Counter()), match["body"])
    end = r"\frametitle" if match["frame"] else "" if match["edge"] else "{}"
    return match["kept"] or "%\n" * match[0].count("\n") + end


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc import latex2text, latexwalker, macrospec

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    arguments = {**HEADINGS, "item": "[", "enquote": "*{", "makebox": "[[{", "framebox": "[[{"}
    arguments |= dict.fromkeys(("texorpdfstring", "SI", "qty"), "{{")
    texts = {
        **dict.fromkeys(HEADINGS, "\n\n%(3)s\n\n"),
        **dict.fromkeys(("texttt", "textsf", "mbox", "texorpdfstring"), "%(1)s"),
        **{"item": "\n\n%(1)s\n\n", "enquote": '"%(2)s"', "makebox": "%(3)s", "framebox": "%(3)s"},
        **{"SI": "%(1)s %(2)s", "qty": "%(1)s %(2)s", "LaTeX": "LaTeX", "TeX": "TeX"},
    }
    syntax = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(*macro) for macro in arguments.items()]
    syntax.add_context_category("prose", macros, prepend=True)
    meanings = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(*macro) for macro in texts.items()]
    # By default the argument of a command that has no meaning is dropped, though it may be prose.
    meanings.set_unknown_macro_spec(latex2text.MacroTextSpec("", discard=False))
    meanings.add_context_category("prose", macros, prepend=True)
    # With no input folder set, it opens no file that the text names.
    converter = latex2text.LatexNodes2Text(meanings, math_mode="remove")
    return lambda source: str(converter.latex_to_text(source, latex_context=syntax))
