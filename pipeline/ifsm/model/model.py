"""The query interface over a run folder. It loads neither NLTK nor spaCy."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.errors import InputError, RunError, choose
from ifsm.base.notices import track, warn
from ifsm.dictionaries.dictionary import Dictionary
from ifsm.english.resolver import pos_letter
from ifsm.features.explanation import Explanation, Feature, Sense
from ifsm.files.frames import is_frame, tuples_of
from ifsm.lookup.forms import UNKNOWN, PartsOfSpeech
from ifsm.lookup.phrases import matched, read_pair, score_pieces, score_texts
from ifsm.model.key_terms import USUAL_KINDS, Term
from ifsm.model.neighbors import Neighborhood, require_score
from ifsm.model.parts import Parts, is_complete, measure_named, open_parts
from ifsm.store.arrays import KINDS, Spread, Uses
from ifsm.store.manifest import (
    DEFAULT_FOLDER,
    Manifest,
    hold_tables,
    read_manifest,
)
from ifsm.store.migration import completed, open_arrays

if TYPE_CHECKING:  # Each query imports what it needs, so that one score comes quickly.
    from ifsm.model.context.answers import InContext
    from ifsm.model.context.judgements import Plausibility, TaggedWord, TripleSenses
    from ifsm.model.definitions import Definer, Definition
    from ifsm.model.explain.explainer import Explainer
    from ifsm.model.links import Related, Suggestions
    from ifsm.model.matrix import FeatureMatrix
    from ifsm.model.study.answers import Study
    from ifsm.model.study.concordance import Finder
    from ifsm.model.study.records import Concordance, Contrast, Profile, Sketch, SketchDifference
    from ifsm.model.thesaurus.decisions import Decisions
    from ifsm.model.thesaurus.entries import Entries
    from ifsm.model.thesaurus.relations import Network, Relations
    from ifsm.store.stage_tables import Tables

_LAST_UNPICKLED: dict[tuple[Path, str | None], Model] = {}

Words = str | Iterable[str]
Split = Iterable[Iterable[tuple[str, str | None]]]


def load(
    folder: str | os.PathLike[str] = DEFAULT_FOLDER,
    *,
    decisions: str | os.PathLike[str] | None = None,
) -> Model:
    """Open the model in a run folder.

    `decisions` is a file that replaces the one that the config names. With "", none is used.

    >>> model = ifsm.load("runs/default")
    >>> "dog" in model
    True
    """
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    file = str(Path(decisions).expanduser().absolute()) if decisions else decisions
    try:
        return Model(path, manifest, decisions=None if file is None else str(file))
    except (RunError, FileNotFoundError):
        if read_manifest(path) == manifest:
            raise
    return load(path, decisions=decisions)  # a rebuild replaced the model while it was being opened


def _unpickled(folder: Path, decisions: str | None = None) -> Model:
    """A worker gets the model anew with each task, and keeps what it has indexed."""
    known = _LAST_UNPICKLED.get((folder, decisions))
    if known is None or known.manifest != completed(folder, read_manifest(folder)):
        _LAST_UNPICKLED.clear()
        known = _LAST_UNPICKLED[folder, decisions] = load(folder, decisions=decisions)
    return known


def _reopened(folder: Path, manifest: Manifest, decisions: str | None = None) -> Model:
    try:
        return Model(folder, manifest, decisions=decisions)
    except (RunError, FileNotFoundError):
        raise RunError(
            f"This model is no longer in {folder}, which has been rebuilt, moved or damaged. "
            "To send it to another process, open it again with ifsm.load."
        ) from None


class Model:
    """Words and phrases may be inflected and in any case, and synsets look like `dog.n.01`.

    `pos` is `n`, `v`, `a` or `r`. A model may be queried from several threads at once.

    The examples of the methods use this `model`, which `ifsm run` builds:

    >>> model = ifsm.load("runs/default")
    """

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        built: Sequence[str] = (),
        decisions: str | None = None,
    ) -> None:
        self.folder, self._decisions = folder, decisions
        self.manifest = manifest = completed(folder, manifest)
        self.built = list(built)
        """The steps that the run which returned this model had to build."""
        self._location = folder.absolute()
        # Held and mapped now, so that the model goes on answering if its folder is rebuilt.
        hold_tables(folder, manifest, self)
        self._parts = open_parts(folder, manifest) if self.is_complete else None

    def __repr__(self) -> str:
        return f"<ifsm.Model in {self.folder}, from {', '.join(self.manifest.config['corpus'])}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """As its path. One that is not its folder's present model needs its manifest too."""
        with suppress(RunError):
            present = completed(self._location, read_manifest(self._location))
            if (present.stages, present.config) == (self.manifest.stages, self.manifest.config):
                return _unpickled, (self._location, self._decisions)
        _reopened(self._location, self.manifest)  # A worker's error would be harder to read.
        return _reopened, (self._location, self.manifest, self._decisions)

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("model", model=self)

    @property
    def parts(self) -> Parts:
        return self._parts or open_parts(self.folder, self.manifest)

    def __contains__(self, text: object) -> bool:
        """Whether the model has this word, phrase or synset. Other phrases may have scores."""
        return isinstance(text, str) and self.parts.vocabulary.find(text, None) != UNKNOWN

    def __iter__(self) -> Iterator[str]:
        """Its words and phrases, each once, whatever parts of speech it has."""
        return iter(self._lemmas)

    def __len__(self) -> int:
        return len(self._lemmas)

    def __bool__(self) -> bool:
        return True

    @cached_property
    def _lemmas(self) -> list[str]:
        return list(dict.fromkeys(key[:-2] for key in self.parts.vocabulary.lexicon.words))

    def similarity(self, a: str, b: str, pos: str | None = None, measure: str = "ifsm") -> float:
        """The score of one pair. Raises `UnknownTermError` if it has none.

        >>> model.similarity("car", "truck") > model.similarity("car", "bread")
        True
        """
        scores = self.parts.measure(measure)
        pair = read_pair(self.parts.vocabulary, a, b, pos, scores)
        if np.isnan(score := score_pieces(*pair, scores)):
            require_score(self.parts, a, pair[0], measure)
            require_score(self.parts, b, pair[1], measure)
        return score

    def similarities(
        self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech = None, measure: str = "ifsm"
    ) -> Floats:
        """The score of each pair, or NaN. `pos` is one for all pairs, or one for each.

        >>> model.similarities([("car", "car"), ("car", "xyzzy")]).round(2).tolist()
        [1.0, nan]
        """
        rows = list(tuples_of(pairs) if is_frame(pairs) else pairs)
        return score_texts(self.parts.vocabulary, self.parts.measure(measure), rows, pos)

    def similarity_matrix(
        self,
        words: Iterable[str],
        others: Iterable[str] | None = None,
        pos: str | None = None,
        measure: str = "ifsm",
    ) -> Floats:
        """The score of each of `words` with each of `others`, or with each other; or NaN.

        >>> model.similarity_matrix(["car", "dog"], ["truck", "wolf", "bread"]).shape
        (2, 3)
        """
        rows = _listed(words)
        columns = rows if others is None else _listed(others)
        scores = self.similarities(product(rows, columns), pos, measure)
        return scores.reshape(len(rows), len(columns))

    def doesnt_match(
        self, words: Iterable[str], pos: str | None = None, measure: str = "ifsm"
    ) -> str:
        """The odd one out: the word that is least like the others together.

        >>> model.doesnt_match(["car", "truck", "bread"])
        'bread'
        """
        listed = _listed(words)
        if len(listed) < 3:
            raise InputError("Give three words or more, to find the odd one out.")
        for word in listed:
            self.similarity(word, word, pos, measure)
        shared = pos or self.parts.vocabulary.forms.common_pos(listed)
        scores = self.similarity_matrix(listed, None, shared, measure)
        return listed[int((scores.sum(axis=1) - scores.diagonal()).argmin())]

    def most_similar(
        self,
        word: Words = (),
        pos: str | Sequence[str] | None = None,
        topn: int | None = 10,
        all_words: bool = False,
        *,
        positive: Words = (),
        negative: Words = (),
        measure: str = "ifsm",
        min_count: int | None = None,
        offensive: bool = False,
    ) -> list[tuple[str, float]]:
        """The exact best words for a word, or synsets for a synset, in its part of speech.

        Unless `all_words`, that is among the words that the corpus uses, or with a general
        vocabulary among familiar words, and without the word's own inflections.

        With several words, the score is the geometric mean of those with the `positive` ones,
        less each score with a `negative` one divided by the number of positive ones.

        >>> "automobile" in [word for word, score in model.most_similar("car", topn=3)]
        True
        """
        if not isinstance(pos, str) and isinstance(pos, Sequence):
            negative = pos  # gensim's order of arguments
            pos = None
        _require_positive(topn=topn, min_count=min_count)
        around = Neighborhood(self.parts, measure, all_words, min_count, offensive)
        found = around.of_texts(_listed(word) + _listed(positive), _listed(negative), pos, topn)
        return [(self.parts.vocabulary.name(term), score) for term, score in found]

    def neighbors(
        self,
        words: Iterable[str],
        pos: str | None = None,
        topn: int | None = 10,
        all_words: bool = False,
        *,
        measure: str = "ifsm",
        min_count: int | None = None,
        offensive: bool = False,
    ) -> dict[str, list[tuple[str, float]]]:
        """`most_similar` for each word alone, as one batch.

        >>> found = model.neighbors(["car", "dog"], topn=3)
        >>> found["car"] == model.most_similar("car", topn=3)
        True
        """
        _require_positive(topn=topn, min_count=min_count)
        around = Neighborhood(self.parts, measure, all_words, min_count, offensive)
        queries, name = (
            {w: around.query(w, pos) for w in _listed(words)},
            self.parts.vocabulary.name,
        )
        found = around.of_each(list(queries.values()), topn)
        return {
            w: [(name(t), score) for t, score in own] for w, own in zip(queries, found, strict=True)
        }

    def terms(
        self,
        top: int | None = 50,
        pos: str | None = "n",
        min_count: int | None = None,
        kind: str | None = None,
        *,
        offensive: bool = False,
    ) -> list[Term]:
        """The corpus's key words, phrases and acronyms, the most typical of it first.

        Others are listed only for the `kind` "person", "place" or "code".

        >>> [(term.pos, term.frequency >= 5) for term in model.terms(top=2, min_count=5)]
        [('n', True), ('n', True)]
        """
        _require_positive(top=top, min_count=min_count)
        kinds = USUAL_KINDS if kind is None else [choose("kind", kind, {k: k for k in KINDS})]
        found = self.entries.key_terms(pos_letter(pos), min_count, offensive, kinds)
        return [term for _, term in islice(found, top)]

    def thesaurus(
        self,
        terms: int | None = None,
        topn: int = 10,
        pos: str | None = "n",
        *,
        measure: str = "ifsm",
        min_count: int | None = None,
        min_score: float | None = None,
        for_search: bool = False,
        offensive: bool = False,
    ) -> Iterator[tuple[Term, list[tuple[str, float]]]]:
        """The first `terms` key terms, or all, with their neighbours as the corpus writes them.

        `for_search` gives synonyms and other spellings in their place, and also their own entries.
        A score is then the confidence.

        >>> entries = {term.term: near for term, near in model.thesaurus(terms=3, topn=2)}
        >>> list(entries) == [term.term for term in model.terms(top=3)]
        True
        """
        _require_positive(terms=terms, topn=topn, min_count=min_count)
        if for_search:
            if measure_named(measure) != "ifsm":
                warn(f"The measure {measure} has no effect on synonyms. Drop it.")
            network = self.network("solr", terms, pos, min_count, min_score, offensive)
            from ifsm.model.thesaurus import solr

            yield from solr.rules(network, topn)
            return
        entries, written = self.entries, self.parts.vocabulary.written
        around = Neighborhood(self.parts, measure, min_count=min_count, offensive=offensive)
        chosen = list(islice(entries.key_terms(pos_letter(pos), min_count, offensive), terms))
        found = around.of_each([around.query_of(number) for number, _ in chosen], topn)
        for (number, term), near in track(
            zip(chosen, found, strict=True), "thesaurus", len(chosen), " terms"
        ):
            neighbors = [
                (written(other), score)
                for other, score in near
                if 0 < score >= (min_score or 0) and not entries.are_parted(number, other)
            ]
            yield term, neighbors

    def network(
        self,
        export: str,
        terms: int | None = None,
        pos: str | None = "n",
        min_count: int | None = None,
        min_confidence: float | None = None,
        offensive: bool = False,
    ) -> Network:
        """What the export in one format is made from: key terms, and those that they link to.

        >>> network = model.network("solr", terms=1)
        >>> model.terms(top=1)[0].term in [node.written for node in network.nodes.values()]
        True
        """
        from ifsm.model.thesaurus.relations import SCOPES, Limits

        limits = Limits(min_count, min_confidence, offensive)
        return self.relations.network(SCOPES[export], terms, pos_letter(pos), limits)

    def related(
        self, term: str, pos: str | None = None, *, offensive: bool = False
    ) -> list[Related]:
        """Its synonyms, broader and narrower terms, siblings and opposites, the surest first.

        >>> {link.term: link.relation for link in model.related("car")}["automobile"]
        'synonym'
        """
        return self.relations.related(term, pos, offensive)

    def relation(self, a: str, b: str, pos: str | None = None) -> Related:
        """What `b` is to `a`. The relation may be none.

        >>> model.relation("dog", "animal").relation
        'broader'
        """
        return self.relations.relation(a, b, pos)

    def explain(
        self,
        a: str,
        b: str,
        pos: str | None = None,
        top: int | None = 9,
        *,
        measure: str = "ifsm",
        offensive: bool = False,
    ) -> Explanation:
        """The score in parts: the `top` reasons or with None all, and a line for the rest.

        >>> why = model.explain("car", "truck")
        >>> "vehicle" in why.shared[0].words
        True
        """
        _require_positive(top=top)
        score, is_judged = self.parts.measure(measure), measure_named(measure) == "judged"
        if not is_judged and measure_named(measure) != "ifsm":
            raise InputError(f"The measure {measure} has no reasons. Explain ifsm or judged.")
        pairs = matched(*read_pair(self.parts.vocabulary, a, b, pos, score), score)
        return self._explainer(offensive, is_judged).explain(a, b, pairs, top)

    def _explainer(self, offensive: bool, is_judged: bool = False) -> Explainer:
        from ifsm.model.explain.explainer import Explainer
        from ifsm.model.explain.judged import JudgedExplainer

        partners = self._finder.partners if self._finder else None
        kind = JudgedExplainer if is_judged else Explainer
        return kind(self.parts, offensive, partners, partial(self._known_relation, is_judged))

    def _known_relation(self, is_judged: bool, a: int, b: int) -> str | None:
        """A person's decision. The model's own needs the judge, which other measures never load."""
        from ifsm.model.links import NONE

        if a == b or min(a, b) < self.parts.vocabulary.concepts:
            return None
        if row := self.entries.decisions.between(self.entries.key(a), self.entries.key(b)):
            return row.relation
        link = self.suggestions.between(a, b) if is_judged else None
        return link.relation if link and link.relation != NONE else None

    def features(
        self, word: str, pos: str | None = None, top: int | None = 5, *, offensive: bool = False
    ) -> list[Feature]:
        """The `top` features from each source, or with None all.

        >>> "defined with: vehicle" in [own.label for own in model.features("car", top=None)]
        True
        """
        _require_positive(top=top)
        return self._explainer(offensive).features(self.parts.vocabulary.term(word, pos), top)

    def senses(self, word: str, pos: str | None = None, *, offensive: bool = False) -> list[Sense]:
        """The word's senses, the commonest first, or for a word that WordNet lacks its place.

        >>> model.senses("dogs")[0].name
        'dog.n.01'
        """
        return self._explainer(offensive).senses(self.parts.vocabulary.meanings(word, pos))

    def define(self, term: str, pos: str | None = None) -> Definition | None:
        """The best definition that there is for a term.

        Your own comes first, then the corpus's, then that of a sure sense, then an example of use.

        >>> definition = model.define("car")
        >>> definition.origin, definition.source
        ('wordnet', 'car.n.01')
        """
        return self.entries.define(self.entries.find(term, pos), term)

    def plausibility(
        self,
        *,
        verb: Words | None = None,
        subject: Words | None = None,
        object: Words | None = None,
        adjective: Words | None = None,
        noun: Words | None = None,
        topn: int = 10,
        offensive: bool = False,
    ) -> Any:
        """From 0 to 1, how well a subject, an object or both suit a verb, or an adjective a noun.

        Lists of words give an array, with NaN for an unknown one. A slot of "?", or a single word,
        gives a list of the `topn` likeliest fillers.

        >>> car, bread = model.plausibility(verb="drive", object=["car", "bread"]).tolist()
        >>> car > 0.5 > bread
        True
        """
        _require_positive(topn=topn)
        slots = {"subject": subject, "verb": verb, "object": object}
        return self.in_context.questions.answer(
            slots | {"adjective": adjective, "noun": noun}, topn, offensive
        )

    def explain_plausibility(
        self,
        *,
        verb: str | None = None,
        subject: str | None = None,
        object: str | None = None,
        adjective: str | None = None,
        noun: str | None = None,
    ) -> Plausibility:
        """The score's parts, with the classes, seen words and sentences behind each.

        >>> why = model.explain_plausibility(verb="drive", object="car")
        >>> why.parts[0].evidence[0].reason
        'seen in the corpus'
        """
        slots = {"subject": subject, "verb": verb, "object": object}
        return self.in_context.questions.explain(slots | {"adjective": adjective, "noun": noun})

    @overload
    def tag_senses(self, text: str) -> list[TaggedWord]: ...
    @overload
    def tag_senses(self, text: Split) -> list[list[str | None]]: ...
    def tag_senses(self, text: str | Split) -> list[TaggedWord] | list[list[str | None]]:
        """The sense of each content word of one document, with its probability and cues.

        Sentences of (word, part of speech or None) give the same shape, of synsets' names or None.

        >>> [word.sense for word in model.tag_senses("The dog chased the cat.")]
        ['dog.n.01', 'chase.v.01', 'cat.n.01']
        >>> model.tag_senses([[("the", None), ("dog", "n")]])
        [[None, 'dog.n.01']]
        """
        if isinstance(text, str):
            return self.in_context.tag(text, self.manifest.config["extract"]["model"])
        return self.in_context.disambiguator.of_split(text)

    def disambiguate(
        self, subject: str, verb: str, object: str, topn: int = 5
    ) -> list[TripleSenses]:
        """The likeliest senses of a surface triple, with the evidence.

        >>> best = model.disambiguate("dog", "chase", "cat")[0]
        >>> best.subject, best.verb, best.object
        ('dog.n.01', 'chase.v.01', 'cat.n.01')
        """
        _require_positive(topn=topn)
        return self.in_context.readings(subject, verb, object, topn)

    @overload
    def sketch(
        self,
        word: str,
        other: None = None,
        pos: str | None = None,
        top: int | None = 10,
        *,
        min_count: int | None = None,
        offensive: bool = False,
    ) -> Sketch: ...
    @overload
    def sketch(
        self,
        word: str,
        other: str,
        pos: str | None = None,
        top: int | None = 10,
        *,
        min_count: int | None = None,
        offensive: bool = False,
    ) -> SketchDifference: ...
    def sketch(
        self,
        word: str,
        other: str | None = None,
        pos: str | None = None,
        top: int | None = 10,
        *,
        min_count: int | None = None,
        offensive: bool = False,
    ) -> Sketch | SketchDifference:
        """A word's `top` contexts in each relation. For two, those they share and have alone.

        >>> model.sketch("car").relations[0].contexts[0].feature
        'object of: drive'
        """
        _require_positive(top=top, min_count=min_count)
        study = self.study
        if other is None:
            return study.sketcher.sketch(study.used_word(word, pos), top, min_count, offensive)
        pos = pos or self.parts.vocabulary.forms.common_pos([word, other])
        words = study.used_word(word, pos), study.used_word(other, pos)
        return study.sketcher.difference(words, top, min_count, offensive)

    def concordance(
        self,
        word: str,
        pos: str | None = None,
        *,
        sense: str | None = None,
        feature: str | None = None,
        containing: str | None = None,
        source: str | None = None,
        page: int = 1,
        per_page: int | None = 20,
    ) -> Concordance:
        """A page of the sentences with a term, its sense or feature, or any phrase or pattern.

        >>> line = model.concordance("car", containing="drove").lines[0]
        >>> "drove" in line.left + line.word + line.right
        True
        """
        _require_positive(page=page, per_page=per_page)
        found = self.study.hits(word, pos, sense, feature, containing, source)
        return self.study.page(word, *found, page, per_page)

    @overload
    def contrast(
        self,
        other: Model,
        word: None = None,
        pos: str | None = None,
        top: int | None = 20,
        *,
        offensive: bool = False,
    ) -> Contrast: ...
    @overload
    def contrast(
        self,
        other: Model,
        word: str,
        pos: str | None = None,
        top: int | None = 20,
        *,
        offensive: bool = False,
    ) -> tuple[Profile, Profile]: ...
    def contrast(
        self,
        other: Model,
        word: str | None = None,
        pos: str | None = None,
        top: int | None = 20,
        *,
        offensive: bool = False,
    ) -> Contrast | tuple[Profile, Profile]:
        """The words typical of each corpus and those used differently, or one word in both.

        >>> other = ifsm.load("runs/default")  # usually the model of another corpus
        >>> ours, theirs = model.contrast(other, "car")
        >>> ours.senses[0].name, theirs.senses[0].name
        ('car.n.01', 'car.n.01')
        """
        _require_positive(top=top)
        if not isinstance(other, Model):
            raise InputError(f"{other!r} is no model. Open it with ifsm.load.")
        if word is None:
            return self.study.contrast(other.study, top, pos_letter(pos), offensive)
        return self.study.side_by_side(other.study, word, pos, top, offensive)

    def feature_matrix(
        self, terms: Iterable[str] | None = None, pos: str | None = None
    ) -> FeatureMatrix:
        """A sparse matrix with a row for each of `terms`, or for every concept.

        >>> features = model.feature_matrix(["car", "truck"])
        >>> features.rows, features.matrix.shape == (2, len(features.columns))
        (['car', 'truck'], True)
        """
        from ifsm.model.matrix import feature_matrix

        vocabulary, scorer = self.parts.vocabulary, self.parts.scorer
        ids = list(range(1, vocabulary.concepts))
        if terms is not None:
            ids = [
                vocabulary.term(text, pos)
                for text in ([terms] if isinstance(terms, str) else terms)
            ]
        if not scorer.mixes_senses:
            ids = [concept for term in ids for concept in vocabulary.senses[term].tolist()]
        return feature_matrix(scorer.all_sources.values(), np.array(ids, int), vocabulary)

    def export(self, out: str | os.PathLike[str], *, text: bool = True) -> None:
        """Write a copy with only what queries need. Without `text` it has no sentence or path.

        >>> model.export("shared/default", text=False)
        >>> ifsm.load("shared/default").similarity("dog", "cat") == model.similarity("dog", "cat")
        True
        """
        from ifsm.model.export import export

        opened = self.parts, self.in_context.knowledge, self.study.spread, self.study.uses
        export(Path(out).expanduser(), self.manifest, *opened, self.tables, text)

    def table(self, name: str) -> Any:
        """A stage's whole table as a pyarrow Table, such as `surface`, `deep` or `filtered`.

        >>> model.table("surface").column_names
        ['type', 'verb', 'noun1', 'noun2', 'frequency', 'sentence']
        """
        return self.tables.whole(name)

    @cached_property
    def tables(self) -> Tables:
        from ifsm.store.stage_tables import Tables

        return Tables(self._location, self.manifest)

    @cached_property
    def in_context(self) -> InContext:
        from ifsm.model.context.answers import InContext
        from ifsm.store.knowledge import open_knowledge

        knowledge = open_knowledge(self._location, self.manifest)
        return InContext(self.parts, knowledge, lambda: self.tables)

    @cached_property
    def study(self) -> Study:
        from ifsm.model.study.answers import Study

        spread = open_arrays(Spread, self._location, self.manifest, "combinations")
        return Study(self.parts, self.in_context, spread, self._finder)

    @cached_property
    def _finder(self) -> Finder | None:
        from ifsm.model.study.concordance import Finder

        dictionary = open_arrays(Dictionary, self._location, self.manifest, "dictionary")
        return Finder(self.parts, self._uses, dictionary.usual_word) if self._uses else None

    @cached_property
    def definer(self) -> Definer:
        from ifsm.model.definitions import Definer

        return Definer(self.parts, self._uses)

    @cached_property
    def entries(self) -> Entries:
        from ifsm.model.thesaurus.decisions import Decisions
        from ifsm.model.thesaurus.entries import Entries

        default = self.manifest.config["thesaurus"]["decisions"]
        file = default if self._decisions is None else self._decisions
        decisions = Decisions(self.parts.vocabulary, Path(file) if file else None)
        return Entries(self.parts, self.definer, decisions)

    def with_decisions(self, decisions: Decisions) -> Model:
        """The same model, with all that it has opened, under other decisions.

        >>> reviewed = ifsm.load("runs/default", decisions="docs/examples/decisions.csv")
        >>> model.with_decisions(reviewed.entries.decisions).define("cat").text
        'A small animal that is kept as a pet.'
        """
        other = object.__new__(Model)
        vars(other).update(vars(self), suggestions=self.suggestions, _opened_by=self)
        other.entries = self.entries.with_decisions(decisions)
        return other

    @cached_property
    def suggestions(self) -> Suggestions:
        from ifsm.model.thesaurus.suggestions import Suggester

        return Suggester(self.parts, self._uses, self.manifest)

    @property
    def relations(self) -> Relations:
        from ifsm.model.thesaurus.relations import Relations

        return Relations(self.entries, self.suggestions)

    @cached_property
    def _uses(self) -> Uses | None:
        has_text = "concordance" in self.manifest.stages
        return open_arrays(Uses, self._location, self.manifest, "concordance") if has_text else None

    @property
    def is_complete(self) -> bool:
        """Whether the run went through all stages, so that the model can be queried."""
        return is_complete(self.manifest)


def _require_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"{name} is {count}. Give 1 or more.")


def _listed(words: Words) -> list[str]:
    return list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
