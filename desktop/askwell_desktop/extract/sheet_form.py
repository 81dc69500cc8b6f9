"""Making a sheet or changing one: its name, its documents and its columns."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from askwell.answers import Column, Sheet
from askwell.questions import TYPES
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, add_action, column, row, scrolling, text_box
from askwell_desktop.widgets.forms import Form, choices, line
from askwell_desktop.widgets.places import PlacesButton

ADVICE = (
    "Each document gets a row, and each column is a question put to it. Name a column as the documents would, such as "
    "Total or Due date. A column keeps its confirmed cells when you change it."
)
GUESS = "?"
USUAL = ("NUM:date", "NUM:money", "NUM:period", "NUM:count", "NUM:perc", "NUM:code", "HUM:ind", "HUM:gr", "LOC:other")
ROWS_SHOWN = 6


class ColumnLine(QWidget):
    def __init__(self, shown: Column, moved: Callable[["ColumnLine", int], object]) -> None:
        super().__init__()
        self._shown = shown
        self.name, self.question = text_box("Column's name", "Total"), text_box("Question", "What is the total?")
        self.name.setText(shown.name)
        self.question.setText(shown.question)
        self.name.setMaximumWidth(self.fontMetrics().horizontalAdvance("n") * 18)
        types = {code: TYPES[code].name.capitalize() for code in (*USUAL, *TYPES)}
        self.type = choices({GUESS: "Guess the type", "": "Any type"} | types, "Answer type")
        self.type.setCurrentIndex(self.type.findData(GUESS if shown.answer_type is None else shown.answer_type))
        self.name.textChanged.connect(lambda name: self.question.setPlaceholderText(_question_for(name or "Total")))
        self.question.textEdited.connect(self._guess_again)
        up = Button("", lambda: moved(self, -1), "quiet", icon="up", tip="Move this column up")
        remove = Button("", lambda: moved(self, 0), "quiet", icon="remove", tip="Remove this column")
        self.setLayout(
            row(self.name, self.question, self.type, row(up, remove, spacing=0), spacing=6, grow=self.question)
        )

    @property
    def column(self) -> Column | None:
        name, question, code = self.name.text().strip(), self.question.text().strip(), self.type.currentData()
        asked = replace(self._shown, name=name, question=question or _question_for(name))
        return replace(asked, answer_type=None if code == GUESS else code) if name or question else None

    def _guess_again(self) -> None:
        if self.type.currentData() == self._shown.answer_type:
            self.type.setCurrentIndex(0)


class SheetForm(Form):
    def __init__(self, parent: QWidget, session: Session, sheet: Sheet, saved: Callable[[Sheet], object]) -> None:
        def save(*_: object) -> None:
            columns = tuple(filter(None, (one.column for one in self.lines)))
            wanted = Sheet(self.name.text(), columns, self.places.within, sheet.id)
            self.change(session, lambda: session.jobs.post(saved, session.project.sheets.save(wanted)))

        self.name, self.places = line(sheet.name, "Named after its columns"), PlacesButton(session, sheet.within)
        self.lines: list[ColumnLine] = []
        self._list = column(STRETCH, spacing=6, margins=(0, 0, 4, 0))
        area = scrolling(Panel(self._list))
        area.setMinimumHeight(ROWS_SHOWN * (self.name.sizeHint().height() + 12))
        add = Button("Add a column", self.add_line, "quiet", icon="add", tip="Ctrl+Return")
        fields = {
            "Name": self.name,
            "Rows": Panel(row(self.places, STRETCH)),
            "Columns": Panel(column(area, row(add, STRETCH))),
        }
        title, verb = ("Change the sheet", "Save") if sheet.id else ("A new sheet", "Fill it")
        super().__init__(parent, title, ADVICE, fields, verb, save)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("n") * 100)
        self._area, self._add = area, add
        for one in sheet.columns or [Column("", "")]:
            self.add_line(one)
        self.lines[0].name.setFocus()
        self.lines[0].name.selectAll()
        add_action(self, "Add a column", "Ctrl+Return", self.add_line)

    def add_line(self, shown: Column | None = None) -> None:
        self.lines.append(new := ColumnLine(shown or Column("", ""), self._move))
        self._arrange()
        new.show()
        new.name.setFocus()
        QTimer.singleShot(0, new, lambda: self._area.ensureWidgetVisible(new))

    def _move(self, moved: ColumnLine, step: int) -> None:
        """A step of 0 takes it out."""
        self.lines.pop(place := self.lines.index(moved))
        self.lines.insert(max(place + step, 0), moved) if step else moved.deleteLater()
        self._arrange()

    def _arrange(self) -> None:
        order: list[QWidget] = [self.name, self.places]
        for place, one in enumerate(self.lines):
            self._list.insertWidget(place, one)
            order += [one.name, one.question, one.type, *one.findChildren(Button)]
        for first, second in pairwise([*order, self._add]):
            self.setTabOrder(first, second)


def _question_for(name: str) -> str:
    return f"What is the {name if name[1:2].isupper() else name.lower()}?"
