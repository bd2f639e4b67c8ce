"""LaTeX, AsciiDoc, XML and reStructuredText in which prose and markup are easily confused."""

import pytest

DOG, COW = "The dog chased a cat.", "A farmer sold the cow."
LATEX = {
    "percent in url": r"The dog chased \url{http://x.org/a%20b} a cat." + f"\n\n{COW}",
    "percent in href": r"The \href{http://x.org/a%20b}{dog} chased a cat." + f"\n\n{COW}",
    "keys": r"The \textcolor{red}{dog} \citealp[p.~3]{k}\nocite{z} \hyperref[s:b]{chased} "
    r"\makebox{a} \texorpdfstring{cat}{kitten}\footcite{key}." + f"\n\n{COW}",
    "definitions": rf"\def\foo#1{{macro body #1}}\newenvironment{{bar}}{{begin}}{{end}}{DOG}"
    + f"\n\n\\newcommand{{\\x}}[1]{{a\n\n{{b}} #1}}{COW}",
    "own words": r"\newcommand{\pet}{dog}The \pet{} chased a \lstinline|cat|." + f"\n\n{COW}",
    "own sentences": f"\\def\\both{{{DOG}}}\n\n\\both\n\n{COW}",
    "redefined": f"\\def\\it{{{DOG}}}\\it\n\n\\def\\it{{{COW}}}\\it",
    "long footnote": f"The dog\\footnote{{One.\n\nTwo {{too}}.}} chased a cat.\n\n{COW}",
    "drafts": f"{DOG}\n\n\\iffalse\nIt is a draft.\n\\fi\n\\[ a\n\nb \\]\n\n{COW}",
    "environments": rf"\begin{{frame}}{{{DOG}}}\begin{{quote}}{{\bf A farmer}} sold the cow.",
}
ASCIIDOC = {
    "dashes in a listing": f"{DOG}\n\n----\nname\n------\ndog\n----\n\n{COW}\n\n----\nx\n----",
    "dots in a literal": f"{DOG}\n\n....\na\n......\n\nb\n....\n\n{COW}",
    "uneven delimiters": f"-----\na\n------\n\n{DOG}\n\n-----\nb\n-----\n\n{COW}",
    "attributes": f":pet: dog\n:long: one \\\n  two\n\nThe {{pet}} chased a cat.\n\nCAUTION: {COW}",
    "roles": f"The [.red]#dog# **ch**ased a ((cat))(((pet,cat))).\n\n* [x] {COW}",
    "links": f"The https://x.org[dog^] chased a https://x.org[cat,window=_blank].\n\n> {COW}",
    "open block": f"[source]\n--\nx = 1\n\ny = 2\n--\n\n{DOG}\n\n[verse]\n{COW}",
}
XML = {
    "leading elements": "<para><firstterm>The</firstterm> <type>dog</type> chased a cat.</para>",
    "leading title": "<p><title>The dog</title> chased a <term>cat</term>.</p>",
    "note": '<p>The dog<note place="foot">See the letters.</note> chased a cat.</p>',
    "choice": "<p>The <choice><abbr>dg</abbr><expan>dog</expan></choice> chased a cat.</p>",
    "readings": "<p>The <sic>dog</sic> chased a <app><lem>cat</lem><rdg>rat</rdg></app>.</p>",
    "breaks": '<p>The dog<break/>cha\n<lb break="no"/>sed a cat.</p>',
    "tokens": "<p><s><w>The</w><w>dog</w><w>chased</w><w>a</w><w>cat</w><pc>.</pc></s></p>",
    "citations": '<p>The dog<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref>'
    '</sup> chased a cat [<xref ref-type="bibr">3</xref>].</p>',
    "entity with markup": "<para>The &pet; chased a cat.</para>",
    "entity in an entity": "<para>&who; chased a cat.</para>",
}
RESTRUCTURED = {
    "versions": f".. versionchanged:: 3.2 {DOG}\n\n.. deprecated:: 3.1\n   {COW}",
    "notes": f".. NOTE:: {DOG}\n\n.. todo:: {COW}\n\n.. jupyter-execute::\n\n   import os",
    "in a list": f"* .. versionadded:: 1.0\n\n     {DOG}\n\n#. .. seealso:: {COW}",
    "other files": f"{DOG}\n\n.. csv-table:: Caption\n   :file: other.csv\n\n{COW}",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        pytest.param(f"a.{suffix}", content, id=f"{suffix}: {kind}")
        for suffix, cases in {"tex": LATEX, "adoc": ASCIIDOC, "rst": RESTRUCTURED}.items()
        for kind, content in cases.items()
    ],
)
def test_only_the_prose_is_read(files, name, content):
    assert files.texts(name, content) == [DOG, COW]
    assert files.notes == []


@pytest.mark.parametrize("kind", XML)
def test_xml_gives_whole_sentences(files, kind):
    entities = '<!DOCTYPE a [<!ENTITY pet "<name>dog</name>"><!ENTITY who "The &pet;">]>'
    assert files.texts("a.xml", f"{entities}<a>{XML[kind]}</a>") == [DOG]


def test_a_citation_that_is_the_subject_stays(files):
    page = '<p>As <xref ref-type="bibr">Smith (2020)</xref> showed, cells grow.</p>'
    assert files.texts("a.xml", page) == ["As Smith (2020) showed, cells grow."]


@pytest.mark.parametrize("title", ["Usage", "Test"])
def test_a_short_block_title_is_no_heading(files, title):
    content = f"= Farm\nJane Doe <jane@example.org>\nv1.0\n\n.{title}\n----\nmake\n----\n\n{DOG}"
    assert files.texts("a.adoc", content) == ["Farm", title, DOG]


def test_a_long_word_under_the_title_is_no_byline(files):
    assert len(files.texts("a.adoc", f"= Farm\n{'A' * 500}!\n\n{DOG}", format="asciidoc")) == 3


def test_lines_keep_their_numbers_past_what_is_removed(files):
    passages = files.passages("a.tex", LATEX["long footnote"])
    assert [passage.place for passage in passages] == ["line 1", "line 5"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tex", f"{DOG}\n\n\\begin{{verbatim}}\n\n{COW}"),
        ("a.rst", f"{DOG}\n\n.. figure:: a.png\n   :odd: 1\n\n   {COW}"),
    ],
)
def test_prose_that_a_fault_hides_is_named(files, name, content):
    assert files.texts(name, content) == [DOG]
    assert f"{name}, line 3" in files.notes[0]


@pytest.mark.parametrize(
    "start",
    [
        "From ann@example.org Mon Jan  1 10:00:00 2024\nSubject: Farm\n",
        "Subject: Farm\nMessage-ID: <1@example.org>\n",
        "From: Ann <ann@example.org>\nTo: bob@example.org\n",
    ],
)
def test_mail_is_recognised_by_its_opening(files, start):
    assert files.texts("message", f"{start}\n{DOG}\n")[-1] == DOG
    assert "message 1" in files.passages("message", f"{start}\n{DOG}\n")[-1].place


def test_a_no_break_space_in_latex_is_a_space(files):
    assert files.texts("a.tex", "It ran \\ldots\\\xa0and hid.") == ["It ran ... and hid."]


def test_a_macro_that_is_defined_twice_is_named(files):
    files.texts("a.tex", r"\def\pet{dog}\def\pet{cat}\def\x{a}\def\x{b}The \pet{} ran.")
    assert [r"\pet is defined more than once" in note for note in files.notes] == [True]
