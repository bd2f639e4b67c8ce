"""A step's key follows its code. These tests edit a copy of the package."""

import ast
import json
import shutil
import subprocess

import pytest

import ifsm
from ifsm.base import code
from ifsm.stages.config import SHIPPED
from support.reasons import single_features
from support.tiny import COMMAND

LATER = ["senses", "dictionary", "expand", "group", "abstract", "filter"]


@pytest.fixture
def built_after_edit(tiny_world, run, out, tmp_path):
    package = shutil.copytree(code.PACKAGE, tmp_path / "copy" / "ifsm")
    shutil.copytree(SHIPPED, package / "configs", dirs_exist_ok=True)
    run(corpus=tiny_world.text, until="filter")

    def built_after_edit(file):
        with (package / file).open("a") as module:
            module.write("# A comment.\n")
        options = ["--set", "group.level=12", "--out", out, "--until", "filter", "--json"]
        command = [*COMMAND, "run", "corpus-only", "--corpus", tiny_world.text, *options]
        variables = tiny_world.environment(PYTHONPATH=str(package.parent))
        result = json.loads(subprocess.check_output([*command, "--jobs", "1"], env=variables))
        return result["built"], result["stages"]["parse"]["counts"]["passages parsed"]

    return built_after_edit


def test_a_module_that_a_step_imports_is_in_its_key(built_after_edit):
    assert built_after_edit("senses/credit.py")[0] == ["expand", "group", "abstract", "filter"]


def test_a_comment_in_the_rules_costs_no_parse(built_after_edit):
    built, _ = built_after_edit("english/grammar/triples.py")
    assert built == ["extract", "terms", "encode", "termhood", "cooccurrence", "profiles", *LATER]


def test_a_comment_in_the_parser_reruns_its_step_without_spacy(built_after_edit):
    built, parsed = built_after_edit("corpus/parsing/parser.py")
    assert "parse" in built and parsed == 0


@pytest.mark.parametrize(
    ("module", "imported"),
    [
        ("ifsm.stages.steps.filter", "ifsm.settings"),
        ("ifsm.stages.steps.lexicon", "ifsm.files.workbook"),  # inside a function
        ("ifsm.dictionaries.wordnet", "ifsm.lexicon.lexicon"),
        ("ifsm.dictionaries.wordnet", "ifsm.data.nltk_data"),  # as `from package import module`
    ],
)
def test_imports_are_followed(module, imported):
    assert imported in code.reachable(module)


def test_one_source_does_not_depend_on_another():
    assert "ifsm.sources.triples" not in code.reachable("ifsm.sources.glosses")


def test_the_manifest_records_tuned_constants(tiny_model):
    constants = ifsm.load(tiny_model.folder).manifest.constants
    assert constants["ifsm.sources.glosses"]["EXAMPLE_WEIGHT"] == 0.3
    assert constants["ifsm.stages.steps.profiles"]["KEPT"]["lists"] == 100


def test_a_feature_has_the_same_key_in_every_model(tiny_model, tiny_paper):
    keys = []
    for model in (tiny_model, tiny_paper):
        export = model.feature_matrix()
        keys.append(set(zip(export.sources, export.keys, strict=True)))
        assert len(keys[-1]) == len(export.keys)
    assert ("distinctive", "mouse.n.02") in keys[0] & keys[1]
    assert {("taxonomy", "mouse.n.01"), ("taxonomy", "mouse.n.02")} <= keys[0]
    shared = single_features(tiny_model.explain("dog", "cat").shared)
    assert set() < {(f.source, f.key) for f in shared if f.key} <= keys[0]


def test_imports_and_constants_are_those_that_pythons_parser_finds():
    for file in code.PACKAGE.rglob("*.py"):
        parts = file.relative_to(code.PACKAGE.parent).with_suffix("").parts
        module, tree = ".".join(parts).removesuffix(".__init__"), ast.parse(file.read_bytes())
        imported = {module.rpartition(".")[0]}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported |= {node.module, *(f"{node.module}.{a.name}" for a in node.names)}
        assert code._read(module).imports == set(filter(code._file, imported))
        numbers = {
            ast.unparse(node.targets[0]): node.value.value
            for node in tree.body
            if isinstance(node, ast.Assign)
            and type(getattr(node.value, "value", 0j)) in (int, float)
        }
        assert numbers.items() <= code._read(module).constants.items()
