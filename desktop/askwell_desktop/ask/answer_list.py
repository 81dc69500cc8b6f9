"""The ranked answers: with steps, a list, rivals side by side, or the nearest passages, as the question calls for."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QScrollArea

from askwell.answers import Answer, Answers, Outdated
from askwell.wording import counted
from askwell_desktop.ask.cards import Card, Finding
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Part, Text, add_action, column, configured, row

OTHERS_SHOWN = 3
SIDE_BY_SIDE = 2
NO_ANSWER = "No answer found in your documents"


class AnswerList(QScrollArea):
    selected = Signal(object)
    """Carries a `Finding`, or None."""
    marked = Signal(object, bool)
    unmarked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        configured(self, widgetResizable=True, accessibleName="Answers")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards: list[Card] = []
        self.current: Card | None = None
        self.found: Answers | None = None
        self._all = False
        self._picked = ""
        """The text of what the person selected, which stays selected when the answers are ranked again."""
        key = partial(add_action, self, focused=True)
        key("Answers: next", "Down", partial(self._step, 1))
        key("Answers: previous", "Up", partial(self._step, -1))
        key("Answers: mark right", "R", partial(self._mark, True))
        key("Answers: mark wrong", "W", partial(self._mark, False))

    def reset(self) -> None:
        self._all, self._picked = False, ""

    def show_answers(self, found: Answers, *, settled: bool = True) -> None:
        focused, place = QApplication.focusWidget(), self.verticalScrollBar().value()
        had_focus = focused is not None and self.isAncestorOf(focused)
        self.found, self.cards, self.current = found, [], None
        parts, rest = self._lead(found) if found.answered or not settled else self._decline(found)
        shown = [one for rank, one in enumerate(rest) if self._all or rank < OTHERS_SHOWN or one.verdict is not None]
        if shown:
            parts.append(Text("Other candidates" if found.answered or not settled else "Long shots", "heading"))
            parts += [self._card(Finding.of(answer)) for answer in shown]
        if len(shown) < len(rest):
            parts.append(Button(f"Show {len(rest) - len(shown)} more", self._show_all, "quiet"))
        if had_focus:  # Or Qt would hand the focus to some other widget as the old cards go.
            self.setFocus()
        if old := self.takeWidget():
            old.deleteLater()  # One of its own buttons may be what called this.
        self.setWidget(
            Panel(
                column(
                    *_steps(found),
                    *map(self._outdated, found.outdated),
                    *parts,
                    STRETCH,
                    spacing=6,
                    margins=(0, 0, 2, 0),
                )
            )
        )
        kept = [card for card in self.cards if card.finding.text == self._picked]
        self._select(next(iter(kept or self.cards), None))
        self.verticalScrollBar().setValue(place if kept or self._all else 0)
        if had_focus:
            self.take_keyboard()

    def take_keyboard(self) -> None:
        if self.current and self.isVisible():
            self.current.setFocus()

    def _lead(self, found: Answers) -> tuple[list[Part], list[Answer]]:
        parts: list[Part] = []
        rivals = [answer for answer in found.answers if answer.conflicts and answer.verdict is not False]
        if found.items:
            leading = list(found.items)
            parts.append(Text(f"A list of {counted(len(leading), 'item')}", "heading"))
            parts += [self._card(Finding.of(item)) for item in leading]
        elif len(rivals) > 1 and not found.answers[0].verdict:
            leading = rivals
            parts.append(Text("Your documents disagree", "warning"))
            for first in range(0, len(rivals), SIDE_BY_SIDE):
                pair = row(spacing=6)
                for rival in rivals[first : first + SIDE_BY_SIDE]:
                    pair.addWidget(self._card(Finding.of(rival), leads=True, quotes=True, narrow=True), 1)
                parts.append(pair)
        else:
            leading, explains = list(found.answers[:1]), found.form == "explanation"
            parts += [self._card(Finding.of(one), leads=True, quotes=True, explains=explains) for one in leading]
        texts = {answer.text for answer in leading}
        return parts, [answer for answer in found.answers if answer.text not in texts]

    def _decline(self, found: Answers) -> tuple[list[Part], list[Answer]]:
        advice = "These passages come nearest." if found.nearest else "None of the question's words is in them."
        notice = Panel(
            column(Text(NO_ANSWER, "strong", wrap=True), Text(advice, "muted", wrap=True), spacing=2, margins=12),
            "notice",
        )
        return [notice, *(self._card(Finding((passage,))) for passage in found.nearest)], list(found.answers)

    def _outdated(self, answer: Outdated) -> Panel:
        forget = Button("Take the mark away", partial(self.unmarked.emit, answer.text), "quiet")
        heading = row(Text("Out of date", "strong"), STRETCH, forget)
        return Panel(column(heading, Text(str(answer), wrap=True), spacing=0, margins=(12, 4, 4, 12)), "warning")

    def _card(self, finding: Finding, **look: bool) -> Card:
        card = Card(finding, **look)
        card.entered.connect(partial(self._enter, card))
        card.marked.connect(partial(self._mark, card=card))
        self.cards.append(card)
        return card

    def _enter(self, card: Card) -> None:
        if card is not self.current and card in self.cards:
            self._picked = card.finding.text
            self._select(card)

    def _select(self, card: Card | None) -> None:
        for one, selected in [(self.current, False), (card, True)]:
            if one:
                one.set_selected(selected)
        self.current = card
        self.selected.emit(card and card.finding)

    def _step(self, step: int) -> None:
        if self.current:
            card = self.cards[min(max(self.cards.index(self.current) + step, 0), len(self.cards) - 1)]
            card.setFocus()
            self.ensureWidgetVisible(card, 0, 24)

    def _mark(self, right: bool, card: Card | None = None) -> None:
        card = card or self.current
        if card and card.finding.answer:
            self._picked = ""
            self.marked.emit(card.finding.answer, right)

    def _show_all(self) -> None:
        assert self.found
        self._all = True
        self.show_answers(self.found)


def _steps(found: Answers) -> Iterator[Text]:
    for number, step in enumerate(found.steps, 1):
        outcome = " ".join(step.answer.text.split()) if step.answer else "no answer"
        yield Text(f"Step {number}: {step.question}  →  {outcome}", "muted", wrap=True)
