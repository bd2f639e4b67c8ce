"""Reviewing a thesaurus in Chromium."""

import csv
import io
from threading import Thread
from urllib.parse import urlencode

import pytest
from werkzeug import Response
from werkzeug.serving import make_server

from ifsm.model.thesaurus.decisions_file import read_decisions


@pytest.fixture
def new_tab(browser):
    context, faults = browser.new_context(), []
    context.set_default_timeout(20_000)

    def new_tab(address):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.goto(address)
        return page

    yield new_tab
    context.close()
    assert not faults


def press(page, key):
    """What the next page confirms."""
    with page.expect_navigation():
        page.keyboard.press(key)
    return "".join(page.locator(".saved").all_inner_texts())


def pair_on(page):
    return tuple(page.locator(".halves h2 a").all_inner_texts())


def decided(file):
    return [(row.term, row.other, row.relation or row.definition) for row in read_decisions(file)]


def test_the_keyboard_alone_reviews(new_tab, review_address, file):
    page, rows = new_tab(f"{review_address}/m/run/review"), []
    for key, relation in (("a", "synonym"), ("r", "none"), ("4", "sibling")):
        rows.append((*pair_on(page), relation))
        assert press(page, key).startswith("Saved") and decided(file) == rows
    skipped = pair_on(page)
    assert press(page, "s") == "Skipped." and pair_on(page) != skipped
    assert press(page, "u").startswith("Back at") and pair_on(page) == skipped
    assert press(page, "u").startswith("Undone") and pair_on(page) == rows.pop()[:2]
    assert decided(file) == rows

    first, second = pair_on(page)
    page.keyboard.press("w")
    page.keyboard.type("a rash draft")
    page.keyboard.press("Escape")
    page.keyboard.press("w")
    page.keyboard.type("sure words")
    assert press(page, "Enter").startswith("Saved") and pair_on(page) == (first, second)
    assert decided(file) == [*rows, (first, "", "sure words")]
    press(page, "u")
    assert "is dropped" in press(page, "d") and first not in pair_on(page)
    assert decided(file) == [*rows, (first, "", "none")]


def test_two_tabs_keep_each_others_decisions_and_ask_when_they_differ(
    new_tab, review_address, file
):
    one, other = (new_tab(f"{review_address}/m/run/review") for _ in range(2))
    first = pair_on(one)
    assert press(one, "a").startswith("Saved") and press(other, "a").startswith("Saved")
    rows = [(*first, "synonym")]
    for key, stands in (("k", "sibling"), ("y", "none")):
        pair = pair_on(one)
        assert pair == pair_on(other) and decided(file) == rows
        press(one, "4")
        assert not press(other, "r") and other.locator("h1").inner_text() == "Decided meanwhile"
        assert decided(file) == [*rows, (*pair, "sibling")]
        press(other, key)
        rows.append((*pair, stands))
    assert decided(file) == rows
    press(one, "u")
    assert one.locator("h1").inner_text() == "Decided meanwhile" and decided(file) == rows


def test_a_confirmed_decision_outlasts_a_killed_server(new_tab, serve, manual, file):
    server, address = serve("--model", manual.folder, "--decisions", file.name)
    page = new_tab(f"{address}/m/run/pair?a=fox&b=tuple")
    page.get_by_role("button", name="Synonyms").click()
    page.get_by_text("Saved in decisions.csv").wait_for()
    server.kill()
    server.wait()
    assert decided(file) == [("fox", "tuple", "synonym")]


def test_another_sites_form_is_refused_even_with_the_token(new_tab, review_address, file):
    page = new_tab(f"{review_address}/m/run/review")
    form = page.locator("form:has(.yes)").evaluate("form => form.outerHTML")
    assert 'name="token"' in form
    copied = Response(form.replace('action="', f'action="{review_address}'), mimetype="text/html")
    with make_server("127.0.0.1", 0, copied, threaded=True) as site:
        Thread(target=site.serve_forever, args=[0.02], daemon=True).start()
        elsewhere = new_tab(f"http://127.0.0.1:{site.port}/")
        with elsewhere.expect_navigation() as answer:
            elsewhere.get_by_role("button", name="Accept").click()
        site.shutdown()
    assert answer.value.status == 403 and not decided(file)
    assert press(page, "a").startswith("Saved")


@pytest.mark.filterwarnings("ignore:.*the corpus lacks")
def test_markup_and_formulas_stay_text(new_tab, review_address, file):
    markup = '</textarea>"><img src=x onerror=window.hacked=1>{{7*7}}'
    definitions, terms = {"fox": markup, "tuple": '=SUM(1,"2")'}, (markup, "=1+1")
    page = new_tab(f"{review_address}/m/run/")

    def shows(text):
        assert text in page.locator("main").inner_text()
        assert not page.locator("main img").count() and not page.evaluate("window.hacked")

    for term, text in definitions.items():
        page.goto(f"{review_address}/m/run/word?{urlencode({'w': term})}")
        page.get_by_text("Edit its definition").click()
        page.get_by_label(f"Definition of {term}").fill(text)
        assert text in press(page, "Enter")
        assert page.get_by_label(f"Definition of {term}").input_value() == text
        shows(text)
    for term in terms:
        page.goto(f"{review_address}/m/run/pair?a=fox&b=tuple")
        page.locator("[name=other]").evaluate("(field, term) => { field.value = term; }", term)
        page.get_by_role("button", name="Related").focus()
        assert term in press(page, "Enter")
        page.goto(f"{review_address}/m/run/word?w=fox")
        shows(term)
    assert decided(file) == [
        *((term, "", text) for term, text in definitions.items()),
        *(("fox", term, "related") for term in terms),
    ]

    def download(kind):
        return page.request.get(f"{review_address}/m/run/export/{kind}").text()

    for content, mark in (
        (file.read_text(), ","),
        (download("glossary"), "\t"),
        (download("tsv"), "\t"),
    ):
        cells = {cell for row in csv.reader(io.StringIO(content), delimiter=mark) for cell in row}
        assert {markup, "'=1+1"} <= cells and not any(cell.startswith("=") for cell in cells)
    assert '"=SUM(1,\\"2\\")"@en' in download("skos")
