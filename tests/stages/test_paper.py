"""The records that Hirakawa et al. print, from a WordNet and counts that are made to give them."""

import math

import pytest

from support.tiny import World, write_triples

# A synset's first lemma is its id in the paper. "Chase", "dog" and "cat" have 5, 5 and 2 senses.
SYNSETS = {
    "noun.animal": """
        n5 | n5 dog hound | | a noun
        n9 | n9 cat | | a noun
        n8 | n8 kitty | @ n9 | a noun
        n10 | n10 cat | | a noun
    """
    + "\n".join(f"n{n} | n{n} dog | | a noun" for n in range(1, 5)),
    "noun.Tops": """
        c0 | c0 | | figure 2
        c1 | c1 | @ c0 ! c2 | figure 2
        c2 | c2 | @ c0 | figure 2
        between | between | @ c2 | figure 2
        c3 | c3 | @ between | figure 2
    """,
    "verb.motion": """
        v28 | v28 | | a verb
        v123 | v123 chase | @ v28 | a verb
        v224 | v224 run_after | @ v28 | a verb
    """
    + "\n".join(f"v{n} | v{n} chase | | a verb" for n in range(1, 5)),
}
TRIPLES = [
    ("dog", "chase", "cat", 10),
    ("hound", "chase", "cat", 5),
    ("dog", "run after", "cat", 12),
    ("hound", "chase", "kitty", 2),
    ("hound", "run after", "kitty", 3),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("paper"), SYNSETS)
    settings = {
        "group.method": "flat-depth",
        "group.depth": 1,
        "filter.support": 0,
        "features.triples.inherit": 0,
    }
    table = write_triples(world.folder / "triples.csv", TRIPLES)
    return world.run("paper", world.folder / "run", corpus=table, overrides=settings)


def record(rows, verb, noun1, noun2):
    wanted = ("SO", f"{verb}.v.01", f"{noun1}.n.01", f"{noun2}.n.01")
    [row] = [r for r in rows if (r["type"], r["verb"], r["noun1"], r["noun2"]) == wanted]
    return row


def printed(model, table, *synsets):
    row = record(model.tables.rows(table, None)[1], *synsets)
    words = (" ".join(row[f"{slot}_words"]) for slot in ("verb", "noun1", "noun2"))
    return round(row["frequency"], 9), row["occurrences"], *words


def test_section_4_2_divides_the_frequency_but_not_the_occurrences(model):
    assert printed(model, "deep", "v123", "n1", "n9") == (0.2, 10, "chase", "dog", "cat")


def test_section_4_2_merges_synonyms(model):
    assert printed(model, "deep", "v123", "n5", "n9") == (0.7, 15, "chase", "dog hound", "cat")


def test_section_4_4_abstracts_and_keeps_the_original_synsets(model):
    synsets = ("v28", "n5", "n9")
    expected = (5.3, 32, "chase run_after", "dog hound", "cat kitty")
    assert printed(model, "abstract", *synsets) == expected
    row = record(model.table("abstract").to_pylist(), *synsets)
    assert sorted(row["verb_senses"]) == ["v123.v.01", "v224.v.01"]
    assert row["noun1_senses"] == ["n5.n.01"]
    assert sorted(row["noun2_senses"]) == ["n8.n.01", "n9.n.01"]
    assert row["support"] == 6


@pytest.mark.parametrize(
    ("feature", "frequencies"),
    [
        ("subject of: v28 n9", {"n5": 5.3, "n1": 1.4, "n2": 1.4, "n3": 1.4, "n4": 1.4}),
        ("object of: v28, by n5", {"n9": 5.3, "n8": 5.3, "n10": 1.9}),
    ],
)
def test_section_4_6_gives_features_to_the_original_synsets(model, feature, frequencies):
    features = model.feature_matrix()
    column = features.matrix.toarray()[:, features.columns.index(feature)]
    global_weights = {
        name: weight / math.log(1 + frequencies[name.partition(".")[0]])
        for name, weight in zip(features.rows, column, strict=True)
        if weight
    }
    assert len(global_weights) == len(frequencies)
    assert min(global_weights.values()) == pytest.approx(max(global_weights.values()), rel=1e-3)


@pytest.mark.parametrize("measure", ["msca", "resnik"])
def test_section_2_2_a_common_abstraction_ignores_what_is_below_it(model, measure):
    near, far = model.similarities([("c1", "c2"), ("c1", "c3")], measure=measure)
    assert near == far > 0


@pytest.mark.parametrize(
    ("measure", "scores"), [("path", [1 / 3, 1 / 5]), ("ifsm", [1 / 3, 1 / 5])]
)
def test_section_2_2_path_and_ifsm_do_not(model, measure, scores):
    pairs = [("c1", "c2"), ("c1", "c3")]
    assert model.similarities(pairs, measure=measure) == pytest.approx(scores)


def test_section_2_2_ifsm_is_sensitive_to_depth_and_path_is_not(model):
    shallow_and_deep = [("c0", "c1"), ("between", "c3")]
    assert model.similarities(shallow_and_deep) == pytest.approx([1 / 2, 3 / 4])
    assert model.similarities(shallow_and_deep, measure="path").tolist() == [1 / 2, 1 / 2]


def test_dog_chase_cat_expands_to_224_deep_triples_in_wordnet(real_paper):
    rows = [row for row in real_paper.tables.rows("deep", None)[1] if row["noun2_words"] == ["cat"]]
    assert [len({row[slot] for row in rows}) for slot in ("verb", "noun1", "noun2")] == [4, 7, 8]
    assert [row["frequency"] for row in rows] == pytest.approx([10 / 224] * 224)
    assert {row["occurrences"] for row in rows} == {10}


def test_no_toilet_buys_a_piano(real_paper):
    assert "toilet.n.01" in [sense.name for sense in real_paper.senses("john")]
    rows = real_paper.tables.rows("deep", None)[1]
    buyers = {row["noun1"] for row in rows if row["noun2_words"] == ["piano"]}
    assert buyers == {"john.n.02", "john.n.03", "john.n.05"}


def test_the_level_is_met_in_wordnet(real_paper):
    assert real_paper.manifest.stages["group"].counts == {"noun groups": 100, "verb groups": 100}
