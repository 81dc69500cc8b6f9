"""The frozen test set, and the methods compared on it."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from askwell.labels import ALL, GROUPINGS, MEASURES, ScoreTable
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, Text, column, row
from askwell_desktop.widgets.forms import Form, Tab, ValueList, choices, menu_button, number


class ComparisonTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.labels_changed)
        self.results: ScoreTable | None = None
        self._frozen, self._basis = Text(wrap=True), Text(role="small", wrap=True)
        self.compare = QCheckBox("Also train each published method on my labels")
        self.by = choices({"": "All questions together"} | {name: f"By {name}" for name in GROUPINGS}, "Break down")
        self.rows = ValueList("Scores", ["Method", "Questions", "n", *MEASURES.values()], wide=0)
        self.rows.setColumnHidden(1, True)
        self._export = menu_button(
            "Export", {"As CSV…": lambda: self.export(".csv"), "As LaTeX…": lambda: self.export(".tex")}, "export"
        )
        self._export.setEnabled(False)
        frozen = Panel(
            row(self._frozen, Button("Freeze a test set…", self.freeze), margins=12, grow=self._frozen), "card"
        )
        buttons = Button("Evaluate", self.evaluate, "primary"), Button("On a file…", self._evaluate_file)
        tools = row(*buttons, self.by, self.compare, STRETCH, self._export, spacing=10)
        self.setLayout(column(frozen, tools, self.rows, self._basis, spacing=10, margins=(0, 12, 0, 0)))
        self.setFocusProxy(buttons[0])

    def refresh(self) -> None:
        self.session.run(lambda _: self.project.evaluation.frozen(), self._show_frozen, key="frozen")

    def freeze(self) -> Form:
        advice = "Random questions, to be labelled without suggestions. They never train or choose a model."
        return Form(
            self,
            "Freeze a test set",
            advice,
            {"Questions": number(300, 1_000_000, least=1), "Seed": number(0, 2**31 - 1)},
            "Freeze",
            lambda form, size, seed: form.change(self.session, lambda: self.project.evaluation.freeze(size, seed)),
        )

    def evaluate(self, path: Path | None = None) -> None:
        compare, by = self.compare.isChecked(), list(filter(None, [self.by.currentData()]))
        self.session.run(
            lambda progress: self.project.evaluation.run(path, compare=compare, by=by, progress=progress),
            self._show_results,
            title="Evaluating",
            key="evaluate",
        )

    def export(self, suffix: str) -> None:
        if (results := self.results) and (path := dialogs.file_to_save(self, "Export the table", f"scores{suffix}")):
            save = self.session.project.evaluation.save
            self.session.run(lambda _: save(results, path), lambda _: self.session.notified.emit(f"Wrote {path}."))

    def _evaluate_file(self) -> None:
        if path := dialogs.file_to_open(self, "Labelled questions to score on"):
            self.evaluate(path)

    def _show_frozen(self, counts: tuple[int, int]) -> None:
        labelled, frozen = counts
        rest = " Label the rest on the Label page, in the queue “The frozen test set”." * (labelled < frozen)
        none = "For figures to publish, freeze a test set. Until then the models are scored on the labels set aside."
        self._frozen.setText(
            f"The frozen test set has {frozen:,} questions, and {labelled:,} have a label.{rest}" if frozen else none
        )

    def _show_results(self, results: ScoreTable) -> None:
        self.results = results
        self.rows.setColumnHidden(1, all(score.group == ALL for score in results.scores))
        self.rows.fill(
            (
                score,
                [score.method, score.group, f"{score.questions:,}"]
                + [str(score.measures.get(name, "–")) for name in MEASURES],
            )
            for score in results.scores
        )
        self._basis.setText(
            str(results) + f" Rows that could not be read: {len(results.problems):,}." * bool(results.problems)
        )
        self._export.setEnabled(True)
