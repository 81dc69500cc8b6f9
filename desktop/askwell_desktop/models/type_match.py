"""What the soft type match has learned to look for, and the reverse."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Text, column, configured, row
from askwell_desktop.widgets.forms import Tab, ValueList

Weights = list[tuple[str, float]]


class TypeMatchTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.forward = _Lookup(session, "A question that begins", "how far", "Looks for", self.project.looks_for)
        self.reverse = _Lookup(session, "An answer such as", "1889", "Suits", self.project.looked_for_by)
        about = "Answers are matched to questions by learned pairs of features, with no fixed list of types."
        halves = row(self.forward, self.reverse, spacing=24)
        self.setLayout(column(Text(about, "muted", wrap=True), halves, spacing=12, margins=(0, 12, 0, 0), grow=halves))
        self.setFocusProxy(self.forward.box)

    def refresh(self) -> None:
        self.forward.look_up()
        self.reverse.look_up()


class _Lookup(QWidget):
    def __init__(
        self, session: Session, title: str, example: str, heading: str, find: Callable[[str], Weights]
    ) -> None:
        super().__init__()
        self._session, self._find, self._key = session, find, title
        self.box = configured(QLineEdit(example), accessibleName=title)
        self.rows = ValueList(heading, [heading, "Weight"], wide=0)
        self.box.textChanged.connect(self.look_up)
        self.setLayout(column(Text(title, "heading"), self.box, self.rows))

    def look_up(self) -> None:
        words = self.box.text()
        self._session.run(lambda _: self._find(words) if words.strip() else [], self._show, key=self._key)

    def _show(self, weights: Weights) -> None:
        self.rows.fill((name, [name, f"{weight:+.2f}"]) for name, weight in weights)
