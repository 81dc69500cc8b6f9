"""The box to ask in, and under it the topic, the documents to look in, and how to answer."""

from datetime import datetime

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from askwell.labels import Asked
from askwell_desktop import preferences
from askwell_desktop.ask.asker import Asker
from askwell_desktop.widgets.basics import Button, Text, add_action, column, configured, row, text_box, tooltip
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.places import PlacesButton

NO_TOPIC = "none yet; type one to ask follow-ups about it"
UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class QuestionBox(QLineEdit):
    left_downward = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, placeholderText="Ask your documents a question", accessibleName="Question")
        self.setProperty("role", "large")
        self.setAcceptDrops(False)  # A file dropped here is to be added, not typed.

    def event(self, event: QEvent) -> bool:
        offered = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if offered and not self.isModified() and any(map(event.matches, UNDO_KEYS)):  # type: ignore[attr-defined]
            return False  # With no typing to take back, these keys are for the corrections.
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.left_downward.emit()
        else:
            super().keyPressEvent(event)


class QuestionBar(QWidget):
    def __init__(self, asker: Asker) -> None:
        super().__init__()
        self.asker, self.session = asker, asker.session
        self.box = QuestionBox()
        self.topic = text_box("Topic of the conversation", NO_TOPIC)
        self.topic.setProperty("role", "inline")
        self.each = Button("Ask each", self.ask_each, "quiet", icon="table", tip="Put it to each document, in a sheet")
        self.reader = configured(QCheckBox("Use the reader"), checked=preferences.uses_reader())
        self.reader.setToolTip(tooltip("Without it, answers come sooner but are right less often"))
        self.scope = PlacesButton(self.session, tip="Ctrl+K")
        self.forget = Button(
            "New topic", self.new_topic, "quiet", icon="close", tip="Forget the conversation (Ctrl+Shift+N)"
        )
        self._history = Button("History", self.search_history, "quiet", icon="history", tip="Ctrl+Shift+H")
        self.forget.hide()
        topic = row(Text("Topic", "muted"), self.topic, self.forget, spacing=4, margins=(11, 0, 8, 0), grow=self.topic)
        self.setLayout(
            column(
                row(self.box, Button("Ask", self.submit, "ask"), grow=self.box),
                row(topic, self._history, self.scope, self.each, self.reader, spacing=12, grow=topic),
                spacing=4,
            )
        )
        self.box.returnPressed.connect(self.submit)
        self.topic.textChanged.connect(self._set_topic)
        self.topic.returnPressed.connect(self.focus_box)
        self.scope.changed.connect(self._set_scope)
        self.reader.toggled.connect(self._set_reader)
        asker.topic_found.connect(self._show_topic)
        add_action(self, "Go to the question box", "Ctrl+L", self.focus_box)
        add_action(self, "Search the questions asked before", "Ctrl+Shift+H", self.search_history)
        add_action(self, "Choose the documents to look in", "Ctrl+K", self.scope.choose)
        add_action(self, "Start a new topic", "Ctrl+Shift+N", self.new_topic)

    def focus_box(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def ask(self, question: str) -> None:
        """Ask a question that stands alone, such as an example."""
        self.box.setText(question)
        self.submit(alone=True)

    def submit(self, *, alone: bool = False) -> None:
        if question := self.box.text().strip():
            self.box.setModified(False)
            self.focus_box()
            self.asker.ask(question, alone=alone)

    def new_topic(self) -> None:
        self.topic.clear()
        self.asker.forget_conversation()
        self._show_topic("")
        self.forget.hide()
        self.focus_box()

    def search_history(self) -> None:
        def offer(choices: list[Choice]) -> None:
            Chooser(self._history, "Search earlier questions and answers", choices, self.ask)

        self.session.run(lambda _: list(map(_remembered, self.session.project.labels.history())), offer, key="history")

    def ask_each(self) -> None:
        self.session.sheet_requested.emit(self.box.text().strip(), self.scope.within)

    def _set_scope(self) -> None:
        self.asker.within = self.scope.within
        self.asker.ask_again()

    def _set_topic(self, text: str) -> None:
        self.asker.topic = text.strip()
        self.forget.show()

    def _show_topic(self, found: str) -> None:
        self.topic.setPlaceholderText(found or NO_TOPIC)
        self.forget.show()

    def _set_reader(self, reader: bool) -> None:
        preferences.save("reader", reader)
        self.session.documents.get_ready()
        self.asker.ask_again()


def _remembered(asked: Asked) -> Choice:
    day = datetime.fromisoformat(asked.at).astimezone()
    return Choice(asked.question, asked.question, asked.answer or "No answer found", f"{day.day} {day:%b %Y}")
