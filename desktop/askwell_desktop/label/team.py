"""Batches, agreement, and differences side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal

from askwell.labels import Agreement, Difference, Label, figure, unread
from askwell.questions import Analysis
from askwell.spans import Span
from askwell.wording import counted
from askwell_desktop.label.exchange import ExchangeDialogs
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import STRETCH, Button, ElidedLabel, Panel, Text, add_action, clear, column, row
from askwell_desktop.widgets.forms import Form, Tab, ValueList, line, number, signature
from askwell_desktop.widgets.question_view import QuestionView

MOST_LISTED = 500
MOST_SIDES = 9


class TeamTab(Tab):
    opened = Signal(str)
    """Carries a question to settle in some third way."""

    def __init__(self, session: Session, exchange: ExchangeDialogs) -> None:
        super().__init__(session, session.labels_changed)
        self.name = line(self.project.journal.person)
        self.name.setAccessibleName("Your name")
        self.name.setMaximumWidth(self.fontMetrics().horizontalAdvance("n") * 24)
        self.pairs = ValueList("Agreement", ["People", "Questions", "Same type", "Cohen's kappa", "Span F1"], wide=0)
        self.pairs.setMaximumHeight(self.fontMetrics().height() * 8)
        self.differences = ValueList("Differences", ["Question", "Labels"], wide=0)
        self._batches, self._summary = ElidedLabel(role="muted"), Text("Measuring…", "muted", wrap=True)
        self._heading, self._sides = Text(role="heading"), row(spacing=10)
        buttons = Button("Deal out batches…", self.deal), Button("Import a colleague's labels…", exchange.colleague)
        top = row(Text("You are"), self.name, self._batches, *buttons, grow=self._batches)
        parts = (
            top,
            Text("AGREEMENT", "heading"),
            self.pairs,
            self._summary,
            self._heading,
            self.differences,
            self._sides,
        )
        self.setLayout(column(*parts, margins=(0, 12, 0, 0), grow=self.differences))
        self.setFocusProxy(self.differences)
        self.name.editingFinished.connect(self._rename)
        self.differences.itemSelectionChanged.connect(self._compare)
        self.differences.activated.connect(
            lambda index: self.opened.emit(self.differences.values[index.row()].question)
        )
        for side in range(MOST_SIDES):
            add_action(
                self.differences, "Differences: keep that side", str(side + 1), partial(self.keep, side), focused=True
            )

    def refresh(self) -> None:
        team = self.project.team
        self.session.run(lambda _: (team.batches(), team.differences()), self._show_differences, key="differences")
        self.session.run(lambda _: team.agreement(), self._show_agreement, key="agreement")

    def deal(self) -> Form:
        def submit(form: Form, people: str, size: int, overlap: int) -> None:
            if folder := dialogs.folder_to_open(form, "Where to put the batch files"):
                form.change(
                    self.session, lambda: self.project.team.deal(people.split(","), size, overlap / 100, folder)
                )

        advice = (
            "Each person gets a file to import into their own Askwell, and labels it without suggestions. "
            "Your own batch comes first in your queue."
        )
        fields = {
            "People": line(f"{self.name.text()}, ", "names, with commas between"),
            "Questions each": number(100, 1_000_000, least=1),
            "Common to all": number(20, 100, " %"),
        }
        return Form(self, "Deal out batches", advice, fields, "Choose a folder…", submit)

    def keep(self, side: int) -> None:
        for difference in self.differences.selected():
            for label in difference.labels[side : side + 1]:
                self.session.edit(partial(self.project.team.settle, difference.question, label.person))

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self.session.edit(partial(setattr, self.project.journal, "person", self.name.text()))

    def _show_agreement(self, agreement: Agreement) -> None:
        self.pairs.fill(
            (
                pair,
                [
                    f"{pair.first} and {pair.second}",
                    f"{pair.questions:,}",
                    *map(figure, (pair.same_type, pair.kappa, pair.span_f1)),
                ],
            )
            for pair in agreement.pairs
        )
        self._summary.setText(str(agreement))

    def _show_differences(self, found: tuple[dict[str, tuple[int, int]], list[Difference]]) -> None:
        batches, differences = found
        self._batches.setText(
            "  ·  ".join(f"{person}: {done:,} of {dealt:,}" for person, (done, dealt) in batches.items())
        )
        self._heading.setText(f"{counted(len(differences), 'difference').upper()} TO SETTLE")
        place = max(self.differences.currentIndex().row(), 0)
        self.differences.fill(
            (one, [" ".join(one.question.split()), "  /  ".join(_verdict(label, one.question) for label in one.labels)])
            for one in differences[:MOST_LISTED]
        )
        self.differences.select(min(place, len(self.differences.values) - 1))
        self._compare()

    def _compare(self) -> None:
        self.session.jobs.cancel("sides")
        clear(self._sides)
        for difference in self.differences.selected():
            self.session.run(lambda _, one=difference: (one, unread(one.question)), self._show_sides, key="sides")  # type: ignore[misc]

    def _show_sides(self, found: tuple[Difference, Analysis]) -> None:
        difference, words = found
        for side, label in enumerate(difference.labels[:MOST_SIDES]):
            said, view = label.correction, QuestionView("reading")
            view.show_analysis(
                replace(words, informer=said.informer or Span(0, 0), ground_constants=said.ground_constants or ())
            )
            view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            keep = Button(f"Keep this  ({side + 1})", partial(self.keep, side))
            footing = row(
                Text(_verdict(label, difference.question), "strong"),
                ElidedLabel(label.comment, "muted"),
                STRETCH,
                keep,
            )
            self._sides.addWidget(
                Panel(column(ElidedLabel(signature(label), "small"), view, footing, margins=12), "card"), 1
            )
        self._sides.addWidget(
            Button("Neither…", partial(self.opened.emit, difference.question), tip="Label it afresh (Enter)")
        )


def _verdict(label: Label, question: str) -> str:
    said = label.correction
    parts = [f"[{said.informer.of(question)[:40]}]" if said.informer else None, said.answer_type or "no type"]
    parts.append(said.form and f"({said.form})")
    return " ".join(filter(None, parts)) if label.state == "labelled" else label.state
