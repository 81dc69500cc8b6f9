"""The pages of the sidebar. Each is imported and built when it is first shown."""

from dataclasses import dataclass
from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from askwell_desktop.session.session import Session


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    widget: str
    """Its class, as `module:name`."""

    def build(self, session: Session) -> QWidget:
        return resolve_name(self.widget)(session)


PAGES = (
    Page("Ask", "ask", "askwell_desktop.ask.page:AskPage"),
    Page("Search", "search", "askwell_desktop.search.page:SearchPage"),
    Page("Label", "label", "askwell_desktop.label.page:LabelPage"),
    Page("Knowledge", "knowledge", "askwell_desktop.knowledge.page:KnowledgePage"),
    Page("Models", "models", "askwell_desktop.models.page:ModelsPage"),
    Page("Documents", "documents", "askwell_desktop.documents.page:DocumentsPage"),
)
