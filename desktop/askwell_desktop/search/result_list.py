"""The results: a title, a source and a snippet with its matches marked, and a line above the near or inferred ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from askwell.search.model import DIVIDERS, Hit, Snippet
from askwell.search.results import Results
from askwell_desktop import theme
from askwell_desktop.widgets.offsets import Offsets
from askwell_desktop.widgets.painting import draw_box, draw_text
from askwell_desktop.widgets.rows import Index, RowsModel

SNIPPET_LINES = 3
PADDING = 10


@dataclass(frozen=True)
class Entry:
    hit: Hit
    snippet: Snippet
    divider: str
    """What to write on a line above it."""
    chain: tuple[str, ...]

    @classmethod
    def all_of(cls, results: Results) -> list["Entry"]:
        kinds = ["match", *(hit.kind for hit in results)]
        return [
            cls(hit, results.snippet(rank), DIVIDERS[hit.kind] if hit.kind != kinds[rank] else "", results.chain(rank))
            for rank, hit in enumerate(results)
        ]

    @property
    def title(self) -> str:
        return self.hit.entity or self.snippet.title

    @property
    def source(self) -> str:
        file = self.snippet.title if self.hit.entity else PurePath(self.snippet.path).name
        return " · ".join(filter(None, [file != self.title and file, self.snippet.page and f"p. {self.snippet.page}"]))


class ResultList(QListView):
    def __init__(self) -> None:
        super().__init__(accessibleName="Results", mouseTracking=True, resizeMode=QListView.ResizeMode.Adjust)
        self.setProperty("role", "bare")
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries = RowsModel[Entry]({"Result": lambda entry: f"{entry.title}: {entry.snippet.text}"})
        self.marked: Collection[str] = ()
        """The documents that the person marked as relevant."""
        self.setModel(self.entries)
        self.setItemDelegate(_Delegate(self))

    def show_entries(self, entries: Sequence[Entry], current: int = 0) -> None:
        self.entries.show(entries)
        self.setCurrentIndex(self.entries.index(min(current, len(entries) - 1), 0))


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: ResultList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._view.entries.rows[index.row()]
        lines = 1 + len(entry.chain) + _laid_out(entry.snippet, self._text_width()).lineCount()
        return QSize(0, (lines + 2 * bool(entry.divider)) * _line_height() + 2 * PADDING + 9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours, line = self._view.entries.rows[index.row()], theme.colours(), _line_height()
        card = option.rect.adjusted(0, 0, -4, -6)
        painter.save()
        if entry.divider:
            above = QRect(card.left() + 2, card.top(), card.width() - 4, 2 * line - 4)
            width = draw_text(painter, above, entry.divider, theme.font("small", QFont.Weight.DemiBold), colours.muted)
            painter.setPen(QColor(colours.faint))
            painter.drawLine(
                above.left() + width + PADDING, above.center().y() + 1, above.right(), above.center().y() + 1
            )
            card.setTop(card.top() + 2 * line)
        is_selected, is_hovered = (
            option.state & QStyle.StateFlag.State_Selected,
            option.state & QStyle.StateFlag.State_MouseOver,
        )
        outline = colours.accent if is_selected else colours.faint if is_hovered else colours.border
        draw_box(painter, card, colours.surface, outline, 9)
        if is_selected:
            draw_box(
                painter,
                QRect(card.left() + 4, card.top() + PADDING, 4, card.height() - 2 * PADDING),
                colours.accent,
                radius=2,
            )

        top = QRect(card.left() + PADDING + 6, card.top() + PADDING, self._text_width(), line)
        is_marked = entry.hit.document in self._view.marked
        source, right = (
            "✓ Marked" if is_marked else entry.source,
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
        )
        corner = top.adjusted(top.width() * 3 // 5, 0, 0, 0)
        width = draw_text(
            painter, corner, source, theme.font("small"), colours.good if is_marked else colours.muted, right
        )
        draw_text(
            painter,
            top.adjusted(0, 0, -width - PADDING, 0),
            entry.title,
            theme.font("body", QFont.Weight.DemiBold),
            colours.text,
        )
        painter.setPen(QColor(colours.muted))
        _laid_out(entry.snippet, top.width()).draw(painter, QPointF(top.left(), top.bottom() + 4))
        for above, step in enumerate(reversed(entry.chain), 1):
            box = QRect(top.left(), card.bottom() - PADDING - above * line + 2, top.width(), line)
            draw_text(painter, box, step, theme.font("small"), colours.accent)
        painter.restore()

    def _text_width(self) -> int:
        return self._view.viewport().width() - 2 * PADDING - 12


def _line_height() -> int:
    return QFontMetrics(theme.font()).lineSpacing() + 2


def _laid_out(snippet: Snippet, width: int) -> QTextLayout:
    text = "".join(" " if character.isspace() else character for character in snippet.text)
    look, offsets, colours = QTextCharFormat(), Offsets(text), theme.colours()
    look.setFontWeight(QFont.Weight.DemiBold)
    look.setForeground(QColor(colours.text))
    look.setBackground(QColor(colours.constant_soft))
    marks = []
    for span in snippet.marks:
        mark = QTextLayout.FormatRange()
        mark.start, mark.format = offsets.to_qt(span.start), look
        mark.length = offsets.to_qt(span.end) - mark.start
        marks.append(mark)
    layout = QTextLayout(text, theme.font())
    layout.setFormats(marks)
    layout.beginLayout()
    while layout.lineCount() < SNIPPET_LINES and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * _line_height()))
    layout.endLayout()
    return layout
