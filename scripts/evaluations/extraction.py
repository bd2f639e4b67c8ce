"""Score subject-verb-object extraction against a Universal Dependencies treebank, beside textacy.

    python -m scripts.evaluations.extraction DATA/triples/en_ewt-ud-dev.conllu

Gold triples come from the enhanced dependencies: for each verb, every subject or agent with every
object or passive subject, both nouns. Triples are compared by lower-cased head lemma.
"""

import argparse
import re
from itertools import product
from pathlib import Path

import conllu
import spacy
from textacy.extract import subject_verb_object_triples

import ifsm
from ifsm.cli.output import print_rows
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.formats.parsed import read_conllu
from ifsm.data import spacy_models
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import tree_of

MODEL = "en_core_web_sm"
NOUNS = ("NOUN", "PROPN")
SUBJECTS = ("nsubj", "nsubj:xsubj", "obl:agent")
OBJECTS = ("obj", "nsubj:pass")


def gold_triples(sentence):
    def dependents(verb, labels):
        return [
            token["lemma"].lower()
            for token in sentence
            if token["upos"] in NOUNS
            and any(label in labels and head == verb["id"] for label, head in token["deps"] or [])
        ]

    return {
        (subject, verb["lemma"].lower(), direct_object)
        for verb in sentence.filter(upos="VERB")
        for subject, direct_object in product(dependents(verb, SUBJECTS), dependents(verb, OBJECTS))
    }


def by_head(triples):
    def head(noun):
        return re.sub("_of_.*", "", noun.lower()).split("_")[-1]

    return {(head(t.noun1), t.verb.split("_")[0], head(t.noun2)) for t in triples if t.type == "SO"}


def textacy_triples(doc):
    def heads(tokens, pos):
        modifiers = ("compound", "aux", "auxpass", "neg")
        return [t.lemma_.lower() for t in tokens if t.pos_ in pos and t.dep_ not in modifiers]

    return {
        triple
        for subjects, verbs, objects in subject_verb_object_triples(doc)
        for triple in product(heads(subjects, NOUNS), heads(verbs, ["VERB"]), heads(objects, NOUNS))
    }


def scores(system, found, gold):
    right = sum(len(ours & theirs) for ours, theirs in zip(found, gold, strict=True))
    n_found, n_gold = sum(map(len, found)), sum(map(len, gold))
    return {
        "system": system,
        "gold": n_gold,
        "found": n_found,
        "precision": right / n_found,
        "recall": right / n_gold,
        "f1": 2 * right / (n_found + n_gold),
    }


def read_gold(treebank):
    """The text and the triples of each sentence."""
    sentences = conllu.parse(treebank.read_text(encoding="utf-8"))
    return [s.metadata["text"] for s in sentences], list(map(gold_triples, sentences))


def headline(treebank):
    texts, gold = read_gold(treebank)
    return scores("ifsm", list(map(by_head, ifsm.extract_triples(texts, MODEL))), gold)["f1"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("treebank", type=Path)
    treebank = parser.parse_args().treebank

    texts, gold = read_gold(treebank)
    trees = map(tree_of, read_conllu(treebank, ReadOptions()))
    docs = spacy.load(spacy_models.locate(MODEL)).pipe(texts)
    sentences = analysed(list(trees), Lemmatizer(load_wordnet()))
    systems = {
        "ifsm, from text": map(by_head, ifsm.extract_triples(texts, MODEL)),
        "textacy, from text": map(textacy_triples, docs),
        "ifsm, from CoNLL-U": (by_head(own.triples) for own in sentences),
    }
    rows = [scores(system, list(found), gold) for system, found in systems.items()]
    print_rows(list(rows[0]), rows)


if __name__ == "__main__":
    main()
