"""The findings beside the selected one, which is shown at its place in its document."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSplitter

from askwell.documents import Document
from askwell.findings import Finding
from askwell.spans import Span
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.findings.editor import FindingEditor
from askwell_desktop.findings.finding_list import FindingList
from askwell_desktop.session.jobs import EDITS
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import Button, ElidedLabel, EmptyState, Panel, add_action, column, row, stack
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.forms import Tab
from askwell_desktop.widgets.marks import Mark

NOTHING_KEPT = (
    "No findings yet",
    "Press K on an answer, a search result or words selected in a document to keep them here, with a note.",
)
KINDS = "Word document (*.docx);;Markdown (*.md)"
_PLACE = "finding's place"


class FindingsPanel(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.labels_changed, session.documents_changed)
        self.list, self.editor, self.document = FindingList(), FindingEditor(), DocumentView(session)
        self.count = ElidedLabel(role="heading")
        self.export = Button("Export", self.choose_file, "quiet", icon="export", tip="As Word or Markdown (Ctrl+E)")
        self._changes = 0
        self._opened: object = None
        tools = [
            Button("", partial(self.list.shift, -1), "quiet", icon="up", tip="Move up (Ctrl+Up)"),
            Button("", partial(self.list.shift, 1), "quiet", icon="down", tip="Move down (Ctrl+Down)"),
            Button("", self.remove, "quiet", icon="remove", tip="Remove (Del)"),
        ]
        bar = row(self.count, *tools, self.export, spacing=2, margins=(2, 0, 4, 0), grow=self.count)
        self._panes = panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(Panel(column(bar, self.list, spacing=4, grow=self.list)))
        panes.addWidget(Panel(column(self.editor, self.document, grow=self.document)))
        panes.setSizes([420, 640])
        preferences.remember_sizes(panes, "findings panes")
        self._empty = EmptyState(*NOTHING_KEPT)
        self._views = stack(self._empty, panes)
        self.setLayout(column(self._views, margins=(0, 8, 0, 0)))
        self.setFocusProxy(self.list)

        self.list.currentRowChanged.connect(self._open_current)
        self.list.itemSelectionChanged.connect(self._count)
        self.list.moved.connect(lambda id, number: self._change(partial(self.project.findings.move, id, number)))
        self.editor.edited.connect(self._edit)
        session.documents_changed.connect(self._forget_place)
        key = partial(add_action, self.list, focused=True)
        key("Findings: move up", "Ctrl+Up", partial(self.list.shift, -1))
        key("Findings: move down", "Ctrl+Down", partial(self.list.shift, 1))
        key("Findings: remove", ["Del", "Backspace"], self.remove)
        key("Findings: edit the note", "N", self.editor.edit_note)
        key("Findings: edit the heading", "F2", self.editor.edit_heading)
        key("Findings: go to the document", ["Return", "Enter"], self.document.focus_text)
        for part in (self.editor, self.document.text, self.document.printed):
            add_action(part, "Findings: back to the list", "Esc", self.list.setFocus, focused=True)
        add_action(panes, "Find words in the document", "Ctrl+F", self.document.begin_finding)
        add_action(panes, "Export the findings", "Ctrl+E", self.choose_file)

    def refresh(self) -> None:
        """Read after the changes that are waiting. A list that a later one has overtaken is not shown."""

        def show(findings: list[Finding]) -> None:
            if changes == self._changes:
                self.list.show_findings(findings)
                self._views.setCurrentWidget(self._panes if findings else self._empty)
                self._count()
                self._open_current()

        changes = self._changes
        self.session.run(lambda _: self.project.findings.all(), show, key="findings", lane=EDITS)

    def remove(self) -> None:
        if ids := [finding.id for finding in self.list.selected]:
            told = f"Removed {counted(len(ids), 'finding')}. Edit > Undo takes that back"
            self.editor.save()
            self._change(partial(self.project.findings.remove, ids), told)
            self.list.show_findings([finding for finding in self.list.findings if finding.id not in ids])
            self._open_current()

    def choose_file(self) -> None:
        if path := dialogs.file_to_save(self, "Export the findings", f"{self.session.name} findings.docx", KINDS):
            self.export_to(path)

    def export_to(self, path: Path) -> None:
        """All of them, unless several are selected."""

        def write(_: object) -> str:
            chosen = list(map(findings.get, ids)) if len(ids) > 1 else None
            return f"Exported {counted(findings.export(path, chosen, full_paths=full_paths), 'finding')} to {path}"

        self.editor.save()
        findings, full_paths = self.project.findings, preferences.exports_full_paths()
        ids = [finding.id for finding in self.list.selected]
        self.session.run(write, self.session.notified.emit, title="Exporting", lane=EDITS)

    def _edit(self, id: int, heading: str, note: str) -> None:
        self.list.show_edit(id, heading, note)
        self._change(partial(self.project.findings.edit, id, heading=heading, note=note))

    def _change(self, change: Callable[[], object], told: str = "") -> None:
        self._changes += 1
        self.session.edit(change, lambda _: self.session.notified.emit(told) if told else None)

    def _count(self) -> None:
        selected = len(self.list.selectedIndexes())
        self.count.setText(counted(self.list.count(), "finding"))
        self.export.setText(f"Export these {selected:,}" if selected > 1 else "Export")

    def _forget_place(self) -> None:
        self._opened = None

    def _open_current(self) -> None:
        finding = self.list.current
        self.editor.show_finding(finding)
        wanted = finding and (finding.id, finding.state, finding.citation)
        if wanted == self._opened:  # A note that is saved must not take the reader's place away.
            return
        self._opened = wanted
        if finding is None:
            self.session.jobs.cancel(_PLACE)
            self.document.clear()
            return
        self.session.run(
            lambda _: self.project.findings.place(finding),
            lambda place: self._show_place(finding, *place),
            key=_PLACE,
            failed=lambda error: self.document.clear(str(error)),
        )

    def _show_place(self, finding: Finding, document: Document, span: Span) -> None:
        marks = list(_marks(finding, document.text, span)) if finding.state == "current" else []
        self.document.show_document(document, marks, span)


def _marks(finding: Finding, text: str, span: Span) -> Iterator[Mark]:
    yield Mark(span, "context")
    if (mark := finding.citation.mark).start < mark.end:
        yield Mark(mark.shifted(span.start), "answer")
    # A computed answer's other rows follow in order, though not at once.
    for line in finding.citation.quotation.split("\n")[1:] if finding.is_computed else ():
        if found := re.compile(rf"(?m)^{re.escape(line)}$").search(text, span.end):
            yield Mark(span := Span(*found.span()), "context")
