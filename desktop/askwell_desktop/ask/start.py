"""What the Ask page shows before a question: a welcome, or questions to try."""

import textwrap
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from askwell import sample
from askwell_desktop import icons
from askwell_desktop.session.download_jobs import FIRST, LATER, size_of
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Part, Text, clear, column, configured, row

QUESTIONS_SHOWN = 10
QUESTION_CHARACTERS = 60
PROMISE = "Every answer comes with the place it was found. Your documents never leave this computer."
FIRST_USE = (
    "The first documents bring a one-time download of the language models. "
    f"You can ask after {size_of(FIRST)}, of {size_of(FIRST + LATER)} in all."
)
ADVICE = (
    "Ask as you would ask a colleague: who, when, how many, why, how do I, may I.\n"
    "Follow up with “he”, “it” or “there”, and correct anything that Askwell misreads."
)


def add_button(session: Session, role: str = "") -> Button:
    button = Button("Add your documents", role=role, icon="add")
    menu = QMenu(button)
    menu.addAction("A folder…", session.folder_requested.emit)
    menu.addAction("Files…", session.files_requested.emit)
    button.setMenu(menu)
    return button


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        logo = Text()
        logo.setPixmap(icons.application_icon().pixmap(QSize(72, 72), self.devicePixelRatio()))
        self.sample = Button("Try the sample", session.sample_requested.emit, "primary", icon="ask")
        self.add = add_button(session)
        examples = Text("\n".join(f"“{question}”" for question in sample.QUESTIONS[:3]), "muted")
        headline, promise = Text("Ask your documents", "display"), Text(PROMISE, "reading", wrap=True)
        drop = Text(f"Or drop files and folders on this window.\n{FIRST_USE}", "small", wrap=True)
        for label in (logo, headline, promise, examples, drop):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(STRETCH, self.sample, self.add, STRETCH, spacing=10, margins=(0, 10, 0, 10))
        self.setLayout(column(STRETCH, logo, headline, promise, choices, examples, STRETCH, drop, spacing=14))
        self.setFocusProxy(self.sample)


class Suggestions(QWidget):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.buttons: list[Button] = []
        self._content = column(margins=(0, 20, 0, 0))
        self.setLayout(self._content)

    def show_questions(self, asked: Sequence[str]) -> None:
        heading, questions = (
            ("Try one of these", sample.QUESTIONS) if self.session.is_sample else ("Asked lately", asked)
        )
        grid = configured(QGridLayout(), spacing=8)
        self.buttons = []
        for number, question in enumerate(questions[:QUESTIONS_SHOWN]):
            shown = textwrap.shorten(question, QUESTION_CHARACTERS, placeholder="…")
            self.buttons.append(Button(shown, partial(self.chosen.emit, question), "row", icon="ask"))
            grid.addWidget(self.buttons[-1], *divmod(number, 2))
            grid.setColumnStretch(number % 2, 1)
        advice = Text(ADVICE, "muted", wrap=True)
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts: list[Part] = [Text(heading, "heading"), grid] if questions else []
        parts += [STRETCH, advice, STRETCH]
        if self.session.is_sample:
            note = Text("This is the sample. Your own documents go into a project of their own.", wrap=True)
            parts.append(Panel(row(note, add_button(self.session), margins=(14, 8, 8, 8), grow=note), "notice"))
        clear(self._content)
        self._content.addLayout(column(*parts))
