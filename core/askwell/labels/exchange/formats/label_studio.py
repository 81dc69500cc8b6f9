"""Label Studio's JSON, and the labelling configuration that its results refer to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from askwell.labels.exchange import record as own
from askwell.labels.exchange.record import Item, Json, Record
from askwell.labels.model import span_from_json, span_to_json
from askwell.questions.analysis import Correction
from askwell.questions.answer_type.scheme import AnswerType
from askwell.spans import Span

_TAKEN = ("text",)


def recognises(values: Json) -> bool:
    return isinstance(values.get("data"), dict)


def configuration(types: Iterable[AnswerType]) -> str:
    view = Element("View")
    SubElement(SubElement(view, "Labels", name="informer", toName="text", maxUsages="1"), "Label", value=own.UNTYPED)
    SubElement(view, "Text", name="text", value="$text", granularity="word")
    choices = SubElement(view, "Choices", name="answer_type", toName="text", choice="single", layout="select")
    for type in types:
        SubElement(choices, "Choice", value=type.code, hint=type.definition or type.name)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def write(records: Sequence[Record], path: Path) -> None:
    own.write_text(path, ["[\n", ",\n".join(json.dumps(_task(r), ensure_ascii=False) for r in records), "\n]\n"])


def _task(record: Record) -> Json:
    task: Json = {"data": {"text": record.question} | own.metadata(record, _TAKEN), "annotations": []}
    if record.label:
        result = _result(record.question, record.said)
        task["annotations"] = [{"result": result, "was_cancelled": record.label.state != "labelled"}]
    if record.predicted:
        task["predictions"] = [{"model_version": "askwell", "result": _result(record.question, record.predicted)}]
    return task


def _result(question: str, said: Correction) -> list[Json]:
    parts = []
    if span := said.informer:
        parts.append(("informer", "labels", span_to_json(span) | {"text": span.of(question), "labels": [own.UNTYPED]}))
    if said.answer_type:
        parts.append(("answer_type", "choices", {"choices": [said.answer_type]}))
    return [{"id": name, "from_name": name, "to_name": "text", "type": kind, "value": v} for name, kind, v in parts]


def read(place: str, task: Json) -> Iterator[Item]:
    data = task["data"]
    annotations = [a for a in task.get("annotations") or task.get("completions") or () if not a.get("was_cancelled")]
    targets = [part.get("to_name") for annotation in annotations for part in annotation["result"]]
    texts = [key for key, value in data.items() if isinstance(value, str) and key not in ("id", *own.OWN_KEYS)]
    key = next((key for key in [*targets, *own.QUESTION_KEYS] if key in data), None)
    key = key or max(texts, key=lambda key: len(data[key]))
    values = ({"id": task["id"]} if "id" in task else {}) | own.from_metadata(data, [key]) | {"question": data[key]}
    if not annotations:
        yield Item(place, values)
    for annotation in annotations:
        spans, classes = [], []
        for value in (part.get("value", {}) for part in annotation["result"]):
            if "start" in value:
                spans.append((_span(data[key], value), (value.get("labels") or [own.UNTYPED])[0]))
            classes += [*value.get("choices", ()), *map(":".join, value.get("taxonomy", ()))]
        by = annotation.get("completed_by")
        person = by.get("email") if isinstance(by, dict) else by and len(annotations) > 1 and f"Label Studio user {by}"
        yield own.marked(place, values | ({"labelled_by": person} if person else {}), spans, classes)


def _span(text: str, value: Json) -> Span:
    """Exports of 2021 count UTF-16 units; the quoted words tell which this is."""
    span, quoted = span_from_json(value), str(value.get("text")).split()
    old = own.from_utf16(text, span)
    return old if span.of(text).split() != quoted == old.of(text).split() else span
