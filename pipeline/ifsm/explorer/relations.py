"""A model's relations, worked out in the background: the first time, that takes a minute."""

from threading import Event, Lock, Thread
from typing import NamedTuple

from ifsm.base.errors import IfsmError
from ifsm.base.notices import warnings_to
from ifsm.model.links import RELATIONS, Link
from ifsm.model.model import Model
from ifsm.model.thesaurus.relations import SCOPES, Limits, Relations

# A page that asks about one term waits for at most this many others.
TERMS_AT_ONCE = 150
SECONDS_TO_WAIT = 2


class Suggestion(NamedTuple):
    keys: tuple[str, str]
    texts: tuple[str, str]
    link: Link


class Suggested:
    """What the model itself suggests, whatever a person has decided."""

    def __init__(self, model: Model) -> None:
        self._model = model.with_decisions(model.entries.decisions.with_rows([]))
        self.queue: list[Suggestion] = []
        """Synonyms first, and the surest of each relation first."""
        self.progress, self.fault = 0.0, ""
        self._done, self._started = Event(), Lock()

    def is_ready(self, seconds: float | None = SECONDS_TO_WAIT) -> bool:
        """Starts the work. Until the judge has answered once, it waits a little."""
        if self._started.acquire(blocking=False):
            Thread(target=self._work, daemon=True).start()
        self._done.wait(0 if self.progress and seconds else seconds)
        return self._done.is_set() and not self.fault

    def can_answer(self) -> bool:
        """Whether one term's relations can be had without a download."""
        return self.is_ready() or (self.progress > 0 and not self.fault)

    def evidence(self, link: Link) -> str:
        found = self._model.suggestions.around([link.term])
        stated = next((own for own in found if own.other == link.other), link)
        return self._model.suggestions.evidence(stated)

    def _work(self) -> None:
        try:
            with warnings_to(lambda _: None):
                self._find()
        except (IfsmError, OSError) as error:
            self.fault = str(error)
        finally:
            self._done.set()

    def _find(self) -> None:
        entries, suggestions = self._model.entries, self._model.suggestions
        terms = [number for number, _ in entries.key_terms("n")]
        terms += entries.other_words("n", None, False)
        for start in range(0, len(terms), TERMS_AT_ONCE):
            suggestions.around(terms[start : start + TERMS_AT_ONCE])
            self.progress = start and start / len(terms)
        scope = SCOPES["review"]._replace(has_evidence=False)
        network = Relations(entries, suggestions).network(scope, None, "n", Limits())
        for key, other, related in network.pairs():
            a, b = network.nodes[key], network.nodes[other]
            link = Link(a.number, b.number, related.relation, related.confidence)
            self.queue.append(Suggestion((key, other), (a.written, b.written), link))
        self.queue.sort(key=lambda own: (RELATIONS.index(own.link.relation), -own.link.confidence))
