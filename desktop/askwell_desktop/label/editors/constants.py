"""Editing the ground constants."""

from dataclasses import replace

from askwell.labels import Task
from askwell.language import STOPWORDS
from askwell.questions import Correction
from askwell.spans import Span
from askwell_desktop.label.editors.base import Editor, key_for
from askwell_desktop.widgets.forms import ValueList


class ConstantsEditor(Editor):
    KEYS = (("1–9", "toggle a word"), ("↑ ↓", "choose a word"), ("← →", "off or on"))

    def __init__(self) -> None:
        super().__init__(ValueList("Words", ["Key", "Word", "Ground constant"]))
        self.constants: tuple[Span, ...] = ()
        self.caption.setText("GROUND CONSTANTS: the words that should stand almost unchanged near the answer")
        self.question.constants_chosen.connect(self._set_constants)
        self.question.informer_chosen.connect(lambda _: self._set_constants(self.constants))

    def show_task(self, task: Task) -> None:
        super().show_task(task)
        saved = self.saved_correction().ground_constants
        self._set_constants(task.suggested.ground_constants if saved is None else saved)

    def said(self) -> Correction:
        return replace(self.saved_correction(), ground_constants=self.constants)

    def suggested(self) -> Correction | None:
        return None if self.task.blind else Correction(ground_constants=self.task.suggested.ground_constants)

    def pick(self, place: int) -> None:
        self.rows.select(place)
        self.shift(0, -1 if any(map(self.rows.values[place].overlaps, self.constants)) else 1)

    def step(self, by: int) -> None:
        self.rows.select(self.neighbour(by))

    def shift(self, start: int, end: int) -> None:
        for word in self.rows.selected():
            others = [span for span in self.constants if not span.overlaps(word)]
            place = self.rows.currentIndex().row()
            self._set_constants(tuple(sorted([*others, word] if start + end > 0 else others)))
            self.rows.select(place)

    def _set_constants(self, constants: tuple[Span, ...]) -> None:
        self.constants, reading = constants, self.task.suggested
        self.question.show_analysis(replace(reading, informer=Span(0, 0), ground_constants=constants))
        words = [token for token in reading.tokens if any(map(str.isalnum, token.text))]
        words.sort(key=lambda token: token.text.lower() in STOPWORDS)
        self.rows.fill(
            (word.span, [key_for(place), word.text, "✓ yes" if any(map(word.span.overlaps, constants)) else ""])
            for place, word in enumerate(words)
        )
