"""The cards of an outcome, to move among and to judge."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QScrollArea

from askwell.answers import Answers, Outdated
from askwell_desktop.ask.cards import Card, Look, Response
from askwell_desktop.ask.outcome import Entry, Outcome
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Part, Text, add_action, column, configured, row

OTHERS_SHOWN = 3
SIDE_BY_SIDE = 2
NO_ANSWER = "No answer found in your documents"


class AnswerList(QScrollArea):
    selected = Signal(object)
    """Carries a `Response`, or None."""
    marked = Signal(object, bool)
    unmarked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        configured(self, widgetResizable=True, accessibleName="Answers")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The bar keeps its room while it is not needed, or a passage would wrap anew as the answers come under it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = configured(self.verticalScrollBar(), enabled=False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.cards: list[Card] = []
        self.current: Card | None = None
        self.found: Answers | None = None
        self.outcome: Outcome | None = None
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

    def clear(self) -> None:
        """Forget the last question's outcome."""
        self.reset()
        self.found, self.outcome, self.cards, self.current = None, None, [], None

    def show_glimpse(self, found: Answers) -> None:
        """Only a passage, since an answer may yet be withdrawn. It gives way only to a likely answer elsewhere."""
        cited = found.best.evidence if found.best else ()
        shown = self.cards[0].response.evidence[0] if self.cards else None
        if shown and (not cited or shown.holds(cited[0].document, cited[0].start)):
            return
        for passage in (cited or found.nearest)[:1]:
            self._show(Outcome.so_far(passage), [])

    def show_answers(self, found: Answers) -> None:
        self.found = found
        notices: list[Part] = [*_steps(found), *map(self._outdated, found.outdated)]
        self._show(Outcome.of(found), notices if found.answered else [*notices, _nothing_found(found)])

    def take_keyboard(self) -> None:
        if self.current and self.isVisible():
            self.current.setFocus()

    def _show(self, outcome: Outcome, notices: Sequence[Part]) -> None:
        focused, place = QApplication.focusWidget(), self.verticalScrollBar().value()
        had_focus = focused is not None and self.isAncestorOf(focused)
        self.outcome, self.cards, self.current = outcome, [], None
        parts = [*notices, *([Text(outcome.warning, "warning")] if outcome.warning else [])]
        parts += self._laid_out(outcome.leading)
        shown = [
            (response, look)
            for rank, (response, look) in enumerate(outcome.others)
            if self._all or rank < OTHERS_SHOWN or (response.answer and response.answer.verdict is not None)
        ]
        if shown:
            parts += [Text(outcome.others_title, "heading"), *self._laid_out(shown)]
        if hidden := len(outcome.others) - len(shown):
            parts.append(Button(f"Show {hidden} more", self._show_all, "quiet"))
        if had_focus:  # Or Qt would hand the focus to some other widget as the old cards go.
            self.setFocus()
        if old := self.takeWidget():
            old.deleteLater()  # One of its own buttons may be what called this.
        self.setWidget(Panel(column(*parts, STRETCH, spacing=6)))
        kept = [card for card in self.cards if card.response.text == self._picked]
        self._select(next(iter(kept or self.cards), None))
        self.verticalScrollBar().setValue(place if kept or self._all else 0)
        if had_focus:
            self.take_keyboard()

    def _laid_out(self, entries: Sequence[Entry]) -> Iterator[Part]:
        for is_side, group in groupby(entries, lambda entry: entry[1].kind == "side"):
            cards = [self._card(*entry) for entry in group]
            if not is_side:
                yield from cards
                continue
            for first in range(0, len(cards), SIDE_BY_SIDE):
                pair = row(spacing=6)
                for card in cards[first : first + SIDE_BY_SIDE]:
                    pair.addWidget(card, 1)
                yield pair

    def _outdated(self, answer: Outdated) -> Panel:
        forget = Button("Take the mark away", partial(self.unmarked.emit, answer.text), "quiet")
        heading = row(Text("Out of date", "strong"), STRETCH, forget)
        return Panel(column(heading, Text(str(answer), wrap=True), spacing=0, margins=(12, 4, 4, 12)), "warning")

    def _card(self, response: Response, look: Look) -> Card:
        card = Card(response, look)
        card.entered.connect(partial(self._enter, card))
        card.marked.connect(partial(self._mark, card=card))
        self.cards.append(card)
        return card

    def _enter(self, card: Card) -> None:
        if card is not self.current and card in self.cards:
            self._picked = card.response.text
            self._select(card)

    def _select(self, card: Card | None) -> None:
        for one, selected in [(self.current, False), (card, True)]:
            if one:
                one.set_selected(selected)
        self.current = card
        self.selected.emit(card and card.response)

    def _step(self, step: int) -> None:
        if self.current:
            card = self.cards[min(max(self.cards.index(self.current) + step, 0), len(self.cards) - 1)]
            card.setFocus()
            self.ensureWidgetVisible(card, 0, 24)

    def _mark(self, right: bool, card: Card | None = None) -> None:
        card = card or self.current
        if card and card.response.answer:
            self._picked = card.response.text if right else ""
            self.marked.emit(card.response.answer, right)

    def _show_all(self) -> None:
        assert self.found
        self._all = True
        self.show_answers(self.found)


def _nothing_found(found: Answers) -> Panel:
    nearest = "These passages come nearest." if found.nearest else ""
    advice = f"{found.lack} {nearest}".strip() or "None of the question's words is in them."
    if work := found.computation:
        doubt = "You marked its result wrong." if work.is_corrected else "Askwell is not sure what to compute."
        advice = f"{work.problem or found.lack or doubt} Press any part of the query to correct it."
    lines = Text(NO_ANSWER, "strong", wrap=True), Text(advice, "muted", wrap=True)
    return Panel(column(*lines, spacing=2, margins=12), "notice")


def _steps(found: Answers) -> Iterator[Text]:
    for number, step in enumerate(() if found.form == "comparison" else found.steps, 1):
        outcome = " ".join(step.answer.text.split()) if step.answer else "no answer"
        yield Text(f"Step {number}: {step.question}  →  {outcome}", "muted", wrap=True)
