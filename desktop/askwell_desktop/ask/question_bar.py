"""The box to ask in, and under it the topic, the documents to look in, and how to answer."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePath

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from askwell.documents import Summary
from askwell.labels import Asked
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.ask.asker import Asker
from askwell_desktop.widgets.basics import Button, Text, add_action, column, configured, row, text_box, tooltip
from askwell_desktop.widgets.chooser import Choice, Chooser

NO_TOPIC = "none yet; type one to ask follow-ups about it"
NAME_CHARACTERS = 28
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
        self.each = configured(
            QCheckBox("Once for each document"), toolTip=tooltip("Gives a table that you can export")
        )
        self.reader = configured(QCheckBox("Use the reader"), checked=preferences.uses_reader())
        self.reader.setToolTip(tooltip("Without it, answers come sooner but are right less often"))
        self.scope = Button("In all documents", self.choose_scope, "quiet", icon="folder", tip="Ctrl+K")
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
        self.each.toggled.connect(self._set_each)
        self.reader.toggled.connect(self._set_reader)
        asker.topic_found.connect(self._show_topic)
        add_action(self, "Go to the question box", "Ctrl+L", self.focus_box)
        add_action(self, "Search the questions asked before", "Ctrl+Shift+H", self.search_history)
        add_action(self, "Choose the documents to look in", "Ctrl+K", self.choose_scope)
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

    def choose_scope(self) -> None:
        def offer(choices: list[Choice]) -> None:
            Chooser(self.scope, "Add or take out a folder or a document", choices, self.toggle_place)

        chosen = self.asker.within
        self.session.run(lambda _: _places(self.session.project.documents(), chosen), offer, key="scope")

    def toggle_place(self, place: str) -> None:
        """The empty name stands for all the documents."""
        before = self.asker.within
        within = tuple(one for one in before if one != place) if place in before else (*before, place) if place else ()
        self.asker.within = within
        names = PurePath(within[0]).name[:NAME_CHARACTERS] if len(within) == 1 else counted(len(within), "place")
        self.scope.setText(f"Only in {names}" if within else "In all documents")
        self.scope.setToolTip(tooltip("\n".join(within) or "Ctrl+K"))
        self.asker.ask_again()

    def _set_topic(self, text: str) -> None:
        self.asker.topic = text.strip()
        self.forget.show()

    def _show_topic(self, found: str) -> None:
        self.topic.setPlaceholderText(found or NO_TOPIC)
        self.forget.show()

    def _set_each(self, each: bool) -> None:
        self.asker.each = each
        self.asker.ask_again()

    def _set_reader(self, reader: bool) -> None:
        preferences.save("reader", reader)
        self.session.documents.get_ready()
        self.asker.ask_again()


def _remembered(asked: Asked) -> Choice:
    day = datetime.fromisoformat(asked.at).astimezone()
    return Choice(asked.question, asked.question, asked.answer or "No answer found", f"{day.day} {day:%b %Y}")


def _places(documents: Sequence[Summary], chosen: Sequence[str]) -> list[Choice]:
    """What is chosen, then the folders and files that hold several documents but not all, then each document."""
    holders: Counter[str] = Counter()
    for path, count in Counter(one.path for one in documents if one.path).items():
        holders.update({str(folder): count for folder in PurePath(path).parents} | ({path: count} if count > 1 else {}))
    # A folder with no more in it than the one below is the same choice over again.
    same = {
        str(PurePath(path).parent) for path, count in holders.items() if holders[str(PurePath(path).parent)] == count
    }
    places = {
        path: (PurePath(path).name, f"{counted(count, 'document')} in {path}")
        for path, count in sorted(holders.items())
        if count < len(documents) and path not in same
    }
    places |= {one.name: (one.title or PurePath(one.name).name, one.name) for one in documents}
    return [
        Choice("", "All documents", counted(len(documents), "document"), "" if chosen else "✓ chosen"),
        *(Choice(place, *places.get(place, (place, "No longer in the project")), "✓ chosen") for place in chosen),
        *(Choice(place, *names) for place, names in places.items() if place not in chosen),
    ]
