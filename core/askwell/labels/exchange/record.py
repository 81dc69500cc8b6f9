"""One row of an exchanged file, and Askwell's own JSON for it, through which every format passes."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from askwell.answers.model import Judgement, Verdict
from askwell.documents.decoding import Unreadable
from askwell.documents.tables.rows import column_key
from askwell.errors import AskwellError
from askwell.labels.model import (
    NOTHING,
    STATES,
    Label,
    correction_from_json,
    correction_to_json,
    find_words,
    in_utc,
    span_from_json,
    span_to_json,
    validate,
)
from askwell.questions.analysis import Correction
from askwell.spans import Span

UNTYPED = "INFORMER"
"""The label of a span whose question was given no type."""
QUESTION_KEYS = ("question", "text", "query", "questions", "sentence", "utterance")
NESTED_KEYS = ("ground_constants", "suggested", "predicted", "judged_answers")
OWN_KEYS = (
    *("answer_type", "answer_form", "informer", "informer_start", "informer_end", "informer_sense", *NESTED_KEYS),
    *("label_state", "label_comment", "labelled_by", "labelled_at", "label_use"),
)

Json = dict[str, Any]


@dataclass(frozen=True)
class Record:
    question: str
    label: Label | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The id and the other columns of the row that it first came from."""
    judgements: tuple[Judgement, ...] = ()
    predicted: Correction | None = None
    use: str = ""
    """`test` for the frozen test set, `blind` for a batch to label without suggestions."""

    @property
    def said(self) -> Correction:
        """What may train another tool's model: nothing, if the question was skipped or flagged."""
        return self.label.correction if self.label and self.label.state == "labelled" else NOTHING


@dataclass(frozen=True)
class Item:
    """A row as it was read. With both `values` and a `problem`, only a part of it could be placed."""

    place: str
    values: Json = field(default_factory=dict)
    problem: str = ""


def apart(place: str, format: str, read: Callable[..., Iterable[Item]], *arguments: object) -> Iterator[Item]:
    """The items of one row or file of many. If reading it fails, that is its problem, and the rest go on."""
    try:
        yield from read(*arguments)
    except Unreadable as error:
        yield Item(place, problem=f"It cannot be read: {error}.")
    except AskwellError as error:
        yield Item(place, problem=str(error))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        yield Item(place, problem=f"It is not in the shape that {format} writes.")


def is_mac_companion(path: str | Path) -> bool:
    """macOS puts a `._NAME` beside each file that it zips, or copies to another system's disk."""
    return Path(path).name.startswith("._")


def to_json(record: Record) -> Json:
    label = record.label or Label()
    details = {
        "label_state": label.state != "labelled" and label.state,
        "label_comment": label.comment,
        "labelled_by": label.person,
        "labelled_at": label.at,
        "label_use": record.use,
        "suggested": label.suggested and correction_to_json(label.suggested),
        "predicted": record.predicted and correction_to_json(record.predicted),
        "judged_answers": [_judgement_to_json(judgement) for judgement in record.judgements],
    }
    return {
        **({"id": record.fields["id"]} if "id" in record.fields else {}),
        "question": record.question,
        **correction_to_json(label.correction),
        **record.fields,
        **{key: value for key, value in details.items() if value},
    }


def from_json(values: Json, column: str = "") -> Record:
    """`column` names the key that holds the question, if it is none of the usual ones."""
    keys = {column_key(key): key for key in reversed(values)}
    question_key = next((keys[key] for key in [column_key(column), *QUESTION_KEYS] if key and key in keys), "")
    question = values.get(question_key)
    if not isinstance(question, str):
        raise AskwellError("It has no question.")
    own = {key: values[keys[key]] for key in OWN_KEYS if key in keys and values[keys[key]] not in (None, "")}
    fields = {key: value for key, value in values.items() if key != question_key and column_key(key) not in OWN_KEYS}
    if "question" in fields:
        fields["source_question"] = fields.pop("question")
    validate(question)
    try:
        json.dumps(values, ensure_ascii=False).encode()
    except (UnicodeEncodeError, RecursionError) as error:
        raise AskwellError("One of its values is nested too deeply, or is not valid Unicode.") from error
    try:
        label = _label(question, own)
        judgements = tuple(map(_judgement_from_json, own.get("judged_answers", ())))
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise AskwellError("Its suggestion or its judged answers are not as Askwell writes them.") from error
    return Record(question, label, fields, judgements, use=str(own.get("label_use", "")))


