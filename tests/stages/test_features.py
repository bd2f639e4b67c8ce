"""Where features go beyond inheritance. Each concept's distinctive feature shows its way."""

import pytest


def weights_under(tiny_world, folder, **settings):
    features = {
        "normalize": False,
        "words": "mixture",
        "distinctive": {"inherit": 0.5, "linked": 0.4, "children": 0.6, "keep": 4} | settings,
    }
    model = tiny_world.run("paper", folder, overrides={"features": features})

    def weights(term):
        found = model.feature_matrix(term)
        cells = zip(found.sources, found.columns, found.matrix.toarray()[0], strict=True)
        return {
            label.removeprefix("is: "): w for source, label, w in cells if source == "distinctive"
        }

    return weights


@pytest.fixture(scope="module")
def weights(tiny_world, tmp_path_factory):
    return weights_under(tiny_world, tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(
    ("concept", "expected"),
    [
        ("hunt.v.01", {"hunt": 1, "chase": 0.5, "follow": 0.25, "move": 0.125}),
        ("give.v.01", {"give": 1, "sell": 0.3, "pay": 0.3}),
        ("buy.v.01", {"buy": 1, "get": 0.5, "pay": 0.4}),
        ("size.n.01", {"size": 1, "abstraction": 0.5, "entity": 0.25, "big": 0.2}),
        ("dog.n.01", {"dog": 1, "puppy": 0.6, "canine": 0.5, "pet": 0.5}),
    ],
    ids=["ancestors", "children", "a link but no antonym", "two links", "the strongest are kept"],
)
def test_a_concept_takes_from_those_around_it(weights, concept, expected):
    assert weights(concept) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        # The four weights sum to 1.875, and a tenth of that is above the last.
        ({"floor": 0.1}, {"hunt": 1, "chase": 0.5, "follow": 0.25}),
        ({"floor": 1}, {"hunt": 1}),
        ({"floor": 0.1, "keep": 0}, {"hunt": 1, "chase": 0.5, "follow": 0.25, "move": 0.125}),
    ],
    ids=["faint ones go", "the strongest stays", "all are kept"],
)
def test_the_floor_is_a_part_of_the_whole_weight(tiny_world, tmp_path, settings, expected):
    weights = weights_under(tiny_world, tmp_path, **settings)
    assert weights("hunt.v.01") == pytest.approx(expected, abs=1e-4)


def test_a_word_with_one_sense_is_its_concept(weights):
    assert weights("lorry") == weights("truck.n.01")


def test_a_word_with_several_senses_is_their_mixture(weights):
    mixed = weights("mouse")
    # The paper gives each sense an equal share, and a parent has half of a sense's weight.
    assert [mixed["rodent"], mixed["device"]] == pytest.approx([0.25, 0.25], abs=1e-4)
