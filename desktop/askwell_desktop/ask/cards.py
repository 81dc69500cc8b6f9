"""One answer, or one passage near the question, as a card."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics
from PySide6.QtWidgets import QHBoxLayout

from askwell.answers import Answer, Computation, Evidence
from askwell.wording import counted, one_line
from askwell_desktop import theme
from askwell_desktop.ask.passage import Passage
from askwell_desktop.widgets.bars import Bar
from askwell_desktop.widgets.basics import STRETCH, Button, ElidedLabel, Panel, Part, Text, column, row, set_role
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.quotations import header_path

LONGEST_RESULT = 300


@dataclass(frozen=True)
class Look:
    kind: Literal["line", "lead", "side", "passage", "excerpt"] = "line"
    """A `line` is the answer alone. A `lead` adds its passage, and a `side`, of half the width, a part of that.

    A `passage` has the answer only marked in it, and so has an `excerpt`, which is brief.
    """
    caption: str = ""
    caption_role: str = "heading"
    marks: bool = True
    """Whether the words that the evidence points at are marked."""
    rates: bool = True
    """Whether the confidence is shown."""


@dataclass(frozen=True)
class Response:
    """What can be selected: an answer with its evidence, a passage with no answer, or a query that is in doubt."""

    evidence: tuple[Evidence, ...]
    answer: Answer | None = None
    computation: Computation | None = None

    @classmethod
    def of(cls, answer: Answer) -> "Response":
        return cls(answer.evidence + answer.variant_evidence, answer, answer.computation)

    @property
    def source(self) -> str:
        if self.evidence:
            return self.evidence[0].source
        return PurePath(self.computation.table.document).name if self.computation else "No document states it"

    @property
    def shows_work(self) -> bool:
        """Whether its query says more than its evidence: one cell that was looked up is best seen in its document."""
        work = self.computation
        return bool(work and (work.is_corrected or not (self.answer and work.is_one_cell)))

    @property
    def is_yes_or_no(self) -> bool:
        """Whether its word is a judgement of the evidence, and no part of it."""
        word = self.answer.text if self.answer else ""
        return word in ("yes", "no") and all(one.text != word for one in self.evidence)

    @property
    def text(self) -> str:
        if self.answer:
            return one_line(self.answer.text)
        return str(self.computation.query) if self.computation else self.evidence[0].shown


class Card(Panel):
    entered = Signal()
    marked = Signal(bool)

    def __init__(self, response: Response, look: Look) -> None:
        super().__init__(role="answer")
        self.response = response
        answer, others, narrow = response.answer, len(response.evidence[1:]), look.kind == "side"
        places = f" · {counted(others, 'more place')}" if others else ""
        if response.computation and response.shows_work:
            places = f" · {counted(len(response.computation.rows), 'row')}" if answer else ""
        source = ElidedLabel(response.source + places, "small")
        footing = row(STRETCH if narrow else source, spacing=2, grow=source)
        body = list(_body(response, look))
        if answer and answer.provenance:
            body.append(Text(answer.provenance, "warning" if answer.origin == "inferred" else "small", wrap=True))
        if narrow:  # With a line to itself, the date is never cut off.
            body.append(Text(response.source, "small", wrap=True))
        if answer:
            self._add_verdict(footing, answer, look)
        self.setLayout(column(*body, STRETCH, footing, spacing=2, margins=(12, 9, 6, 4 if answer else 9)))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        is_quoted = look.kind in ("passage", "excerpt") and response.evidence
        words = response.evidence[0].shown if is_quoted else response.text
        self.setAccessibleName(f"{look.caption}: {words}" if look.caption else words)
        self.setAccessibleDescription(
            (f"{percent(answer.confidence)} sure. " if answer and look.rates else "") + response.source
        )

    def set_selected(self, selected: bool) -> None:
        set_role(self, "selected answer" if selected else "answer")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if selected else Qt.FocusPolicy.ClickFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def _add_verdict(self, footing: QHBoxLayout, answer: Answer, look: Look) -> None:
        if answer.verdict is None:
            figure = Text(percent(answer.confidence), "small")
            figure.setMinimumWidth(QFontMetrics(theme.font("small")).horizontalAdvance(">99%"))
            standing: list[Part] = [Bar(answer.confidence, 44), figure] if look.rates else []
        else:
            standing = [Text("Confirmed", "good") if answer.verdict else Text("Marked wrong", "bad")]
        footing.addLayout(row(*standing, spacing=6, margins=(6, 0, 2, 0)))
        for right, icon, tip in [(True, "check", "Mark it right (R)"), (False, "close", "Mark it wrong (W)")]:
            button = Button("", partial(self.marked.emit, right), "quiet", icon=icon, tip=tip)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setCheckable(True)
            button.setChecked(answer.verdict == right)
            footing.addWidget(button)


def _body(response: Response, look: Look) -> Iterator[Text]:
    answer, first = response.answer, response.evidence[0] if response.evidence else None
    is_passage = first is not None and look.kind in ("passage", "excerpt")
    if look.caption:
        caption = Text(look.caption, look.caption_role, wrap=True)
        if is_passage:  # As tall as the answer that may take its place, so that the passage under it stays put.
            caption.setMinimumHeight(QFontMetrics(theme.font("large")).height())
        yield caption
    if not is_passage:
        words = response.text.capitalize() if response.is_yes_or_no else response.text
        if response.computation and len(words) > LONGEST_RESULT:
            words = f"{words[:LONGEST_RESULT]}…"
        yield Text(words, "strong" if look.kind == "line" else "large", wrap=True)
    if response.shows_work:  # Its first cell is only one of many, and the grid has them all.
        return
    if answer and first and first.headers:
        yield Text(header_path(first.headers), "heading", wrap=True)
    if answer and look.kind in ("lead", "side"):
        yield from (Text(f"Condition: {one_line(one)}", "warning", wrap=True) for one in answer.conditions)
    if first and look.kind != "line":
        yield Passage(first, "" if is_passage else "muted", marked=look.marks, brief=look.kind in ("side", "excerpt"))
