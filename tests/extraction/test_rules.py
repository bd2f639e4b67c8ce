"""The rules on trees that no parser has touched. A token is `word/TAG/label/head`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsm.corpus.parsing.occurrences import occurrences
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.arguments import MOST_CONJUNCTS
from ifsm.english.grammar.forest import Forest
from ifsm.english.grammar.lemmas import Lemmatizer
from support.trees import tree

CLAUSES = {
    "passive": (
        "mice/NNS/nsubjpass/2 were/VBD/auxpass/2 chased/VBN/ROOT/2 by/IN/agent/2 cats/NNS/pobj/3",
        "SO cat chase mouse",
    ),
    "passive without an agent": (
        "bread/NN/nsubjpass/2 was/VBD/auxpass/2 cut/VBN/ROOT/2 with/IN/prep/2 knives/NNS/pobj/3",
        "O-with bread cut knife",
    ),
    "passive that keeps its object": (
        "boys/NNS/nsubjpass/2 were/VBD/auxpass/2 given/VBN/ROOT/2 books/NNS/dobj/2 by/IN/agent/2 "
        "aunts/NNS/pobj/4",
        "SO aunt give book",
    ),
    "passives that share an agent": (
        "cars/NNS/nsubjpass/2 are/VBP/auxpass/2 made/VBN/ROOT/2 and/CC/cc/2 sold/VBN/conj/2 "
        "by/IN/agent/4 firms/NNS/pobj/5",
        "SO firm make car; SO firm sell car",
    ),
    "past participle": (
        "cows/NNS/ROOT/0 sold/VBN/acl/0 by/IN/agent/1 farmers/NNS/pobj/2",
        "SO farmer sell cow",
    ),
    "present participle": ("dogs/NNS/ROOT/0 chasing/VBG/acl/0 cats/NNS/dobj/1", "SO dog chase cat"),
    "infinitive after a noun": (
        "plan/NN/ROOT/0 to/TO/aux/2 buy/VB/acl/0 cars/NNS/dobj/2",
        "",
    ),
    "relative object": (
        "cow/NN/ROOT/0 which/WDT/dobj/3 farmers/NNS/nsubj/3 sold/VBD/relcl/0",
        "SO farmer sell cow",
    ),
    "relative without a pronoun": (
        "cow/NN/ROOT/0 farmers/NNS/nsubj/2 sold/VBD/relcl/0",
        "SO farmer sell cow",
    ),
    "relative of time": ("day/NN/ROOT/0 farmers/NNS/nsubj/2 left/VBD/relcl/0", ""),
    "relative of place": (
        "barn/NN/ROOT/0 where/WRB/advmod/3 cows/NNS/nsubj/3 sleep/VBP/relcl/0",
        "",
    ),
    "stranded preposition": (
        "barn/NN/ROOT/0 cows/NNS/nsubj/2 sleep/VBP/relcl/0 in/IN/prep/2",
        "",
    ),
    "object control": (
        "boards/NNS/nsubj/1 ask/VBP/ROOT/1 clerks/NNS/dobj/1 to/TO/aux/4 hire/VB/xcomp/1 "
        "lawyers/NNS/dobj/4",
        "SO board ask clerk; SO clerk hire lawyer",
    ),
    "subject control": (
        "boards/NNS/nsubj/1 promise/VBP/ROOT/1 clerks/NNS/dobj/1 to/TO/aux/4 hire/VB/xcomp/1 "
        "lawyers/NNS/dobj/4",
        "SO board promise clerk; SO board hire lawyer",
    ),
    "verbs that share an object": (
        "firms/NNS/nsubj/1 buy/VBP/ROOT/1 and/CC/cc/1 sell/VBP/conj/1 cars/NNS/dobj/3",
        "SO firm buy car; SO firm sell car",
    ),
    "clauses with their own subjects": (
        "dogs/NNS/nsubj/1 bark/VBP/ROOT/1 and/CC/cc/1 cats/NNS/nsubj/4 eat/VBP/conj/1 "
        "fish/NN/dobj/4",
        "SO cat eat fish",
    ),
    "a list of objects": (
        "cats/NNS/nsubj/1 eat/VBP/ROOT/1 fish/NN/dobj/1 meat/NN/conj/2 rice/NN/conj/3",
        "SO cat eat fish; SO cat eat meat; SO cat eat rice",
    ),
    "dative": (
        "aunts/NNS/nsubj/1 give/VBP/ROOT/1 books/NNS/dobj/1 to/IN/dative/1 boys/NNS/pobj/3",
        "SO aunt give book; O-to book give boy",
    ),
    "no preposition": (
        "cats/NNS/nsubj/1 sleep/VBP/ROOT/1 according/VBG/prep/1 vets/NNS/pobj/2",
        "",
    ),
    "copula": ("dogs/NNS/nsubj/1 are/VBP/ROOT/1 in/IN/prep/1 barns/NNS/pobj/2", ""),
    "a particle far from its verb": (
        "boards/NNS/nsubj/1 turned/VBD/ROOT/1 offers/NNS/dobj/1 down/RP/prt/1",
        "SO board turn_down offer",
    ),
    "a particle that WordNet does not join": (
        "boys/NNS/nsubj/1 emailed/VBD/ROOT/1 off/RP/prt/1 forms/NNS/dobj/1",
        "SO boy email form",
    ),
}
TERMS = {
    "police/NN/compound/1 officers/NNS/ROOT/1": "police_officer",
    "senior/JJ/amod/2 police/NN/compound/2 officer/NN/ROOT/2": "senior police_officer",
    "hot/JJ/amod/1 dogs/NNS/ROOT/1": "hot_dog",
    "wet/JJ/amod/1 dogs/NNS/ROOT/1": "wet dog",
    "courts/NNS/ROOT/0 of/IN/prep/0 law/NN/pobj/1": "court_of_law",
    "white/JJ/amod/1 house/NN/ROOT/1": "white house",
    "White/NNP/compound/1 House/NNP/ROOT/1": "White_House",
    "Grand/NNP/compound/1 Jury/NNP/ROOT/1": "grand_jury",
    "Dogs/NNS/nsubj/1 bark/VBP/ROOT/1": "dog bark",
    "Americans/NNPS/ROOT/0": "American",
    "earnings/NNS/ROOT/0 clothes/NNS/conj/0 politics/NNS/conj/1": "earnings clothes politics",
    "species/NNS/ROOT/0 years/NNS/conj/0": "species year",
    "found/VB/ROOT/0 found/VBD/conj/0": "found find",
    "she/PRP/nsubj/2 has/VBZ/aux/2 eaten/VBN/ROOT/2 something/NN/dobj/2": "eat",
    "cafés/NNS/ROOT/0 fiancée/NN/conj/0 crêperie/NN/conj/1": "cafe fiancee crêperie",
    "1990s/NNS/ROOT/0 km/h/NN/conj/0": "",
    "blorfs/NNS/nsubj/1 glimmed/VBD/ROOT/1": "blorf glim",
}
RELATIONS = {
    "big/JJ/amod/1 dogs/NNS/ROOT/1": "adjective dog big",
    "dogs/NNS/nsubj/1 are/VBP/ROOT/1 big/JJ/acomp/1 wet/JJ/conj/2": "adjective dog big; "
    "adjective dog wet; conjunct big wet",
    "cats/NNS/nsubj/1 run/VBP/ROOT/1 fast/RB/advmod/1": "subject run cat; adverb run fast",
    "he/PRP/nsubj/1 sold/VBD/ROOT/1 cars/NNS/dobj/1": "object sell car",
    "farmer/NN/poss/2 's/POS/case/0 cow/NN/ROOT/2": "owner cow farmer",
    "cheese/NN/compound/1 knife/NN/ROOT/1": "compound knife cheese",
    "cats/NNS/ROOT/0 dogs/NNS/conj/0": "conjunct cat dog",
    "key/NN/ROOT/0 to/IN/prep/0 door/NN/pobj/1": "to key door",
}


@pytest.fixture(scope="module")
def lemmatizer(wordnet):
    return Lemmatizer(wordnet)


@pytest.fixture(scope="module")
def read(lemmatizer):
    def read(sentence):
        [found] = analysed([tree(sentence)], lemmatizer)
        return found.lemmas, found

    return read


@pytest.mark.parametrize("case", CLAUSES)
def test_triples(read, case):
    sentence, expected = CLAUSES[case]
    found = read(sentence)[1].triples
    assert "; ".join(f"{t.type} {t.noun1} {t.verb} {t.noun2}" for t in found) == expected


@pytest.mark.parametrize(("sentence", "expected"), TERMS.items())
def test_terms(read, sentence, expected):
    assert " ".join(term.form for term in read(sentence)[0] if term) == expected


@pytest.mark.parametrize(("sentence", "expected"), RELATIONS.items())
def test_relations(read, sentence, expected):
    terms, found = read(sentence)
    links = (f"{relation} {terms[a].form} {terms[b].form}" for relation, a, b in found.links)
    assert "; ".join(links) == expected


@pytest.mark.parametrize(
    ("subject", "reason"),
    [("he/PRP", "personal pronoun"), ("someone/NN", "not a noun"), ("three/CD", "not a noun")],
)
def test_a_dropped_triple_has_a_reason(lemmatizer, subject, reason):
    forest = Forest.of([tree(f"{subject}/nsubj/1 sold/VBD/ROOT/1 cars/NNS/dobj/1")])
    found = occurrences(forest, lemmatizer)
    assert (len(found["triples"]), found["dropped"]["reason"].to_list()) == (0, [reason])


@given(
    st.lists(
        st.sampled_from([*TERMS, *RELATIONS, *(own for own, _ in CLAUSES.values())]), max_size=8
    )
)
def test_a_sentence_reads_the_same_whatever_stands_beside_it(lemmatizer, sentences):
    trees = list(map(tree, sentences))
    alone = [occurrences(Forest.of([own]), lemmatizer) for own in trees]
    for name, table in occurrences(Forest.of(trees), lemmatizer).items():
        rows = [(*row[:-1], n) for n, own in enumerate(alone) for row in own[name].rows()]
        assert table.rows() == rows


def test_an_endless_list_gives_few_triples(read):
    more = " ".join(f"rice/NN/conj/{head}" for head in range(2, 2000))
    found = read(f"cats/NNS/nsubj/1 eat/VBP/ROOT/1 fish/NN/dobj/1 {more}")[1]
    assert len(found.triples) == MOST_CONJUNCTS
