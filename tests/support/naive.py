"""Hirakawa et al. in plain Python over NLTK's reader. It shares no code with the pipeline.

Concepts are synset names. Frequencies are exact fractions.
"""

import math
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product

from nltk.corpus.reader import WordNetCorpusReader

ROOT = "(other)"
SLOTS = ("verb", "noun1", "noun2")
POS_OF_SLOT = "vnn"


class _Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Mapping between versions takes seconds, and serves only other languages."""


def nltk_reader(root):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _Reader(root, None)


class Taxonomy:
    def __init__(self, reader):
        self.parents, self.pos, self._senses = {ROOT: []}, {}, defaultdict(list)
        for synset in reader.all_synsets():
            above = synset.hypernyms() + synset.instance_hypernyms()
            self.parents[synset.name()] = [parent.name() for parent in above] or [ROOT]
            self.pos[synset.name()] = synset.pos().replace("s", "a")
            for lemma in synset.lemma_names():
                self._senses[lemma.lower(), self.pos[synset.name()]].append((synset.name(), lemma))

    def senses(self, word, pos):
        found = self._senses.get((word.lower(), pos), [])
        return [concept for concept, lemma in found if word.islower() or not lemma.islower()]

    def members(self, pos):
        return [concept for concept in self.pos if self.pos[concept] == pos]

    @cache  # noqa: B019
    def hops(self, concept):
        """The concept and all above it, with the fewest edges to each."""
        found = {concept: 0}
        for parent in self.parents[concept]:
            for above, edges in self.hops(parent).items():
                found[above] = min(edges + 1, found.get(above, math.inf))
        return found

    @cache  # noqa: B019
    def depth(self, concept):
        return max((1 + self.depth(parent) for parent in self.parents[concept]), default=0)

    def main_parent(self, concept):
        return max(self.parents[concept], key=self.depth)


@dataclass
class Record:
    frequency: Fraction = Fraction(0)
    occurrences: int = 0
    words: tuple = field(default_factory=lambda: (set(), set(), set()))
    senses: tuple = field(default_factory=lambda: (set(), set(), set()))

    @property
    def support(self):
        return sum(map(len, self.words))

    def add(self, other):
        self.frequency += other.frequency
        self.occurrences += other.occurrences
        for own, more in zip(self.words + self.senses, other.words + other.senses, strict=True):
            own |= more


def expand(taxonomy, surface):
    """`surface` counts each (type, verb, noun1, noun2)."""
    deep = defaultdict(Record)
    for (kind, *words), count in surface.items():
        readings = list(product(*map(taxonomy.senses, words, POS_OF_SLOT)))
        for concepts in readings:
            singles = (tuple({item} for item in items) for items in (words, concepts))
            deep[kind, *concepts].add(Record(Fraction(count, len(readings)), count, *singles))
    return dict(deep)


def own_frequencies(taxonomy, surface):
    frequency = Counter()
    for (_, *words), count in surface.items():
        for senses in map(taxonomy.senses, words, POS_OF_SLOT):
            frequency.update({concept: Fraction(count, len(senses)) for concept in senses})
    return frequency


def class_frequency(taxonomy, frequency, top):
    return sum(amount for concept, amount in frequency.items() if top in taxonomy.hops(concept))


def branch_mass(taxonomy, members, mass, top, closed=()):
    """The mass at and below `top` along main parents, without the branches that are `closed`."""
    children = (c for c in members if taxonomy.main_parent(c) == top and c not in closed)
    return mass[top] + sum(branch_mass(taxonomy, members, mass, c, closed) for c in children)


def split_top_down(taxonomy, members, mass, level):
    """The tops of the groups. Of equally heavy classes the earlier in `members` comes first."""

    def heaviest(concepts):
        ordered = sorted(concepts, key=members.index)
        return sorted(ordered, key=lambda c: -branch_mass(taxonomy, members, mass, c))

    def children(parent):
        return heaviest(c for c in members if taxonomy.main_parent(c) == parent)

    tops, split = children(ROOT), set()
    if len(tops) > level:
        return {*tops[: level - 1], ROOT}
    while len(tops) < level and (unsplit := heaviest(set(tops) - split)):
        split.add(unsplit[0])
        tops += children(unsplit[0])
    return set(tops[:level])


def groups(taxonomy, members, tops):
    def nearest_top(concept):
        return concept if concept in {*tops, ROOT} else nearest_top(taxonomy.main_parent(concept))

    return {concept: nearest_top(concept) for concept in members}


def abstract(deep, group):
    merged = defaultdict(Record)
    for (kind, *concepts), record in deep.items():
        merged[kind, *map(group.get, concepts)].add(record)
    return dict(merged)


def filter_scores(triples, support, frequency):
    kept = {
        key: r for key, r in triples.items() if r.support > support and r.frequency >= frequency
    }
    most_support = max(record.support for record in kept.values())
    most_frequent = max(record.frequency for record in kept.values())
    return {key: r.support / most_support + r.frequency / most_frequent for key, r in kept.items()}


def own_features(triples):
    """Each concept's features with their frequencies. A feature is a triple with a slot open."""
    features = defaultdict(Counter)
    for (kind, *tops), record in triples.items():
        for slot, senses in enumerate(record.senses):
            for concept in senses:
                features[concept][kind, *tops[:slot], None, *tops[slot + 1 :]] += record.frequency
    return dict(features)


def global_weight(taxonomy, own, feature, weighting):
    amounts = [counts[feature] for counts in own.values() if feature in counts]
    if weighting == "idf":
        return math.log(len(taxonomy.parents) / len(amounts))
    shares = [amount / sum(amounts) for amount in amounts]
    return 1 + sum(share * math.log(share) for share in shares) / math.log(len(own))


def inherited(taxonomy, own, concept, decay):
    features = Counter()
    for above, edges in taxonomy.hops(concept).items():
        features.update({f: amount * decay**edges for f, amount in own.get(above, {}).items()})
    return +features


def weighted_jaccard(a, b):
    a, b = Counter(a), Counter(b)
    return (a & b).total() / (a | b).total()


def information(taxonomy, frequency, smoothing):
    smoothed = {concept: frequency[concept] + smoothing for concept in taxonomy.pos}
    whole = {pos: sum(map(smoothed.get, taxonomy.members(pos))) for pos in "nvar"}
    return {ROOT: 0.0} | {
        concept: -math.log(class_frequency(taxonomy, smoothed, concept) / whole[pos])
        for concept, pos in taxonomy.pos.items()
    }


def concept_measures(taxonomy, content, levels, a, b):
    up_a, up_b = taxonomy.hops(a), taxonomy.hops(b)
    common = up_a.keys() & up_b.keys()
    nodes = 1 + min(up_a[above] + up_b[above] for above in common)
    deepest, resnik = max(map(taxonomy.depth, common)), max(map(content.get, common))
    return {
        "path": 1 / nodes,
        "lch": -math.log(nodes / (2 * levels)),
        "wup": 2 * deepest / (taxonomy.depth(a) + taxonomy.depth(b)),
        "msca": deepest,
        "resnik": resnik,
        "lin": 1 if a == b else 2 * resnik / (content[a] + content[b]),
        "jcn": 1 / (1 + content[a] + content[b] - 2 * resnik),
    }
