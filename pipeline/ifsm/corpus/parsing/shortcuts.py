"""Work that parsing can be spared. Only the rounding of its sums differs from spaCy's."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

# spaCy works these out for each new word, whether or not the model reads them.
COSTLY_FLAGS = (
    *("LIKE_NUM", "LIKE_URL", "LIKE_EMAIL", "IS_STOP", "IS_ASCII", "IS_CURRENCY"),
    *("IS_BRACKET", "IS_QUOTE", "IS_LEFT_PUNCT", "IS_RIGHT_PUNCT"),
)
# How the layers of an embedding without word vectors begin.
HASH_EMBEDDING = ("extract_features", "list2ragged", "with_array", "with_array", "ragged2list")
# What thinc's layer norm adds to a variance.
LEAST_VARIANCE = 1e-8


def drop_unread_flags(nlp: Any) -> None:
    settings = nlp.config.to_str().upper()
    for flag in COSTLY_FLAGS:
        if flag not in settings:
            nlp.vocab.lex_attr_getters.pop(nlp.vocab.strings[flag], None)


def embed_each_word_once(nlp: Any) -> None:
    """A token's embedding ignores its context, so a batch needs only one for each distinct word."""
    from thinc.api import Model, with_array

    for node in _layers_of(nlp):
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


def remember_words(nlp: Any, most: int) -> None:
    """spaCy's tokenizer would keep only the first 10,000 words, and split all others anew."""
    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = most


def predict_without_gradients(nlp: Any) -> None:
    """Maxout and layer norm take half of parsing, and ONNX Runtime runs them twice as fast."""
    from thinc.api import Model

    for node in _layers_of(nlp):
        if tuple(layer.name for layer in node.layers) == ("maxout", "layernorm"):
            attrs = {"session": _normalised_maxout(*node.layers)}
            node.layers[:] = [Model("normalised maxout", _run_session, attrs=attrs)]


def _normalised_maxout(maxout: Any, norm: Any) -> Any:
    import onnxruntime
    from onnx import numpy_helper, parser

    width, count, inputs = maxout.get_param("W").shape
    arrays = {"gain": norm.get_param("G"), "shift": norm.get_param("b")}
    for n in range(count):
        arrays |= {f"w{n}": maxout.get_param("W")[:, n].T, f"b{n}": maxout.get_param("b")[:, n]}
    graph = parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        maxout (float[n, {inputs}] x) => (float[n, {width}] y) {{
            {" ".join(f"piece{n} = Gemm(x, w{n}, b{n})" for n in range(count))}
            best = Max({", ".join(f"piece{n}" for n in range(count))})
            y = LayerNormalization<epsilon = {LEAST_VARIANCE:.10f}>(best, gain, shift)
        }}""")
    graph.graph.initializer.extend(numpy_helper.from_array(a, name) for name, a in arrays.items())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The workers share out the cores.
    return onnxruntime.InferenceSession(
        graph.SerializeToString(), options, ["CPUExecutionProvider"]
    )


def _run_session(model: Any, vectors: Any, is_train: bool) -> tuple[Any, None]:
    return model.attrs["session"].run(None, {"x": vectors})[0], None


def annotator(component: Any) -> Callable[[list[Any]], Iterable[Any]]:
    """What runs a pipeline's component on a batch of docs."""
    from spacy.pipeline import DependencyParser

    if type(component) is DependencyParser and component.cfg["beam_width"] == 1:
        attrs = component.model.attrs
        if attrs.get("has_upper") and not attrs.get("unseen_classes"):
            upper = component.model.get_ref("upper")
            weights = np.ascontiguousarray(upper.get_param("W").T)
            return partial(_parse_greedily, component, weights, upper.get_param("b"))
    if hasattr(component, "pipe"):
        return lambda docs: component.pipe(docs, batch_size=len(docs))
    return partial(map, component)


def _parse_greedily(parser: Any, weights: Any, bias: Any, docs: list[Any]) -> list[Any]:
    """spaCy's own loop frees the GIL, then spends half its time taking it to look for errors."""
    states = parser.moves.init_batch(docs)
    if unfinished := [state for state in states if not state.is_final()]:
        step = parser.model.predict(docs)
        while unfinished:
            scores = step.state2vec.predict(step.get_token_ids(unfinished)) @ weights
            scores += bias
            unfinished = parser.transition_states(unfinished, scores)
        step.clear_memory()
    parser.set_annotations(docs, states)
    return docs


def _layers_of(nlp: Any) -> list[Any]:
    models = (getattr(component, "model", None) for _, component in nlp.pipeline)
    return [node for model in models if model for node in model.walk()]
