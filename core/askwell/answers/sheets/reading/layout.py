"""What a document offers to any column: its words, its values, and what each value is labelled."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from askwell.answers.sheets.reading.thesaurus import fields_labelled
from askwell.answers.sheets.values import Kind, kind_of, meaning, mentions, normalised, notation_of, value_in, written
from askwell.documents.model import Document
from askwell.documents.structure.blocks import VOID
from askwell.documents.tables.table import Table
from askwell.documents.tables.values import Notation
from askwell.language.text.words import stem, word_bounds
from askwell.spans import Span, Spans

LONGEST_LABEL, LONGEST_FIELD = 45, 200
OPENING_LINES = 3
TABLE_ROWS = 100
"""Of a longer table, only so many rows at each end have their words offered as labelled values."""
_PIECE = re.compile(r"[^\s|·•](?:[^\s|·•]| (?=[^\s|·•]))*")
"""Words of one line, up to a tab, a wide gap or a separator."""
_LABELLED = re.compile(r"([^\W\d_][^:;,\"“]{0,44}?) ?:(?: |$)")
_NEXT_LABEL = re.compile(r"(?<![&/:-]) [A-Z][\w.#]+(?: [a-z#(\d][\w.%)]*){0,3}: ")
_LEAD = re.compile(r"[^:]+: |Dear ")
_SALUTATION = re.compile(
    r"^Dear (?!(?:Sirs?|Madam|All|Team)\b)((?:[A-ZÀ-Þ][\w'’.-]* ){0,3}[A-ZÀ-Þ][\w'’-]*)(?=[,:]|$)", re.M
)
_SEPARATOR = re.compile(" [|·•] ")
_DEFINED = re.compile(
    r""",?\s?(?:\((?:hereinafter,?\s)?(?:the\s|as\s)?["“]?|hereinafter\s(?:called\s)?the\s)"""
    r"""([A-Za-z][\w\s]{1,30})["”]?[),]"""
)
"""A term that a contract gives to what it has just named: (the "Tenant")."""
_RUN_IN = re.compile(r"(?:\n|\. )\s*(?:(?:Section\s)?\(?\w{1,2}[.)][\d.]*\s+)?([A-Z][A-Za-z -]{2,40})[.:]\s")
_CAPTION = re.compile(r"[^\W\d_][^\s:;,]*(?: [^\s:;,]+){0,4}")


class Layout:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.label, self.shown, self.heading = cache(self._label), cache(self._shown), cache(self._heading)

    @cached_property
    def bounds(self) -> tuple[list[int], list[int]]:
        starts, ends = word_bounds(self.text)
        return starts.tolist(), ends.tolist()

    @cached_property
    def stems(self) -> list[str]:
        return [stem(self.text[start:end]) for start, end in zip(*self.bounds, strict=True)]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The numbers of the words that have each stem."""
        places = defaultdict(list)
        for number, word in enumerate(self.stems):
            places[word].append(number)
        return dict(places)

    def words_of(self, span: Span) -> tuple[int, int]:
        """The number of its first word, and of the one after its last."""
        return bisect_right(self.bounds[1], span.start), bisect_left(self.bounds[0], span.end)

    @cached_property
    def sentences(self) -> list[Span]:
        return self.document.sentences()

    def sentence_at(self, position: int) -> Span:
        return self.sentences[max(bisect_right(self.sentences, position, key=lambda one: one.start) - 1, 0)]

    def sentence_words(self, span: Span) -> tuple[int, int]:
        return self.words_of(self.sentence_at(span.start))

    @cached_property
    def void(self) -> Spans:
        return Spans(block.span for block in self.document.blocks if block.kind in VOID)

    @cached_property
    def aside(self) -> Spans:
        return Spans(block.span for block in self.document.blocks if block.kind in ("quoted", "furniture"))

    @cached_property
    def values(self) -> dict[Span, Kind]:
        return {span: kind for span, kind in mentions(self.text) if not self.void.at(span.start)}

    @cached_property
    def of_kind(self) -> dict[Kind, list[Span]]:
        found = defaultdict(list)
        for span, kind in self.values.items():
            found[kind].append(span)
        return found

    def kind(self, span: Span) -> Kind:
        return self.values.get(span) or kind_of(span.of(self.text))

    @cached_property
    def notation(self) -> Notation:
        dates, amounts = ([span.of(self.text) for span in self.of_kind[kind]] for kind in ("date", "money"))
        return notation_of(dates, amounts)

    def value_in(self, span: Span, kind: str) -> Span:
        """The one value of a kind that some selected words hold, or else those words."""
        inside = [one for one, own in self.values.items() if own == kind and one.overlaps(span)]
        if len(inside) != 1 or kind in ("code", "number"):
            return span
        (value,) = inside
        left_out = self.text[span.start : value.start] + self.text[value.end : span.end]
        return value if span.contains(value) or not re.search(r"\d", left_out) else span

    def meant_by(self, typed: str) -> str:
        """Figures are typed as cells show them, unless only the document's own way gives a value that it has."""
        as_shown = normalised(typed, replace(self.notation, decimal_commas=False))
        as_written = normalised(typed, self.notation)
        meanings = {meaning(self.shown(span)) for span in self.values} if as_shown != as_written else set()
        return as_written if meaning(as_written) in meanings and meaning(as_shown) not in meanings else as_shown

    def find(self, text: str) -> Span | None:
        """The first place that says what a normalised text does. A date in figures may be meant either way round."""
        if value_in(text):
            for notation in (self.notation, *(replace(self.notation, day_first=order) for order in (True, False))):
                for span in self.values:
                    if meaning(normalised(span.of(self.text), notation)) == meaning(text):
                        return span
        loosely = r"\s+".join(map(re.escape, text.split()))
        found = re.search(rf"(?<!\w){loosely}(?!\w)", self.text, re.IGNORECASE)
        return Span(*found.span()) if found else None

    def _shown(self, span: Span) -> str:
        """As a cell shows it. A figure in a table takes the unit and the scale that its headers state."""
        if (table := self.document.table_at(span.start)) and self.kind(span) in ("number", "money"):
            cell = table.cell_at(span.start)
            value = table.value(cell) if cell.span.contains(span) else None
            if value and isinstance(value.amount, float) and value.kind != "duration":
                has_more = value.scale > 1 or (value.unit and value.unit not in cell.text) or "(" in cell.text
                if has_more and cell.text.strip("() ") == span.of(self.text):
                    return written(value)
        return normalised(span.of(self.text), self.notation)

    @cached_property
    def repeats(self) -> Counter[object]:
        spans = (span for span, kind in self.values.items() if kind != "number")
        return Counter(meaning(normalised(span.of(self.text), self.notation)) for span in islice(spans, 500))

    @cached_property
    def opening(self) -> list[Span]:
        """Its first lines, where a letterhead or a title names someone with no label."""
        pieces = (Span(*piece.span()) for piece in islice(_PIECE.finditer(self.text), OPENING_LINES))
        short = (span for span in pieces if span.end - span.start <= 2 * LONGEST_LABEL)
        return [
            Span(lead.end(), span.end) if (lead := _LEAD.match(self.text, span.start, span.end - 1)) else span
            for span in short
        ]

    @cached_property
    def fields(self) -> dict[Span, str]:
        """Each value that has a label: after a colon or a wide gap, under a caption, in a salutation or in a table."""
        found = dict(self._labelled_lines())
        if greeted := _SALUTATION.search(self.text):
            found.setdefault(Span(*greeted.span(1)), "Dear")
        for table in self.document.tables:
            rows = range(table.header_rows, len(table))
            for row in dict.fromkeys([*rows[:TABLE_ROWS], *rows[-TABLE_ROWS:]]):
                found |= {cell.span: _label_in(table, cell.span.start) for cell in table.cells(row) if cell.text}
        return {
            span: label
            for span, label in sorted((self._cut_short(span), label) for span, label in found.items())
            if label and span.end - span.start <= LONGEST_FIELD and not self.void.at(span.start)
        }

    def _cut_short(self, span: Span) -> Span:
        """Of a paragraph under a label, only the first sentence is the value."""
        if span.end - span.start <= LONGEST_FIELD // 2:
            return span
        return Span(span.start, max(min(self.sentence_at(span.start + 10).end, span.end), span.start + 1))

    @cached_property
    def field_spans(self) -> Spans:
        return Spans(self.fields)

    def _label(self, span: Span) -> str:
        """That of the field that it lies in, or else the few words that open its line."""
        if table := self.document.table_at(span.start):
            return self.fields.get(span) or _label_in(table, span.start)
        if label := self.fields.get(self.field_spans.at(span.start) or span):
            return label
        if defined := _DEFINED.match(self.text, span.end):
            return " ".join(defined[1].split())
        line = self.text[max(span.start - 2 * LONGEST_LABEL, 0) : span.start].rpartition("\n")[2]
        after = self.text[span.end : span.end + 2]
        lead = _PIECE.findall(line)[-1:] if after in ("", ".") or after[0] in "\t\r\n" or after == "  " else []
        return next((words for words in lead if _is_caption(words) and words[0].isupper()), "")

    def _heading(self, position: int) -> str:
        """The nearest above a place. It may run into its paragraph, as in "5. Term. This lease ..."."""
        near = [Span(*found.span(1)) for found in _RUN_IN.finditer(self.text, max(position - 700, 0), position)]
        near = [span for span in near if span.of(self.text).count(" ") < 5]
        return max([*near, *self.document.headings_over(position)], default=Span(0, 0)).of(self.text)[:LONGEST_LABEL]

    def _labelled_lines(self) -> Iterator[tuple[Span, str]]:
        waiting: list[str] = []
        """The labels of the line above, if it had nothing else."""
        has_colon = is_heading = False
        headings = {heading.start for heading, _ in self.document.headings()}
        for line in re.finditer(r"[^\n\r\f]+", self.text):
            pieces = list(_PIECE.finditer(self.text, *line.span()))
            if not pieces:
                continue
            if self.document.table_at(pieces[0].start()):
                waiting = []
                continue
            found = list(self._labelled_pieces(pieces))
            is_adjacent = has_colon or is_heading or self.text[max(line.start() - 4, 0) : line.start()].count("\n") < 2
            if len(waiting) == len(pieces) and is_adjacent and not any(_LABELLED.match(one[0]) for one in pieces):
                found = [(Span(*piece.span()), label) for piece, label in zip(pieces, waiting, strict=True)]
            yield from found
            labels = [piece[0].rstrip(": ") for piece in pieces]
            has_colon = pieces[-1][0].endswith(":")
            is_heading = line.start() in headings
            is_all_labels = all(map(_is_caption, labels)) and not re.search(r"\d", line[0])
            is_caption = line.start() > 0 and (not found or len(pieces) > 2)  # The first line is a title.
            waiting = labels if is_all_labels and (has_colon or is_caption) else []

    def _labelled_pieces(self, pieces: list[re.Match[str]]) -> Iterator[tuple[Span, str]]:
        label = ""
        for piece in pieces:
            start, end = piece.span()
            while (lead := _LABELLED.match(self.text, start, end)) and lead[1].count(" ") < 5:
                label, start = lead[1], lead.end()
                if (following := self._next_label(start, end)) is None:
                    break
                yield Span(start, following), label
                start = following + 1
            if start < end and label:
                yield Span(start, end - (self.text[end - 1] in ",;")), label
                label = ""
            elif start < end and _is_caption(piece[0]) and not _SEPARATOR.match(self.text, end) and start:
                label = piece[0]

    def _next_label(self, start: int, end: int) -> int | None:
        """Where one field gives way to the next in the same line, as when a paragraph's lines were joined."""
        if not (found := _NEXT_LABEL.search(self.text, start, min(end, start + LONGEST_FIELD))):
            return None
        gaps = [start + gap.start() for gap in re.finditer(" ", self.text[start : found.start()])][-2:]
        usual = (gap for gap in gaps if self.text[gap + 1].isupper() and fields_labelled(self.text[gap : found.end()]))
        return next(usual, found.start())


def _is_caption(words: str) -> bool:
    return len(words) <= LONGEST_LABEL and bool(_CAPTION.fullmatch(words))


def _label_in(table: Table, position: int) -> str:
    """A cell is named by the label beside it, as in a form or a line of totals, and else by its headers."""
    cell = table.cell_at(position)
    beside = [one.text for one in table.cells(cell.row)[: cell.column] if one.text]
    if beside and (beside[-1].endswith(":") or (_is_caption(beside[-1]) and len(beside) == 1 and cell.column > 1)):
        return beside[-1].rstrip(": ")
    if not table.header_rows or table.width == 2:
        if cell.text.endswith(":") or not beside:
            return " ".join(one.text for one in table.column_headers(cell.column) if cell.row >= table.header_rows)
        return beside[-1] if _is_caption(beside[-1]) else beside[0]
    named = [one.text for one in table.row_headers(cell.row) if one != cell and kind_of(one.text) == "text"]
    above = [one.text for one in table.column_headers(cell.column) if one.row < cell.row]
    return " ".join([*named[-1:] * (kind_of(cell.text) in ("money", "number", "percent")), *above[-1:]])
