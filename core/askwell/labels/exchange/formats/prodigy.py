"""Prodigy's JSON Lines."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from askwell.labels.exchange import record as own
from askwell.labels.exchange.formats.tokens import tokens
from askwell.labels.exchange.record import Item, Json, Record
from askwell.labels.model import span_from_json

_ANSWERS = {"labelled": "accept", "skipped": "ignore", "ambiguous": "ignore", "not a question": "reject"}
_TASK_KEYS = ("text", "tokens", "spans", "label", "accept", "options", "answer", "meta", "config")


def recognises(values: Json) -> bool:
    marks = {"spans", "tokens", "_input_hash", "_task_hash"}
    return "text" in values and (bool(marks & values.keys()) or values.get("answer") in _ANSWERS.values())


def write(records: Sequence[Record], path: Path) -> None:
    own.write_json_lines(path, map(_task, records))


def _task(record: Record) -> Json:
    text, shown = record.question, record.said if record.label else record.predicted or record.said
    pieces = tokens(text, shown.informer)
    task: Json = {"text": text, "spans": [], "meta": own.metadata(record)}
    task["tokens"] = [
        {"text": piece.of(text), "start": piece.start, "end": piece.end, "id": id}
        | {"ws": text[piece.end : piece.end + 1] == " " and all(piece.end != p.start for p in pieces[id + 1 : id + 2])}
        for id, piece in enumerate(pieces)
    ]
    if span := shown.informer:
        inside = [id for id, piece in enumerate(pieces) if piece.overlaps(span)]
        place = {"start": span.start, "end": span.end, "token_start": inside[0], "token_end": inside[-1]}
        task["spans"] = [place | {"label": own.tag_of(shown)}]
    elif shown.answer_type:
        task["accept"] = [shown.answer_type]
    if record.label:
        task["answer"] = _ANSWERS[record.label.state]
    return task


def read(place: str, task: Json) -> Iterator[Item]:
    extra = {key: value for key, value in task.items() if key not in _TASK_KEYS and not key.startswith("_")}
    values = extra | (task.get("meta") or {}) | {"question": task["text"]}
    if person := task.get("_annotator_id"):
        values["labelled_by"] = person
    answer = task.get("answer")
    if answer == "accept" or (answer is None and "predicted" not in values):
        spans = [(span_from_json(span), span.get("label", own.UNTYPED)) for span in task.get("spans") or ()]
        classes = task.get("accept") or ([task["label"]] if task.get("label") else [])
        yield own.marked(place, values, spans, classes)
    elif answer is None or "label_state" in values:
        yield Item(place, values)
    else:
        yield Item(place, values, f"Its answer is {answer!r}, so its marks are no label.")
