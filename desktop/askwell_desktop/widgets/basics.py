"""Labels, buttons, layouts and actions. Whatever text they are given stays text; `role` picks a look in window.qss."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from askwell_desktop import icons, theme

PAGE_MARGINS = (20, 16, 20, 14)
STRETCH = None
"""In a `row` or `column`, the room left over."""

Box = TypeVar("Box", bound=QBoxLayout)
Configurable = TypeVar("Configurable")
Part = QWidget | QLayout | None


def caption(text: str) -> str:
    """For a button, tab or menu, where `&` would mark a shortcut letter."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """For a tooltip, which would show markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)


class Text(QLabel):
    """Roles: display, title, large, strong, heading, muted, small, good, bad, key."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)
        if wrap:
            self.setMinimumWidth(1)  # Or one long word, such as a web address, would widen the window.


class ElidedLabel(Text):
    """One line that never widens its layout."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(role=role)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Button(QPushButton):
    """Roles: primary, quiet, chip, row. `tip` also names a button that shows only an icon."""

    def __init__(
        self,
        text: str = "",
        clicked: Callable[[], object] | None = None,
        role: str = "",
        *,
        icon: str = "",
        tip: str = "",
    ) -> None:
        super().__init__()
        self._icon = icon
        self.setProperty("role", role)
        self.setText(text)
        self.setAccessibleName("" if text else tip)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._draw_icon()
        if clicked:
            self.clicked.connect(lambda: clicked())

    def setText(self, text: str) -> None:
        super().setText((" " if self._icon and text else "") + caption(text))  # Qt leaves no gap after an icon.

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._draw_icon()
        super().changeEvent(event)

    def _draw_icon(self) -> None:
        if self._icon:
            colours = theme.colours()
            self.setIcon(
                icons.icon(self._icon, colours.on_accent if self.property("role") == "primary" else colours.muted)
            )
            self.setIconSize(QSize(1, 1) * self.fontMetrics().height())


class Panel(QFrame):
    """Roles: card, notice, warning, popup, rule; none for a plain holder of a layout."""

    def __init__(self, layout: QLayout | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout is not None:
            self.setLayout(layout)


class Popup(Panel):
    """It has every key to itself while it is open, those of the widget that opened it too, and is gone once closed."""

    def __init__(self, opener: QWidget) -> None:
        super().__init__(role="popup")
        self.setParent(opener, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


class EmptyState(QWidget):
    """What a pane says when it has nothing to show, and what to do about it."""

    def __init__(self, title: str = "", advice: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self._title, self._advice = Text(title, "large", wrap=True), Text(advice, "muted", wrap=True)
        for label in (self._title, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(STRETCH, *buttons, STRETCH, margins=(0, 8, 0, 0))
        self.setLayout(column(STRETCH, self._title, self._advice, choices, STRETCH, margins=24))

    def say(self, title: str, advice: str = "") -> None:
        self._title.setText(title)
        self._advice.setText(advice)


def row(*parts: Part, spacing: int = 8, margins: int | tuple[int, int, int, int] = 0, grow: Part = None) -> QHBoxLayout:
    """`grow` is the part that takes the room left over."""
    return _fill(QHBoxLayout(), parts, spacing, margins, grow)


def column(
    *parts: Part, spacing: int = 8, margins: int | tuple[int, int, int, int] = 0, grow: Part = None
) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins, grow)


def _fill(box: Box, parts: tuple[Part, ...], spacing: int, margins: int | tuple[int, int, int, int], grow: Part) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, part is grow)
        else:
            box.addWidget(part, part is grow)
    return box


def stack(*views: QWidget) -> QStackedWidget:
    stacked = QStackedWidget()
    for view in views:
        stacked.addWidget(view)
    return stacked


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def configured(target: Configurable, **properties: object) -> Configurable:
    """Set Qt properties. Constructors take them too, but PySide6's stubs know only some."""
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def text_box(name: str, hint: str = "", *, clearable: bool = False) -> QLineEdit:
    """`name` is what a screen reader says, and `hint` what the empty box shows."""
    return configured(QLineEdit(), accessibleName=name, placeholderText=hint, clearButtonEnabled=clearable)


def add_action(
    owner: QWidget, title: str, keys: str | list[str], triggered: Callable[[], object], *, focused: bool = False
) -> QAction:
    """A key that works while `owner` is shown, or if `focused` only while it has the focus.

    The shortcut sheet lists every action that has a key.
    """
    action = QAction(title, owner)
    action.setShortcuts([QKeySequence(key) for key in ([keys] if isinstance(keys, str) else keys) if key])
    if focused:
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: triggered())
    owner.addAction(action)
    return action
