import pytest

DOG = "The dog chased a cat."
COW = "The cow ate the hay."


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    "page",
    [
        '<p>The dog <span style="display:none">007</span>chased a <span hidden>tip</span>cat.</p>',
        f'<div style="color:red; VISIBILITY: hidden"><p>{COW}</p></div><p>{DOG}</p>',
        f"<div>The dog <div hidden>{COW}</div>chased a cat.</div><dialog>{COW}</dialog>",
        "<p>The <ruby>dog<rp>(</rp><rt>hound</rt><rp>)</rp></ruby> chased a cat.</p>",
        f"<p hidden>{COW}<p>{DOG}<p hidden>{COW}",
        f'<body style="display:none"><img hidden><p hidden="until-found">{DOG}</p></body>',
    ],
)
def test_only_what_a_reader_sees_is_read(files, name, page):
    assert files.texts(name, page) == [DOG]


def test_an_ordinal_keeps_its_ending(files):
    assert files.texts("a.html", "<p>On the 4<sup>th</sup> day<sup>2</sup>.") == ["On the 4th day."]


@pytest.mark.parametrize(
    "note",
    [
        "!!! note\n\n    {}",
        '???+ tip inline ""\n    {}\n\n        code()',
        "!!! note\n    !!! warning\n\n        {}",
        "> [!NOTE]\n> {}",
        ":::tip\n{}\n:::",
        "```{{note}}\n{}\n```",
    ],
)
def test_the_prose_of_a_note_is_read(files, note):
    page = f"{note.format(COW)}\n\n{DOG}\n\n    code()\n"
    cow, dog = files.passages("a.md", page)
    assert (cow.text, dog.text) == (COW, DOG)
    assert dog.place == f"line {page.splitlines().index(DOG) + 1}"


def test_the_title_of_a_note_is_a_heading(files):
    assert files.texts("a.md", f'!!! note "Cows"\n    {COW}\n') == ["Cows", COW]


@pytest.mark.parametrize(
    "navigation",
    [
        '<table><tr><th>Part 1. Farm animals<tr><td><a accesskey="p" href="a.html">Prev</a>'
        '<td><a accesskey="u" href="b.html">Up</a><tr><td>1.2. Goats</table>',
        '<p>Onward: <a rel="next" href="b.html">Goats</a></p>',
        '<p><a href="/">Start</a> &gt; <a href="/farm">Farm</a> | 2</p>',
        '<p>In this part</p><ol><li>1. <a href="#a">Why do goats eat hay?</a></ol>',
        '<dl><dt><a href="a.html">MILK</a> &mdash; milk a cow</dt></dl>',
        '<dl><dt>hay, <a href="a.html">Feeding</a>, <a href="b.html">Barns</a></dt></dl>',
        '<div role="navigation"><div>Menu</div><p>Goats</p></div>',
        '<ul role="doc-toc"><li>Goats</li></ul>',
    ],
)
def test_navigation_is_no_text(files, navigation):
    page = f"<h1>Farm</h1>{navigation}<h2>Dogs</h2><p>{DOG}</p>{navigation}"
    assert files.texts("a.html", page) == ["Farm", "Dogs", DOG]


def test_contents_in_markdown_are_no_text(files):
    page = (
        "# Farm\n\n**Contents**\n\n- [Dogs](#dogs)\n  - [Cats](#cats)\n\n[Back](a.md) | [On](b.md)"
    )
    assert files.texts("a.md", f"{page}\n\n{DOG}") == ["Farm", DOG]


@pytest.mark.parametrize(
    ("page", "texts"),
    [
        (f'<p><a href="a.html">{DOG}</a></p>', [DOG]),
        ('<h2><a href="#d">Dogs</a><a href="#d">&para;</a></h2>', ["Dogs"]),
        ('<h2>Dogs</h2><ul><li><a href="#a">Breeds</a></ul>', ["Dogs"]),
        ('<p><a name="d">Dogs</a></p>', ["Dogs"]),
        ('<li>Feed the <a href="a.html">dog</a>', ["Feed the dog"]),
        ('<li><a href="https://example.org">Rex</a> - a good dog', ["Rex - a good dog"]),
        (f'<p>{DOG}</p><ul><li><a href="a.html">Cats</a></ul>', [DOG]),
        (f'<table><td><a rel="next" href="a.html">On</a><td>Dogs<td>{DOG}</table>', ["Dogs", DOG]),
        ('<table><td><a href="a.html">Rex</a><td>a good dog</table>', ["a good dog"]),
    ],
)
def test_prose_near_links_stays(files, page, texts):
    assert files.texts("a.html", page) == texts


@pytest.mark.parametrize(("delay", "texts"), [("0; url=b.html", []), ("300", [DOG])])
def test_a_page_that_only_redirects_is_no_text(files, delay, texts):
    page = f'<head><meta http-equiv="Refresh" content="{delay}"></head><body><p>{DOG}</p></body>'
    assert files.texts("a.html", page) == texts
