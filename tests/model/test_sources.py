"""A source is one file, and nothing reads its labels."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import ifsm
from ifsm.base import code
from ifsm.explorer.reasons import steps_of
from ifsm.features.source import Source
from ifsm.stages.config import SHIPPED
from support.reasons import at_any_depth
from support.tiny import COMMAND

ARCHITECTURE = Path(__file__).parents[2] / "docs" / "architecture.md"


def test_rewording_every_label_changes_nothing_else(manual, monkeypatch):
    def answers():
        model = ifsm.load(manual.folder)
        whys = [model.explain(*pair) for pair in (("fox", "tuple"), ("dog", "wolf"))]
        features = at_any_depth(f for why in whys for f in (*why.shared, *why.distinctive))
        steps = [step for why in whys for step in steps_of(model, why)[0]]
        return [f.label for f in features if f.target and not f.members], (
            [(f.source, f.key, f.weight, f.example) for f in features],
            [own.uses for step in steps for own in (step, *step.members)],
            [why.summary for why in whys],
            list(model.thesaurus(for_search=True)),
        )

    labels, rest = answers()
    monkeypatch.setattr(Source, "label", lambda self, relation, title: f"<{title[::-1]}>")
    reworded, same = answers()
    assert labels and set(labels).isdisjoint(reworded)
    assert same == rest


def test_the_documented_source_takes_one_file_and_one_line(tiny_world, manual_file, tmp_path):
    package = shutil.copytree(code.PACKAGE, tmp_path / "copy" / "ifsm")
    shutil.copytree(SHIPPED, package / "configs", dirs_exist_ok=True)
    example = re.search(r"```py\n(.*?)```", ARCHITECTURE.read_text(encoding="utf-8"), re.DOTALL)[1]
    (package / "sources" / "verbs.py").write_text(example)
    registry = package / "sources" / "registry.py"
    registry.write_text(registry.read_text().replace('"mentions",', '"mentions",\n    "verbs",'))
    variables, out = tiny_world.environment(PYTHONPATH=str(package.parent)), tmp_path / "run"

    def command(*arguments):
        return subprocess.check_output([*COMMAND, *arguments], env=variables, text=True)

    settings = (
        "--set",
        "features.verbs.weight=0.5",
        "--set",
        "usage.weight=0",
        "--set",
        "features.encoder.weight=0",
        "--set",
        "group.level=12",
    )
    command("run", "--corpus", manual_file, *settings, "--out", out, "--jobs", "1")
    assert "undergoes: " in command(
        "similarity", "fox", "tuple", "--explain", "--members", "--model", out
    )
    with pytest.raises(
        ifsm.RunError, match="the source of features 'verbs', which this ifsm lacks"
    ):
        ifsm.load(out)
