"""Turns a BERT or RoBERTa checkpoint into an int8 ONNX graph of fused operators, with no PyTorch.

The graph reads one unpadded sequence. Activations are quantised as it runs, so a sequence in a batch
would score differently with different neighbours.
"""

import json
import re
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from tokenizers import Tokenizer

from askwell.learning.npz import unpack

# Seven bits: without VNNI, x86 adds two products in 16 bits, and eight would overflow.
WEIGHT_LIMIT = 63
FUSED = "com.microsoft"
# Any English will do: the channels that run high do so on every text.
CALIBRATION = (
    "When did the harbour reopen, and who paid for it?",
    "Storms closed the old harbour twice in the winter of 1921. The town council borrowed $40,000 from a bank in "
    "Glasgow, and engineers rebuilt the wall with granite (about 300 tons of it). Ships returned on 4 May 1923, "
    "although most fishermen, who had moved north, never came back.",
)


def convert(checkpoint: Path, target: Path, tuning: Path | None = None) -> None:
    """Write the graph of the folder's `model.safetensors`. Its one output depends on the checkpoint's head.

    `tuning` holds low-rank changes to its weights, and a new head, as `training/fine_tune.py` writes them.
    """
    stored = unpack(tuning) if tuning else {}
    changes = {re.sub(r"^(ro)?berta?\.", "", name): array.astype(np.float32) for name, array in stored.items()}
    onnx.save(_GraphBuilder(checkpoint, changes, _channel_peaks(checkpoint, changes)).model(), target)


def _channel_peaks(checkpoint: Path, changes: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """How high each channel runs after each normalisation."""
    builder = _GraphBuilder(checkpoint, changes, {})
    model = builder.model()
    del model.graph.output[:]
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in builder.normalised)
    tokens = Tokenizer.from_file(str(checkpoint / "tokenizer.json")).encode(*CALIBRATION)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    outputs = session.run(builder.normalised, {"ids": np.array([tokens.ids]), "types": np.array([tokens.type_ids])})
    return {name: np.abs(rows[0]).max(axis=0) for name, rows in zip(builder.normalised, outputs, strict=True)}


class _GraphBuilder:
    def __init__(self, checkpoint: Path, changes: dict[str, np.ndarray], peaks: dict[str, np.ndarray]) -> None:
        self.changes, self.peaks = changes, peaks
        self.normalised: list[str] = []
        self.config = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
        self.file = safe_open(checkpoint / "model.safetensors", "numpy")
        names = self.file.keys()
        self.names = {name.removeprefix(self.config["model_type"] + "."): name for name in names}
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
            hidden = self.exact_dense(self.op("Tanh", self.exact_dense(hidden, head[0])), head[1])
        elif "qa_outputs.weight" in self.names:
            hidden = self.exact_dense(hidden, "qa_outputs")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types")]
        output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def embeddings(self) -> str:
        words = self.op("Gather", self.weight("embeddings.word_embeddings.weight").astype(np.float16), "ids")
        # RoBERTa numbers positions from just after its padding id.
        first = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        table = self.weight("embeddings.position_embeddings.weight")[first:]
        positions = self.op("Slice", table, np.array([0]), self.op("Shape", "ids", start=1))
        types = self.op("Gather", self.weight("embeddings.token_type_embeddings.weight"), "types")
        words = self.op("Add", self.op("Cast", words, to=TensorProto.FLOAT), positions)
        return self.add_and_norm(words, types, "embeddings.LayerNorm")

    def layer(self, name: str, hidden: str, first_only: bool) -> str:
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        mixed = self.dense(hidden, *projections)
        parts = [f"{mixed}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [mixed], parts, axis=2))
        if first_only:  # A classifier reads only the first token, so the last layer skips the others.
            parts[0], hidden = (self.op("Gather", rows, np.array([0]), axis=1) for rows in (parts[0], hidden))
        attended = self.op("MultiHeadAttention", *parts, domain=FUSED, num_heads=self.config["num_attention_heads"])
        attended = self.dense(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_norm(attended, hidden, f"{name}.attention.output.LayerNorm")
        wide = self.op("Gelu", self.dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        # A few tokens fire a hundred times harder than the rest: give each token its own range.
        peaks = self.op("Max", self.op("ReduceMax", wide, axes=[2]), np.array(1, np.float32))
        narrow = self.dense(self.op("Div", wide, peaks), f"{name}.output.dense", bias=False)
        narrow = self.op("Add", self.op("Mul", narrow, peaks), self.weight(f"{name}.output.dense.bias"))
        return self.add_and_norm(narrow, hidden, f"{name}.output.LayerNorm")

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

    def add_and_norm(self, rows: str, residual: str, name: str) -> str:
        gain, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self.config["layer_norm_eps"]
        total = self.op("Add", rows, residual)
        self.normalised.append(self.op("LayerNormalization", total, gain, shift, epsilon=epsilon, output=name))
        return name

    def weight(self, name: str) -> np.ndarray:
        stored, layer = self.changes.get(name, self.file.get_tensor(self.names[name])), name.removesuffix(".weight")
        return (
            stored + self.changes[f"{layer}.up"] @ self.changes[f"{layer}.down"]
            if f"{layer}.up" in self.changes
            else stored
        )

    def op(self, kind: str, *inputs: str | np.ndarray, domain: str = "", output: str = "", **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], None, None, domain, None, **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name
