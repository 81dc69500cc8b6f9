"""A passage as a model is shown it, with a map back to the document's own words.

A row is worded with its headers, an answer follows its question, what is struck out is left out, and a mail's "I" has a
name. A person is never shown any of this as a quotation.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askwell.documents.model import Document
from askwell.documents.structure.blocks import TICKED, VOID, Block
from askwell.documents.tables.cells import Cell
from askwell.documents.tables.table import Table
from askwell.language.text.dates import YEAR
from askwell.spans import Span

CELLS_IN_A_SENTENCE = 8
LONGEST_HEADER, LONGEST_VALUE = 100, 80
_WORDS = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_FIRST_PERSON = re.compile(r"\bI\b(?!\.\w)(?:['’](?:m|ll|ve|d)\b| am\b| have\b)?|\b(?:me|[Mm]y)\b")
_THIRD_PERSON = {"m": " is", "am": " is", "ll": " will", "ve": " has", "have": " has", "d": " would", "my": "'s"}

Piece = Span | str
"""Words of the document, which may be given as an answer, or words that only the model sees."""


class Statement(NamedTuple):
    pieces: list[Piece]
    quotation: Span
    labels: tuple[tuple[Span, str], ...] = ()
    """Each of its pieces that is a whole cell or a labelled value, with its column's headers or its label."""


@dataclass(frozen=True)
class Rendering:
    text: str
    sentences: list[Span]
    quotations: list[Span]
    """For each sentence, the words of the document that it stands for."""
    copies: Sequence[tuple[Span, int]] | None = None
    """Each stretch of `text` that is the document's, and where it starts there. None if `text` is the document's."""
    is_table: bool = False
    labels: Mapping[Span, str] = field(default_factory=dict)
    """For each stretch of `text` that is a whole cell or a labelled value, what it is called."""

    def own_words(self, sentence: Span) -> list[Span]:
        """The stretches of a sentence that are the document's: in a table, its cells."""
        copies = [sentence] if self.copies is None else [copy for copy, _ in self.copies if copy.overlaps(sentence)]
        words = (_WORDS.search(self.text, copy.start, copy.end) for copy in copies)
        return [Span(*found.span()) for found in words if found and re.search(r"\w", found[0])]

    def source(self, span: Span) -> Span | None:
        """Where the document has these words, if it has them together."""
        if self.copies is None:
            return span
        place = bisect_right(self.copies, span.start, key=lambda copy: copy[0].start) - 1
        copy, start = self.copies[place] if place >= 0 else (Span(0, 0), 0)
        return span.shifted(start - copy.start) if copy.contains(span) else None


def chunk_text(document: Document, chunk: Span) -> str:
    """For the models that judge a chunk as a whole: on one line, after its title, headings and lead-in."""
    blocks = document.blocks_over(chunk)
    rendering = _render(document, chunk, [block for block in blocks if not block.is_led])
    leads = [one.lead for one in blocks if one.is_led and one.lead and one.lead.end <= chunk.start]
    above = [span.of(document.text) for span in (*document.headings_over(chunk.start)[-2:], *leads[-1:])]
    labels = [" ".join(label.split())[:LONGEST_HEADER].rstrip(":") for label in (document.title, *above)]
    words = " ".join(" ".join(span.of(rendering.text) for span in rendering.sentences).split())
    words = words or " ".join(chunk.of(document.text).split()) * rendering.is_table
    opening = ", ".join(label for label in dict.fromkeys(labels) if label and not words.startswith(label))
    return f"{opening}: {words}" if opening else words


def render(document: Document, passage: Span) -> Rendering:
    return _render(document, passage, document.blocks_over(passage))


