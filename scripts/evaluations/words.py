"""Spearman with people's ratings: ifsm's configs beside NLTK and spaCy, and each source removed.

Usage: python -m scripts.evaluations.words DATA/words [--runs FOLDER] [--plot FILE]

Every system is scored on the same pairs: those that the default model covers. A pair that a system
cannot score counts as its least similar.
"""

import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import spacy
import typer
from matplotlib.figure import Figure
from scipy.stats import spearmanr

import ifsm
from ifsm.cli.output import print_sections
from ifsm.data import spacy_models
from ifsm.files.pairs import Pair, read_pairs
from ifsm.neural import encoder, memo, vectors
from scripts.support.nltk_peer import best_sense_score, open_wordnet

# Each set's file, and the part of speech of the pairs that give none.
SETS = {
    "SimLex-999": ("SimLex-999.txt", None),
    "SimVerb dev": ("SimVerb-500-dev.txt", "v"),
    "WS353-sim": ("EN-WS-353-SIM.txt", None),
    "RG-65": ("EN-RG-65.txt", "n"),
    "SemEval-17": ("semeval17.csv", None),
}
TUNING_SETS = [name for name in SETS if name != "SimLex-999"]
SIMLEX_PARTS = {"its nouns": "n", "its verbs": "v", "its adjectives": "a"}
CONFIGS = ("default", "corpus-only", "paper")
SPACY, MINILM, JUDGED = "spaCy en_core_web_lg", "MiniLM", "ifsm default, judged"
SPEED = "pairs a second"
CORPUS_SOURCES = ("triples", "relations", "usage")

System = Callable[[list[Pair]], np.ndarray]


def with_model(model: ifsm.Model, measure: str = "ifsm") -> System:
    return lambda pairs: model.similarities(
        [(pair.first, pair.second) for pair in pairs], [pair.pos for pair in pairs], measure
    )


def rated_sets(folder: Path, model: ifsm.Model, names=SETS) -> dict[str, list[Pair]]:
    sets = {}
    for name in names:
        file, pos = SETS[name]
        pairs = [replace(p, pos=p.pos or pos) for p in read_pairs(folder / file, rated=True)]
        scores = with_model(model)(pairs)
        sets[name] = [pair for pair, x in zip(pairs, scores, strict=True) if not np.isnan(x)]
        if name == "SimLex-999":
            sets |= {
                part: [p for p in sets[name] if p.pos == k] for part, k in SIMLEX_PARTS.items()
            }
    return sets


def peers() -> Iterator[tuple[str, System]]:
    wordnet, information = open_wordnet()

    def with_nltk(measure: Callable, pairs: list[Pair]) -> np.ndarray:
        return np.array(
            [best_sense_score(wordnet, measure, p.first, p.second, p.pos) for p in pairs]
        )

    def with_information(measure: Callable, a, b) -> float | None:
        return measure(a, b, information) if a.pos() in information else None

    for name in ("path", "lch", "wup", "res", "lin", "jcn"):
        measure = getattr(wordnet, f"{name}_similarity")
        if name in ("res", "lin", "jcn"):
            measure = partial(with_information, measure)
        yield f"NLTK {name}", partial(with_nltk, measure)

    nlp = spacy.load(spacy_models.locate("en_core_web_lg"))

    def cosine(pair: Pair) -> float:
        a, b = nlp.make_doc(pair.first), nlp.make_doc(pair.second)
        return a.similarity(b) if a.vector_norm and b.vector_norm else np.nan

    yield SPACY, lambda pairs: np.array(list(map(cosine, pairs)))

    def with_encoder(pairs: list[Pair]) -> np.ndarray:
        texts = [text.replace("_", " ") for pair in pairs for text in (pair.first, pair.second)]
        found = vectors.restored(vectors.encoded(encoder.locate(encoder.MINILM.name), texts))
        return (found[::2] * found[1::2]).sum(axis=1)

    yield MINILM, with_encoder