def _label(question: str, own: Json) -> Label | None:
    said = correction_from_json(own | {"informer": None})
    said = replace(said, informer=_informer(question, own))
    validate(question, said)
    state = str(own.get("label_state", "labelled" if said != NOTHING else "skipped")).lower()
    if state not in STATES:
        raise AskwellError(f"Its state is {state!r:.40}, not one of {', '.join(STATES)}.")
    if said == NOTHING and (state == "labelled" or not own.keys() & {"label_state", "label_comment"}):
        return None
    # A prediction that went out with the question is what its labeller saw.
    shown = correction_from_json(own.get("suggested") or own.get("predicted") or {})
    comment, person, at = (str(own.get(key, "")) for key in ("label_comment", "labelled_by", "labelled_at"))
    return Label(said, state, comment, person.strip(), in_utc(at), None if shown == NOTHING else shown)


def _informer(question: str, own: Json) -> Span | None:
    """From offsets, from words, or from both; then the words count, as they are what a person edits in a sheet."""
    given, span = own.get("informer"), None
    if own.keys() & {"informer_start", "informer_end"}:
        with suppress(AskwellError) if isinstance(given, str) else nullcontext():
            span = span_from_json([own.get("informer_start"), own.get("informer_end")])
    if isinstance(given, str) and (span is None or span.of(question).strip() != given.strip()):
        span = find_words(question, given)
    elif given and not isinstance(given, str):
        span = span_from_json(given)
    if span is None:
        return None
    validate(question, Correction(span))
    words = span.of(question)
    return Span(span.end - len(words.lstrip()), span.start + len(words.rstrip()))


def _judgement_to_json(judgement: Judgement) -> Json:
    verdict = vars(judgement.verdict) | {"features": dict(judgement.verdict.features)}
    return verdict | {key: value for key, value in vars(judgement).items() if key != "verdict"}


def _judgement_from_json(values: Json) -> Judgement:
    span = span_from_json(values)
    context, offset = str(values.get("context", "")), int(values.get("context_start", 0))
    if not 0 <= span.start <= span.end < 2**40 or (  # A fact that no document states has an empty span.
        context and not 0 <= offset <= span.start < span.end <= offset + len(context)
    ):
        raise AskwellError("One of its judged answers lies outside its context.")
    features = {name: float(value) for name, value in values.get("features", {}).items()}
    return Judgement(
        Verdict(str(values["text"]), bool(values["right"]), str(values["document"]), span.start, span.end, features),
        context,
        offset if context else 0,
        str(values.get("person", "")),
        str(values.get("at", "")),
    )


def metadata(record: Record, taken: Collection[str] = ()) -> Json:
    """What a format has no place for but its metadata. Keys `taken` by the format itself get a prefix."""
    native = ("question", "informer", "answer_type") if record.said != NOTHING else ("question",)
    return {f"source_{key}" if key in taken else key: v for key, v in to_json(record).items() if key not in native}


def from_metadata(values: Json, taken: Collection[str] = ()) -> Json:
    renamed = {f"source_{key}": key for key in taken}
    return {renamed.get(key, key): value for key, value in values.items() if key not in taken}


def marked(place: str, values: Json, spans: Sequence[tuple[Span, str]] = (), classes: Sequence[str] = ()) -> Item:
    """An item from a format that marks spans and classes. The type is the class, or else the span's label."""
    if len(set(spans)) > 1:
        return Item(place, values, f"It marks {len(spans)} spans, and a question has one informer span.")
    if len(set(classes)) > 1:
        return Item(place, values, f"It has {len(classes)} classes, and a question has one answer type.")
    said: Json = {"label_state": None} if spans or classes else {}  # Any earlier skip or flag is overtaken.
    if spans:
        said["informer"] = span_to_json(spans[0][0])
    if tags := [tag for tag in [*classes, *(tag for _, tag in spans)] if str(tag).upper() != UNTYPED]:
        said["answer_type"] = tags[0]
    return Item(place, values | said)


def tag_of(said: Correction) -> str:
    return said.answer_type or UNTYPED


def unspaced(code: str) -> str:
    """A type's code for a format that splits at spaces."""
    return code.replace(" ", "_")


def from_utf16(text: str, span: Span) -> Span:
    units = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= span.start < span.end <= len(units) // 2:
        return span  # To be refused along with any other bad span.
    return Span(*(len(units[: 2 * offset].decode("utf-16-le", "replace")) for offset in (span.start, span.end)))


def to_utf16(text: str, span: Span) -> Span:
    return Span(*(len(text[:offset].encode("utf-16-le")) // 2 for offset in (span.start, span.end)))


def write_text(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)


def write_json_lines(path: Path, objects: Iterable[Json]) -> None:
    # Readers that use splitlines() would break a line at these.
    escapes = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
    lines = (json.dumps(values, ensure_ascii=False) + "\n" for values in objects)
    write_text(path, (line if line.isascii() else line.translate(escapes) for line in lines))
