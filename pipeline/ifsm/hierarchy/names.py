"""A DAG whose nodes have names, and the look-up from what a user calls a node to its id."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from ifsm.base.arrays import Floats, Strings
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.files.rows import as_name
from ifsm.hierarchy.dag import ROOT, Dag
from ifsm.hierarchy.values import folded
from ifsm.hierarchy.wording import Wording

Texts = Sequence[str] | Strings
PATH_SEPARATORS = (">", "/")
MOST_NAMES_SHOWN = 5


class NamedDag:
    def __init__(
        self,
        dag: Dag,
        names: Texts,
        labels: Texts | None = None,
        aliases: Mapping[str, int] | None = None,
        depths: Floats | None = None,
        wording: Wording | None = None,
    ) -> None:
        """Wrap a `Dag` without copying it.

        names: a distinct one for each node; "" for an unnamed root.
        labels: what people call each node; they may repeat.
        aliases: more names for nodes, such as retired ids.
        depths: each node's distance from the root, where edges have weights.
        wording: the nodes' synonyms and definitions.
        """
        self.dag, self.names = dag, names
        self.labels = names if labels is None else labels
        self.depths: Floats = dag.depth.astype(float) if depths is None else depths
        self.aliases, self.wording = aliases or {}, wording or Wording()
        self.lookup = Names(dag, names, self.labels, self.aliases, self.wording.synonyms)

    def __len__(self) -> int:
        """The number of nodes, the root included."""
        return len(self.dag)

    def __contains__(self, element: object) -> bool:
        return bool(self.lookup.find(element))

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self):,} nodes, {self.dag.depth.max()} levels below the root>"

    def synonyms(self, element: object) -> list[str]:
        """What else the file calls a node, beside its label.

        >>> import polars
        >>> rows = {"id": ["bebop"], "parent": ["jazz"], "synonyms": ["bop"]}
        >>> list(ifsm.Hierarchy.read(polars.DataFrame(rows)).synonyms("bebop"))
        ['bop']
        """
        return list(self.wording.synonyms.get(self.node(element), ()))

    def definition(self, element: object) -> str:
        """A node's definition, or "" if the file gives none.

        >>> import polars
        >>> rows = {"id": ["bebop"], "parent": ["jazz"], "definition": ["fast jazz"]}
        >>> ifsm.Hierarchy.read(polars.DataFrame(rows)).definition("bebop")
        'fast jazz'
        """
        return self.wording.definitions.get(self.node(element), "")

    def node(self, element: object) -> int:
        """The id of the node with this name, alias, label, synonym or path.

        >>> tree = ifsm.Hierarchy.from_paths(["jazz/bebop", "jazz/swing"])
        >>> tree.node("bebop") == tree.node("jazz/bebop")
        True
        """
        nodes = self.lookup.find(element)
        if len(nodes) == 1:
            return nodes[0]
        if nodes:
            shown = " or ".join(repr(self.names[node]) for node in nodes[:MOST_NAMES_SHOWN])
            raise InputError(
                f"{element!r} is ambiguous: {len(nodes)} nodes have that label. "
                f"Give one in full, such as {shown}."
            )
        raise UnknownTermError(
            f"{element!r} is not in the hierarchy.{self.lookup.suggestion(element)} To leave out "
            'such elements, use --unknown skip (unknown="skip" in Python).'
        )


class Names:
    """A node answers to its name, an alias, its label, a synonym or a path that ends in it.

    The exact name or alias is tried first. The rest ignore letter case and spacing.
    """

    has_every_word = False
    """Whether a table's ids and headers are likely to be the names of nodes too."""

    def __init__(
        self,
        dag: Dag,
        names: Texts,
        labels: Texts,
        aliases: Mapping[str, int],
        synonyms: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        self._synonyms = synonyms or {}
        self._dag, self._names, self._labels, self._aliases = dag, names, labels, aliases
        self._spellings: dict[str, Sequence[int]] = {}

    def find(self, element: object) -> Sequence[int]:
        """Every node that `element` could mean."""
        if isinstance(element, tuple | list):
            return self._find_path([as_name(step) for step in element])
        text = as_name(element)
        if not text:
            return ()
        if (node := self._exact.get(text)) is not None:
            return (node,)
        if found := self._spellings.get(text) or self._find_spelling(text):
            self._spellings[text] = found
        return found

    def _find_spelling(self, text: str) -> Sequence[int]:
        key = folded(text)
        if nodes := self._by_name.get(key) or self._by_label.get(key):
            return [node for node in nodes if self._labels[node] == text] or nodes
        if nodes := self._by_synonym.get(key):
            return [node for node in nodes if text in self._synonyms[node]] or nodes
        for separator in PATH_SEPARATORS:
            if separator in text and (found := self._find_path(text.split(separator))):
                return found
        return ()

    def may_precede_comma(self, text: str) -> bool:
        return not self.has_every_word and folded(text) in self._before_commas

    @cached_property
    def _before_commas(self) -> set[str]:
        texts = chain(self._names, self._labels, *self._synonyms.values())
        return {folded(text.partition(",")[0]) for text in texts if "," in text}

    def suggestion(self, element: object) -> str:
        text = as_name(element)
        known = dict.fromkeys(filter(None, [*self._names, *self._labels]))
        last_step = text.replace(">", "/").rpartition("/")[2].strip()
        return did_you_mean(last_step, known) or did_you_mean(text, known)

    def _find_path(self, steps: list[str]) -> list[int]:
        """The nodes that these steps lead to: from the top if possible, else from anywhere."""
        while steps and not steps[-1].strip():
            steps.pop()
        if not steps:
            return []
        *above, last = map(folded, steps)
        ends = dict.fromkeys([*self._by_name.get(last, ()), *self._by_label.get(last, ())])
        # Each end, with the node that the walk up from it has reached.
        walks = {(end, end) for end in ends}
        for step in reversed(above):
            walks = {
                (end, parent)
                for end, node in walks
                for parent in self._parents[node]
                if step in self._keys[parent]
            }
        from_top = {end for end, node in walks if node == ROOT or ROOT in self._parents[node]}
        found = sorted(from_top or {end for end, _ in walks})
        return [node for node in found if self._labels[node] == steps[-1].strip()] or found

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {**self._aliases, **{name: node for node, name in enumerate(self._names)}}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _grouped(self._exact.items())

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        return _grouped((label, node) for node, label in enumerate(self._labels))

    @cached_property
    def _by_synonym(self) -> dict[str, list[int]]:
        return _grouped((text, node) for node, texts in self._synonyms.items() for text in texts)

    @cached_property
    def _keys(self) -> list[tuple[str, str]]:
        return list(zip(map(folded, self._names), map(folded, self._labels), strict=True))

    @cached_property
    def _parents(self) -> list[list[int]]:
        return self._dag.parents.tolist()


def _grouped(spellings: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    nodes: dict[str, dict[int, None]] = {}
    for text, node in spellings:
        nodes.setdefault(folded(text), {})[node] = None
    return {key: list(group) for key, group in nodes.items()}
