"""Each word's own usage, which decides the scores of the words that a corpus has made its own.

Inherited features describe senses, and a corpus often uses a word in a sense of its own. So this
source has no weight in the mean. It takes a portion of the score, as far as the evidence goes.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, offsets_of, run_starts, sums_by
from ifsm.base.sparse import (
    Matrix,
    matrix_of,
    product_in_blocks,
    row_of_entries,
    strongest,
    unit_rows,
)
from ifsm.base.weighted_rows import COARSE_LEVELS, LARGEST, WeightedRows, encoded, joined
from ifsm.english.relations import (
    DESCRIBED_AS,
    FILL_THE_GAP,
    LISTED_WITH,
    OBJECT_OF,
    SPELLING,
    role_of,
    shared_role,
)
from ifsm.features.explanation import Feature
from ifsm.features.pairs import Overlap, Pairs
from ifsm.features.reasons import ReasonContext, Senses, summed
from ifsm.features.source import CorpusSource, Stored
from ifsm.features.spaces import space_of
from ifsm.lexicon.lexicon import NO_WORD, POS_CODES, Inventory, Lexicon, Origin
from ifsm.lexicon.specificity import domain_specificity, specialisation
from ifsm.lexicon.synonyms import canonical_terms
from ifsm.measures.features import weighted_jaccard
from ifsm.store.arrays import OwnUsage, Profiles

if TYPE_CHECKING:
    from ifsm.features.run import Run

# The specificity of terms that no dictionary describes is at least this.
SPECIFICITY_OF_NEW_TERM = 0.75
# With this many uses a word's contexts can be compared. A single use says nothing.
ENOUGH_USES = 5
# The overlap of rare words is partly chance. At this many uses it is half trusted.
HALF_TRUSTED_USES = 30
FEATURES_KEPT = 630
# Words that are used much alike share only a tenth of their contexts, and any two frequent words a
# few hundredths. An S-shaped curve parts the two: it is half way up at this overlap.
MIDPOINT = 0.17
STEEPNESS = 1.5
# Usage tells even two words with the same senses this far apart.
LEAST_APART = 0.15
# A frequent word has almost any context once, if only by a misparse.
USES_TO_NEED_TWO = 100
SHORTEST_COMMON_WORD = 4
SPELT_ALIKE = "both are spelt with"
LISTED_TOGETHER = "the text lists them together"


class Usage(CorpusSource):
    step = "usage"
    needs = ("profiles",)

    @classmethod
    def settings_in(cls, config: Mapping[str, Any]) -> Mapping[str, Any] | None:
        is_on = config["usage"]["weight"] and config["features"]["words"] == "mixture"
        return config["usage"] if is_on else None

    @classmethod
    def build(cls, run: "Run") -> Sequence[Any]:
        return [_own_usage(run, run.arrays("profiles", Profiles))]

    def __init__(self, stored: Stored) -> None:
        self._usage: OwnUsage = stored.arrays(OwnUsage)
        self.space, self.weight = self._usage.space, 0.0
        self._most, self._least = stored.settings["weight"], stored.settings["least"]

    def exported(self, lexicon: Lexicon, text: bool) -> list[Any]:
        without = replace(self._usage.examples, values=self._usage.examples.values.clip(max=0))
        return [self._usage if text else replace(self._usage, examples=without)]

    def overlap(self, pairs: Pairs) -> Overlap:
        unit, (shared, both) = float(self.space.unit[0]), pairs.overlap(self.space)
        return unit * shared, unit * both

    def likeness(self, pairs: Pairs) -> Floats:
        first, second = self.space.row_of[pairs.a], self.space.row_of[pairs.b]
        trust = np.where(first == second, 1, self._usage.trust[first] * self._usage.trust[second])
        rise = weighted_jaccard(*pairs.overlap(self.space)) / MIDPOINT
        rise *= rise ** (STEEPNESS - 1)  # NumPy is quick at a square root, and slow at a power.
        likeness: Floats = trust * ((1 + MIDPOINT**STEEPNESS) * rise / (1 + rise))
        return likeness

    def outright_portion(self, pairs: Pairs) -> Floats:
        usage, first, second = self._usage, self.space.row_of[pairs.a], self.space.row_of[pairs.b]
        own = usage.specificity[first], usage.specificity[second]
        # Between the mean and the larger: one word of the corpus's own misleads a dictionary.
        specificity = (own[0] + own[1] + 2 * np.maximum(*own)) / 4
        least = self._least * np.minimum(usage.topical[first], usage.topical[second])
        evidence = np.minimum(usage.evidence[first], usage.evidence[second])
        apart = np.maximum(pairs.apart, LEAST_APART * (first != second) * (least > 0))
        portion: Floats = self._most * apart * evidence * (least + (1 - least) * specificity)
        return portion

    def everydayness(self, a: Ints, b: Ints) -> Floats:
        """From 0 to 1: how far what general English says of a pair holds in this corpus."""
        usage, rows = self._usage, self.space.row_of[np.stack([a, b])]
        of_words = (1 - usage.specificity[rows].max(axis=0)) ** 3
        found: Floats = of_words * (1 - usage.topical[rows].min(axis=0) / 2)
        return found

    def label(self, relation: str, title: str) -> str:
        """Only a key tells the parts of speech in a list apart."""
        return super().label(
            LISTED_WITH["n"] if relation in LISTED_WITH.values() else relation, title
        )

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        role = role_of(feature.relation, context.vocabulary.pos(context.terms[0]))
        return "" if role in ("", *SPELLING) else f"both {shared_role(role)[0]}"

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        if not context.is_telling(feature) or not _is_attested(context, feature):
            return None
        form = shared_role(feature.relation)[1]
        is_inflected = feature.relation == DESCRIBED_AS or form != "{}"
        return form.format(_as_written(context, feature) if is_inflected else feature.target)

    def mutual_reasons(self, context: ReasonContext, waiting: dict[int, Feature]) -> list[Feature]:
        own, rows = list(map(context.vocabulary.written, context.terms)), self.space.row_of
        if own[0] == own[1] or rows[context.terms[0]] == rows[context.terms[1]]:
            return []
        found, lists = [], LISTED_WITH.values()
        numbers = [n for n, f in waiting.items() if f.relation in lists and f.target in own]
        # A list that has "config file" has "file" too, and so shows nothing of the two.
        if numbers and not any(set(a.split()) < set(b.split()) for a, b in (own, own[::-1])):
            both = self.feature(LISTED_TOGETHER, "", summed(waiting, numbers), LISTED_TOGETHER)
            found.append(self.with_evidence(context, both, numbers[0]))
        numbers = [n for n, feature in waiting.items() if feature.relation in SPELLING]
        if numbers and (word := _common_word(*own)):
            key = self.key(SPELT_ALIKE, word)
            found.append(self.feature(SPELT_ALIKE, word, summed(waiting, numbers), key))
        return found

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        if feature.relation in SPELLING or not _is_attested(context, feature):
            return None
        if context.lacking and not _sets_apart(context, feature):
            return None
        partners = context.partners
        is_shared = partners and any(partners(term, feature.key) for term in context.lacking)
        return None if is_shared else self.with_evidence(context, feature, number)

    def with_evidence(self, context: ReasonContext, feature: Feature, number: int) -> Feature:
        """A sentence for each term that has it."""
        space, vocabulary, found = self.space, context.vocabulary, []
        if feature.relation == DESCRIBED_AS and (context.terms[1:] or context.lacking):
            feature = replace(
                feature, label=self.label(DESCRIBED_AS, _as_written(context, feature))
            )
        for term in context.terms:
            place = np.searchsorted(space.row(term)[0], number)
            found.append(int(self._usage.examples[space.row_of[term]][place]))
        if not (sentences := [sentence for sentence in dict.fromkeys(found) if sentence >= 0]):
            return feature
        (text, source), *other = map(vocabulary.sentence, sentences)
        words = tuple(map(vocabulary.written, context.terms))
        second = next((own for own in other if own[0] is not None), None)
        return replace(
            feature, words=words, example=text, example_source=source, other_example=second
        )


def _is_attested(context: ReasonContext, feature: Feature) -> bool:
    """Whether each term has the context often enough to name it."""
    count, partners = context.vocabulary.count, context.partners
    if partners is None:
        return True
    uses = {term: partners(term, feature.key) for term in context.terms}
    # Nobody bases or names the thing that "is based on" or "is named" something.
    if feature.relation == OBJECT_OF and all(
        w.endswith("ed") for own in uses.values() for w in own
    ):
        return False
    return all(len(own) > ((count(term) or 0) > USES_TO_NEED_TWO) for term, own in uses.items())


def _sets_apart(context: ReasonContext, feature: Feature) -> bool:
    """A preposition or a list joins a word to almost anything."""
    [term], role = context.terms, feature.relation
    is_loose = shared_role(role)[0] == FILL_THE_GAP or role in LISTED_WITH.values()
    is_usual = not context.partners or len(context.partners(term, feature.key)) >= ENOUGH_USES
    return is_usual and not is_loose and role_of(role, context.vocabulary.pos(term)) == role


def _as_written(context: ReasonContext, feature: Feature) -> str:
    """The base form of a participle would read wrongly: "described as follow"."""
    partners, target = context.partners, feature.target
    seen = (
        [word for term in context.terms for word in partners(term, feature.key)] if partners else []
    )
    return (
        Counter(map(str.lower, seen)).most_common(1)[0][0] if seen and target.islower() else target
    )


def _common_word(a: str, b: str) -> str:
    """What two spellings share, if that is a word and no mere fragment."""
    ours, theirs = (re.split("[ _.-]", text.lower()) for text in (a, b))
    if words := [word for word in ours if word in theirs and len(word) > 1]:
        return ", ".join(dict.fromkeys(words))
    short, long = sorted((a, b), key=len)
    is_inside = len(short) >= SHORTEST_COMMON_WORD and short.lower() in long.lower()
    return short if is_inside else ""


def _own_usage(run: "Run", found: Profiles) -> OwnUsage:
    lexicon, concepts = run.lexicon, len(run.lexicon.dag)
    words, canonical = run.words, canonical_terms(lexicon)
    rows = np.flatnonzero(words != NO_WORD)
    for row, expansion in zip(rows.tolist(), run.terms["expansion"][rows], strict=True):
        if expansion and (word := lexicon.word(expansion, "n")) is not None:
            canonical[concepts + words[row]] = canonical[concepts + word]
    frequency = run.terms["frequency"].to_numpy()[rows] * 1.0
    of_word = sums_by(words[rows], frequency, len(lexicon.words))
    if specialised := specialisation(lexicon, of_word):
        apart = concepts + _with_usage_of_their_own(run, canonical[concepts:], of_word)
        canonical[apart] = apart
    # Only the canonical terms of the corpus's words get a row. The last row is empty.
    used, holder = np.unique(canonical[concepts + words[rows]], return_inverse=True)
    row_of = np.full(len(canonical), len(used))
    row_of[used] = np.arange(len(used))
    row_of, size = row_of[canonical], len(used) + 1

    pooling = matrix_of(holder, rows, frequency, (size, len(words)))
    stored, examples = _pooled(pooling, found)
    space = space_of(stored, row_of, 1 / LARGEST, found.columns, of_words=True)

    uses = sums_by(holder, frequency, size)
    own = np.zeros(size)
    np.maximum.at(own, holder, _specificity(run.inventory, of_word)[words[rows]])
    trust = np.sqrt(uses / (uses + HALF_TRUSTED_USES))
    evidence = ((uses - 1) / (ENOUGH_USES - 1)).clip(0, 1) * (space.totals > 0)
    # In a specialised corpus even everyday nouns take their meaning from it. Verbs hardly do.
    is_noun = sums_by(holder, lexicon.word_pos[words[rows]] == POS_CODES["n"], size) > 0
    return OwnUsage(space, examples, own, evidence, trust, specialised * is_noun)


def _with_usage_of_their_own(run: "Run", home: Ints, frequency: Floats) -> Ints:
    """WordNet's synonyms that a corpus uses often, as "salary" beside the commoner "wage"."""
    lexicon, every = run.lexicon, np.arange(len(home))
    is_open = (frequency >= HALF_TRUSTED_USES) & ~lexicon.word_is_defined & ~lexicon.word_is_name
    is_open &= (lexicon.variants.usual_words(len(home)) == every) & (home < len(lexicon.dag))
    words = np.flatnonzero(is_open)
    words = words[np.lexsort((-frequency[words], home[words]))]
    return np.delete(words, run_starts(home[words]))


