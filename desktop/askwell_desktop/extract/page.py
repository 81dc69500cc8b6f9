"""Saved sheets, and the findings kept from any page."""

from askwell.answers import Column, Sheet
from askwell_desktop.extract.sheet_panel import SheetPanel
from askwell_desktop.findings.panel import FindingsPanel
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import add_action
from askwell_desktop.widgets.forms import TabbedPage


class ExtractPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.sheets, self.findings = SheetPanel(session), FindingsPanel(session)
        self.lay_out({"Sheets": self.sheets, "Findings": self.findings})
        add_action(self, "Switch between sheets and findings", "F6", self._switch)

    def begin_sheet(self, question: str, within: tuple[str, ...]) -> None:
        self.show_tab(self.sheets)
        self.sheets.open_form(Sheet("", (Column("Answer", question),) if question else (), within))

    def _switch(self) -> None:
        self.show_tab(self.findings if self.tabs.currentWidget() is self.sheets else self.sheets)
