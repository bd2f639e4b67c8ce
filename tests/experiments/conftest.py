import pytest

from ifsm.experiments import plots


@pytest.fixture(autouse=True, scope="package")
def small_plots():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plots, "DOTS_PER_INCH", 20)
        yield


@pytest.fixture
def write(tmp_path):
    def written(text, name="trial.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written
