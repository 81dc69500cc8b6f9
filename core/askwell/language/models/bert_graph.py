"""A BERT or RoBERTa checkpoint as an int8 ONNX graph of fused operators.

The graph reads one unpadded sequence. Activations are quantised as it runs, so a sequence in a batch
would score differently with different neighbours.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

# Seven bits: without VNNI, x86 adds two products in 16 bits, and eight would overflow.
WEIGHT_LIMIT = 63
FUSED = "com.microsoft"


class BertGraph:
    PROJECTIONS = ("query", "key", "value")

    def __init__(
        self, checkpoint: Path, config: dict[str, Any], changes: dict[str, np.ndarray], peaks: dict[str, np.ndarray]
    ) -> None:
        self.config, self.changes, self.peaks = config, changes, peaks
        self.normalised: list[str] = []
        self.file = safe_open(checkpoint / "model.safetensors", "numpy")
        names = self.file.keys()
        self.names = {name.removeprefix(config["model_type"].removesuffix("-v2") + "."): name for name in names}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        head = (
            ("classifier.dense", "classifier.out_proj")
            if "classifier.dense.weight" in self.names
            else ("pooler.dense", "classifier")
        )
        classifies = f"{head[1]}.weight" in self.names
        last = self.config["num_hidden_layers"] - 1
        hidden = self.embeddings()
        for number in range(last + 1):
            hidden = self.layer(f"encoder.layer.{number}", hidden, first_only=classifies and number == last)
        if classifies:
            hidden = self.exact_dense(self.pooled(self.exact_dense(hidden, head[0])), head[1])
        elif "qa_outputs.weight" in self.names:
            hidden = self.exact_dense(hidden, "qa_outputs")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types")]
        output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def pooled(self, first: str) -> str:
        return self.op("Tanh", first)

    def words(self) -> str:
        table = self.file.get_tensor(self.names["embeddings.word_embeddings.weight"])
        return self.op("Cast", self.op("Gather", table.astype(np.float16), "ids"), to=TensorProto.FLOAT)

    def embeddings(self) -> str:
        # RoBERTa numbers positions from just after its padding id.
        first = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        table = self.weight("embeddings.position_embeddings.weight")[first:]
        positions = self.op("Slice", table, np.array([0]), self.op("Shape", "ids", start=1))
        types = self.op("Gather", self.weight("embeddings.token_type_embeddings.weight"), "types")
        return self.norm(self.op("Add", self.op("Add", self.words(), positions), types), "embeddings.LayerNorm")

    def attention(self, name: str, queries: str, keys: str, values: str) -> str:
        heads = self.config["num_attention_heads"]
        return self.op("MultiHeadAttention", queries, keys, values, domain=FUSED, num_heads=heads)

    def layer(self, name: str, hidden: str, first_only: bool) -> str:
        mixed = self.dense(hidden, *(f"{name}.attention.self.{part}" for part in self.PROJECTIONS))
        parts = [f"{mixed}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [mixed], parts, axis=2))
        if first_only:  # A classifier reads only the first token, so the last layer skips the others.
            parts[0], hidden = (self.op("Gather", rows, np.array([0]), axis=1) for rows in (parts[0], hidden))
        attended = self.attention(f"{name}.attention.self", *parts)
        attended = self.dense(attended, f"{name}.attention.output.dense")
        hidden = self.norm(self.op("Add", attended, hidden), f"{name}.attention.output.LayerNorm")
        wide = self.op("Gelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self.norm(
            self.op("Add", self.narrowed(wide, f"{name}.output.dense"), hidden), f"{name}.output.LayerNorm"
        )

    def narrowed(self, wide: str, name: str) -> str:
        # A few tokens fire a hundred times harder than the rest: give each token its own range.
        peaks = self.op("Max", self.op("ReduceMax", wide, axes=[2]), np.array(1, np.float32))
        narrow = self.dense(self.op("Div", wide, peaks), name, bias=False)
        return self.op("Add", self.op("Mul", narrow, peaks), self.weight(f"{name}.bias"))

    def dense(self, rows: str, *names: str, bias: bool = True) -> str:
        weights = np.concatenate([self.weight(f"{name}.weight") for name in names]).T
        biases = np.concatenate([self.weight(f"{name}.bias") for name in names])
        if rows in self.peaks:  # SmoothQuant: a few loud channels would use up the range, so the weights take half.
            damping = np.sqrt(np.maximum(self.peaks[rows] / np.median(self.peaks[rows]), 1))
            rows, weights = self.op("Mul", rows, 1 / damping), weights * damping[:, None]
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-8) / WEIGHT_LIMIT
        rounded = np.round(weights / scales).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", rows, rounded, scales, "", biases if bias else "", domain=FUSED)

    def exact_dense(self, rows: str, name: str) -> str:
        return self.op("Add", self.op("MatMul", rows, self.weight(f"{name}.weight").T), self.weight(f"{name}.bias"))

    def norm(self, rows: str, name: str) -> str:
        gain, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self.config["layer_norm_eps"]
        self.normalised.append(self.op("LayerNormalization", rows, gain, shift, epsilon=epsilon, output=name))
        return name

    def weight(self, name: str) -> np.ndarray:
        stored = self.changes.get(name, self.file.get_tensor(self.names[name])).astype(np.float32, copy=False)
        up, down = (self.changes.get(name.replace(".weight", part)) for part in (".up", ".down"))
        return stored + up @ down if name.endswith(".weight") and up is not None else stored

    def op(self, kind: str, *inputs: str | np.ndarray, domain: str = "", output: str = "", **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], None, None, domain, None, **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name
