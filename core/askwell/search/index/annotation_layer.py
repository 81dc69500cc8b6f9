"""Parses become a segment of the annotation layer: entities and phrases as elements, and a tag for each word."""

import math
from collections.abc import Iterator
from datetime import date

import numpy as np

from askwell.documents.annotations import Annotations
from askwell.documents.model import Document
from askwell.language.parse.parses import TAGS
from askwell.language.text.dates import YEAR
from askwell.search.index.arrays import joined
from askwell.search.index.catalog import Catalog
from askwell.search.index.layout import Element
from askwell.search.index.word_layer import Arrays, ElementTable
from askwell.spans import Span, Spans

ENTITY_FIELDS = {
    "PERSON": "person",
    "ORG": "organization",
    "GPE": "place",
    "LOC": "place",
    "FAC": "facility",
    "NORP": "group",
    "DATE": "date",
    "TIME": "time",
    "MONEY": "money",
    "PERCENT": "percent",
    "QUANTITY": "quantity",
    "CARDINAL": "number",
    "ORDINAL": "ordinal",
    "EVENT": "event",
    "LANGUAGE": "language",
    "LAW": "law",
    "PRODUCT": "product",
    "WORK_OF_ART": "work",
}
NAME_FIELDS = ("person", "organization", "place", "facility", "group", "event", "product", "work", "law")
PHRASE_FIELDS = ("np", "vp", "pp")
TAG_FIELDS = {tag.replace("$", "S"): code for code, tag in enumerate(TAGS) if tag[0].isalpha() and code}
"""`PRP$` and `WP$` are written `PRPS` and `WPS`."""
ANNOTATION_FIELDS = frozenset({*ENTITY_FIELDS.values(), *PHRASE_FIELDS, *TAG_FIELDS})
_VALUED = frozenset({"date", "money", "percent", "quantity", "number", "ordinal"})
_TAG_CODES = {tag: code for code, tag in enumerate(TAGS)}


class AnnotationBuilder:
    def __init__(self, catalog: Catalog, annotations: Annotations) -> None:
        self._catalog, self._annotations = catalog, annotations
        self._elements = ElementTable()
        self._tags: list[np.ndarray] = []

    def add(self, id: int) -> None:
        layout, parse = self._catalog.layout(id), self._annotations.of_document(id)
        starts = layout.starts[layout.starts < len(layout.document.text)]
        codes = np.array([0, *map(_TAG_CODES.__getitem__, parse.tags)], np.uint8)

        # An entity or phrase is a child of the innermost element around its first word.
        depths = np.zeros(len(layout.starts) + 1, np.int64)
        for element in layout.elements():
            depths[element.begin : element.end] = element.depth + 1
        elements = []
        entities = [(ENTITY_FIELDS[label], start, end) for label, start, end in parse.entities]
        dates = dict(_dated_cells(layout.document))
        dated = Spans(dates)
        entities = [entity for entity in entities if not dated.at(entity[1])]
        entities += [("date", cell.start, cell.end) for cell in dates]
        for field, start, end in sorted([*entities, *parse.phrases], key=lambda found: (found[1], -found[2])):
            begin, last = layout.words_in(start, end)
            if begin < last and field not in layout.tagged:
                value = layout.value(field, start, end) if field in _VALUED else math.nan
                value = dates.get(Span(start, end), value) if dates and field == "date" else value
                elements.append(Element(field, begin, last, depths[begin], value))
        self._elements.add(len(self._tags), elements)
        self._tags.append(codes[parse.starts.searchsorted(starts, "right")])

    def arrays(self) -> Arrays:
        firsts = np.cumsum([0, *map(len, self._tags)])
        return {"tags": joined(self._tags, np.uint8), "tag_starts": firsts, **self._elements.arrays()}


def _dated_cells(document: Document) -> Iterator[tuple[Span, float]]:
    """A cell's column shows which day 01/02/2024 is, as its own text cannot."""
    for table in document.tables:
        for cell in (cell for row in range(table.header_rows, len(table)) for cell in table.cells(row)):
            value = table.value(cell) if YEAR.search(cell.text.replace(".", " ")) else None
            if value and isinstance(value.amount, date):
                yield cell.span, int(f"{value.amount:%Y%m%d}")
