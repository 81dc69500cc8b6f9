"""The pages of the sidebar. Each is imported and built when it is first shown."""

from dataclasses import dataclass
from pkgutil import resolve_name

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from askwell_desktop.session.session import Session


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    widget: str
    """Its class, as `module:name`."""


PAGES = (
    Page("Ask", "ask", "askwell_desktop.ask.page:AskPage"),
    Page("Extract", "table", "askwell_desktop.extract.page:ExtractPage"),
    Page("Search", "search", "askwell_desktop.search.page:SearchPage"),
    Page("Label", "label", "askwell_desktop.label.page:LabelPage"),
    Page("Knowledge", "knowledge", "askwell_desktop.knowledge.page:KnowledgePage"),
    Page("Models", "models", "askwell_desktop.models.page:ModelsPage"),
    Page("Documents", "documents", "askwell_desktop.documents.page:DocumentsPage"),
)


class PageStack(QStackedWidget):
    shown = Signal(int)
    """Carries the page's place in `PAGES`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._built: dict[str, QWidget] = {}

    def page(self, title: str) -> QWidget:
        if title not in self._built:
            widget = next(page.widget for page in PAGES if page.title == title)
            self._built[title] = resolve_name(widget)(self._session)
            self.addWidget(self._built[title])
        return self._built[title]

    def show_page(self, title: str) -> QWidget:
        """A page names the widget that takes the keyboard with `setFocusProxy`."""
        self.setCurrentWidget(page := self.page(title))
        self.shown.emit([page.title for page in PAGES].index(title))
        page.setFocus()
        return page
