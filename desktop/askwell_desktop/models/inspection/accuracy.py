"""Accuracy for each answer type, the confusions, and the questions behind a confusion."""

from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal

from askwell.questions import Breakdown
from askwell_desktop.models.inspection.bars import Bars
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import Button, Text, column, row
from askwell_desktop.widgets.forms import Tab, ValueList

NOT_SHIPPED = "Public questions do not ship. Label some of your own, or measure on a file, to see them here."


class AccuracyTab(Tab):
    question_opened = Signal(str, str, str)
    """Carries the question, the type that it was given, and its label."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.models_changed)
        self.breakdown = Breakdown("", ())
        self._path: Path | None = None
        self.summary, self.hint = Text("Measuring…", wrap=True), Text(role="small", wrap=True)
        self.types = ValueList("Accuracy by type", ["Type", "Questions", "Accuracy", "", "Precision"], wide=3)
        self._bars = Bars(self.types, 3)
        self.confusions = ValueList("Confusions", ["Count", "Labelled", "Taken for"])
        self.questions = ValueList("Questions behind the confusion", ["Question"])
        self.types.itemSelectionChanged.connect(self._show_confusions)
        self.confusions.itemSelectionChanged.connect(self._show_questions)
        self.questions.activated.connect(self._open)
        buttons = Button("On my labels", self.measure), Button("On a file…", self._measure_file)
        tables = row(self.types, column(self.confusions, self.questions, self.hint, spacing=10), spacing=10)
        for place in range(2):
            tables.setStretch(place, 1)
        self.setLayout(
            column(
                row(self.summary, *buttons, grow=self.summary), tables, spacing=10, margins=(0, 12, 0, 0), grow=tables
            )
        )
        self.setFocusProxy(self.types)

    def refresh(self) -> None:
        self.measure(self._path)

    def measure(self, path: Path | None = None) -> None:
        def measured(breakdown: Breakdown) -> None:
            self._path, self.breakdown = path, breakdown
            self._show_types()

        self.session.run(
            lambda progress: self.project.breakdown(path, progress), measured, title="Measuring", key="breakdown"
        )

    def _measure_file(self) -> None:
        if path := dialogs.file_to_open(self, "Labelled questions to measure on"):
            self.measure(path)

    def _show_types(self) -> None:
        types = self.breakdown.types
        self.summary.setText(str(self.breakdown))
        self._bars.lengths = [one.accuracy for one in types]
        self.types.fill(
            (
                one.answer_type,
                [
                    one.answer_type,
                    f"{one.questions:,}",
                    f"{one.accuracy:.0%}",
                    "",
                    "–" if one.precision is None else f"{one.precision:.0%}",
                ],
            )
            for one in types
        )
        self._show_confusions()

    def _show_confusions(self) -> None:
        """Those of the selected type, or else all."""
        chosen = set(self.types.selected())
        shown = [cell for cell in self.breakdown.confusions if not chosen or chosen & {cell.labelled, cell.predicted}]
        self.confusions.fill((cell, [f"{cell.count:,}", cell.labelled, cell.predicted]) for cell in shown)
        self.confusions.select(0)
        self._show_questions()

    def _show_questions(self) -> None:
        cells = self.confusions.selected()
        self.questions.fill(((question, cell), [question]) for cell in cells for question in cell.questions)
        hint = "Open a question to see the weights behind it." if self.questions.values else NOT_SHIPPED
        self.hint.setText(hint if cells else "No confusions.")

    def _open(self, index: QModelIndex) -> None:
        question, cell = self.questions.values[index.row()]
        self.question_opened.emit(question, cell.predicted, cell.labelled)
