"""Why a word is taken for a name, with the real WordNet."""

import numpy as np
import pytest

from ifsm.lexicon import names


def test_every_person_that_wordnet_makes_an_instance_is_one(wordnet):
    people = [c for c in np.flatnonzero(wordnet.instance).tolist() if names.is_person(wordnet, c)]
    assert len(people) == 3815


@pytest.mark.parametrize(
    ("concept", "is_instance"),
    [
        ("homer.n.02", True),  # He has no life dates.
        ("jesus.n.01", True),  # He has a concept below him.
        ("paris.n.01", True),
        ("czar.n.01", False),  # Its definition ends in a year.
        ("american.n.01", False),
    ],
)
def test_instances_are_wordnets_own(wordnet, concept, is_instance):
    assert wordnet.instance[wordnet.concept_by_name[concept]] == is_instance


def test_a_word_is_a_name_if_all_its_senses_are(wordnet):
    words = [wordnet.word(lemma, "n") for lemma in ("houston", "turkey", "dog")]
    assert wordnet.word_is_name[words].tolist() == [True, False, False]


def test_a_use_with_a_capital_has_only_the_senses_that_are_names(wordnet):
    senses = names.senses_of_uses(wordnet, [("Turkey", "n"), ("Mike", "n")])
    assert list(wordnet.names.take(wordnet.senses.values[senses[0]])) == ["turkey.n.02"]
    assert not len(senses[1])