def _specificity(inventory: Inventory, frequency: Floats) -> Floats:
    """Each word's. A verb's contexts say less than the dictionary does, in any corpus."""
    lexicon = inventory.lexicon
    is_new = np.isin(lexicon.origin[lexicon.senses.values], (Origin.INFERRED, Origin.PHRASE))
    new = sums_by(lexicon.senses.rows, inventory.shares * is_new, len(lexicon.words))
    own = domain_specificity(lexicon, frequency) * (lexicon.word_pos != POS_CODES["v"])
    return np.asarray(np.maximum(own, SPECIFICITY_OF_NEW_TERM * new))


def _pooled(pooling: Matrix, found: Profiles) -> tuple[WeightedRows, Ragged]:
    """The mean profile of each row's terms, with a sentence for each feature."""
    blocks, examples, first = [], [], 0
    for sums in product_in_blocks(pooling, found.matrix):
        weights = unit_rows(strongest(sums, FEATURES_KEPT))
        blocks.append(encoded(weights, 1 / LARGEST, COARSE_LEVELS))
        kept = blocks[-1].matrix(np.arange(sums.shape[0]), sums.shape[1])
        terms = pooling[first : (first := first + sums.shape[0])]
        examples.append((np.diff(kept.indptr), _examples(found, terms, kept)))
    lengths, sentences = map(np.concatenate, zip(*examples, strict=True))
    return joined(blocks), Ragged(offsets_of(lengths), sentences)


def _examples(found: Profiles, terms: Matrix, kept: Matrix) -> Ints:
    """For each entry of `kept`, the sentence of the first of its row's terms that has it."""
    term, entry = found.of_term.entries(terms.indices)
    cells = row_of_entries(terms)[term].astype(np.int64) << 32 | found.of_term.values[entry]
    order = np.argsort(cells, kind="stable")
    wanted = row_of_entries(kept).astype(np.int64) << 32 | kept.indices
    sentences: Ints = found.examples[entry[order[np.searchsorted(cells[order], wanted)]]]
    return sentences


SOURCE = Usage
