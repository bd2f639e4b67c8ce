"""The prose of LaTeX, without its preamble, formulas, listings, tables and citations."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.records import Record
from ifsm.files.text import read_whole

# The arguments of commands: "{" is required, "[" and "*" are optional.
HEADINGS = dict.fromkeys(
    "title part chapter section subsection subsubsection paragraph subparagraph caption".split(),  # noqa: SIM905
    "*[{",
)
HIDDEN = {
    **dict.fromkeys(("cite", "citep", "citet", "parencite", "autocite", "textcite"), "*[[{"),
    **dict.fromkeys(("label", "ref", "eqref", "pageref", "cref", "Cref", "autoref"), "*{"),
    **dict.fromkeys(("includegraphics", "lstinputlisting", "usepackage", "footnote"), "*[{"),
    **dict.fromkeys(("url", "index", "input", "include", "vspace", "hspace", "author"), "*{"),
    **dict.fromkeys(("bibliography", "bibliographystyle", "date", "thanks", "pagestyle"), "{"),
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand"), "*{[[{"),
    **dict.fromkeys(("setlength", "setcounter"), "{{"),
    "maketitle": "",
}
_NOT_PROSE = (
    "[Vv]erbatim|lstlisting|minted|alltt|comment|algorithmic|tikzpicture|picture|thebibliography"
    "|tabular[xy]?|longtable|equation|align|alignat|eqnarray|gather|multline|displaymath|math"
)
_BLOCK = re.compile(
    r"\A(?:.*\n)*?[^%\n]*\\begin\{document\}|\\end\{document\}[\s\S]*"
    rf"|\\begin\{{((?:{_NOT_PROSE})\*?)\}}[\s\S]*?(?:\\end\{{\1\}}|\Z)"
    r"|\\(?:begin|end)\{[\w*]+\}(?:\[[^\]\n]*\]|\{[^{}\n]*\})*"
    r"|(?P<kept>\\verb\*?(?P<mark>\W).*?(?P=mark)|\\[%\\])|(?P<comment>%.*)"
)
_EMPTY_COMMENT = re.compile(r"(?<!\\)%\n[ \t]*")
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_SPACE_BEFORE_MARK = re.compile(r"(?<=\S)[ \xa0]+(?=[.,;:](?:\s|$))")


def read_latex(path: Path, options: ReadOptions) -> Iterator[Record]:
    source = _BLOCK.sub(_blanked, read_whole(path))
    line, position = 1, 0
    for paragraph in _PARAGRAPH.finditer(source):
        line, position = line + source.count("\n", position, paragraph.start()), paragraph.start()
        try:
            text = _converter()(_EMPTY_COMMENT.sub("", paragraph[0]).replace("\n", " "))
        except Exception as error:  # pylatexenc has no one type for what it cannot parse.
            raise InputError(
                f"{path}, line {line}: this cannot be read as LaTeX ({type(error).__name__}). "
                "Mend it, or give --format text."
            ) from None
        yield Record(_SPACE_BEFORE_MARK.sub("", text), f"line {line}", lines="flowing")


def _blanked(match: re.Match[str]) -> str:
    """Lines keep their numbers. An empty comment stays, since it ends no paragraph."""
    return match["kept"] or ("%" if match["comment"] else "\n" * match[0].count("\n"))


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc import latex2text, latexwalker, macrospec

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    arguments = {**HEADINGS, **HIDDEN, "href": "{{", "item": "["}
    texts = {
        **dict.fromkeys(HEADINGS, "\n\n%(3)s\n\n"),
        **dict.fromkeys(HIDDEN, ""),
        **{"href": "%(2)s", "item": "\n\n", "texttt": "%(1)s", "textsf": "%(1)s", "mbox": "%(1)s"},
        **{"LaTeX": "LaTeX", "TeX": "TeX"},
    }
    syntax = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(*macro) for macro in arguments.items()]
    syntax.add_context_category("prose", macros, prepend=True)
    meanings = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(*macro) for macro in texts.items()]
    macros.append(latex2text.MacroTextSpec("verb", lambda node: node.nodeargd.verbatim_text))
    meanings.add_context_category("prose", macros, prepend=True)
    # With no input folder set, it opens no file that the text names.
    converter = latex2text.LatexNodes2Text(meanings, math_mode="remove")
    return lambda source: str(converter.latex_to_text(source, latex_context=syntax))
