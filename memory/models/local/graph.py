"""A BERT, RoBERTa or XLM-R checkpoint as an ONNX graph, built without PyTorch.

The vocabulary, which is most of a multilingual model, is stored as int8 with a scale per row. An
embedder's arithmetic is fp32, since its vectors are stored. A reranker's is int8, which is twice as fast.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import ModelProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from memory.models.loading import Role
from memory.models.local.config import Architecture

_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_OPSET = 20  # The first with Gelu.
_ROWS_AT_ONCE = 8_192
_RUNTIME_OPS = "com.microsoft"
_LARGEST_WEIGHT = 64  # With all eight bits, a sum of two products overflows on processors with only AVX2.


def build_graph(weights: Path, architecture: Architecture, role: Role) -> ModelProto:
    """An embedder's graph gives a vector per token; any other's gives logits for each pair."""
    with safe_open(weights, framework="numpy") as checkpoint:
        bert = _Bert(checkpoint, architecture, in_int8=role == "reranker")
        states = bert.encode(*_INPUTS)
        output = states if role == "embedder" else bert.classify(states)
    graph = bert.model.graph
    graph.input.extend(
        helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in _INPUTS
    )
    graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
    return bert.model


class _Bert:
    """Each method appends nodes to the graph, and returns the name of their result."""

    def __init__(self, checkpoint: Any, architecture: Architecture, *, in_int8: bool) -> None:
        self.model = helper.make_model_gen_version(
            helper.make_graph([], "bert", [], []), opset_imports=[helper.make_opsetid("", _OPSET)]
        )
        self.model.opset_import.append(helper.make_opsetid(_RUNTIME_OPS, 1))
        self._in_int8 = in_int8
        self._checkpoint = checkpoint
        self._architecture = architecture
        # A checkpoint with a head puts the encoder's weights under a prefix.
        stored = checkpoint.keys()
        self._keys = {key.removeprefix("bert.").removeprefix("roberta."): key for key in stored}

    def encode(self, ids: str, mask: str, types: str) -> str:
        padding = self._op("Sub", self._constant(np.float32(1)), self._float(mask))
        penalty = self._op("Mul", padding, self._constant(np.finfo(np.float32).min))
        penalty = self._op("Unsqueeze", penalty, self._integers([1, 2]))
        states = self._embed(ids, types)
        for layer in range(self._architecture.num_hidden_layers):
            states = self._attend(states, penalty, f"encoder.layer.{layer}.attention")
            states = self._feed_forward(states, f"encoder.layer.{layer}")
        return states

    def classify(self, states: str) -> str:
        is_bert = self._architecture.model_type == "bert"
        dense, head = (
            ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        )
        first_token = self._op("Gather", states, self._integers(0), axis=1)
        return self._linear(self._op("Tanh", self._linear(first_token, dense)), head)

    def _embed(self, ids: str, types: str) -> str:
        length = self._op("Gather", self._op("Shape", ids), self._integers(1))
        positions = self._op("Range", self._integers(0), length, self._integers(1))
        positions = self._op("Add", positions, self._integers(self._architecture.first_position))
        # Only the rows looked up become floats, so the vocabulary stays int8 in memory too.
        rows, scales = self._quantised("embeddings.word_embeddings.weight")
        total = self._op("Mul", self._float(self._op("Gather", rows, ids)), self._op("Gather", scales, ids))
        for table, index in (("position", positions), ("token_type", types)):
            looked_up = self._op("Gather", self._exact(f"embeddings.{table}_embeddings.weight"), index)
            total = self._op("Add", total, looked_up)
        return self._normalise(total, "embeddings.LayerNorm")

    def _attend(self, states: str, penalty: str, layer: str) -> str:
        heads, width = self._architecture.num_attention_heads, self._architecture.hidden_size

        def per_head(projection: str, axes: list[int]) -> str:
            projected = self._linear(states, f"{layer}.self.{projection}")
            split = self._op("Reshape", projected, self._integers([0, 0, heads, width // heads]))
            return self._op("Transpose", split, perm=axes)

        scores = self._op("MatMul", per_head("query", [0, 2, 1, 3]), per_head("key", [0, 2, 3, 1]))
        scores = self._op("Mul", scores, self._constant(np.float32((width // heads) ** -0.5)))
        shares = self._op("Softmax", self._op("Add", scores, penalty), axis=-1)
        mixed = self._op("MatMul", shares, per_head("value", [0, 2, 1, 3]))
        mixed = self._op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self._residual(self._op("Reshape", mixed, self._integers([0, 0, width])), states, layer)

    def _feed_forward(self, states: str, layer: str) -> str:
        expanded = self._op("Gelu", self._linear(states, f"{layer}.intermediate.dense"))
        return self._residual(expanded, states, layer)

    def _residual(self, update: str, states: str, layer: str) -> str:
        total = self._op("Add", self._linear(update, f"{layer}.output.dense"), states)
        return self._normalise(total, f"{layer}.output.LayerNorm")

    def _linear(self, values: str, layer: str) -> str:
        stored = self._checkpoint.get_tensor(self._keys[f"{layer}.weight"]).astype(np.float32)
        if self._in_int8 and layer.startswith("encoder"):
            scales = np.abs(stored).max(axis=1).clip(min=1e-12) / _LARGEST_WEIGHT
            rounded = self._constant(np.rint(stored.T / scales).astype(np.int8))
            inputs = (values, rounded, self._constant(scales), "", self._exact(f"{layer}.bias"))
            return self._op("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME_OPS)
        # ONNX Runtime widens this once, on loading, so int8 would save no memory and would blur short texts.
        matrix = self._float(self._constant(stored.T.astype(np.float16)))
        return self._op("Add", self._op("MatMul", values, matrix), self._exact(f"{layer}.bias"))

    def _normalise(self, values: str, layer: str) -> str:
        scale, bias = self._exact(f"{layer}.weight"), self._exact(f"{layer}.bias")
        return self._op("LayerNormalization", values, scale, bias, epsilon=self._architecture.layer_norm_eps)

    def _float(self, values: str) -> str:
        return self._op("Cast", values, to=TensorProto.FLOAT)

    def _quantised(self, weight: str) -> tuple[str, str]:
        """Int8 rows and their scales, read in blocks because a multilingual vocabulary is 400 MB."""
        matrix = self._checkpoint.get_slice(self._keys[weight])
        height, width = matrix.get_shape()
        rows, scales = np.empty((height, width), np.int8), np.empty((height, 1), np.float32)
        for start in range(0, height, _ROWS_AT_ONCE):
            block = slice(start, min(start + _ROWS_AT_ONCE, height))
            values = matrix[block].astype(np.float32)
            scales[block] = np.abs(values).max(axis=1, keepdims=True).clip(min=1e-12) / 127
            rows[block] = np.rint(values / scales[block])
        return self._constant(rows), self._constant(scales)

    def _exact(self, weight: str) -> str:
        return self._constant(self._checkpoint.get_tensor(self._keys[weight]).astype(np.float32))

    def _integers(self, values: int | list[int]) -> str:
        return self._constant(np.array(values, dtype=np.int64))

    def _constant(self, values: ArrayLike) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.model.graph.node)}"
        self.model.graph.node.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
