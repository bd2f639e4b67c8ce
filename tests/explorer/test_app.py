"""The explorer's answers, guards and life, without a browser."""

import csv
import html
import io
import re
import shutil
import time
from itertools import combinations
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from ifsm.explorer.app import make_app
from ifsm.explorer.open_models import OpenModels
from ifsm.explorer.reasons import steps_of
from ifsm.explorer.term_map import term_map
from ifsm.model.key_terms import key_terms
from support import pinned
from support.tiny import write_triples

MANUAL = "/m/<i>manual"


@pytest.fixture(scope="module")
def client(shelf):
    return make_app(shelf).test_client()


def text_of(response):
    return html.unescape(response.get_data(as_text=True))


@pytest.mark.parametrize(
    "page", ["word?w=fox", "pair?a=fox&b=tuple", "contrast?w=fox", "word?w=dog.n.01"]
)
def test_every_link_of_a_page_leads_somewhere(client, page):
    links = set(re.findall(r'href="(/[^"]*)"', text_of(client.get(f"{MANUAL}/{page}"))))
    own = [link for link in links if not link.startswith("/m/default/")]
    assert len(own) > 10 and {client.get(link).status_code for link in own} == {200}


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("word?w=tupel", 404, ">tuple</a>"),
        ("word?w=wild+tuple+dog", 404, ">dog</a>"),
        ("word?w=foriegn+key", 404, ">foreign key</a>"),
        ("concordance?w=*", 400, "every word"),
        ("concordance?w=dog&source=nothing", 200, "No sentence has it"),
        ("review", 404, "Not Found"),
        ("pair?a=fox&b=tupel", 404, "pair?a=fox&b=tuple"),
        ("word?w=", 400, "Type a word"),
        ("word?w=dog&pos=x", 400, "not a part of speech"),
        ("word?w=" + "a" * 600, 400, "at most 500"),
        ("word?w=toilet", 200, "does not use this noun"),
        ("word?w=dog&csv=nothing", 404, "no table"),
        ("pair?a=dog", 400, "two words"),
        ("pair?a=dog&b=xyzzy", 404, "Unknown word 'xyzzy'"),
        ("concordance?w=dog&page=-1", 400, "number from 1"),
        ("concordance?w=dog&page=99", 400, "no page 99"),
        ("contrast?against=nothing", 400, "second model"),
        ("../../manifest.json", 404, "Not Found"),
    ],
)
def test_what_cannot_be_shown_is_explained(client, address, status, message):
    response = client.get(f"{MANUAL}/{address}")
    assert response.status_code == status and message in text_of(response)


@pytest.mark.parametrize(
    "address", ["/static/style.css", "/assets/style.css", "/base.html", "/m/other/"]
)
def test_no_address_names_a_file(client, address):
    assert client.get(address).status_code == 404


def test_only_its_own_host_names_and_reading_are_answered(client):
    for host in ("localhost:8765", "127.0.0.1"):
        assert client.get(f"{MANUAL}/", headers={"Host": host}).status_code == 200
    for address in (f"{MANUAL}/", "/", "/nothing"):
        refused = client.get(address, headers={"Host": "localhost.example"})
        assert refused.status_code == 400 and "manual" not in text_of(refused)
    assert client.post(f"{MANUAL}/").status_code == 405
    assert "default-src 'none'" in client.get(f"{MANUAL}/").headers["Content-Security-Policy"]


def test_a_download_has_all_pages_and_no_formula(client, marked_up):
    content = client.get(f"{MANUAL}/concordance?w=dog&csv=concordance").data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(content)))
    assert len(rows) == marked_up.concordance("dog").count
    assert "'=HYPERLINK(1) " in {row["left"] for row in rows}


@pytest.mark.parametrize(
    "pair", [("fox", "tuple"), ("big", "small"), ("dog", "cat"), ("dog", "dog")]
)
def test_the_steps_of_the_picture_add_up_to_the_score(marked_up, pair):
    explanation = marked_up.explain(*pair)
    last = steps_of(marked_up, explanation)[0][-1]
    assert last.start + last.feature.weight == pytest.approx(explanation.score, abs=0.001)


