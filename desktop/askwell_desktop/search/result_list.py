"""The results: a title, a source and a snippet with its matches marked, and a line above the near or inferred ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePath

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from askwell.documents import Document
from askwell.search import DIVIDERS, Hit, Results, Snippet
from askwell.wording import one_line
from askwell_desktop import theme
from askwell_desktop.widgets.marks import Mark, cell_marks, focal_span
from askwell_desktop.widgets.offsets import Offsets
from askwell_desktop.widgets.painting import draw_box, draw_text
from askwell_desktop.widgets.quotations import header_path, pieces
from askwell_desktop.widgets.rows import Index, RowsModel

SNIPPET_LINES = 4
PADDING = 10


@dataclass(frozen=True)
class ResultRow:
    hit: Hit
    snippet: Snippet
    divider: str
    """What to write on a line above it."""
    notes: tuple[str, ...]
    """Lines under the snippet: the headers of a match in a table, and the facts that imply a result."""

    @classmethod
    def all_of(cls, results: Results) -> list["ResultRow"]:
        kinds = ["match", *(hit.kind for hit in results)]
        return [
            cls(
                hit,
                snippet := results.snippet(rank),
                DIVIDERS[hit.kind] if hit.kind != kinds[rank] else "",
                (*_headers(results.document(rank), snippet), *results.chain(rank)),
            )
            for rank, hit in enumerate(results)
        ]

    @property
    def title(self) -> str:
        return self.hit.entity or self.snippet.title

    @property
    def source(self) -> str:
        file = self.snippet.title if self.hit.entity else PurePath(self.snippet.path).name
        page = f"p. {self.snippet.page}" if self.snippet.page else ""
        return " · ".join(filter(None, ["" if file == self.title else file, page]))


def _headers(document: Document, snippet: Snippet) -> list[str]:
    marks = [Mark(match) for match in snippet.matches if snippet.shown.contains(match)]
    headers = [one.cell.text for one in cell_marks(document, marks, focal_span(marks, None)) if one.is_header]
    return [f"Under {header_path(headers)}"] if headers else []


class ResultList(QListView):
    def __init__(self) -> None:
        super().__init__(resizeMode=QListView.ResizeMode.Adjust)
        self.setAccessibleName("Results")
        self.setMouseTracking(True)
        self.setProperty("role", "bare")
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries = RowsModel[ResultRow]({"Result": lambda entry: f"{entry.title}: {one_line(entry.snippet.text)}"})
        self.marked: Collection[str] = ()
        """The documents that the person marked as relevant."""
        self.setModel(self.entries)
        self.setItemDelegate(_Delegate(self))

    def show_entries(self, entries: Sequence[ResultRow], current: int = 0) -> None:
        self.entries.show(entries)
        self.setCurrentIndex(self.entries.index(min(current, len(entries) - 1), 0))


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: ResultList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._view.entries.rows[index.row()]
        lines = 1 + len(entry.notes) + _laid_out(entry.snippet, self._text_width()).lineCount()
        return QSize(0, (lines + 2 * bool(entry.divider)) * _line_height() + 2 * PADDING + 9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, card = self._view.entries.rows[index.row()], option.rect.adjusted(0, 0, -4, -6)
        painter.save()
        if entry.divider:
            _draw_divider(painter, QRect(card.left() + 2, card.top(), card.width() - 4, 2 * _line_height() - 4), entry)
            card.setTop(card.top() + 2 * _line_height())
        _draw_card(painter, card, option.state)
        inner = card.adjusted(PADDING + 6, PADDING, -PADDING - 2, -PADDING)
        _draw_entry(painter, inner, entry, entry.hit.document in self._view.marked)
        painter.restore()

    def _text_width(self) -> int:
        return self._view.viewport().width() - 2 * PADDING - 12


def _draw_divider(painter: QPainter, box: QRect, entry: ResultRow) -> None:
    colours, middle = theme.colours(), box.center().y() + 1
    width = draw_text(painter, box, entry.divider, theme.font("small", QFont.Weight.DemiBold), colours.muted)
    painter.setPen(QColor(colours.faint))
    painter.drawLine(box.left() + width + PADDING, middle, box.right(), middle)


def _draw_card(painter: QPainter, card: QRect, state: QStyle.StateFlag) -> None:
    colours, is_selected = theme.colours(), state & QStyle.StateFlag.State_Selected
    resting = colours.faint if state & QStyle.StateFlag.State_MouseOver else colours.border
    draw_box(painter, card, colours.surface, colours.accent if is_selected else resting, 9)
    if is_selected:
        bar = QRect(card.left() + 4, card.top() + PADDING, 4, card.height() - 2 * PADDING)
        draw_box(painter, bar, colours.accent, radius=2)


def _draw_entry(painter: QPainter, box: QRect, entry: ResultRow, is_marked: bool) -> None:
    colours, line = theme.colours(), QRect(box.left(), box.top(), box.width(), _line_height())
    source, colour = ("✓ Marked", colours.good) if is_marked else (entry.source, colours.muted)
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    width = draw_text(painter, line.adjusted(box.width() * 3 // 5, 0, 0, 0), source, theme.font("small"), colour, right)
    strong = theme.font("body", QFont.Weight.DemiBold)
    draw_text(painter, line.adjusted(0, 0, -width - PADDING, 0), entry.title, strong, colours.text)
    text = _laid_out(entry.snippet, box.width())
    painter.setPen(QColor(colours.muted))
    text.draw(painter, QPointF(line.left(), line.bottom() + 4))
    for below, step in enumerate(entry.notes, 1 + text.lineCount()):
        draw_text(painter, line.translated(0, below * line.height() + 3), step, theme.font("small"), colours.accent)


def _line_height() -> int:
    return QFontMetrics(theme.font()).lineSpacing() + 2


def _laid_out(snippet: Snippet, width: int) -> QTextLayout:
    cut = pieces(snippet.text, snippet.marks)
    text, ends = "".join(cut), list(accumulate(map(len, cut)))
    look, offsets, colours = QTextCharFormat(), Offsets(text), theme.colours()
    look.setFontWeight(QFont.Weight.DemiBold)
    look.setForeground(QColor(colours.text))
    look.setBackground(QColor(colours.constant_soft))
    marks = []
    for start, end in zip(ends[::2], ends[1::2], strict=False):
        mark = QTextLayout.FormatRange()
        mark.start, mark.format = offsets.to_qt(start), look
        mark.length = offsets.to_qt(end) - mark.start
        marks.append(mark)
    layout = QTextLayout(text, theme.font())
    layout.setFormats(marks)
    layout.beginLayout()
    while layout.lineCount() < SNIPPET_LINES and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * _line_height()))
    layout.endLayout()
    return layout
