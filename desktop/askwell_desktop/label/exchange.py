"""The dialogs that bring questions in and take labels out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QPlainTextEdit, QWidget

from askwell.errors import AskwellError
from askwell.labels import EVERYTHING, FORMATS, ImportReport, LabelFilter, NoQuestionColumn
from askwell.progress import Progress
from askwell_desktop import preferences
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import configured
from askwell_desktop.widgets.forms import Form, choices, line, number

SPLITS = {
    "": "One file",
    "80/10/10": "Train, dev and test: 80 / 10 / 10",
    "70/15/15": "Train, dev and test: 70 / 15 / 15",
}
SPLITS |= {"90/10/0": "Train and dev: 90 / 10", "80/0/20": "Train and test: 80 / 20"}
INCLUDED = {
    "": "Labelled questions",
    "unlabelled": "Unlabelled ones too",
    "predictions": "Unlabelled ones too, with marked predictions",
}
PROBLEMS_SHOWN = 1000


class ExchangeDialogs:
    def __init__(self, session: Session, page: QWidget) -> None:
        self.session, self.page = session, page

    def file(self) -> None:
        for path in dialogs.files_to_open(self.page, "Add questions or labels, in any format"):
            self.import_path(path)

    def folder(self) -> None:
        if path := dialogs.folder_to_open(self.page, "Add a brat folder"):
            self.import_path(path)

    def import_path(self, path: Path, person: str = "", column: str = "") -> None:
        importing = partial(self.session.project.exchange.import_file, path, person=person, column=column)
        self._import(importing, partial(self._ask_for_column, path, person))

    def history(self) -> None:
        self._import(self.session.project.exchange.import_history)

    def paste(self) -> Form:
        def submit(form: Form, text: str) -> None:
            form.accept()
            self._import(partial(self.session.project.exchange.import_text, text))

        box = QPlainTextEdit(QApplication.clipboard().text(), tabChangesFocus=True)
        advice = "One question a line, or cells copied from a spreadsheet with a column headed “question”."
        return Form(self.page, "Paste questions", advice, {"Questions": box}, "Add", submit)

    def colleague(self) -> Form:
        def submit(form: Form, person: str) -> None:
            if not person:
                form.refuse("Give their name first.")
            elif path := dialogs.file_to_open(form, "A colleague's export or project"):
                form.accept()
                self.import_path(path, person)

        advice = "Their labels are kept beside yours, under their name, and never replace them."
        return Form(
            self.page, "Import a colleague's labels", advice, {"Their name": line()}, "Choose the file…", submit
        )

    def export(self, shown: LabelFilter) -> Form:
        """`shown` is the table's filter."""

        def submit(form: Form, format: str, included: str, split: str, seed: int, filtered: bool) -> None:
            if included == "predictions" and not FORMATS[format].marks_predictions:
                form.refuse("That format cannot tell a prediction from a label.")
                return
            path = dialogs.file_to_save(form, "Export labels", f"labels{FORMATS[format].suffix}")
            if path is None:
                return
            form.accept()
            exporting = partial(
                self.session.project.exchange.export,
                path,
                format,
                shown if filtered else EVERYTHING,
                unlabelled=included == "unlabelled",
                predictions=included == "predictions",
                split=[float(share) for share in split.split("/") if share],
                seed=seed,
                full_paths=preferences.exports_full_paths(),
            )
            told = self.session.notified.emit
            self.session.run(
                lambda progress: exporting(progress=progress), lambda report: told(str(report)), title="Exporting"
            )

        filtered = configured(QCheckBox("Only the rows that the table's filters show"), enabled=shown != EVERYTHING)
        fields = {
            "Format": choices({name: format.title for name, format in FORMATS.items()}),
            "Include": choices(INCLUDED),
            "Split": choices(SPLITS),
            "Seed": number(0, 2**31 - 1),
            "Filter": filtered,
        }
        advice = "Each source row comes out with its id and columns. Only what people said is written as a label."
        return Form(self.page, "Export labels", advice, fields, "Choose where…", submit)

    def _import(self, work: Callable[..., ImportReport], unnamed: Callable[[str], object] | None = None) -> None:
        def run(progress: Progress) -> ImportReport:
            try:
                return work(progress=progress)
            finally:  # Stopping halfway keeps what went in.
                self.session.jobs.post(self.session.labels_changed.emit)

        def failed(error: AskwellError) -> None:
            (unnamed if unnamed and isinstance(error, NoQuestionColumn) else self.session.warned.emit)(str(error))

        self.session.run(run, self._tell, title="Adding questions", lane="import", failed=failed)

    def _ask_for_column(self, path: Path, person: str, problem: str) -> Form:
        def submit(form: Form, column: str) -> None:
            form.accept()
            self.import_path(path, person, column)

        return Form(self.page, "Which column holds the questions?", problem, {"Column": line()}, "Add", submit)

    def _tell(self, report: ImportReport) -> None:
        self.session.notified.emit(str(report))
        if report.problems:
            dialogs.tell(
                self.page, "Some rows could not be placed", str(report), "\n".join(report.problems[:PROBLEMS_SHOWN])
            )
