"""Which tables a question may be about."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from askwell.answers.tables.columns import stems_of
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.search.index.snapshot import Snapshot

PASSAGES, MOST_TABLES, FEW_DOCUMENTS = 40, 4, 3
LEAST_RELEVANCE = 0.4
LEAD = 400
"""So many characters before a table, and at the start of its page, may say what it is about."""


@dataclass(frozen=True)
class Found:
    document: Document
    number: int
    """From 1, in its document."""
    relevance: float = 1.0
    """Its best passage's score, as a share of the best of all."""
    has_rivals: bool = False
    """Whether some prose matches the question nearly as well."""

    @property
    def table(self) -> Table:
        return self.document.tables[self.number - 1]

    @property
    def context(self) -> frozenset[str]:
        """The stems of what stands around the table."""
        document, start = self.document, self.table.span.start
        before = document.grids[self.number - 2].span.end if self.number > 1 else 0
        page = max((one.start for one in document.extents if one.field == "page" and one.start <= start), default=0)
        texts = [document.title, PurePath(document.name).stem.replace("_", " "), self.table.caption]
        texts += [span.of(document.text) for span in document.headings_over(start)]
        texts += [document.text[max(start - LEAD, before) : start], document.text[page : min(page + LEAD, start)]]
        return frozenset(stems_of(" ".join(texts)))


def can_be_queried(table: Table, *, is_form_too: bool = False) -> bool:
    """One record, or a form of labels and values, is better read as passages are."""
    records = len(table) - len({*range(table.header_rows or 1), *table.grid.sections})
    return records > 0 if is_form_too else records > 1 and table.width > (1 if table.header_rows else 2)


def tables_for(
    snapshot: Snapshot, library: Library, weights: Mapping[str, float], documents: Collection[int] | None
) -> list[Found]:
    """Those that the best passages lie in or beside, the likeliest first."""
    passages = snapshot.passages(weights, PASSAGES, documents)
    few = snapshot.ids.tolist() if documents is None and len(snapshot) <= FEW_DOCUMENTS else documents or ()
    few = few if len(few) <= FEW_DOCUMENTS else ()
    relevance: dict[tuple[int, int], float] = {}
    prose = 0.0
    for passage in passages:
        share, document = passage.score / passages[0].score, library.get(passage.document)
        if share < LEAST_RELEVANCE:
            break
        inside = sum(
            max(min(one.span.end, passage.end) - max(one.span.start, passage.start), 0) for one in document.grids
        )
        if 2 * inside < passage.end - passage.start and not _is_all_tables(document):
            prose = max(prose, share)
        for number in _near(document, passage.start, passage.end):
            relevance.setdefault((passage.document, number), share)
    for id in few:
        document = library.get(id)
        for number in range(1, len(document.grids) + 1) if _is_all_tables(document) else ():
            relevance.setdefault((id, number), LEAST_RELEVANCE if relevance else 1.0)
    found = (Found(library.get(id), number, share, prose > 0.7 * share) for (id, number), share in relevance.items())
    return [one for one in found if can_be_queried(one.table)][:MOST_TABLES]


def _near(document: Document, start: int, end: int) -> Iterator[int]:
    for number, grid in enumerate(document.grids, 1):
        if grid.span.start - LEAD // 4 < end and start < grid.span.end:
            yield number


def _is_all_tables(document: Document) -> bool:
    """But for titles and notes, as a spreadsheet is."""
    inside = sum(grid.span.end - grid.span.start for grid in document.grids)
    return bool(inside) and len(document.text) - inside < max(0.2 * inside, 150)
