"""doccano's JSON Lines. Its editor counts UTF-16 units."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from askwell.labels.exchange import record as own
from askwell.labels.exchange.record import Item, Json, Record
from askwell.labels.model import span_from_json

_MARKS = ("label", "labels", "annotations", "entities", "cats")
_TAKEN = ("text", *_MARKS, "relations", "Comments")


def recognises(values: Json) -> bool:
    return "text" in values and any(isinstance(values.get(key), list) for key in _MARKS)


def write(records: Sequence[Record], path: Path) -> None:
    own.write_json_lines(path, map(_example, records))


def _example(record: Record) -> Json:
    said, example = record.said, {"text": record.question, "label": []} | own.metadata(record, _TAKEN)
    if said.informer:
        span = own.to_utf16(record.question, said.informer)
        example["label"] = [[span.start, span.end, own.tag_of(said)]]
    elif said.answer_type:
        example["answer_type"] = said.answer_type  # A span project would refuse a class among its labels.
    return example


def read(place: str, example: Json) -> Iterator[Item]:
    text, spans, classes = example["text"], [], []
    for mark in (mark for key in _MARKS for mark in _as_list(example.get(key))):
        if isinstance(mark, dict):
            mark = (
                [mark["start_offset"], mark["end_offset"], mark["label"]] if "start_offset" in mark else mark["label"]
            )
        if isinstance(mark, list):
            spans.append((own.from_utf16(text, span_from_json(mark[:2])), mark[2]))
        else:
            classes.append(mark)
    values = own.from_metadata(example, _TAKEN) | {"question": text}
    if comments := example.get("Comments"):
        values["label_comment"] = "\n".join(c["comment"] if isinstance(c, dict) else c for c in comments)
    yield own.marked(place, values, spans, classes)


def _as_list(marks: object) -> list:
    return marks if isinstance(marks, list) else [marks] if marks else []
