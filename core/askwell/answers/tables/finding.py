"""Which tables a question may be about."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import numpy as np

from askwell.answers.tables.columns import stems_of
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.tables.table import Table
from askwell.search.index.arrays import SHIFT
from askwell.search.index.snapshot import Snapshot
from askwell.search.ranking.bm25 import Passage

PASSAGES, MOST_TABLES, FEW_DOCUMENTS = 40, 5, 3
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
    is_among_others: bool = False
    """Whether the question may be about anything but this document's tables."""

    @property
    def table(self) -> Table:
        return self.document.tables[self.number - 1]

    @property
    def is_in_a_sheet(self) -> bool:
        return _is_all_tables(self.document)

    @property
    def context(self) -> frozenset[str]:
        """The stems of what stands around the table."""
        document, start = self.document, self.table.span.start
        before = document.grids[self.number - 2].span.end if self.number > 1 else 0
        page = max((one for one in document.page_starts if one <= start), default=0)
        texts = [document.title, PurePath(document.name).stem.replace("_", " "), self.table.caption]
        texts += [span.of(document.text) for span in document.headings_over(start)]
        texts += [document.text[max(start - LEAD, before) : start], document.text[page : min(page + LEAD, start)]]
        return frozenset(stems_of(" ".join(texts)))


def can_be_queried(table: Table, *, is_form_too: bool = False) -> bool:
    """One record, or a form of labels and values, is better read as passages are."""
    records = len(table) - len({*range(table.header_rows or 1), *table.grid.sections})
    return records > 0 if is_form_too else records > 1 and table.width > (1 if table.header_rows else 2)


def tables_for(
    snapshot: Snapshot,
    library: Library,
    weights: Mapping[str, float],
    documents: Collection[int] | None,
    least: float = LEAST_RELEVANCE,
) -> list[Found]:
    """Those that the best passages lie in or beside, the likeliest first."""
    tabled = _with_tables(snapshot) if documents is None else _with_tables(snapshot).intersection(documents)
    if not tabled:
        return []
    passages = snapshot.passages(weights, PASSAGES, documents)
    best, prose = passages[0].score if passages else 1, 0.0
    for passage in passages:
        if passage.document not in tabled or _is_prose(library.get(passage.document), passage):
            prose = passage.score / best
            break
    relevance: dict[tuple[int, int], float] = {}
    unseen = set(tabled)
    for _ in range(MOST_TABLES):  # One long sheet may have all the best passages.
        passages = [one for one in snapshot.passages(weights, PASSAGES, unseen) if one.score >= least * best]
        for passage in passages:
            for number in _near(library.get(passage.document), passage.start, passage.end):
                relevance.setdefault((passage.document, number), passage.score / best)
        unseen -= {passage.document for passage in passages}
        if len(passages) < PASSAGES or len(relevance) >= MOST_TABLES or not unseen:
            break
    # Where there is little else to ask, a question need share no word with a sheet: "Which is the largest?"
    searched = len(snapshot if documents is None else documents)
    for id in tabled if searched <= FEW_DOCUMENTS else ():
        for number in range(1, len(library.get(id).grids) + 1) if _is_all_tables(library.get(id)) else ():
            relevance.setdefault((id, number), LEAST_RELEVANCE if relevance or prose else 1.0)
    is_among_others = searched > 1 or prose > 0
    found = (
        Found(library.get(id), number, share, prose > 0.7 * share, is_among_others)
        for (id, number), share in relevance.items()
    )
    return list(islice((one for one in found if can_be_queried(one.table)), MOST_TABLES))


def _with_tables(snapshot: Snapshot) -> set[int]:
    return set(snapshot.ids[np.unique(snapshot.elements("table").begins >> SHIFT)].tolist())


def _is_prose(document: Document, passage: Passage) -> bool:
    overlaps = (min(one.span.end, passage.end) - max(one.span.start, passage.start) for one in document.grids)
    return 2 * sum(max(size, 0) for size in overlaps) < passage.end - passage.start and not _is_all_tables(document)


def _near(document: Document, start: int, end: int) -> Iterator[int]:
    for number, grid in enumerate(document.grids, 1):
        if grid.span.start - LEAD // 4 < end and start < grid.span.end:
            yield number


def _is_all_tables(document: Document) -> bool:
    """But for titles and notes, as a spreadsheet is."""
    inside = sum(grid.span.end - grid.span.start for grid in document.grids)
    return bool(inside) and len(document.text) - inside < max(0.2 * inside, 150)
