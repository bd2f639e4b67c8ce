"""A DeBERTa-v3 classifier as an ONNX graph in 8 bits, written from its publisher's weights.

It takes the `embeddings` of texts of one length, so it needs no mask. `offsets` are the rows of the
table of relative positions that this length needs. For pieces i and j, `by_query` and `by_key` pick
offset i - j of piece i and of piece j from a flattened table of pieces by offsets.

It gives each text's logits, and after them the mean of its states before the last layer.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

WORDS = "deberta.embeddings.word_embeddings.weight"
RUNTIME = "com.microsoft"

Array = NDArray[Any]


def classifier(weights: dict[str, Array], config: dict[str, Any], most_pieces: int) -> ModelProto:
    graph, layers = _Graph(weights, config, most_pieces), config["num_hidden_layers"]
    states = graph.norm("deberta.embeddings.LayerNorm", "embeddings")
    for number in range(layers - 1):
        states = graph.layer(f"deberta.encoder.layer.{number}", states, last=False)
    mean = graph.add("ReduceMean", states, np.array([1]), keepdims=0)
    states = graph.layer(f"deberta.encoder.layer.{layers - 1}", states, last=True)
    pooled = graph.add("Gelu", graph.dense("pooler.dense", states))
    logits = graph.add("MatMul", pooled, weights["classifier.weight"].T)
    logits = graph.add("Flatten", graph.add("Add", logits, weights["classifier.bias"]))
    value = helper.make_tensor_value_info
    inputs = [
        value("embeddings", TensorProto.FLOAT, ["texts", "pieces", config["hidden_size"]]),
        value("offsets", TensorProto.INT64, ["offsets"]),
        *(value(name, TensorProto.INT64, ["pieces", "pieces"]) for name in ("by_query", "by_key")),
    ]
    answers = graph.add("Concat", logits, mean, axis=1)
    outputs = [value(answers, TensorProto.FLOAT, ["texts", "numbers"])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "deberta", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)],
        ir_version=9,
    )


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: dict[str, Array], config: dict[str, Any], most_pieces: int) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.weights, self.epsilon = weights, config["layer_norm_eps"]
        self.heads = config["num_attention_heads"]
        # Offsets of up to half the buckets each have a row to themselves.
        zero = config["position_buckets"]
        table = weights["deberta.encoder.rel_embeddings.weight"]
        near = (table - table.mean(1, keepdims=True))[zero - most_pieces : zero + most_pieces]
        gain, bias = self.parameters("deberta.encoder.LayerNorm")
        self.positions = near / np.sqrt(near.var(1, keepdims=True) + self.epsilon) * gain + bias

    def parameters(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [own if isinstance(own, str) else self.constant(own) for own in inputs]
        result = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, name: str, states: str) -> str:
        return self.add("LayerNormalization", states, *self.parameters(name), epsilon=self.epsilon)

    def dense(self, name: str, states: str) -> str:
        """Each piece is scaled to 8 bits by itself, so the texts beside it have no effect."""
        weight, bias = self.parameters(name)
        # AVX2 adds two neighbouring products in 16 bits, so the weights' sum must fit in 8 too.
        sums = weight[:, ::2] + weight[:, 1::2]
        scales = np.abs(np.hstack([weight, sums])).max(axis=1).clip(min=1e-12) / 127
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        largest = self.add("ReduceMax", self.add("Abs", states), np.array([-1]))
        levels = self.add("QuantizeLinear", self.add("Div", states, largest), step, zero)
        inputs = levels, (weight.T / scales).round().astype(np.int8), step, scales, zero
        product = self.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME)
        return self.add("Add", self.add("Mul", product, largest), bias)

    def layer(self, name: str, states: str, last: bool) -> str:
        parts = [states, "by_query", "by_key"]
        if last:  # Only the first piece is classified.
            parts = [self.add("Gather", own, np.array([0]), axis=-2) for own in parts]
        attended = self.attention(f"{name}.attention.self", states, *parts)
        states = self.residual(f"{name}.attention.output", attended, parts[0])
        inner = self.add("Gelu", self.dense(f"{name}.intermediate.dense", states))
        return self.residual(f"{name}.output", inner, states)

    def residual(self, name: str, inner: str, states: str) -> str:
        total = self.add("Add", self.dense(f"{name}.dense", inner), states)
        return self.norm(f"{name}.LayerNorm", total)

    def attention(self, name: str, states: str, wanted: str, by_query: str, by_key: str) -> str:
        """No product in floats spans texts: its rounding would vary, and 8 bits magnify that."""

        def content(part: str, source: str) -> str:
            projected = self.dense(f"{name}.{part}_proj", source)
            split = self.add("Reshape", projected, np.array([0, 0, self.heads, -1]))
            return self.add("Transpose", split, perm=[0, 2, 1, 3])

        def with_position(pieces: str, part: str, picks: str) -> str:
            weight, bias = self.parameters(f"{name}.{part}_proj")
            table = np.stack(np.split((self.positions @ weight.T + bias).T, self.heads))
            scores = self.add("MatMul", pieces, self.add("Gather", table, "offsets", axis=2))
            return self.add("Gather", self.add("Reshape", scores, flat), picks, axis=2)

        query, key, flat = content("query", wanted), content("key", states), np.array([0, 0, -1])
        terms = (
            self.add("MatMul", query, self.add("Transpose", key, perm=[0, 1, 3, 2])),
            with_position(query, "key", by_query),
            with_position(key, "query", by_key),
        )
        scale = np.array((len(terms) * self.positions.shape[1] / self.heads) ** -0.5, np.float32)
        shares = self.add("Softmax", self.add("Mul", self.add("Sum", *terms), scale))
        mixed = self.add("MatMul", shares, content("value", states))
        return self.add("Reshape", self.add("Transpose", mixed, perm=[0, 2, 1, 3]), flat)
