"""Reviewing a thesaurus, without a browser."""

import errno
import html
import os
import re

import pytest

from ifsm.explorer.app import make_app
from ifsm.model.thesaurus.decisions_file import read_decisions

SYNONYMS = {"do": "relation", "term": "fox", "other": "tuple", "value": "synonym"}


class Tab:
    def __init__(self, models):
        self.client = make_app(models).test_client()
        self.get("review")
        self.token = re.search(r'name="token" value="(.*?)"', self.text)[1]

    def get(self, page):
        return self._show(self.client.get(f"/m/run/{page}"))

    def post(self, headers=None, **form):
        """From the page that the last answer showed."""
        address, form = f"/m/run/decide?{self.query}", {"token": self.token} | form
        return self._show(
            self.client.post(address, data=form, headers=headers, follow_redirects=True)
        )

    def _show(self, response):
        self.status, self.query = response.status_code, response.request.query_string.decode()
        self.text = html.unescape(response.get_data(as_text=True))
        return self.text


@pytest.fixture
def tab(reviewed):
    return Tab(reviewed)


def test_undo_goes_back_step_by_step(tab, file):
    contents = []
    for form in (
        SYNONYMS,
        SYNONYMS | {"term": "tuple", "other": "fox", "value": "broader", "was": "synonym"},
        {"do": "skip"},
        {"do": "definition", "term": "fox", "value": "a row"},
        {"do": "relation", "term": "zorbo", "value": "none"},
    ):
        contents.append(file.read_text())
        assert re.search("Saved in decisions.csv|Skipped", tab.post(**form))
    assert len({*contents, file.read_text()}) == 5
    for content in reversed(contents):
        assert re.search("Undone|Back at", tab.post(do="undo")) and file.read_text() == content
    assert "nothing to undo" in tab.post(do="undo")


def test_what_is_no_decision_or_not_from_its_own_page_writes_nothing(tab, file):
    before = file.read_bytes()
    for change, status in (
        ({"token": ""}, 403),
        ({"token": "\u00e9"}, 403),
        ({"headers": {"Origin": "http://localhost:1"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"do": "label"}, 400),
        ({"value": "cousin"}, 400),
        ({"term": " "}, 400),
        ({"other": ""}, 400),
        ({"other": "foxes", "value": "broader"}, 400),
        ({"do": "definition", "other": "", "value": "a" * 2_001}, 400),
        ({"do": "definition", "other": "", "value": "a" * 70_000}, 413),
    ):
        assert "Saved" not in tab.post(**SYNONYMS | change)
        assert (tab.status, file.read_bytes()) == (status, before), change


def test_a_full_disk_leaves_the_file_and_says_so(tab, file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = file.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        page = tab.post(**SYNONYMS)
    assert "No space left" in page and "not saved" in page and "Saved" not in page
    assert file.read_bytes() == before and not list(file.parent.glob("*.unfinished"))
    assert ">0 of " in tab.get("review")
    assert "Saved" in tab.post(**SYNONYMS)


def test_the_next_page_shows_what_became_of_the_file(tab, file):
    older = file.read_text()
    tab.post(**SYNONYMS)
    file.write_text(f"{older}fox,,,,a row of ours\n")
    page = tab.get("word?w=fox")
    assert "a row of ours" in page and "without the last 1 of your decisions" in page
    assert [row.other for row in read_decisions(file)] == ["", "tuple"]
    file.write_text(faulty := f"{file.read_text()}dog,wolf,cousin\n")
    assert "their file has a fault" in tab.get("word?w=fox") and "a row of ours" in tab.text
    assert "line 4" in tab.get("export/solr") and tab.status == 400
    assert "not saved" in tab.post(**SYNONYMS | {"term": "record"}) and file.read_text() == faulty


def test_every_download_shows_the_decisions(tab):
    marks = {
        "solr": r"(?m)^fox => fox, tuple$",
        "skos": r'altLabel "(fox|tuple)"',
        "tsv": r"(?m)^fox\tn\t\d+\ttuple\t.*\tsynonym\t1$",
        "glossary": r"(?m)^fox\t.*\ta row\tuser\t",
        "review": r"\A(?![\s\S]*\n(fox,tuple|tuple,fox),)",
    }
    assert not [kind for kind, mark in marks.items() if re.search(mark, tab.get(f"export/{kind}"))]
    assert "btree" in tab.get("export/glossary")
    tab.post(**SYNONYMS)
    tab.post(do="definition", term="fox", value="a row")
    tab.post(do="relation", term="btree", value="none")
    for kind, mark in marks.items():
        assert re.search(mark, content := tab.get(f"export/{kind}")), kind
        assert not re.search(r'(?m)(^|[,\t"])btree[,\t"]', content), kind


def test_a_tab_narrows_the_queue_and_its_end_offers_what_was_skipped(tab):
    assert "are synonyms</h2>" in tab.text
    assert "is narrower than" in tab.get("review?relation=broader")
    assert "that you skipped" in tab.get("review?at=9999")
    for query in ("at=-1", "at=x", "relation=cousin"):
        assert "Give a place" in tab.get(f"review?{query}") and tab.status == 400
