"""The explorer's pages over HTTP, beside a search of the same sentences with a regular expression.

Usage: python -m scripts.benchmarks.explorer RUN_FOLDER
"""

import random
import re
import subprocess
import time
from html import unescape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin
from urllib.request import urlopen

import typer

import ifsm
from ifsm.cli.output import print_rows
from scripts.benchmarks.timing import IFSM, seconds

COMMONEST = 20
DRAWN = 80
DRAWN_FROM = 5_000
SEARCHES = 5
DECIDED = 500


def main(run_folder: Path) -> None:
    """Each page is timed on its first visit, in a server that has shown others of its kind."""
    model = ifsm.load(run_folder)
    terms = sorted(model.table("terms").to_pylist(), key=lambda term: -term["frequency"])
    chance = random.Random(0)
    warming, *asked = (
        terms[DRAWN_FROM : DRAWN_FROM + 200],
        *terms[:COMMONEST],
        *chance.sample(terms[COMMONEST:DRAWN_FROM], DRAWN),
    )
    text = "\n".join(model.table("sentences")["text"].to_pylist())
    searching = median(
        seconds(lambda term=term: re.findall(rf"\b{re.escape(term['written'])}\b", text))
        for term in asked[:SEARCHES]
    )

    def addresses(term: dict) -> dict[str, str]:
        word = {"w": term["written"], "pos": term["pos"]}
        relations = model.sketch(word["w"], None, word["pos"], 1).relations
        feature = {"feature": relations[0].contexts[0].feature} if relations else {}
        return {
            "A word's page": f"word?{urlencode(word)}",
            "A page of concordance": f"concordance?{urlencode(word)}",
            "The same for a feature": f"concordance?{urlencode(word | feature)}",
        }

    command = [IFSM, "serve", "--model", run_folder, "--port", "0", "--no-open"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--decisions", f"{folder}/decisions.csv"], stdout=subprocess.PIPE, text=True
        ) as server,
    ):
        try:
            home = urlopen(server.stdout.readline().strip()).url
            while "Accept" not in (page := urlopen(home + "review").read().decode()):
                time.sleep(1)
            for term in warming:
                urlopen(home + addresses(term)["A word's page"]).read()
            times: dict[str, list[float]] = {}
            for work, address in (item for term in asked for item in addresses(term).items()):
                times.setdefault(work, []).append(
                    seconds(lambda a=address: urlopen(home + a).read())
                )
            for _ in range(DECIDED):
                started = time.perf_counter()
                page = _accepted(home, page)
                times.setdefault("A decision, and the next suggestion", []).append(
                    time.perf_counter() - started
                )
        finally:
            server.terminate()
    rows = [
        {
            "page": work,
            "median ms": 1000 * median(own),
            "slowest ms": 1000 * max(own),
            "times as fast as the search": searching / median(own),
        }
        for work, own in times.items()
    ]
    print_rows(list(rows[0]), rows, decimals=1)


def _accepted(home: str, page: str) -> str:
    """Sends the page's first form, as the key `a` does."""
    action, form = re.search(r'method="post" action="(.*?)">(.*?)</button>', page, re.S).groups()
    fields = {
        name: unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', form)
    }
    return urlopen(urljoin(home, unescape(action)), urlencode(fields).encode()).read().decode()


if __name__ == "__main__":
    typer.run(main)
