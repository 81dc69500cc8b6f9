"""Why an answer ranks where it does, and the stages that the question went through."""

from PySide6.QtWidgets import QWidget

from askwell.answers import Answer, Answers
from askwell_desktop.widgets.bars import weights_grid
from askwell_desktop.widgets.basics import STRETCH, Part, Text, clear, column

NEGLIGIBLE = 0.05


class AnswerReasons(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._content = column(margins=16)
        self.setLayout(self._content)

    def show_answer(self, answer: Answer | None, found: Answers | None) -> None:
        parts: list[Part] = []
        if answer:
            reasons = sorted(answer.why, key=lambda reason: -reason.weight)
            telling = [reason for reason in reasons if abs(reason.weight) >= NEGLIGIBLE or not reason.weight]
            parts += [
                Text(
                    f"What each scorer adds to the log-odds of “{' '.join(answer.text.split())}”", "heading", wrap=True
                ),
                weights_grid([(reason.stage, reason.detail, reason.weight) for reason in telling]),
            ]
            if answer.variants:
                parts += [Text("Merged with", "heading"), Text(" · ".join(answer.variants), wrap=True)]
        if found and found.stages:
            stages = "  →  ".join(f"{stage}: {left}".replace(" ", "\N{NO-BREAK SPACE}") for stage, left in found.stages)
            parts += [Text("Stages", "heading"), Text(stages, "muted", wrap=True)]
        clear(self._content)
        self._content.addLayout(
            column(*(parts or [Text("Select an answer to see why.", "muted")]), STRETCH, spacing=10)
        )
