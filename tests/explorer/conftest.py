import os
import shutil
import subprocess
from contextlib import contextmanager
from threading import Thread

import pytest

from ifsm.data.cache import cache_folder
from ifsm.explorer.open_models import OpenModels
from ifsm.explorer.server import listening
from ifsm.neural import encoder, judge
from support.manual import sentences
from support.tiny import COMMAND
from support.trees import tree, write_conllu

MARKUP = (
    "<script>window.hacked=1</script>",
    '"><img&#32;src=x&#32;onerror=window.hacked=1>',
    "{{7*7}}",
    "=HYPERLINK(1)",
)


@pytest.fixture(scope="package")
def marked_up(tiny_world, tmp_path_factory):
    """The manual with markup in its sentences, its file's name and its folder's."""
    folder = tmp_path_factory.mktemp("explorer")
    odd = [
        tree("x/XX/dep/2 dog/NN/nsubj/2 chased/VBD/ROOT/2 x/XX/dep/2 goose/NN/dobj/2")
        for _ in MARKUP
    ]
    for sentence, text in zip(odd, MARKUP, strict=True):
        sentence.words = [text if word == "x" else word for word in sentence.words]
    corpus = write_conllu(folder / "<b onclick=x>.conllu", [*odd, *sentences()])
    return tiny_world.run("default", folder / "<i>manual", corpus=corpus)


@pytest.fixture(scope="package")
def shelf(marked_up, tiny_model):
    models = OpenModels([marked_up.folder, tiny_model.folder])
    assert all(models.shown(name).suggested.is_ready(None) for name in models.names)
    return models


@contextmanager
def served(models):
    server = listening(models, 0)
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture(scope="package")
def address(shelf):
    with served(shelf) as own:
        yield own


@pytest.fixture
def file(tmp_path):
    return tmp_path / "decisions.csv"


@pytest.fixture
def reviewed(manual, file):
    """The manual under the name "run", with its queue ready and a new file of decisions."""
    models = OpenModels([manual.folder], str(file))
    assert models.shown("run").suggested.is_ready(None)
    return models


@pytest.fixture
def review_address(reviewed):
    with served(reviewed) as own:
        yield own


@pytest.fixture
def serve(tmp_path):
    """Starts `ifsm serve` in `tmp_path`, and gives the process and its address."""
    started = []

    def serve(*arguments, cache=None):
        if cache:
            for folder in (judge.locate(judge.DEFAULT), encoder.locate(encoder.MINILM.name)):
                (cache / folder.parent.name).mkdir(parents=True)
                (cache / folder.parent.name / folder.name).symlink_to(folder)
        server = subprocess.Popen(
            [*COMMAND, "serve", "--no-open", "--port", "0", *arguments],
            cwd=tmp_path,
            env=os.environ | {"IFSM_CACHE": str(cache or cache_folder())},
            stdout=subprocess.PIPE,
            text=True,
        )
        started.append(server)
        return server, server.stdout.readline().strip().removesuffix("/")

    yield serve
    for server in started:
        server.kill()
        server.communicate()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH, so the explorer is not tested in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
