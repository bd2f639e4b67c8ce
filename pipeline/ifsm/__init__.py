"""How similar two words, concepts or collections are, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ifsm.errors import DataError as DataError
from ifsm.errors import IfsmError as IfsmError
from ifsm.errors import InputError as InputError
from ifsm.errors import InputWarning as InputWarning
from ifsm.errors import RunError as RunError
from ifsm.errors import UnknownTermError as UnknownTermError

if TYPE_CHECKING:
    from ifsm.collections.agreement import top_k_distance as top_k_distance
    from ifsm.collections.agreement import window_distance as window_distance
    from ifsm.collections.bag import Bag as Bag
    from ifsm.collections.columns import Columns as Columns
    from ifsm.collections.comparer import Comparer as Comparer
    from ifsm.collections.index import CollectionIndex as CollectionIndex
    from ifsm.collections.readers import read_collections as read_collections
    from ifsm.collections.readers import read_weights as read_weights
    from ifsm.collections.wordnet import wordnet_hierarchy as wordnet_hierarchy
    from ifsm.corpus.extraction import extract_triples as extract_triples
    from ifsm.corpus.triples import Triple as Triple
    from ifsm.documents.bags import document_bags as document_bags
    from ifsm.documents.comparer import DocumentComparer as DocumentComparer
    from ifsm.documents.comparer import DocumentIndex as DocumentIndex
    from ifsm.documents.readers import read_documents as read_documents
    from ifsm.experiments.evaluation import evaluate as evaluate
    from ifsm.experiments.runner import experiment as experiment
    from ifsm.hierarchy.hierarchy import Hierarchy as Hierarchy
    from ifsm.model.explanations import Explanation as Explanation
    from ifsm.model.model import Model as Model
    from ifsm.model.model import load as load
    from ifsm.runs.runner import run as run

# Each name is imported on first use, so that a query does not pay for spaCy or Polars.
_MODULE_OF: dict[str, str] = {
    "evaluate": "ifsm.experiments.evaluation",
    "experiment": "ifsm.experiments.runner",
    "Triple": "ifsm.corpus.triples",
    "extract_triples": "ifsm.corpus.extraction",
    "Model": "ifsm.model.model",
    "load": "ifsm.model.model",
    "run": "ifsm.runs.runner",
    "Explanation": "ifsm.model.explanations",
    "Bag": "ifsm.collections.bag",
    "CollectionIndex": "ifsm.collections.index",
    "Columns": "ifsm.collections.columns",
    "Comparer": "ifsm.collections.comparer",
    "Hierarchy": "ifsm.hierarchy.hierarchy",
    "read_collections": "ifsm.collections.readers",
    "read_weights": "ifsm.collections.readers",
    "wordnet_hierarchy": "ifsm.collections.wordnet",
    "document_bags": "ifsm.documents.bags",
    "DocumentComparer": "ifsm.documents.comparer",
    "DocumentIndex": "ifsm.documents.comparer",
    "read_documents": "ifsm.documents.readers",
    "top_k_distance": "ifsm.collections.agreement",
    "window_distance": "ifsm.collections.agreement",
}

__all__ = ["DataError", "IfsmError", "InputError", "InputWarning", "RunError", "UnknownTermError"]
__all__ += _MODULE_OF


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ifsm' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
