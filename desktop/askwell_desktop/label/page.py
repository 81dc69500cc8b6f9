"""The Label page: the workbench, the table of all labels, the types and the team."""

from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent

from askwell_desktop.label.exchange import ExchangeDialogs
from askwell_desktop.label.scheme import SchemeTab
from askwell_desktop.label.table import TableTab
from askwell_desktop.label.team import TeamTab
from askwell_desktop.label.workbench import Workbench
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, add_action
from askwell_desktop.widgets.forms import Form, TabbedPage, menu_button


class LabelPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.exchange = exchange = ExchangeDialogs(session, self)
        sources = {"From a file…": exchange.file, "Paste…": exchange.paste, "From the Ask history": exchange.history}
        self.workbench = Workbench(session, *(Button(title, add) for title, add in sources.items()))
        self.table, self.scheme, self.team = TableTab(session), SchemeTab(session), TeamTab(session, exchange)
        sources |= {"From a brat folder…": exchange.folder, "A colleague's labels…": exchange.colleague}
        self.lay_out(
            {"Label": self.workbench, "All labels": self.table, "Types": self.scheme, "Team": self.team},
            menu_button("Add questions", sources, "import"),
            Button("Export…", self.export, icon="export", tip="Ctrl+E"),
        )
        self.setAcceptDrops(True)
        self.table.opened.connect(self._open)
        self.team.opened.connect(lambda question: self._open(question, settles=True))
        self.scheme.split_requested.connect(self._show_type)
        add_action(self, "Add questions from a file", "Ctrl+I", exchange.file)
        add_action(self, "Paste questions", "Ctrl+Shift+V", exchange.paste)
        add_action(self, "Export the labels", "Ctrl+E", self.export)
        add_action(self, "Search the labels", "Ctrl+F", lambda: self.show_tab(self.table))
        add_action(self.workbench, "Choose the queue", "Ctrl+K", self.workbench.mode.showPopup)

    def export(self) -> Form:
        return self.exchange.export(self.table.filter)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            self.exchange.import_path(Path(url.toLocalFile()))

    def _open(self, question: str, *, settles: bool = False) -> None:
        self.workbench.open(question, settles=settles)
        self.show_tab(self.workbench)

    def _show_type(self, code: str) -> None:
        self.table.show_type(code)
        self.show_tab(self.table)
