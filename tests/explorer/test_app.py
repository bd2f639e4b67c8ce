"""The explorer's answers, guards and life, without a browser."""

import csv
import html
import io
import re
import shutil
import subprocess
from itertools import combinations
from urllib.request import urlopen

import pytest

from ifsm.explorer.app import make_app
from ifsm.explorer.open_models import OpenModels
from ifsm.explorer.reasons import steps_of
from ifsm.explorer.term_map import term_map
from ifsm.model.key_terms import key_terms
from support import pinned
from support.tiny import COMMAND, write_triples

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
        ("word?w=wild+tuple+dog", 404, "concordance?w=dog&containing=wild+tuple+dog"),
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
    assert last.start + last.weight == pytest.approx(explanation.score, abs=0.001)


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
    tiny, tiny_model, tmp_path
):
    folder = shutil.copytree(tiny_model.folder, tmp_path / "copy", copy_function=shutil.copy)

    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before, arguments = files(), ["serve", "--model", folder, "--no-open", "--port"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "0"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert b"Word sketch" in urlopen(f"{address}m/copy/word?w=dog").read()
            second = tiny.command(*arguments, address.strip("/").rpartition(":")[2])
            assert second.returncode == 1 and "is in use" in second.stderr
        finally:
            server.terminate()
    assert files() == before


def test_a_pair_and_the_neighbours_can_be_judged(client, marked_up):
    page = text_of(client.get(f"{MANUAL}/pair?a=dog&b=wolf&measure=judged"))
    assert f"<b>{marked_up.similarity('dog', 'wolf', measure='judged'):.3f}</b>" in page
    assert "correction by the entailment model" in page
    assert "measure=judged" in text_of(client.get(f"{MANUAL}/word?w=dog&measure=judged"))
    assert client.get(f"{MANUAL}/word?w=dog&measure=lin").status_code == 400
