"""A question over a list. Digits pick from the list, and nothing is saved until the workbench asks."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from askwell.labels import NOTHING, Task
from askwell.questions import AnswerType, Correction
from askwell_desktop.widgets.basics import STRETCH, ElidedLabel, Panel, Text, column, row, scrolling
from askwell_desktop.widgets.forms import ValueList
from askwell_desktop.widgets.question_view import QuestionView


class Editor(QWidget):
    KEYS: Sequence[tuple[str, str]] = ()
    """Its own keys, for the legend."""

    def __init__(self, rows: ValueList, *beside: QWidget) -> None:
        super().__init__()
        self.task: Task
        self.types: Mapping[str, AnswerType] = {}
        self.typed = ""
        self.question, self.rows = QuestionView("display"), rows
        self.reason, self.caption = ElidedLabel(role="muted"), ElidedLabel(role="heading")
        self.saved = Text(role="small")
        self.question.setToolTip("")
        for part in (self.question, rows):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        rows.clicked.connect(lambda index: self.pick(index.row()))
        words = scrolling(Panel(column(STRETCH, self.question, STRETCH)))
        about = row(self.reason, self.saved, grow=self.reason)
        card = Panel(column(about, words, spacing=2, margins=(18, 12, 18, 8), grow=words), "card")
        layout = column(card, row(self.caption, margins=(4, 6, 0, 0)), row(rows, *beside, spacing=12), spacing=6)
        for place, share in enumerate((2, 0, 3)):
            layout.setStretch(place, share)
        self.setLayout(layout)

    def show_task(self, task: Task) -> None:
        self.task, self.typed = task, ""
        self.reason.setText(task.reason)

    def saved_correction(self) -> Correction:
        return self.task.label.correction if self.task.label else NOTHING

    def said(self) -> Correction:
        """What is on the screen, over what the saved label says."""
        return self.saved_correction()

    def suggested(self) -> Correction | None:
        return None

    def take(self, character: str) -> None:
        if character not in "123456789":
            self.type_in(self.typed + character)
        elif int(character) <= len(self.rows.values):
            self.pick(int(character) - 1)

    def pick(self, place: int) -> None:
        """A row was chosen, by its digit or the mouse."""
        raise NotImplementedError

    def step(self, by: int) -> None:
        if self.rows.values:
            self.pick(self.neighbour(by))

    def neighbour(self, by: int) -> int:
        """The row so many below the chosen one, or the list's end."""
        return min(max(self.rows.currentIndex().row() + by, 0), len(self.rows.values) - 1)

    def shift(self, start: int, end: int) -> None:
        """An arrow key asks to move the ends of the span by so many tokens."""

    def step_form(self, by: int) -> None:
        """A key asks for the form so many rows below the chosen one."""

    def type_in(self, text: str) -> None:
        """Letters were typed, and `text` is all of them."""


def key_for(place: int) -> str:
    return str(place + 1) if place < 9 else ""
