"""The findings in their order. Dragging one, or moving it by key, shows at once."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QModelIndex, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from askwell.findings import Finding
from askwell_desktop import theme
from askwell_desktop.widgets.basics import configured
from askwell_desktop.widgets.painting import draw_box, draw_text
from askwell_desktop.widgets.rows import NO_PARENT, Index

FINDING = Qt.ItemDataRole.UserRole
STATES = {"changed": "Changed since", "gone": "Document gone"}
PADDING, LINES, CHARACTERS = 10, 3, 300


class FindingList(QListWidget):
    moved = Signal(int, int)
    """Carries a finding's id, and its new number."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Findings", uniformItemSizes=True)
        self.setProperty("role", "bare")
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Card(self))
        self.model().rowsMoved.connect(self._tell_of_move)

    @property
    def findings(self) -> list[Finding]:
        return [self.item(row).data(FINDING) for row in range(self.count())]

    @property
    def current(self) -> Finding | None:
        return self.currentIndex().data(FINDING)

    @property
    def selected(self) -> list[Finding]:
        return [index.data(FINDING) for index in sorted(self.selectedIndexes(), key=QModelIndex.row)]

    def show_findings(self, findings: Sequence[Finding]) -> None:
        """It goes to one that is new or has come back, or else stays at the one that it was at."""
        before, current = self.findings, self.current
        if before == list(findings):
            return
        known, ids = {one.id for one in before}, [one.id for one in findings]
        wanted = [id for id in ids if known and id not in known][-1:] or [current.id if current else 0]
        row = ids.index(wanted[0]) if wanted[0] in ids else min(max(self.currentRow(), 0), len(ids) - 1)
        place = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            for finding in findings:
                words = [finding.title, finding.gist[:CHARACTERS], STATES.get(finding.state, "")]
                QListWidgetItem(". ".join(filter(None, words)), self).setData(FINDING, finding)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)
            self.setCurrentRow(row)

    def show_edit(self, id: int, heading: str, note: str) -> None:
        """Before it is saved, so that going to another finding and back never shows the old words."""
        for row, finding in enumerate(self.findings):
            if finding.id == id:
                self.item(row).setData(FINDING, replace(finding, heading=heading, note=note))

    def shift(self, by: int) -> None:
        row = self.currentRow()
        if row >= 0 and 0 <= row + by < self.count():
            self.model().moveRow(NO_PARENT, row, NO_PARENT, row + by + (by > 0))
            self.scrollToItem(self.currentItem())

    def _tell_of_move(self, _: QModelIndex, first: int, last: int, __: QModelIndex, before: int) -> None:
        row = before - (before > first)  # The list moves several rows one at a time.
        self.moved.emit(self.item(row).data(FINDING).id, row + 1)


class _Card(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, LINES * _line_height() + 2 * PADDING + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        finding, colours, card = index.data(FINDING), theme.colours(), option.rect.adjusted(0, 0, -4, -6)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        fill = (
            colours.accent_soft if is_selected and option.state & QStyle.StateFlag.State_HasFocus else colours.surface
        )
        painter.save()
        draw_box(painter, card, fill, colours.accent if is_selected else colours.border, 9)
        line = QRect(card.left() + PADDING + 2, card.top() + PADDING, card.width() - 2 * PADDING - 2, _line_height())
        strong, small = theme.font("body", QFont.Weight.DemiBold), theme.font("small")
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        taken = draw_text(painter, line, STATES.get(finding.state, ""), small, colours.warning, right)
        draw_text(
            painter, line.adjusted(0, 0, -taken - 6, 0), f"{index.row() + 1}. {finding.title}", strong, colours.text
        )
        gist = finding.gist[:CHARACTERS] if finding.answer else f"“{finding.gist[:CHARACTERS]}”"
        draw_text(painter, line.translated(0, line.height()), gist, theme.font(), colours.text)
        last = finding.note and f"Note: {finding.note[:CHARACTERS]}"
        last = last or (finding.citation.source if finding.heading else "")
        draw_text(painter, line.translated(0, 2 * line.height()), last, small, colours.muted)
        painter.restore()


def _line_height() -> int:
    return QFontMetrics(theme.font()).lineSpacing() + 2
