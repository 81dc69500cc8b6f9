"""SQuAD's JSON, for answers that were judged right."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from askwell.answers.model import Judgement
from askwell.labels.exchange import record as own
from askwell.labels.exchange.record import Item, Json, Record
from askwell.labels.model import correction_to_json

_MADE_UP = "askwell-"
"""Begins an id that no source row gave."""


def recognises(values: Json) -> bool:
    articles = values.get("data")
    return isinstance(articles, list) and all(isinstance(one, dict) and "paragraphs" in one for one in articles)


def right_answers(record: Record) -> list[Judgement]:
    """A wrong answer does not show that its paragraph has no right one, so SQuAD has no place for it."""
    return [judgement for judgement in record.judgements if judgement.verdict.right and judgement.context]


def write(records: Sequence[Record], path: Path) -> None:
    articles: dict[str, dict[tuple[str, int], list[Json]]] = defaultdict(lambda: defaultdict(list))
    used, numbers = {""}, count(1)
    for record in records:
        answers = defaultdict(list)
        for judgement in right_answers(record):
            verdict, context, offset = judgement.verdict, judgement.context, judgement.context_start
            start, end = verdict.start - offset, verdict.end - offset
            answers[verdict.document, context, offset].append({"text": context[start:end], "answer_start": start})
        for (document, context, offset), found in answers.items():
            id = str(record.fields.get("id", ""))
            used.add(id := f"{_MADE_UP}{next(numbers)}" if id in used else id)
            question = {"id": id, "question": record.question, "answers": found, "is_impossible": False}
            articles[document][context, offset].append(question | correction_to_json(record.said))
    data = [
        {
            "title": title,
            "paragraphs": [{"context": text, "context_start": at, "qas": qas} for (text, at), qas in parts.items()],
        }
        for title, parts in articles.items()
    ]
    own.write_text(path, [json.dumps({"version": "v2.0", "data": data}, ensure_ascii=False), "\n"])


def read(place: str, whole: Json) -> Iterator[Item]:
    for article in whole["data"]:
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                place = f"question {question.get('id', '')}".strip()
                try:
                    yield _item(place, question, paragraph, article.get("title", ""))
                except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
                    yield Item(place, problem="It lacks a context, or an answer lacks its text or its offset.")


def _item(place: str, question: Json, paragraph: Json, title: str) -> Item:
    context, offset, judged, problem = paragraph["context"], int(paragraph.get("context_start", 0)), [], ""
    values = {key: v for key, v in question.items() if key not in ("answers", "plausible_answers", "is_impossible")}
    if str(values.get("id")).startswith(_MADE_UP):
        del values["id"]
    for key, right in (("answers", True), ("plausible_answers", False)):
        for answer in question.get(key, ()):
            text, start = answer["text"], int(answer["answer_start"])
            if not text or start < 0 or not context.startswith(text, start):
                problem = f"Its answer {text!r:.40} is not at offset {start} of the context."
                continue
            where = {"document": title, "start": offset + start, "end": offset + start + len(text)}
            judged.append({"text": text, "right": right, **where, "context": context, "context_start": offset})
    return Item(place, values | {"judged_answers": judged}, problem)
