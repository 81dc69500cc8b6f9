"""A list that drops from a button and narrows as one types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from askwell_desktop import theme
from askwell_desktop.widgets.basics import Popup, Text, column, configured, text_box, tooltip
from askwell_desktop.widgets.painting import draw_box, draw_text

MOST_SHOWN = 200
VISIBLE_ROWS = 7
WIDTH_CHARACTERS = 58


@dataclass(frozen=True)
class Choice:
    value: str
    title: str
    detail: str = ""
    note: str = ""
    """Shown at the right, such as a probability."""

    def rank(self, typed: str) -> int | None:
        """Lower for a better match; None for none."""
        title = self.title.casefold()
        everything = f"{title} {self.value} {self.detail}".casefold()
        tests = (not typed or title == typed, title.startswith(typed), typed in f"{title} {self.value.casefold()}")
        if all(word in everything for word in typed.split()):
            return (*tests, True).index(True)
        return None


class Chooser(Popup):
    def __init__(
        self,
        opener: QWidget,
        prompt: str,
        choices: Sequence[Choice],
        chosen: Callable[[str], object],
        *,
        typed: Literal["", "first", "last"] = "",
    ) -> None:
        """With `typed`, whatever is typed can be chosen too, and stands there in a list of single lines."""
        super().__init__(opener)
        self._choices, self._chosen, self._typed = choices, chosen, typed
        self.filter = text_box(prompt, prompt)
        self.list = configured(QListWidget(), accessibleName="Choices", uniformItemSizes=True)
        self.list.setProperty("role", "bare")
        self._height = _row_height(1 if typed else 2)
        self.list.setItemDelegate(_Rows(self, self._height))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = Text("Nothing matches" if choices else "Nothing here yet", "muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self.filter, self.list, self._nothing, spacing=6, margins=8))
        self.filter.textChanged.connect(self._narrow)
        self.filter.returnPressed.connect(self._choose)
        self.filter.installEventFilter(self)
        self.list.itemClicked.connect(self._choose)
        self._narrow("")
        self._drop_from(opener)

    def select(self, value: str | None) -> None:
        """Start at a choice, if it is listed."""
        listed = (self.list.item(row).data(Qt.ItemDataRole.UserRole).value for row in range(self.list.count()))
        self.list.setCurrentRow(next((row for row, one in enumerate(listed) if one == value), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in moves:
            return QApplication.sendEvent(self.list, event)
        return False

    def _narrow(self, typed: str) -> None:
        words, typed = typed.strip(), typed.strip().casefold()
        ranked = [(rank, choice) for choice in self._choices if (rank := choice.rank(typed)) is not None]
        if self._typed and words and all(rank for rank, _ in ranked):
            is_first = self._typed == "first" or any(map(str.isdigit, words))
            ranked.append((0 if is_first else 9, Choice(words, words, note="as typed")))
        self.list.clear()
        for _, choice in sorted(ranked, key=lambda pair: pair[0])[:MOST_SHOWN]:
            item = QListWidgetItem(choice.title, self.list)
            item.setData(Qt.ItemDataRole.UserRole, choice)
            item.setToolTip(tooltip(choice.detail))
        self.list.setCurrentRow(0)
        self.list.setVisible(bool(ranked))
        self._nothing.setVisible(not ranked)

    def _choose(self) -> None:
        if item := self.list.currentItem():
            value = item.data(Qt.ItemDataRole.UserRole).value
            self.close()
            self._chosen(value)

    def _drop_from(self, opener: QWidget) -> None:
        rows = min(max(len(self._choices), 2), VISIBLE_ROWS)
        width = self.fontMetrics().horizontalAdvance("n") * WIDTH_CHARACTERS
        self.resize(width, self.filter.sizeHint().height() + rows * self._height + 26)
        place, room = opener.mapToGlobal(opener.rect().bottomLeft()), opener.window().geometry()
        self.move(min(place.x(), room.right() - width - 8), min(place.y() + 4, room.bottom() - self.height()))
        self.show()
        self.filter.setFocus()


def _row_height(lines: int) -> int:
    return lines * QFontMetrics(theme.font()).height() + 12


class _Rows(QStyledItemDelegate):
    def __init__(self, parent: QWidget, height: int) -> None:
        super().__init__(parent)
        self._height = height

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, self._height)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        choice, colours = index.data(Qt.ItemDataRole.UserRole), theme.colours()
        if option.state & QStyle.StateFlag.State_Selected:
            draw_box(painter, option.rect, colours.accent_soft)
        area = option.rect.adjusted(10, 6, -10, -6)
        top, bottom = Qt.AlignmentFlag.AlignTop, Qt.AlignmentFlag.AlignBottom
        note = draw_text(
            painter, area, choice.note, theme.font("small"), colours.muted, top | Qt.AlignmentFlag.AlignRight
        )
        draw_text(
            painter,
            area.adjusted(0, 0, -note - 8, 0),
            choice.title,
            theme.font("body", QFont.Weight.Medium),
            colours.text,
            top,
        )
        draw_text(painter, area, choice.detail, theme.font("small"), colours.muted, bottom)
