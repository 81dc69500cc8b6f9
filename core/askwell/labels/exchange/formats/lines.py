"""The formats that are plain lines: CoNLL, UIUC and lists of questions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from askwell.labels.exchange import record as own
from askwell.labels.exchange.formats.tokens import joined, tokens
from askwell.labels.exchange.record import Item, Record
from askwell.language.text.words import STOPWORDS
from askwell.spans import Span

_TAGGED = re.compile(r"(\S+)(?:\s+\S+){0,9}?\s+(?:O|([BIESLU])-(\S+))")
_TYPED = re.compile(r"[^\W\d][\w-]+:(?!Wh|How)[\w:-]+\s+\S")


def is_conll(text: str) -> bool:
    sample = [line for _, line in islice(_filled_lines(text), 50) if not line.startswith("# ")]
    tagged = [line for line in sample if _TAGGED.fullmatch(line)]
    # "What is a B-52?" ends as a tagged line does, but has neither a tab nor an O.
    return 4 * len(tagged) > 3 * len(sample) and any("\t" in line or line.endswith(" O") for line in tagged)


def is_uiuc(text: str) -> bool:
    sample = [line for _, line in islice(_filled_lines(text), 50)]
    return 4 * sum(bool(_TYPED.match(line)) for line in sample) > len(sample)


def read_list(text: str) -> Iterator[Item]:
    for count, (number, line) in enumerate(_filled_lines(text)):
        if count or line.lower() not in own.QUESTION_KEYS:  # A column copied with its heading.
            yield Item(f"line {number}", {"question": line})


def write_uiuc(records: Sequence[Record], path: Path) -> None:
    lines = (f"{own.unspaced(own.tag_of(r.said))} {' '.join(r.question.splitlines())}\n" for r in records)
    own.write_text(path, lines)


def read_uiuc(text: str) -> Iterator[Item]:
    is_standard = is_uiuc(text)
    for number, line in _filled_lines(text):
        code, *question = line.split(maxsplit=1)
        if is_standard and code.lower() in STOPWORDS:  # "Who" begins a question; it is no type.
            yield Item(f"line {number}", {"question": line}, "It does not begin with a type.")
        else:
            yield Item(f"line {number}", {"question": "".join(question), "answer_type": code})


def write_conll(records: Sequence[Record], path: Path) -> None:
    own.write_text(path, (line for record in records for line in _conll_lines(record)))


def _conll_lines(record: Record) -> Iterator[str]:
    informer, prefix = record.said.informer, "B"
    for token in tokens(record.question, informer):
        for word in token.of(record.question).split():
            if informer and informer.overlaps(token):
                yield f"{word}\t{prefix}-{own.unspaced(own.tag_of(record.said))}\n"
                prefix = "I"
            else:
                yield f"{word}\tO\n"
    yield "\n"


def read_conll(text: str) -> Iterator[Item]:
    """IOB1, IOB2 or BILOU, with the tag in the last column."""
    numbered = (pair for pair in _filled_lines(text) if not pair[1].startswith("-DOCSTART-"))
    # Along a run of lines without a blank one, a line's number keeps the same lead over its count.
    for _, run in groupby(enumerate(numbered), lambda counted: counted[1][0] - counted[0]):
        lines = [(number, line, _TAGGED.fullmatch(line)) for _, (number, line) in run]
        untagged = [number for number, line, match in lines if not match and not line.startswith("#")]
        if untagged:
            yield Item(f"line {untagged[0]}", problem="It does not end in a tag such as O or B-LOC:city.")
        elif matches := [match for _, _, match in lines if match]:
            question, places = joined([match[1] for match in matches])
            yield own.marked(f"line {lines[0][0]}", {"question": question}, _spans(matches, places))


def _spans(matches: Sequence[re.Match[str]], places: Sequence[Span]) -> list[tuple[Span, str]]:
    spans: list[tuple[Span, str]] = []
    previous = None
    for match, place in zip(matches, places, strict=True):
        prefix, tag = match[2], match[3]
        if tag and tag == previous and prefix in "IEL":
            spans[-1] = (Span(spans[-1][0].start, place.end), tag)
        elif tag:
            spans.append((place, tag))
        previous = tag
    return spans


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("```"))