def reweighted(model: ifsm.Model, weights: dict[str, float], **similarity: float) -> System:
    """Weights apply at query time, so this needs no run of its own."""
    config = deepcopy(model.manifest.config)
    config["similarity"] |= similarity
    for source, weight in weights.items():
        (config if source == "usage" else config["features"])[source]["weight"] = weight
    return with_model(ifsm.Model(model.folder, replace(model.manifest, config=config)))


def ablations(model: ifsm.Model) -> Iterator[tuple[str, System]]:
    def without(*sources: str, **similarity: float) -> System:
        return reweighted(model, dict.fromkeys(sources, 0), **similarity)

    sources = list(model.parts.scorer.sources)
    yield "default", without()
    yield from ((f"without {source}", without(source)) for source in sources)
    yield "without the corpus", without(*CORPUS_SOURCES)
    yield "without antonymy", without(antonymy=0)
    yield from ((f"only {source}", without(*set(sources) - {source})) for source in sources[:-1])


def table(systems: dict[str, System], sets: dict[str, list[Pair]]) -> list[dict]:
    def spearman(system: System, pairs: list[Pair]) -> float | None:
        scores, ratings = np.nan_to_num(system(pairs), nan=-1), [pair.rating for pair in pairs]
        return round(spearmanr(scores, ratings).statistic, 3) if np.ptp(scores) else None

    return [
        {"system": "pairs", **{name: len(pairs) for name, pairs in sets.items()}},
        *(
            {"system": label, **{name: spearman(system, pairs) for name, pairs in sets.items()}}
            for label, system in systems.items()
        ),
    ]


def speed(system: System, pairs: list[Pair]) -> int:
    """Once the system is loaded, and without the cache of the pretrained models' answers."""
    with patch.object(memo.Memo, "read", lambda *_: {}):
        system(pairs[:10])
        started = time.perf_counter()
        system(pairs)
    return int(float(f"{len(pairs) / (time.perf_counter() - started):.2g}"))


def draw(rows: list[dict], path: Path) -> None:
    """SimLex-999 and speed for both measures, the paper's config, NLTK's best, and vectors."""
    rates = {row["system"]: row.get(SPEED) for row in rows}
    score = {row["system"]: row["SimLex-999"] for row in rows}
    best_of_nltk = max((name for name in score if name.startswith("NLTK")), key=score.get)
    names = [JUDGED, "ifsm default", "ifsm paper", best_of_nltk, SPACY, MINILM]
    names.sort(key=score.get)
    figure = Figure(figsize=(7.2, 2.6), layout="constrained")
    axes = figure.subplots()
    colours = ["#0072b2" if name.startswith("ifsm") else "#999999" for name in names]
    bars = axes.barh(names, [score[name] for name in names], color=colours)
    labels = [f"{score[name]:.2f}  ({rates[name]:,} pairs/s)" for name in names]
    axes.bar_label(bars, labels, padding=3)
    axes.set(
        xlim=(0, 1.3),
        xticks=np.linspace(0, 1, 6),
        xlabel="Spearman with people's ratings, SimLex-999",
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main(words: Path, runs: Path = Path("runs"), plot: Path | None = None) -> None:
    models = {config: ifsm.run(config, out=runs / config) for config in CONFIGS}
    sets = rated_sets(words, models["default"])
    systems = {JUDGED: with_model(models["default"], "judged")}
    systems |= {f"ifsm {config}": with_model(model) for config, model in models.items()}
    systems["ifsm paper, triples alone"] = reweighted(models["paper"], {"distinctive": 1e-6})
    systems["ifsm distributional"] = with_model(models["corpus-only"], "distributional")
    systems |= dict(peers())
    speeds = {"pairs": None} | {n: speed(own, sets["SimLex-999"]) for n, own in systems.items()}
    compared = [row | {SPEED: speeds[row["system"]]} for row in table(systems, sets)]
    tables = [compared, table(dict(ablations(models["default"])), sets)]
    print_sections(*tables)
    if plot:
        draw(tables[0], plot)


if __name__ == "__main__":
    typer.run(main)
