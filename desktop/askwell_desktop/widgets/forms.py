"""Forms, lists and tabs, as the Label and Models pages use them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QDateTime, QEvent, QSignalBlocker, Qt, SignalInstance
from PySide6.QtGui import QHelpEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from askwell.errors import AskwellError
from askwell.labels import Label
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import (
    PAGE_MARGINS,
    STRETCH,
    Button,
    Panel,
    Text,
    add_action,
    column,
    configured,
    row,
    tooltip,
)


class TabbedPage(QWidget):
    def lay_out(self, tabs: Mapping[str, QWidget], *tools: QWidget) -> None:
        self.tabs = QTabWidget()
        for title, tab in tabs.items():
            self.tabs.addTab(tab, title)
        self.tabs.setCornerWidget(Panel(row(*tools)))
        self.setLayout(column(self.tabs, margins=PAGE_MARGINS))
        self.setFocusProxy(self.tabs.currentWidget())
        self.tabs.currentChanged.connect(lambda: self.show_tab(self.tabs.currentWidget()))

    def show_tab(self, tab: QWidget) -> None:
        self.tabs.setCurrentWidget(tab)
        self.setFocusProxy(tab)
        if not self.tabs.tabBar().hasFocus():  # There the arrow keys go on through the tabs.
            tab.setFocus()


class Tab(QWidget):
    """It refreshes when any of `signals` fires, but not before it is in sight."""

    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        super().__init__()
        self.session, self.project = session, session.project
        self._stale = True
        for signal in signals:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()


class ValueList(QTreeWidget):
    """A short table of plain text. Each row stands for a value; the column `wide` takes the room left over."""

    def __init__(self, name: str, headings: Sequence[str], wide: int = -1) -> None:
        super().__init__()
        configured(self, accessibleName=name, rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.values: list[Any] = []
        self._wide = wide % len(headings)
        self.setHeaderLabels(list(headings))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(self._wide, QHeaderView.ResizeMode.Stretch)

    def fill(self, rows: Iterable[tuple[Any, Sequence[str]]], *, fit: bool = True) -> None:
        rows = list(rows)
        self.values = [value for value, _ in rows]
        self.clear()
        self.addTopLevelItems([QTreeWidgetItem(list(cells)) for _, cells in rows])
        for column_ in range(self.columnCount()) if fit else ():
            if column_ != self._wide:
                self.setColumnWidth(
                    column_, max(self.sizeHintForColumn(column_) + 14, self.header().sectionSizeHint(column_))
                )

    def select(self, place: int) -> None:
        self.setCurrentIndex(self.model().index(place, 0))

    def selected(self) -> list[Any]:
        return [self.values[index.row()] for index in self.selectionModel().selectedRows()]

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # A long cell is cut short, so its tip has it whole.
            QToolTip.showText(event.globalPos(), tooltip(self.indexAt(event.pos()).data() or ""), self)
            return True
        return super().viewportEvent(event)


class Form(QDialog):
    """A few fields and one button. `submit` gets their values; the form closes when it calls `accept`."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        advice: str,
        fields: Mapping[str, QWidget],
        verb: str,
        submit: Callable[..., object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fields = dict(fields)
        self.problem = Text(role="bad", wrap=True)
        self.problem.hide()
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(field) if isinstance(field, QCheckBox | QPlainTextEdit) else form.addRow(name, field)
        self.button = Button(verb, lambda: submit(self, *map(_value, fields.values())), "primary")
        self.button.setDefault(True)
        buttons = row(STRETCH, Button("Cancel", self.reject), self.button)
        self.setLayout(
            column(
                Text(title, "large"),
                Text(advice, "muted", wrap=True),
                form,
                self.problem,
                buttons,
                spacing=12,
                margins=20,
            )
        )
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("n") * 64)
        self.open()

    def change(self, session: Session, change: Callable[[], object]) -> None:
        """Change the labels, and close; or stay open and say what is wrong, so that nothing typed is lost."""

        def attempt() -> str:
            try:
                change()
            except AskwellError as error:
                return str(error)
            return ""

        session.edit(attempt, self._finish)

    def refuse(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.show()

    def _finish(self, problem: str) -> None:
        if isValid(self):
            self.refuse(problem) if problem else self.accept()


def choices(options: Mapping[Any, str], name: str = "") -> QComboBox:
    box = configured(QComboBox(), accessibleName=name, maxVisibleItems=18)
    refill(box, options)
    return box


def refill(box: QComboBox, options: Mapping[Any, str]) -> None:
    """Keep the choice if it is still there."""
    chosen = box.currentData()
    with QSignalBlocker(box):
        box.clear()
        for value, title in options.items():
            box.addItem(title, value)
        box.setCurrentIndex(max(box.findData(chosen), 0))


def number(value: int, most: int, suffix: str = "", least: int = 0) -> QSpinBox:
    return configured(
        QSpinBox(),
        minimum=least,
        maximum=most,
        value=value,
        suffix=suffix,
        buttonSymbols=QSpinBox.ButtonSymbols.NoButtons,
    )


def line(text: str = "", hint: str = "") -> QLineEdit:
    return QLineEdit(text, placeholderText=hint)


def menu_button(text: str, entries: Mapping[str, Callable[[], object]], icon: str = "") -> Button:
    button = Button(f"{text}  ▾", icon=icon)
    button.setMenu(menu := QMenu(button))
    for title, triggered in entries.items():
        add_action(menu, title, "", triggered)
    return button


def signature(label: Label) -> str:
    """Who saved a label and when, in local time."""
    return f"{label.person}, {local_time(label.at)}"


def local_time(at: str) -> str:
    moment = QDateTime.fromString(at, Qt.DateFormat.ISODateWithMs)
    return moment.toLocalTime().toString("d MMM yyyy, HH:mm") if moment.isValid() else at


def _value(field: QWidget) -> Any:
    match field:
        case QComboBox():
            return field.currentData()
        case QSpinBox():
            return field.value()
        case QCheckBox():
            return field.isChecked()
        case QPlainTextEdit():
            return field.toPlainText()
    return (field.property("text") or "").strip()
