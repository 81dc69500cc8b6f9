"""Remembers what the neural models said, so that training again takes minutes."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from askwell.answers.pipeline import Corpus
from askwell.language.models import neural


class Remembered:
    """Stands in for a reranker or a reader."""

    def __init__(self, path: Path, load: Callable[[], neural.Reranker | neural.Reader]) -> None:
        self._load = load
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS said (key PRIMARY KEY, value)")

    def scores(self, query: str, texts: Sequence[str]) -> np.ndarray:
        return np.array(
            [self._recall([query, text], lambda *pair: self._load().scores(pair[0], pair[1:]).item()) for text in texts]
        )

    def read(self, question: str, text: str) -> neural.ReaderLogits:
        parts = self._recall(
            [question, text], lambda *pair: [part.tolist() for part in astuple(self._load().read(*pair))]
        )
        return neural.ReaderLogits(*map(np.array, parts))

    def _recall(self, inputs: list[str], run: Callable):
        key = json.dumps(inputs)
        if found := self._db.execute("SELECT value FROM said WHERE key = ?", [key]).fetchone():
            return json.loads(found[0])
        value = run(*inputs)
        self._db.execute("INSERT OR IGNORE INTO said VALUES (?, ?)", [key, json.dumps(value)])
        return value


def remembering(sources: Corpus, folder: Path) -> Corpus:
    """Also without the graph, so that the models learn to do without one."""
    models = {
        name: Remembered(folder / f"{name}.sqlite", getattr(neural, name))
        for name in ("reranker", "reader", "large_reader")
    }
    return replace(sources, knowledge=None, **{name: (lambda model=model: model) for name, model in models.items()})