def _render(document: Document, passage: Span, blocks: Sequence[Block]) -> Rendering:
    if table := document.table_at(passage.start):
        statements = list(_table_statements(table, passage))
    else:
        statements = list(_prose_statements(document.text, document.sentences(passage), blocks))
    if void := [block.span for block in blocks if block.kind in VOID]:
        statements = list(_in_force(document.text, statements, void))
    if not table and all(one.pieces == [one.quotation] for one in statements):
        spans = [one.quotation for one in statements]
        return Rendering(document.text, spans, spans)
    text, sentences, quotations, copies = "", [], [], []
    labels: dict[Span, str] = {}
    for pieces, quotation, own_labels in statements:
        if not _has_words(document.text, pieces):
            continue
        start = len(text)
        for piece in pieces:
            if isinstance(piece, Span):
                copies.append((piece.shifted(len(text) - piece.start), piece.start))
                labels.update((copies[-1][0], label) for value, label in own_labels if value.contains(piece))
            text += piece if isinstance(piece, str) else piece.of(document.text)
        sentences.append(Span(len(text) - len(text[start:].lstrip()), len(text.rstrip())))
        quotations.append(quotation)
        text += " "
    return Rendering(text, sentences, quotations, copies, bool(table), labels)


def _has_words(text: str, pieces: Iterable[Piece]) -> bool:
    return any(isinstance(piece, Span) and re.search(r"\w", piece.of(text)) for piece in pieces)


def _in_force(text: str, statements: Iterable[Statement], void: Sequence[Span]) -> Iterator[Statement]:
    """A sentence that is struck out whole still says what the next one is about, if that is on its line."""
    struck: Span | None = None
    for statement in statements:
        pieces = list(_without(text, statement.pieces, void))
        if struck and text[struck.end : statement.quotation.start] == " ":
            pieces.insert(0, f"No longer {struck.of(text).rstrip('.')}: ")
        struck = None if _has_words(text, pieces) else statement.quotation
        yield statement._replace(pieces=pieces)


def _without(text: str, pieces: Iterable[Piece], void: Sequence[Span]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, str):
            yield piece
            continue
        start = piece.start
        for gap in filter(piece.overlaps, void):
            yield from [Span(start, gap.start)] * (start < gap.start)
            start = max(start, gap.end + (text[gap.end : gap.end + 1] == " "))
        yield from [Span(start, piece.end)] * (start < piece.end)


def _prose_statements(text: str, sentences: Sequence[Span], blocks: Sequence[Block]) -> Iterator[Statement]:
    questions = [block.lead for block in blocks if block.kind == "question" and block.lead]
    writers_quoted = [block.lead for block in blocks if block.kind == "quoted" and block.lead]
    pairs = {block.lead.start: (block.lead, block.span) for block in blocks if block.kind == "pair" and block.lead}
    done = 0
    for sentence in sentences:
        if any(question.overlaps(sentence) and sentence.end <= question.end for question in questions):
            continue  # It answers nothing, and goes before each sentence that answers it.
        if sentence.end <= done or any(map(sentence.contains, writers_quoted)):
            continue
        label, value = pairs.get(sentence.start, (sentence, sentence))
        if label is not sentence and value.end - value.start <= LONGEST_VALUE and value.end <= sentences[-1].end:
            name, done = label.of(text).rstrip(": "), value.end
            stop = "" if text[value.end - 1] in ".?!" else "."
            yield Statement(
                [Span(label.start, label.start + len(name)), ": ", value, stop],
                Span(label.start, value.end),
                ((value, name),),
            )
            continue
        around = [(block, block.lead) for block in blocks if block.lead and block.span.overlaps(sentence)]
        writers = [lead for block, lead in around if block.kind in ("message", "quoted")]
        pieces: list[Piece] = list(_in_third_person(text, sentence, writers[-1])) if writers else [sentence]
        leads = [(block, lead) for block, lead in around if block.is_led and lead.end <= sentence.start]
        quotation = sentence
        for block, lead in leads[-1:]:
            words = " ".join(lead.of(text).split())
            pieces.insert(0, f"{words} " if words.endswith((":", "?", ".")) else f"{words}: ")
            quotation = Span(lead.start, sentence.end) if sentence.start == block.span.start else sentence
        yield Statement(pieces, quotation)


