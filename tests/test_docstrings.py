"""The examples in the public API's docstrings. A method's go on from those of its class."""

import doctest
import inspect
import shutil
import sys
from pathlib import Path

import pytest

import ifsm

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


def documented():
    """Each public object that has an example, after the class that defines it."""
    found = {}
    for public in (getattr(ifsm, name) for name in ifsm.__all__):
        found[public.__qualname__] = [public]
        for owner in public.__mro__ if inspect.isclass(public) else ():
            for name in vars(owner):
                member = getattr(owner, name, None)
                if owner.__module__.startswith("ifsm.") and inspect.isroutine(member):
                    found[f"{owner.__name__}.{name}"] = [owner, member]
    return {name: own for name, own in found.items() if ">>>" in (own[-1].__doc__ or "")}


@pytest.mark.parametrize("name", documented())
def test_example_prints_what_it_shows(name, tiny, tiny_model, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "docs" / "examples")
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "default").symlink_to(tiny_model.folder)
    monkeypatch.chdir(tmp_path)
    objects = documented()[name]
    text = "\n\n".join(inspect.cleandoc(own.__doc__ or "") for own in objects)
    names = {**vars(sys.modules[objects[-1].__module__]), "ifsm": ifsm}
    test = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    assert not doctest.DocTestRunner().run(test).failed
