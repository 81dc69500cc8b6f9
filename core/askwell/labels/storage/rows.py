"""Questions, labels and verdicts as rows of the project file. Whatever writes here does so inside a journal step."""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from askwell.answers.model import Judgement, Verdict
from askwell.documents.identities import identity_of
from askwell.labels.model import Label, Share, correction_from_json, correction_to_json
from askwell.questions.analysis import Correction
from askwell.spans import Span

STANDING = "questions q LEFT JOIN labels l ON l.question = q.id AND l.stands"
"""Every question, with the label that stands for it if there is one."""
CORRECTION = "l.answer_type, l.informer_start, l.informer_end, l.ground_constants, l.sense, l.form"
LABEL = f"{CORRECTION}, l.state, l.comment, l.person, l.at, l.suggested"
JUDGEMENT = """v.text, v.is_right, coalesce((SELECT name FROM identities WHERE identity = v.document), v.document),
    v.start, v.end, v.features, v.context, v.context_start, v.person, v.at"""
"""A verdict is stored with its document's identity, and read with its present name."""


@lru_cache(1 << 14)  # Every training reads all the labels, and few of them differ.
def read_correction(columns: tuple[Any, ...]) -> Correction:
    answer_type, start, end, constants, sense, form = columns
    spans = None if constants is None else tuple(Span(*span) for span in json.loads(constants))
    return Correction(None if start is None else Span(start, end), answer_type, spans, sense, form)


def read_label(columns: Sequence[Any]) -> Label | None:
    *said, state, comment, person, at, suggested = columns
    if state is None:
        return None
    shown = None if suggested is None else correction_from_json(json.loads(suggested))
    return Label(read_correction(tuple(said)), state, comment, person, at, shown)


def read_judgement(columns: Sequence[Any]) -> Judgement:
    text, right, document, start, end, features, *rest = columns
    return Judgement(Verdict(text, bool(right), document, start, end, json.loads(features)), *rest)


def lot(question: str) -> int:
    return zlib.crc32(question.encode())


def put_question(connection: sqlite3.Connection, question: str, share: Share = "train") -> int:
    """The question's id, adding it if it is new."""
    found = connection.execute("SELECT id FROM questions WHERE text = ?", [question]).fetchone()
    if found:
        return found[0]
    return (
        connection.execute("INSERT INTO questions VALUES (NULL, ?, ?, ?)", [question, share, lot(question)]).lastrowid
        or 0
    )


def put_label(connection: sqlite3.Connection, id: int, label: Label, *, stands: bool, settles: bool = False) -> None:
    key = [id, label.person, settles]
    connection.execute("DELETE FROM labels WHERE question = ? AND person = ? AND settles = ?", key)
    if stands:
        connection.execute("UPDATE labels SET stands = 0 WHERE question = ? AND stands", [id])
    said, constants = label.correction, label.correction.ground_constants
    connection.execute(
        "INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            *key,
            stands,
            label.state,
            said.answer_type,
            said.informer and said.informer.start,
            said.informer and said.informer.end,
            None if constants is None else json.dumps([[span.start, span.end] for span in constants]),
            said.sense,
            label.comment,
            label.at,
            label.suggested and json.dumps(correction_to_json(label.suggested)),
            said.form,
        ],
    )


def put_judgement(connection: sqlite3.Connection, id: int, judgement: Judgement) -> None:
    verdict = judgement.verdict
    connection.execute("DELETE FROM verdicts WHERE question = ? AND text = ?", [id, verdict.text])
    connection.execute(
        f"INSERT INTO verdicts VALUES (NULL, ?1, ?2, ?3, {identity_of('?4')}, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        [
            id,
            verdict.text,
            verdict.right,
            verdict.document,
            verdict.start,
            verdict.end,
            json.dumps({name: float(value) for name, value in verdict.features.items()}),
            judgement.context,
            judgement.context_start,
            judgement.person,
            judgement.at,
        ],
    )