def test_the_map_groups_alike_terms_on_islands_that_do_not_touch(manual):
    found = term_map(manual.parts, list(key_terms(manual.parts, "n", None, False)))
    islands = [{label.term.term for label in island.labels} for island in found.islands]
    assert any({"fox", "tuple"} <= own and "server" not in own for own in islands)
    assert islands[1:] and not any(a.overlaps(b) for a, b in combinations(found.islands, 2))


def test_a_model_without_sentences_says_so(tmp_path):
    client = make_app(OpenModels([pinned.unpacked(1, tmp_path)])).test_client()
    assert {
        client.get(f"/m/run/{page}").status_code for page in ("", "word?w=dog", "pair?a=dog&b=wolf")
    } == {200}
    assert "`ifsm run` on the corpus" in text_of(client.get("/m/run/concordance?w=dog"))


def test_a_rebuilt_model_is_shown_and_a_lost_one_goes_on(tiny, tmp_path):
    def build(noun):
        table = write_triples(tmp_path / "t.csv", [("dog", "chase", noun, 3)])
        tiny.run("default", tmp_path / "run", corpus=table, replace=True)

    build("cat")
    client = make_app(OpenModels([tmp_path / "run"])).test_client()
    assert "rebuilt" not in text_of(client.get("/m/run/"))
    build("goose")
    page = text_of(client.get("/m/run/concordance?w=dog"))
    assert "has been rebuilt" in page and "goose" in page
    shutil.rmtree(tmp_path / "run")
    page = text_of(client.get("/m/run/concordance?w=dog"))
    assert "as it was" in page and "goose" in page


