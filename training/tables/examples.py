"""Questions over tables with their answers, and each one's candidates as arrays."""

import csv
import io
import math
import pickle
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.answers.tables.execution import Result
from askwell.answers.tables.finding import Found, can_be_queried, tables_for
from askwell.answers.tables.frame import frames_of
from askwell.answers.tables.parsing.candidates import Candidates
from askwell.answers.tables.parsing.ranker import Encoded
from askwell.answers.tables.parsing.wording import Wording
from askwell.documents.readers.records import read_delimited
from askwell.documents.readers.source import Source
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.questions.analysis import Analysis
from askwell.questions.analyzer import Analyzer
from training.questions_data import real_questions, records
from training.real_data import answers_it, scorer

HELD_OUT = 0.12
"""The share of the tables whose questions fit the confidence, and not the ranking."""
_SUPERSCRIPT = re.compile("[²³¹⁰-₉①-⓿]")
"""The scorer takes one for a number, and then cannot read it."""


@dataclass(frozen=True)
class Example:
    question: dict
    """As `score_real.py` takes it."""
    found: Found | None
    group: str
    """Examples of one group are all held out, or none is."""

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.group.encode()) % 1000 < 1000 * HELD_OUT


@dataclass(frozen=True)
class Choice:
    """An example as the trainer sees it."""

    collection: str
    kind: str
    is_held_out: bool
    encoded: Encoded
    right: np.ndarray
    """Which candidates give the answer. If none does, it is right to give none."""
    answers: np.ndarray
    """A number for each candidate's text, which is 0 if it has none."""


def table_of(name: str, rows: Iterable[Sequence[object]]) -> Found | None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return _read(name, text.getvalue().encode())


def _read(name: str, data: bytes) -> Found | None:
    """The largest table of a CSV file."""
    *_, document = read_delimited(Source(Path(name), data))
    found = [Found(document, number) for number in range(1, len(getattr(document, "grids", ())) + 1)]
    return max((one for one in found if can_be_queried(one.table)), key=lambda one: len(one.table), default=None)


def public(data: Path, name: str) -> Iterator[Example]:
    folder = data / "real" / name
    grids = (
        {one["document"]: one["rows"] for one in records(path)}
        if (path := folder / "tune-tables.jsonl.gz").exists()
        else {}
    )

    @lru_cache(1)
    def table(document: str) -> Found | None:
        return (
            table_of(document, grids[document])
            if grids
            else _read(document, (folder / "files" / document).read_bytes())
        )

    for question in sorted(real_questions(data, name), key=lambda one: one["document"]):
        yield Example(question, table(question["document"]), question["document"])


class Encoder:
    """Numbers the features as it meets them. The questions' readings are kept in the work folder."""

    def __init__(self, data: Path, work: Path) -> None:
        self._rules, self._path = scorer(data), work / "table-questions.pickle"
        self._analyses: dict[str, Analysis] = pickle.loads(self._path.read_bytes()) if self._path.exists() else {}
        self._words = lru_cache(1 << 16)(self._rules.words)
        self.numbers: dict[str, int] = {}

    def save(self) -> None:
        self._path.write_bytes(pickle.dumps(self._analyses))

    def candidates(self, example: Example) -> Candidates:
        text = example.question["question"]
        if text not in self._analyses:
            self._analyses[text] = replace(Analyzer.shipped().analyze(text), clues=(), type_probabilities=())
        return Candidates(Wording(self._analyses[text]), frames_of(example.found.table), example.found.context)

    def choice(self, collection: str, example: Example) -> Choice:
        candidates, numbers = self.candidates(example), self.numbers
        features = [[numbers.setdefault(name, len(numbers)) for name in part] for part in candidates.parts]
        texts, verdicts = {"": 0}, {"": False}
        for one in candidates.all:
            if (text := one.result.text) not in texts:
                texts[text], verdicts[text] = len(texts), self.is_right(example.question, one.result)
        right = np.array([verdicts[one.result.text] for one in candidates.all])
        if "rows" in example.question:  # A count is easily right by chance.
            for place in np.flatnonzero(right):
                query, result, *_ = candidates.all[place]
                rows = {*result.rows.tolist(), *result.other_rows.tolist()}
                right[place] = (
                    rows == example.question["rows"]
                    or not re.fullmatch(r"\d\d?|\D+", result.text)
                    or query.turned != example.question["turned"]
                )
        answers = np.array([texts[one.result.text] for one in candidates.all], np.int16)
        encoded = Encoded.of(candidates, features)
        return Choice(collection, example.question["kind"], example.is_held_out, encoded, right, answers)

    def is_right(self, question: dict, result: Result) -> bool:
        """As the scorer has it, except that a list must have no more members than the answer."""
        if "basis" in question:  # The order of a list, and the sign of a difference, are left to rules.
            same = self._words(result.text), self._words(question["answers"][0])
            return sorted(same[0]) == sorted(same[1]) or (
                result.size == 1 and math.isclose(abs(result.number), question["number"])
            )
        if _SUPERSCRIPT.search(" ".join([result.text, *question["answers"]])):
            return result.text in question["answers"]
        items = [item for item in question.get("answer_items", ()) if item]
        if result.size > max(len(items), 1) or len(result.text) > 1000:
            return False
        return self._rules.is_right(question | {"answer_items": items}, {"text": result.text})


def prose(data: Path, work: Path) -> Iterator[Example]:
    """Questions about course syllabi, with the tables that a search finds for them and that do not answer them."""
    folder = (data / "real" / "syllabi" / "files").resolve()
    questions = [one for one in real_questions(data, "syllabi") if one["kind"] != "yes-no"]
    with Project(work / "table-prose.askwell") as project:
        project.add(sorted({folder / one["document"] for one in questions}), wait=False)
        snapshot = project.index.snapshot()
        for one in questions:
            words = dict.fromkeys(set(normal_words(one["question"])) - STOPWORDS, 1.0)
            within = project.library.ids_within([str(folder / one["document"])])
            for found in tables_for(snapshot, project.library, words, within)[:2]:
                if not answers_it(data, one, one["document"], found.table.span.of(found.document.text)):
                    yield Example(one | {"kind": "unanswerable"}, found, one["document"])
