"""The synonyms file and the broader terms, against thesauri and in search.

Usage: python -m scripts.evaluations.relations thesauri RUNS DATA [--shipped]
       python -m scripts.evaluations.relations search RUNS DATA

RUNS is that of `scripts.fit_relations`. `thesauri` judges each corpus with weights that are fitted
on the other corpora, unless --shipped. For `search`, RUNS has models named cranfield and med.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import typer
from nltk.corpus.reader import WordNetCorpusReader

import ifsm
from ifsm.cli.output import print_sections
from ifsm.model.thesaurus.solr import solr_lines
from ifsm.model.thesaurus.suggestions import Suggester
from ifsm.neural import encoder, vectors
from scripts import fit_relations
from scripts.evaluations import lucene
from scripts.evaluations.thesaurus import sentences_of
from scripts.support.nltk_peer import open_wordnet
from scripts.support.retrieval import Collection
from scripts.support.thesauri import Thesaurus, folded

THESAURI = {"astronomy": "uat", "business": "stw", "economics": "stw"}
COSINES = np.arange(0.6, 1, 0.01)

Pairs = list[tuple[str, str]]

app = typer.Typer(add_completion=False, no_args_is_help=True)


def rules_of(model: ifsm.Model) -> Pairs:
    return [
        (term.term, other) for term, own in model.thesaurus(for_search=True) for other, _ in own
    ]


def by_cosine(gold: Thesaurus) -> Pairs:
    """At the threshold that is best for this thesaurus."""
    labels = gold.labels
    found = vectors.restored(vectors.encoded(encoder.locate(encoder.MINILM.name), labels))
    cosines = np.triu(found @ found.T, 1)
    each = ([(labels[i], labels[j]) for i, j in np.argwhere(cosines >= own)] for own in COSINES)
    return max(each, key=lambda pairs: gold.judged_synonyms(pairs)["F1"])


def by_synsets(gold: Thesaurus, wordnet: WordNetCorpusReader) -> Pairs:
    synsets = {text: set(wordnet.synsets(text.replace(" ", "_"), "n")) for text in gold.labels}
    return [(a, b) for a in synsets for b in synsets if synsets[a] & synsets[b]]


def accounting(model: ifsm.Model, data: Path) -> Iterator[dict[str, Any]]:
    found = {frozenset(map(folded, pair)) for pair in rules_of(model)}
    for name in ("synonyms", "harmful"):
        rows = pl.read_csv(data / f"domain/accounting-{name}.tsv", separator="\t").rows()
        held = [pair for pair in rows if frozenset(map(folded, pair)) in found]
        yield {"GnuCash": name, "pairs": len(rows), "in the file": len(held)}


@app.command()
def thesauri(runs: Path, data: Path, shipped: bool = False) -> None:
    labelled = None if shipped else fit_relations.labelled(runs)

    def opened(corpus: str) -> ifsm.Model:
        model = ifsm.load(runs / corpus)
        if labelled:
            weights = fit_relations.fitted(labelled.where(labelled.corpora != corpus))
            model.suggestions = Suggester(model.parts, model.study.uses, model.manifest, weights)
        return model

    synonyms, broader, wordnet = [], [], open_wordnet()[0]
    for corpus, name in THESAURI.items():
        model = opened(corpus)
        gold = Thesaurus(data / f"thesauri/{name}.tsv", sentences_of(model))
        systems = {
            "ifsm": rules_of(model),
            "MiniLM's cosine": by_cosine(gold),
            "WordNet's synsets": by_synsets(gold, wordnet),
        }
        synonyms += [
            {"corpus": corpus, "synonyms by": system, **gold.judged_synonyms(pairs)}
            for system, pairs in systems.items()
        ]
        network = model.network("skos")
        links = [(network.nodes[key].written, link) for key, _, link in network.pairs()]
        systems = {
            "ifsm": [(term, link.term) for term, link in links if link.relation == "broader"],
            "dropping the first word": [(own, own.partition(" ")[2]) for own in gold.labels],
        }
        broader += [
            {"corpus": corpus, "broader terms by": system, **gold.judged_broader(pairs)}
            for system, pairs in systems.items()
        ]
    print_sections(synonyms, broader, list(accounting(opened("gnucash"), data)))


@app.command()
def search(runs: Path, data: Path) -> None:
    """nDCG@10 of Lucene's BM25, with the synonyms file applied to the queries."""
    rows = []
    for name in ("cranfield", "med"):
        own = Collection.read(data / "retrieval", name)
        lines = list(solr_lines(ifsm.load(runs / name).thesaurus(for_search=True)))
        figures = {
            column: own.ndcg(lucene.search(own.documents, own.queries, rules))
            for column, rules in {"without": [], "with": lines}.items()
        }
        rows.append({"collection": name, "rules": len(lines), **figures})
    print_sections(rows)


if __name__ == "__main__":
    app()
