"""The explorer in Chromium, on a corpus with markup."""

from collections import Counter
from urllib.parse import parse_qs, urlsplit

import pytest

from ifsm.model.thesaurus_files import FILE_NAMES

VISITS_OF_EACH_KIND = 1


@pytest.fixture
def page(browser, address):
    """A test fails if a script or a rule fails, or if anything is asked of another host."""
    page, faults = browser.new_page(base_url=address), []
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "status of 40" in message.text or faults.append(message))
    page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


def kind_of(link):
    parts = urlsplit(link)
    arguments = parse_qs(parts.query)
    is_synset = ".0" in arguments.get("w", [""])[0]
    return parts.path, is_synset, *arguments.get("csv", ()), *sorted(arguments.keys() - {"pos"})


def test_every_kind_of_page_and_link_works_at_both_widths(page, address):
    waiting, visits, downloads = [address, f"{address}/m/<i>manual/word?w=dog"], Counter(), set()
    for link in waiting:
        visits[kind_of(link)] += 1
        if visits[kind_of(link)] > VISITS_OF_EACH_KIND:
            continue
        if "csv=" in link:
            assert page.request.get(link).headers["content-type"].startswith("text/csv")
            downloads.add(parse_qs(urlsplit(link).query)["csv"][0])
            continue
        if "/export/" in link:
            assert "attachment" in page.request.get(link).headers["content-disposition"]
            continue
        assert page.goto(link).status == 200, link
        assert page.locator("h1").count() == 1 and not page.evaluate("window.hacked")
        assert page.locator("main script, main img, main i, main b[onclick]").count() == 0
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, link
        links = page.evaluate(
            "[...document.querySelectorAll('a')].map(a => a.getAttribute('href'))"
        )
        waiting += [
            own
            for own in dict.fromkeys(address + h for h in links if h[0] == "/")
            if own not in waiting
        ]
    assert {kind[0].rpartition("/")[2] for kind in visits} == {
        "",
        "word",
        "pair",
        "concordance",
        "contrast",
        *FILE_NAMES,
    }
    assert downloads >= {
        "terms",
        "clusters",
        "senses",
        "neighbours",
        "sketch",
        "reasons",
        "contexts",
        "concordance",
        "typical",
        "contrast",
    }


def test_markup_in_the_corpus_is_shown_as_text(page):
    page.goto("/m/<i>manual/concordance?w=dog&whole=1")
    text = page.locator("main").inner_text()
    assert "<script>window.hacked=1</script> dog chased" in text and "{{7*7}}" in text
    assert "<b onclick=x>.conllu" in text and not page.evaluate("window.hacked")
    page.get_by_role("combobox", name="Search").fill("<img src=x onerror=window.hacked=1>")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Nothing found").wait_for()
    assert page.locator("main img").count() == 0 and not page.evaluate("window.hacked")


def test_the_keyboard_alone_leads_from_a_search_to_sentences(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("tup")
    page.get_by_role("option", name="tuple").wait_for()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("heading", name="tuple", exact=True).wait_for()
    for _ in range(200):
        page.keyboard.press("Tab")
        if "feature=" in (page.evaluate("document.activeElement.href") or ""):
            break
    count = int(page.evaluate("document.activeElement.textContent"))
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Concordance").wait_for()
    starts = page.locator("mark").evaluate_all(
        "marks => marks.map(m => m.getBoundingClientRect().x)"
    )
    assert len(starts) == count and max(starts) - min(starts) < 1


def test_two_words_lead_to_their_pair(page):
    page.goto("/")
    page.get_by_role("combobox", name="Search").press_sequentially("fox, tu")
    page.get_by_role("option", name="fox, tuple").click()
    page.get_by_role("heading", name="fox and tuple").wait_for()
    assert page.locator(".steps li").count() > 2


def test_the_colours_follow_the_systems(page):
    page.goto("/")
    shades = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        shades.append(int(colour.removeprefix("rgb(").split(",")[0]))
    assert shades[0] > 200 > 50 > shades[1]
