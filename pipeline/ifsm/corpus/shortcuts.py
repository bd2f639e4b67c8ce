"""Work that parsing can be spared without a change to its results."""

from typing import Any

import numpy as np

# spaCy works these out for each new word, whether or not the model reads them.
COSTLY_FLAGS = (
    *("LIKE_NUM", "LIKE_URL", "LIKE_EMAIL", "IS_STOP", "IS_ASCII", "IS_CURRENCY"),
    *("IS_BRACKET", "IS_QUOTE", "IS_LEFT_PUNCT", "IS_RIGHT_PUNCT"),
)
# How the layers of an embedding without word vectors begin.
HASH_EMBEDDING = ("extract_features", "list2ragged", "with_array", "with_array", "ragged2list")


def drop_unread_flags(nlp: Any) -> None:
    settings = nlp.config.to_str().upper()
    for flag in COSTLY_FLAGS:
        if flag not in settings:
            nlp.vocab.lex_attr_getters.pop(nlp.vocab.strings[flag], None)


def embed_each_word_once(nlp: Any) -> None:
    """A token's embedding ignores its context, so a batch needs only one for each distinct word."""
    from thinc.api import Model, with_array

    for _, component in nlp.pipeline:
        for node in list(component.model.walk()) if getattr(component, "model", None) else ():
            if tuple(layer.name.partition("(")[0] for layer in node.layers) == HASH_EMBEDDING:
                inner = [layer.layers[0] for layer in node.layers[2:4]]
                node.layers[2:4] = [with_array(Model("distinct", _on_distinct_rows, layers=inner))]


def _on_distinct_rows(model: Any, features: Any, is_train: bool) -> tuple[Any, None]:
    rows = np.ascontiguousarray(features).view(f"V{features.itemsize * features.shape[1]}")
    _, first, place = np.unique(rows.ravel(), return_index=True, return_inverse=True)
    vectors = features[first]
    for layer in model.layers:
        vectors = layer.predict(vectors)
    return vectors[place], None
