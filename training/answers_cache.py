"""Remembers what the neural models said, so that training again takes minutes."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from askwell.answers.corpus import Corpus
from askwell.language.models import neural


class Remembered:
    """Stands in for a reranker, a reader or the judge. Delete its file when the model changes."""

    def __init__(self, path: Path, load: Callable[[], neural.Reranker | neural.Reader]) -> None:
        self._load = load
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        self._db.execute("CREATE TABLE IF NOT EXISTS said (key PRIMARY KEY, value)")

    def scores(self, query: str, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in texts if self._stored([query, text]) is None]
        fresh = dict(zip(new, self._load().scores(query, new).tolist(), strict=True)) if new else {}
        return np.array([self._recall([query, text], lambda _, text: fresh[text]) for text in texts])

    def judge(self, question: str, text: str) -> np.ndarray:
        return np.array(self._recall([question, text], lambda *pair: self._load().judge(*pair).tolist()))

    def read(self, question: str, text: str) -> neural.ReaderLogits:
        parts = self._recall(
            [question, text], lambda *pair: [part.tolist() for part in astuple(self._load().read(*pair))]
        )
        return neural.ReaderLogits(*map(np.array, parts))

    def _stored(self, inputs: list[str]):
        found = self._db.execute("SELECT value FROM said WHERE key = ?", [json.dumps(inputs)]).fetchone()
        return found and json.loads(found[0])

    def _recall(self, inputs: list[str], run: Callable):
        if (stored := self._stored(inputs)) is not None:
            return stored
        value = run(*inputs)
        self._db.execute("INSERT OR IGNORE INTO said VALUES (?, ?)", [json.dumps(inputs), json.dumps(value)])
        return value


def remembering(sources: Corpus, folder: Path) -> Corpus:
    """Also without the graph, so that the models learn to do without one."""
    models = {
        name: Remembered(folder / f"{name}.sqlite", getattr(neural, name))
        for name in ("reranker", "passage_reranker", "reader", "large_reader", "judge")
    }
    return replace(sources, knowledge=None, **{name: (lambda model=model: model) for name, model in models.items()})
