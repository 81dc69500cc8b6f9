"""How the selected result's score was reached."""

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from askwell.search import ScorePart
from askwell_desktop.widgets.basics import tooltip


class ScoreParts(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("How the score was reached")
        self.setHeaderLabels(["How the score was reached", "Score", ""])
        self.setIndentation(14)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def show_reason(self, reason: ScorePart) -> None:
        self.clear()
        self.addTopLevelItem(_item(reason))
        self.expandAll()


def _item(reason: ScorePart) -> QTreeWidgetItem:
    label = reason.label if len(reason.label) <= 36 else reason.label[:35] + "…"
    item = QTreeWidgetItem([label, "" if reason.value is None else f"{reason.value:.3f}", reason.detail])
    item.setToolTip(0, tooltip(reason.label))
    item.setToolTip(2, tooltip(reason.detail))
    item.addChildren([_item(part) for part in reason.parts])
    return item
