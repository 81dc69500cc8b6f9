"""Every key, read from the actions that carry it, so the sheet cannot fall out of date."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QTabWidget, QWidget

from askwell_desktop.widgets.basics import STRETCH, Panel, Text, column, configured, row, scrolling


def keys_by_title(actions: Iterable[QAction]) -> dict[str, list[str]]:
    return {
        action.iconText(): [key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()]
        for action in actions
        if action.shortcuts()
    }


class ShortcutSheet(QDialog):
    def __init__(self, groups: Mapping[str, Iterable[QAction]], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.keys = {group: keys for group, actions in groups.items() if (keys := keys_by_title(actions))}
        tabs = QTabWidget()
        for group, keys in self.keys.items():
            grid = configured(QGridLayout(), verticalSpacing=6, horizontalSpacing=24)
            for line, (title, sequences) in enumerate(keys.items()):
                grid.addWidget(Text(title), line, 0)
                grid.addLayout(row(STRETCH, *(Text(key, "key") for key in sequences), spacing=4), line, 1)
            tabs.addTab(scrolling(Panel(column(grid, STRETCH, margins=(0, 12, 12, 0)))), group)
        self.setLayout(column(Text("Keyboard shortcuts", "title"), tabs, margins=20))
        self.resize(600, 620)
