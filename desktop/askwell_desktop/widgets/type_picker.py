"""The answer type as a chip that opens the list of all types."""

from collections.abc import Mapping

from PySide6.QtCore import Signal

from askwell.questions import TYPES, Analysis, AnswerType, plain_name
from askwell_desktop.widgets.basics import Button, tooltip
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.painting import percent


class TypePicker(Button):
    type_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(role="chip", tip="Answer type")
        self.types: Mapping[str, AnswerType] = TYPES
        self.code = ""
        self._probabilities: dict[str, float] = {}
        self.clicked.connect(self.open)

    def show_analysis(self, analysis: Analysis) -> None:
        self._probabilities = dict(analysis.type_probabilities)
        self.show_type(analysis.answer_type)

    def show_scheme(self, types: Mapping[str, AnswerType]) -> None:
        self.types = types
        self.show_type(self.code)

    def show_type(self, code: str) -> None:
        self.code = code
        self.setText(f"{self.name_of(code)}  ·  {code}  ▾")
        self.setAccessibleName(f"Answer type: {self.name_of(code)}")
        self.setToolTip(tooltip(self.types[code].definition if code in self.types else ""))

    def name_of(self, code: str) -> str:
        return self.types[code].name if code in self.types else plain_name(code)

    def open(self) -> Chooser:
        """List the types, likeliest first."""
        likely = self._probabilities
        choices = [
            Choice(
                code,
                known.name,
                " · ".join(filter(None, [code, known.definition])),
                percent(likely[code]) if likely.get(code) else "",
            )
            for code, known in sorted(self.types.items(), key=lambda entry: -likely.get(entry[0], 0))
        ]
        return Chooser(self, "Find an answer type", choices, self.choose)

    def choose(self, code: str) -> None:
        self.show_type(code)
        self.type_chosen.emit(code)