def test_the_command_serves_on_loopback_writes_nothing_and_names_a_busy_port(
    serve, tiny_world, manual, tmp_path, tmp_path_factory
):
    folder = shutil.copytree(manual.folder, tmp_path / "copy", copy_function=shutil.copy)

    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before, cache = files(), tmp_path_factory.mktemp("cache")
    _, address = serve("--model", folder, cache=cache)
    assert address.startswith("http://127.0.0.1:")
    assert b"Word sketch" in urlopen(f"{address}/m/copy/word?w=dog").read()
    port = address.rpartition(":")[2]
    second = tiny_world.command("serve", "--model", folder, "--no-open", "--port", port)
    assert second.returncode == 1 and "is in use" in second.stderr
    with pytest.raises(HTTPError, match=r"40[45]"):
        urlopen(f"{address}/m/copy/decide", b"do=relation&term=fox&other=tuple&value=synonym")
    deadline = time.monotonic() + 120
    while b"being worked out" in (home := urlopen(f"{address}/m/copy/").read()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert b"Its broadest terms" in home and b'method="post"' not in home
    assert b"WAL => " in urlopen(f"{address}/m/copy/export/solr").read()
    assert files() == before and not list(cache.rglob("*.sqlite*"))


def test_a_pair_and_the_neighbours_can_be_judged(client, marked_up):
    page = text_of(client.get(f"{MANUAL}/pair?a=dog&b=wolf&measure=judged"))
    assert f"<b>{marked_up.similarity('dog', 'wolf', measure='judged'):.3f}</b>" in page
    assert "correction by the entailment model" in page
    assert "measure=judged" in text_of(client.get(f"{MANUAL}/word?w=dog&measure=judged"))
    assert client.get(f"{MANUAL}/word?w=dog&measure=lin").status_code == 400


def rows_of(client, address):
    content = client.get(address).data.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


@pytest.mark.parametrize(
    "address",
    [
        f"{MANUAL}/pair?a=foxes&b=tuple",
        f"{MANUAL}/pair?a=foreign+key&b=key",
        f"{MANUAL}/pair?a=WAL&b=journal",
        f"{MANUAL}/pair?a=server+log&b=client+journal",
        "/m/default/pair?a=dog&b=wolf",
        "/m/default/pair?a=buy&b=sell",
    ],
)
def test_every_count_of_a_pair_opens_that_many_lines_and_no_row_repeats(client, address):
    page = text_of(client.get(address))
    counts = re.findall(r'<a href="([^"]*/concordance[^"]*)"[^>]*>(?:[^<]*: )?([\d,]+)', page)
    assert len(counts) == page.count("/concordance?") > 5
    for link, count in set(counts):
        lines = rows_of(client, f"{link}&csv=concordance")
        assert sum(int(line["count"]) for line in lines) == int(count.replace(",", "")), link
    for table, named in (("reasons", ("reason", "feature", "source")), ("contexts", ("feature",))):
        rows = [tuple(map(row.get, named)) for row in rows_of(client, f"{address}&csv={table}")]
        assert len(set(rows)) == len(rows), table


@pytest.mark.parametrize(
    ("address", "notices"),
    [
        (f"{MANUAL}/pair?a=dogs&b=foxes", 0),
        ("/m/default/pair?a=dogs&b=cats", 0),
        (f"{MANUAL}/pair?a=dogs&b=pianos", 1),
    ],
)
def test_only_a_word_that_the_corpus_lacks_is_said_to_have_no_uses(client, address, notices):
    assert text_of(client.get(address)).count("The corpus has 0 uses") == notices


def test_the_legend_of_opposites_shows_the_deduction(client, marked_up):
    page = text_of(client.get(f"{MANUAL}/pair?a=big&b=small"))
    [line] = re.findall(r'<li class="deducted">opposed meanings <span class="quiet">(.*?)<', page)
    assert line == f"{marked_up.explain('big', 'small').shares['antonymy']:.3f}"


def test_a_concordance_takes_a_pattern_a_text_and_a_source_together(client):
    address = "/m/default/concordance?w=chased+*&containing=dog&source=story.txt"
    rows = rows_of(client, f"{address}&csv=concordance")
    assert [row["word"] for row in rows] == ["chased the", "chased a"]
    assert text_of(client.get(address)).count("<mark>") == 2


def test_a_contrast_has_sentences_from_both_corpora(client):
    first, second = text_of(client.get(f"{MANUAL}/contrast?w=dog")).split("<h3>Sentences")[1:]
    assert ".conllu, line" in first and ".conllu" not in second
    assert re.search(r"(story\.txt|triples\.csv), line", second)


@pytest.mark.parametrize(
    ("page", "there"),
    [
        ("word?w=dog", "word?w=dog"),
        ("pair?a=dog&b=wolf", "pair?a=dog&b=wolf"),
        ("concordance?w=fox&page=2", "concordance?w=fox"),
        ("contrast?w=dog", "word?w=dog"),
        ("", ""),
    ],
)
def test_switching_the_model_keeps_the_word(client, page, there):
    assert f'<a href="/m/default/{there}">default</a>' in text_of(client.get(f"{MANUAL}/{page}"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("write a", ["write-ahead log", "write-ahead"]),
        ("foreign-k", ["foreign key"]),
        ("fox, tup", ["fox, tuple"]),
        ("pian", []),
        ("", []),
    ],
)
def test_only_the_corpuss_terms_are_completed(client, typed, offered):
    assert sorted(client.get(f"{MANUAL}/complete", query_string={"q": typed}).json) == sorted(
        offered
    )


@pytest.mark.parametrize(
    ("typed", "page"),
    [
        ("foreign keys", "word?w=foreign+keys"),
        ("foriegn key", "word?w=foriegn+key"),
        ("can drop the", "concordance?w=can+drop+the"),
        ("tup*", "concordance?w=tup*"),
        ("fox vs tuple", "pair?a=fox&b=tuple"),
    ],
)
def test_a_search_leads_to_the_page_that_suits_it(client, typed, page):
    assert client.get(f"{MANUAL}/search", query_string={"q": typed}).location.endswith(f"/{page}")


def test_home_has_the_thesaurus_as_a_tree(client):
    tree = text_of(client.get(f"{MANUAL}/")).partition('<ul class="tree">')[2]
    below = re.search(r'>key</a> <span class="kind">2 below</span></summary>(.*?)</ul>', tree, re.S)
    assert set(re.findall(r">([^<]+)</a>", below[1])) == {"foreign key", "primary key"}


def test_a_words_page_leads_with_its_definition_and_relations(client, marked_up):
    lead = text_of(client.get(f"{MANUAL}/word?w=WAL")).partition("<h2>Senses")[0]
    assert lead.index(marked_up.define("WAL").text) < lead.index("<dt>Synonyms")
    listed = dict(re.findall(r"<dt>(\w+)</dt>\s*<dd>(.*?)</dd>", lead, re.S))
    assert ">write-ahead log</a>" in listed["Synonyms"] and ">log</a>" in listed["Broader"]
