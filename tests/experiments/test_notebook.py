from dataclasses import replace

import ifsm


def test_an_explanation_shows_its_shares_and_features_as_text(tiny_model):
    explanation = tiny_model.explain("dog", "cat")
    html = replace(explanation, a="<img src=x>")._repr_html_()
    assert "<img" not in html
    assert "&lt;img src=x&gt;" in html
    assert f"{explanation.score:.3f}" in html
    assert all(name in html for name in explanation.shares)
    assert explanation.shared[0].label in html


def test_a_model_shows_its_stages(tiny_model):
    filtered = len(tiny_model.table("filtered"))
    assert f"filtered triples {filtered:,}" in tiny_model._repr_html_()


def test_a_collection_explanation_shows_the_largest_matches_and_sums_the_rest():
    names = [f"<u>{number}" for number in range(30)]
    tree = ifsm.Hierarchy.from_edges([(name, "top") for name in names])
    html = ifsm.Comparer(tree).explain(names, names, "ogm")._repr_html_()
    assert "<u>" not in html
    assert "&lt;u&gt;0" in html
    assert "5 more add 0.167" in html
