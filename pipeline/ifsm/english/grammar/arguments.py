"""Who does what to whom: each verb's logical subjects, objects and prepositional objects."""

from functools import cached_property

import numpy as np

from ifsm.base.arrays import Flags, Ints, Ragged, offsets_of
from ifsm.english.function_words import PREPOSITIONS
from ifsm.english.grammar.forest import Forest, either, first_filled, followed, one_where

RELATIVE_PRONOUNS = {"who", "whom", "which", "that"}
# "The board promised the staff to hire a lawyer": the object does not do the hiring.
SUBJECT_CONTROL_VERBS = ("promis", "vow", "spen", "use", "using")
# "The day the farmer left" does not mean that the farmer left the day.
ADVERBIAL_ANTECEDENTS = {"day", "moment", "night", "place", "reason", "time", "way", "week", "year"}
# Bounds the work on a list of hundreds of nouns, whose products would be noise.
MOST_CONJUNCTS = 12
MOST_CLAUSES_UP = 11
MOST_STEPS_TO_CLAUSE = 3


class Arguments:
    """Each property has a row for every token, as if that were a verb."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest

    @cached_property
    def subjects(self) -> Ragged:
        """The logical ones, with a passive turned round."""
        forest = self.forest
        agents = followed(forest.below("agent"), self.objects_of_preposition)
        # "was bought and sold by the farmer"
        later = np.append(forest.children.values, 0)[forest.children.offsets[1:] - 1]
        shares = forest.has_children & forest.deps.are("conj")[later] & (later <= forest.tokens + 3)
        agents = first_filled(agents, followed(one_where(shares, later), agents))
        return either(self._is_passive, agents, self.grammatical_subjects)

    @cached_property
    def objects(self) -> Ragged:
        forest, own = self.forest, self._phrases("dobj")
        # "buys and sells cars"
        later, tags = np.minimum(forest.tokens + 2, forest.end - 1), forest.tags.codes
        shares = forest.at(2, forest.deps.are("conj")) & (forest.heads[later] == forest.tokens)
        shares &= tags[later] == tags
        gap = one_where(self._has_object_gap, forest.heads)
        found = first_filled(own, either(shares, own.take(later), gap))
        return either(self._is_passive & (found.lengths == 0), self.grammatical_subjects, found)

    @cached_property
    def prepositions(self) -> Ragged:
        every = self.forest.below("prep", "dative")
        return every.only(self.forest.lower.are(PREPOSITIONS)[every.values])

    @cached_property
    def objects_of_preposition(self) -> Ragged:
        return self._phrases("pobj")

    @cached_property
    def grammatical_subjects(self) -> Ragged:
        """The verb's own subjects, or those that it shares with the clause above."""
        forest, deps, heads = self.forest, self.forest.deps, self.forest.heads
        is_open = ~forest.has("csubj", "csubjpass", "expl")
        is_infinitive = forest.has("aux") & forest.tags.are("VB")
        modified = one_where(is_open & deps.are("acl", "relcl") & ~is_infinitive, heads)
        keeps_subject = forest.lower.test(lambda word: word.startswith(SUBJECT_CONTROL_VERBS))
        controllers = followed(
            one_where(is_open & deps.are("xcomp") & ~keeps_subject[heads], heads),
            first_filled(self._phrases("dobj"), self._phrases("dative")),
        )
        own = first_filled(self._phrases("nsubj", "nsubjpass"), first_filled(modified, controllers))
        shares = is_open & (own.lengths == 0) & deps.are("xcomp", "conj", "acomp")
        return own.take(forest.climbed(shares, MOST_CLAUSES_UP))

    @cached_property
    def conjuncts(self) -> Ragged:
        """Each token, and then those that are listed after it."""
        forest, below = self.forest, self.forest.below("conj")
        owners, members = [forest.tokens], [forest.tokens]
        counts = np.ones(len(forest.tokens), int)
        while len(owners[-1]):
            row, entry = below.entries(members[-1])
            owner = owners[-1][row]
            place = counts[owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)
            owners.append(owner[place < MOST_CONJUNCTS])
            members.append(below.values[entry[place < MOST_CONJUNCTS]])
            np.add.at(counts, owners[-1], 1)
        order = np.argsort(np.concatenate(owners), kind="stable")
        return Ragged(offsets_of(counts), np.concatenate(members)[order])

    def _phrases(self, *labels: str) -> Ragged:
        """The dependents with these labels and their conjuncts, with "who" as its antecedent."""
        own = self.forest.below(*labels)
        return followed(Ragged(own.offsets, self._antecedents[own.values]), self.conjuncts)

    @cached_property
    def _antecedents(self) -> Ints:
        forest, is_clause = self.forest, self.forest.deps.are("relcl")
        pronouns = np.flatnonzero(forest.lower.are(RELATIVE_PRONOUNS))
        found, clauses = forest.tokens.copy(), pronouns
        for _ in range(MOST_STEPS_TO_CLAUSE):
            clauses = forest.heads[clauses]
            is_found = is_clause[clauses]
            found[pronouns[is_found]] = forest.heads[clauses[is_found]]
            pronouns, clauses = pronouns[~is_found], clauses[~is_found]
        return found

    @property
    def _has_object_gap(self) -> Flags:
        """Whether this is a relative clause without a pronoun, as in "the cow the farmer sold"."""
        forest, antecedents = self.forest, self.forest.heads
        is_pronoun = forest.tags.test(lambda tag: tag.startswith("W"))
        before = offsets_of(is_pronoun | forest.lower.are(RELATIVE_PRONOUNS))
        has_pronoun = before[forest.tokens] > before[antecedents + 1]
        stranded = forest.has_child(forest.deps.are("prep") & ~forest.has_children)
        complete = forest.has("ccomp", "xcomp", "acomp", "attr")
        is_adverbial = forest.lower.are(ADVERBIAL_ANTECEDENTS)[antecedents]
        has_none = has_pronoun | stranded | complete | is_adverbial
        found: Flags = forest.deps.are("relcl") & forest.has("nsubj") & ~has_none
        return found

    @cached_property
    def _is_passive(self) -> Flags:
        forest = self.forest
        is_marked = forest.has("auxpass", "nsubjpass", "agent")
        is_bare = forest.tags.are("VBN") & ~forest.has("aux", "nsubj", "dobj") & ~is_marked
        clauses = forest.climbed(is_bare & forest.deps.are("conj"), MOST_CLAUSES_UP)
        found: Flags = (is_marked | (is_bare & forest.deps.are("acl")))[clauses]
        return found
