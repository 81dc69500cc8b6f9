"""One file: the text that was read from it, or why there is none."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from askwell.documents import Document, FileState, Summary
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, Panel, Text, column, configured, row
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.document.view import DocumentView

KEY = "file preview"


class Preview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.file: FileState | None = None
        self.document = DocumentView(session, "Select a file to see what Askwell read in it.")
        self.remark = Text(wrap=True)
        self.password = configured(
            QLineEdit(), placeholderText="Password", accessibleName="Password", echoMode=QLineEdit.EchoMode.Password
        )
        self.password.returnPressed.connect(self._read_again)
        self._retry = Button("Try again", self._read_again)
        self._notice = Panel(column(self.remark, row(self.password, self._retry, None), margins=12), "warning")
        self._records = Button("Records", self._list_records, "quiet", icon="table", tip="Choose a record of this file")
        self.document.add_tool(self._records)
        self.setLayout(column(self._notice, self.document, grow=self.document))
        self._notice.hide()
        session.documents_changed.connect(self._load)

    def show_file(self, file: FileState | None) -> None:
        if file == self.file:
            return
        self.file = file
        remarks = (
            [f"{text[0].upper()}{text[1:].rstrip('.')}." for text in (file.problem, file.note) if text] if file else []
        )
        self.remark.setText("\n".join(remarks))
        self._notice.setVisible(bool(remarks))
        self.password.clear()
        self.password.setVisible(bool(file and file.state == "locked"))
        self._retry.setVisible(bool(file and file.problem and file.state != "skipped"))
        self._records.setVisible(bool(file and file.documents > 1))
        self._load()

    def _load(self) -> None:
        file, project = self.file, self.session.project
        shown = self.document.document

        def document(_: object) -> Document:
            """The record in sight while the file still has it, or else the first."""
            assert file
            names = [summary.name for summary in project.documents(file.path)]
            return project.document(shown.name if shown and shown.name in names else names[0])

        if file and file.documents:
            self.session.run(document, self.document.show_document, key=KEY, failed=lambda _: self.document.clear())
        else:
            self.session.jobs.cancel(KEY)
            self.document.clear("Nothing was read from this file." if file else "")

    def _read_again(self) -> None:
        if self.file:
            self.session.documents.add([Path(self.file.path)], {self.file.path: self.password.text()})
            self.password.clear()

    def _list_records(self) -> None:
        def offer(summaries: list[Summary]) -> None:
            choices = [Choice(one.name, one.title or one.name, one.name) for one in summaries]
            Chooser(self._records, "Find a record", choices, self.document.open)

        if file := self.file:
            self.session.run(lambda _: self.session.project.documents(file.path), offer, key="records")
