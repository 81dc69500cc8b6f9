"""The weights behind any question's answer type."""

from dataclasses import replace

from askwell.progress import Progress
from askwell.questions import Analysis, Clue
from askwell_desktop.models.inspection.bars import Bars
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Text, column, row
from askwell_desktop.widgets.forms import Tab, TabbedPage, ValueList, choices, line, refill
from askwell_desktop.widgets.painting import percent

EXAMPLE = "What is the capital city of Japan?"


class WeightsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.models_changed)
        self.question = line(hint=EXAMPLE)
        self.question.setAccessibleName("Question")
        self.question.returnPressed.connect(self.explain)
        self.answer_type, self.against = choices({}, "Type"), choices({}, "Against")
        for box in (self.answer_type, self.against):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self.refresh)
        self.total = Text(role="muted")
        self.clues = ValueList("Weights", ["Feature", "Read from", "Weight", ""])
        self._bars = Bars(self.clues, 3, signed=True)
        ask = Button("Open on the Ask page", lambda: session.question_requested.emit(self._text()))
        entry = row(self.question, Button("Explain", self.explain, "primary"), ask, grow=self.question)
        rivals = row(Text("Why"), self.answer_type, Text("and not"), self.against, STRETCH, self.total)
        self.setLayout(column(entry, rivals, self.clues, spacing=10, margins=(0, 12, 0, 0)))
        self.setFocusProxy(self.question)

    def open(self, question: str, answer_type: str, against: str) -> None:
        """Come to the front, showing why a question got one type and not another."""
        page = self.parentWidget()
        while page and not isinstance(page, TabbedPage):
            page = page.parentWidget()
        if isinstance(page, TabbedPage):
            page.show_tab(self)
        self.question.setText(question)
        self.explain(answer_type, against)

    def refresh(self) -> None:
        self.explain(self.answer_type.currentData(), self.against.currentData())

    def explain(self, answer_type: str | None = None, against: str | None = None) -> None:
        question = self._text()

        def work(progress: Progress) -> tuple[Analysis, str, tuple[Clue, ...]]:
            analyzer = self.project.models.analyzer()
            analyzer.warm_up(progress)
            # The odds shown are the model's own, even where a saved label overrules them.
            analysis = analyzer.analyze(question, replace(self.project.labels.correction(question), answer_type=None))
            chosen = answer_type if answer_type and answer_type in analyzer.types else analysis.answer_type
            return analysis, chosen, analyzer.explain(analysis, chosen, against if against in analyzer.types else None)

        self.session.run(work, lambda found: self._show(*found, against), key="weights")

    def _text(self) -> str:
        return self.question.text().strip() or EXAMPLE

    def _show(self, analysis: Analysis, answer_type: str, clues: tuple[Clue, ...], against: str | None) -> None:
        options = {code: f"{code}   {percent(chance)}" for code, chance in analysis.type_probabilities}
        for box, shown, chosen in (
            (self.answer_type, options, answer_type),
            (self.against, {"": "the average type"} | options, against),
        ):
            refill(box, shown)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        self.total.setText(f"In all {sum(clue.weight for clue in clues):+.2f} log-odds")
        ordered = sorted(clues, key=lambda clue: -abs(clue.weight))
        self._bars.lengths = [clue.weight / (abs(ordered[0].weight) or 1) for clue in ordered]
        self.clues.fill(
            (
                clue,
                [clue.feature, " ".join(span.of(analysis.question) for span in clue.spans), f"{clue.weight:+.2f}", ""],
            )
            for clue in ordered
        )
