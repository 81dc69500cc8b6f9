"""Turns a checkpoint into an int8 ONNX graph, with no PyTorch."""

import json
import re
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper
from tokenizers import Tokenizer

from askwell.language.models.bert_graph import BertGraph
from askwell.language.models.deberta_graph import DebertaGraph
from askwell.learning.npz import unpack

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
    changes = {re.sub(r"^(ro|de)?berta?\.", "", name): array.astype(np.float32) for name, array in stored.items()}
    onnx.save(_builder(checkpoint, changes, _channel_peaks(checkpoint, changes)).model(), target)


def _builder(checkpoint: Path, changes: dict[str, np.ndarray], peaks: dict[str, np.ndarray]) -> BertGraph:
    config = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
    return (DebertaGraph if config["model_type"] == "deberta-v2" else BertGraph)(checkpoint, config, changes, peaks)


def _channel_peaks(checkpoint: Path, changes: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """How high each channel runs after each normalisation."""
    builder = _builder(checkpoint, changes, {})
    model = builder.model()
    del model.graph.output[:]
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in builder.normalised)
    tokens = Tokenizer.from_file(str(checkpoint / "tokenizer.json")).encode(*CALIBRATION)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    outputs = session.run(builder.normalised, {"ids": np.array([tokens.ids]), "types": np.array([tokens.type_ids])})
    return {name: np.abs(rows[0]).max(axis=0) for name, rows in zip(builder.normalised, outputs, strict=True)}
