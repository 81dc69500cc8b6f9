"""One answer, or one passage near the question, as a card."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics
from PySide6.QtWidgets import QHBoxLayout

from askwell.answers import Answer, Evidence
from askwell.spans import Span
from askwell.wording import counted, one_line
from askwell_desktop import theme
from askwell_desktop.widgets.bars import Bar
from askwell_desktop.widgets.basics import STRETCH, Button, ElidedLabel, Panel, Part, Text, column, row, set_role
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.quotations import as_markup, header_path, pieces, shortened

QUOTED_AROUND = 110
"""Characters on each side of an answer."""


@dataclass(frozen=True)
class Finding:
    """What can be selected: an answer with its evidence, or a passage with no answer."""

    evidence: tuple[Evidence, ...]
    answer: Answer | None = None

    @classmethod
    def of(cls, answer: Answer) -> "Finding":
        return cls(answer.evidence + answer.variant_evidence, answer)

    @property
    def source(self) -> str:
        return self.evidence[0].source if self.evidence else "No document states it"

    @property
    def text(self) -> str:
        return one_line(self.answer.text) if self.answer else self.evidence[0].shown


class Card(Panel):
    entered = Signal()
    marked = Signal(bool)

    def __init__(
        self,
        finding: Finding,
        *,
        leads: bool = False,
        quotes: bool = False,
        explains: bool = False,
        narrow: bool = False,
    ) -> None:
        """An answer that `explains` is shown as its whole quotation."""
        super().__init__(role="answer")
        self.finding = finding
        answer, first, others = finding.answer, finding.evidence[:1], len(finding.evidence[1:])
        source = ElidedLabel(finding.source + (f" · {counted(others, 'more place')}" if others else ""), "small")
        footing = row(STRETCH if narrow else source, spacing=2, grow=source)
        if answer is None:
            body = [Text(finding.text, wrap=True)]
        elif explains and first:
            body = [_quotation(one, len(one.quotation), "reading") for one in first]
        else:
            body = [Text(finding.text, "large" if leads else "strong", wrap=True)]
            body += [_quotation(one, QUOTED_AROUND, "muted") for one in first if quotes]
        if answer and first and first[0].headers:
            body.insert(1, Text(header_path(first[0].headers), "heading", wrap=True))
        if answer and answer.provenance:
            body.append(Text(answer.provenance, "warning" if answer.origin == "inferred" else "small", wrap=True))
        if narrow:  # With a line to itself, the date is never cut off.
            body.append(Text(finding.source, "small", wrap=True))
        if answer:
            self._add_verdict(footing, answer)
        self.setLayout(column(*body, STRETCH, footing, spacing=2, margins=(12, 9, 6, 4 if answer else 9)))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(finding.text)
        self.setAccessibleDescription((f"{percent(answer.confidence)} sure. " if answer else "") + finding.source)

    def set_selected(self, selected: bool) -> None:
        set_role(self, "selected answer" if selected else "answer")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if selected else Qt.FocusPolicy.ClickFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def _add_verdict(self, footing: QHBoxLayout, answer: Answer) -> None:
        if answer.verdict is None:
            figure = Text(percent(answer.confidence), "small")
            figure.setMinimumWidth(QFontMetrics(theme.font("small")).horizontalAdvance(">99%"))
            standing: list[Part] = [Bar(answer.confidence, 44), figure]
        else:
            standing = [Text("Confirmed", "good") if answer.verdict else Text("Marked wrong", "bad")]
        footing.addLayout(row(*standing, spacing=6, margins=(6, 0, 2, 0)))
        for right, icon, tip in [(True, "check", "Mark it right (R)"), (False, "close", "Mark it wrong (W)")]:
            button = Button("", partial(self.marked.emit, right), "quiet", icon=icon, tip=tip)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setCheckable(True)
            button.setChecked(answer.verdict == right)
            footing.addWidget(button)


def _quotation(evidence: Evidence, around: int, role: str) -> Text:
    answer = Span(evidence.start, evidence.end).shifted(-evidence.quotation_start)
    label = Text(as_markup(shortened(pieces(evidence.quotation, [answer]), around)), role, wrap=True)
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return label
