"""A column of a table drawn as bars."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

from askwell_desktop import theme
from askwell_desktop.widgets.painting import draw_box


class Bars(QStyledItemDelegate):
    """Each row's bar is as long as its entry in `lengths`: 0 to 1 or, if `signed`, -1 to 1 from the middle."""

    def __init__(self, table: QTreeWidget, column: int, *, signed: bool = False) -> None:
        super().__init__(table)
        self.lengths: list[float] = []
        self._origin = 0.5 if signed else 0.0
        table.setItemDelegateForColumn(column, self)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        length, colours, cell = self.lengths[index.row()], theme.colours(), QRectF(option.rect)
        track = QRectF(cell.left() + 6, cell.center().y() - 4, cell.width() - 18, 8)
        start, width = track.left() + self._origin * track.width(), length * (1 - self._origin) * track.width()
        painter.save()
        draw_box(painter, track, colours.hover, radius=3)
        if abs(width) >= 1:
            bar = QRectF(start, track.top(), width, track.height()).normalized()
            draw_box(painter, bar, colours.accent if length > 0 else colours.bad, radius=3)
        painter.restore()
