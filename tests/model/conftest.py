import pytest


@pytest.fixture(scope="session", params=["tiny_model", "tiny_paper"], ids=["mixture", "best"])
def model(request):
    """A model of each way to score words."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def concepts(tiny_model):
    return tiny_model.table("concepts")["name"].to_pylist()[1:]


@pytest.fixture(scope="session")
def words(tiny_model):
    """Each (lemma, part of speech)."""
    return [tuple(key.split()) for key in tiny_model.parts.vocabulary.lexicon.words]