def _in_third_person(text: str, sentence: Span, writer: Span) -> Iterator[Piece]:
    start = sentence.start
    for found in _FIRST_PERSON.finditer(text, sentence.start, sentence.end):
        yield from [Span(start, found.start())] * (start < found.start())
        yield from (writer, _THIRD_PERSON.get(found[0].removeprefix("I").strip("'’ ").lower(), ""))
        start = found.end()
    yield from [Span(start, sentence.end)] * (start < sentence.end)


def _table_statements(table: Table, passage: Span) -> Iterator[Statement]:
    rows = range(table.row_at(passage.start), table.row_at(passage.end) + 1)
    if table.runs_down:
        names, lines = table.cells(0), [table.cells(row) for row in rows if row]
        for column in range(1, table.width):
            facts = [([cells[0]], cells[column]) for cells in lines]
            yield from _worded(table, [[names[0], names[column]]], facts)
        return
    for row in rows:
        if table.kind(row) in ("data", "total"):
            named, cells = table.row_headers(row), dict.fromkeys(table.cells(row))
            subject = [[section] for section in table.section_headers(row)]
            subject += [[*table.column_headers(cell.column)[-1:], cell] for cell in named]
            facts = [(table.column_headers(cell.column), cell) for cell in cells if cell not in named]
            yield from _worded(table, subject, facts) if any(cell.text for _, cell in facts) else _alone(named)


def _alone(cells: Sequence[Cell]) -> Iterator[Statement]:
    return (Statement([cell.span], cell.span) for cell in cells)


def _worded(table: Table, subject: list[list[Cell]], facts: list[tuple[list[Cell], Cell]]) -> Iterator[Statement]:
    """`Sales for Region Europe: in 2022, 4.6; Staff is 30.` A wide row names itself again in each sentence.

    The wording is chosen for the neural reader, which mixes up neighbouring rows that open with their bare names.
    """
    names: list[list[Piece]] = [_joined([[cell.span] for cell in cells if cell.text], " ") for cells in subject]
    caption = " ".join(table.caption.split()).rstrip(".:")[:LONGEST_HEADER]
    opening = _joined([[caption] if caption else [], _joined(names, ", ")], " for ")
    facts, named = [(headers, cell) for headers, cell in facts if cell.text], subject[-1][-1:] if subject else []
    for first in range(0, len(facts), CELLS_IN_A_SENTENCE):
        group = facts[first : first + CELLS_IN_A_SENTENCE]
        stated = _joined([_cell_phrase(*fact) for fact in group], "; ")
        rows = [cell.row for _, cell in group]
        quotation = Span(table.row_span(min(rows)).start, table.row_span(max(rows)).end)
        ending = "" if group[-1][1].text.endswith((".", "?", "!")) else "."
        is_labelled = subject and subject[-1][-1].text.endswith(":")
        labels = [(cell.span, " ".join(one.text for one in headers or named)) for headers, cell in group]
        labels += [(cells[-1].span, cells[0].text) for cells in subject if cells[1:]]
        yield Statement([*_joined([opening, stated], " " if is_labelled else ": "), ending], quotation, tuple(labels))


def _cell_phrase(headers: Sequence[Cell], cell: Cell) -> list[Piece]:
    path = _joined([[header.span] for header in headers if 0 < len(header.text) <= 3 * LONGEST_HEADER], " ")
    if len(headers) == 1 and YEAR.fullmatch(headers[0].text):
        return ["in ", *path, ", ", cell.span]
    return _joined([path, ["yes"] if cell.text == TICKED else [cell.span]], " is ")


def _joined(parts: Iterable[Sequence[Piece]], separator: str) -> list[Piece]:
    return [piece for part in parts if part for piece in (separator, *part)][1:]
