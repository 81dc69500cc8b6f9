"""Tells whether a model's folder is whole. It is quick, and needs no record of the download."""

import os
from collections.abc import Mapping
from pathlib import Path

SPACY_SIZES = {
    "attribute_ruler/patterns": 14_735,
    "config.cfg": 5_527,
    "lemmatizer/lookups/lookups.bin": 972_893,
    "meta.json": 10_106,
    "ner/cfg": 221,
    "ner/model": 6_154_601,
    "ner/moves": 1_064,
    "parser/cfg": 222,
    "parser/model": 319_909,
    "parser/moves": 1_571,
    "tagger/cfg": 615,
    "tagger/model": 19_829,
    "tok2vec/cfg": 4,
    "tok2vec/model": 6_269_370,
    "tokenizer": 77_066,
    "vocab/key2row": 1,
    "vocab/lookups.bin": 70_040,
    "vocab/strings.json": 1_103_983,
    "vocab/vectors": 128,
    "vocab/vectors.cfg": 22,
}
"""The files that the pipeline reads. spaCy would go on without some of them, and parse worse."""
PUBLISHED, TUNED = "model.onnx", "tuned.onnx"
"""The graph of a checkpoint as it is, and with Askwell's own fine-tuning."""
_GRAPH_END = b"\n\rcom.microsoft\x10\x01"
"""The last operator set that `onnx_graph` declares, which protobuf writes after all the weights."""


def has_files(folder: Path, sizes: Mapping[str, int]) -> bool:
    try:
        return all((folder / name).stat().st_size >= size for name, size in sizes.items())
    except OSError:
        return False


def has_graph(path: Path) -> bool:
    """A graph is built on this computer, and its size may vary with the libraries; its end does not."""
    try:
        with path.open("rb") as file:
            file.seek(-len(_GRAPH_END), os.SEEK_END)
            return file.read() == _GRAPH_END
    except OSError:
        return False
