"""A label, and how it is written as JSON."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from askwell.errors import AskwellError
from askwell.questions.analysis import FORMS, Analysis, Correction
from askwell.questions.syntax.parsing import check
from askwell.spans import Span

State = Literal["labelled", "skipped", "ambiguous", "not a question"]
STATES: tuple[State, ...] = get_args(State)
Share = Literal["train", "check", "test"]

NOTHING = Correction()
LONGEST_CODE = 100


@dataclass(frozen=True, slots=True)
class Label:
    """What one person said about a question. Only a label in the state `labelled` corrects or trains anything."""

    correction: Correction = NOTHING
    state: State = "labelled"
    comment: str = ""
    person: str = ""
    at: str = ""
    suggested: Correction | None = None
    """What the models were showing at the time; None if the person saw no suggestion."""


def in_utc(time: str) -> str:
    """A time as the journal writes it, so that times compare as text; empty if it is not in ISO 8601."""
    try:
        moment = datetime.fromisoformat(time.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="milliseconds")
    except (ValueError, OverflowError):
        return ""


def loosely(code: str) -> str:
    """What is the same in a type's code however a person or a format spelled it."""
    return re.sub("_?:_?", ":", code.replace(" ", "_").casefold())


def suggestion(reading: Analysis | Correction) -> Correction:
    return Correction(reading.informer, reading.answer_type, reading.ground_constants, reading.sense, reading.form)


def over(new: Correction, old: Correction) -> Correction:
    """The parts that `new` says, and the others from `old`."""
    return replace(old, **{part: value for part, value in vars(new).items() if value is not None})


def find_words(question: str, words: str) -> Span:
    """The span that a person names by its words, or as `START:END`."""
    found = list(re.finditer(rf"(?<!\w){re.escape(words.strip())}(?!\w)", question, re.IGNORECASE))
    if not found and re.fullmatch(r"\d{1,9}:\d{1,9}", words):
        return Span(*map(int, words.split(":")))
    if len(found) != 1:
        raise AskwellError(f"The words {words!r:.40} stand {len(found)} times in the question, not once; give offsets.")
    return Span(*found[0].span())


def validate(question: str, correction: Correction = NOTHING) -> None:
    if "\0" in check(question):
        raise AskwellError("The question holds bytes that are not text.")
    if correction.answer_type is not None:
        validate_code(correction.answer_type)
    if correction.form not in (None, *FORMS):
        raise AskwellError(f"An answer's form is one of {', '.join(FORMS)}, not {correction.form!r:.40}.")
    for span in filter(None, [correction.informer, *(correction.ground_constants or ())]):
        if not 0 <= span.start < span.end <= len(question) or span.of(question).isspace():
            raise AskwellError(f"The span {span.start}-{span.end} is empty or lies outside the question.")


def validate_code(code: str) -> None:
    if not 0 < len(code) <= LONGEST_CODE or not code.isprintable():
        raise AskwellError(f"A type needs a code of 1 to {LONGEST_CODE} printable characters, such as ENTY:drug.")


def span_to_json(span: Span) -> dict[str, int]:
    return {"start": span.start, "end": span.end}


def span_from_json(value: Any) -> Span:
    """From `{"start", "end"}` or a pair. Spreadsheets and data frames turn 3 into "3" and 3.0."""
    try:
        start, end = map(float, (value["start"], value["end"]) if isinstance(value, dict) else value)
        if not isinstance(value, str) and start.is_integer() and end.is_integer():
            return Span(int(start), int(end))
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise AskwellError(f"A span needs whole numbers for its start and end, not {value!r:.60}.")


def correction_to_json(correction: Correction) -> dict[str, Any]:
    """Only the parts that were said."""
    constants = correction.ground_constants
    parts = {
        "answer_type": correction.answer_type,
        "informer": correction.informer and span_to_json(correction.informer),
        "ground_constants": None if constants is None else [span_to_json(span) for span in constants],
        "informer_sense": correction.sense,
        "answer_form": correction.form,
    }
    return {key: value for key, value in parts.items() if value is not None}


def correction_from_json(parts: dict[str, Any]) -> Correction:
    informer, answer_type, constants = parts.get("informer"), parts.get("answer_type"), parts.get("ground_constants")
    if isinstance(answer_type, list | dict):
        raise AskwellError(f"A question has one answer type, not {answer_type!r:.60}.")
    if not isinstance(constants, list | None):
        raise AskwellError(f"Ground constants are a list of spans, not {constants!r:.60}.")
    return Correction(
        span_from_json(informer) if informer else None,
        None if answer_type is None else " ".join(str(answer_type).split()) or None,
        None if constants is None else tuple(map(span_from_json, constants)),
        str(parts.get("informer_sense") or "") or None,
        str(parts.get("answer_form") or "").strip().lower() or None,
    )
