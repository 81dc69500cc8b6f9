"""Every file of the project, what became of it, and what Askwell read in it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QTabBar, QTableView, QWidget

from askwell.documents import FileState
from askwell.project import Status
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.documents.files_model import GROUPS, FilesModel, arranged
from askwell_desktop.documents.preview import Preview
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs, maintenance
from askwell_desktop.widgets.basics import (
    PAGE_MARGINS,
    STRETCH,
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    Text,
    add_action,
    column,
    configured,
    row,
    stack,
    text_box,
)
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.rows import rows_view

KINDS = "PDF, Word, PowerPoint, Excel, OpenDocument, e-books, mail, web pages, Markdown, text, CSV and JSON Lines."
STAYS = "Askwell wipes its copy of the text. The files stay on disk, and your labels are kept."


class DocumentsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.model = FilesModel()
        self.table = self._build_table()
        self.preview = Preview(session)
        self.filter = text_box("Filter by name", "Filter by name", clearable=True)
        self.groups = configured(QTabBar(), accessibleName="Which files to list", expanding=False)
        for group in GROUPS:
            self.groups.addTab(group)
        self.summary = ElidedLabel(role="muted")
        self.annotate = Button("Annotate them now", session.documents.annotate, "quiet")
        self._files: list[FileState] = []
        self._folders: list[str] = []
        self._was_annotating = False
        self._remove = Button(
            "Remove", self.remove_selected, "quiet", icon="remove", tip="Remove the selected files (Delete)"
        )
        self._watched = Button("", self._choose_folder_to_remove, "quiet", icon="folder", tip="Stop watching a folder")
        rescan = Button(
            "Look for changes", lambda: session.documents.rescan(asked=True), "quiet", icon="history", tip="F5"
        )

        self._missing: tuple[str, ...] = ()
        self.find_folder = Button("", self._choose_folder_to_find, "quiet", icon="warning", tip="Say where it is now")
        self.find_folder.hide()
        tools = row(self._remove, STRETCH, self.find_folder, self._watched, rescan, spacing=2)
        listing = Panel(column(row(self.groups, STRETCH, self.filter), self.table, tools, grow=self.table))
        panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(listing)
        panes.addWidget(self.preview)
        panes.setSizes([500, 500])
        preferences.remember_sizes(panes, "documents panes")
        self._views = stack(EmptyState("Drop files or folders here", f"{KINDS}\nNothing leaves this computer."), panes)
        add_files = Button("Add files", session.files_requested.emit, icon="add", tip="Ctrl+O")
        add_folder = Button("Add a folder", session.folder_requested.emit, "primary", icon="folder", tip="Ctrl+D")
        heading = row(
            Text("Documents", "title"), self.summary, self.annotate, STRETCH, add_files, add_folder, spacing=10
        )
        self.setLayout(column(heading, self._views, spacing=10, margins=PAGE_MARGINS, grow=self._views))
        self.setFocusProxy(self.table)

        add_action(self, "Filter the files", "Ctrl+F", self.filter.setFocus)
        add_action(self, "Look for changed files", "F5", rescan.click)
        add_action(self.table, "Remove the selected files", "Del", self.remove_selected, focused=True)
        self.filter.textChanged.connect(self._arrange)
        self.groups.currentChanged.connect(self._arrange)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._arrange)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.activated.connect(self.preview.document.open_outside)
        session.documents_changed.connect(self.refresh)
        session.documents.reported.connect(self.refresh)
        session.jobs.changed.connect(self._follow_annotation)
        self.annotate.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        project = self.session.project
        if self.isVisible():
            self.session.run(lambda _: (project.files(), project.folders(), project.status()), self._show, key="files")

    def selected(self) -> list[FileState]:
        ranges = self.table.selectionModel().selection()
        return [self.model.rows[line] for part in ranges for line in range(part.top(), part.bottom() + 1)]  # type: ignore[attr-defined]

    def remove_selected(self) -> None:
        if files := self.selected():
            self._confirm_removal(
                Path(files[0].path).name if len(files) == 1 else counted(len(files), "file"),
                [file.path for file in files],
            )

    def _build_table(self) -> QTableView:
        table = rows_view(self.model, "Files")
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        return table

    def _show(self, found: tuple[list[FileState], list[str], Status]) -> None:
        self._files, self._folders, status = found
        waiting = f" · {status.waiting:,} searchable but not yet annotated" if status.waiting else ""
        self.summary.setText(counted(status.documents, "document") + waiting if self._files else "")
        self.annotate.setVisible(bool(status.waiting) and not self.session.documents.is_annotating)
        self._watched.setText(f"Watching {counted(len(self._folders), 'folder')}")
        self._watched.setVisible(bool(self._folders))
        self._missing = status.missing
        self.find_folder.setText(f"Find {counted(len(status.missing), 'folder')}")
        self.find_folder.setVisible(bool(status.missing))
        for number, (group, belongs) in enumerate(GROUPS.items()):
            self.groups.setTabText(number, f"{group}  {sum(map(belongs, self._files)):,}")
        self._views.setCurrentIndex(bool(self._files))
        self._arrange()

    def _arrange(self) -> None:
        header = self.table.horizontalHeader()
        order = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        wanted = self._files, list(GROUPS)[self.groups.currentIndex()], self.filter.text().strip(), *order
        self.session.run(lambda _: arranged(*wanted), self._list, key="arranging files")

    def _list(self, files: list[FileState]) -> None:
        if files != self.model.rows:
            paths, shown = [file.path for file in files], self.preview.file
            self.model.show(files)
            self.table.selectRow(paths.index(shown.path) if shown and shown.path in paths else 0)
        self._show_selected()

    def _show_selected(self) -> None:
        current, chosen = self.table.currentIndex(), self.table.selectionModel().hasSelection()
        self._remove.setEnabled(chosen)
        self.preview.show_file(self.model.rows[current.row()] if chosen and current.isValid() else None)

    def _choose_folder_to_remove(self) -> None:
        choices = [Choice(folder, Path(folder).name, folder) for folder in self._folders]
        Chooser(self._watched, "Remove a folder", choices, lambda folder: self._confirm_removal(folder, [folder]))

    def _choose_folder_to_find(self) -> None:
        choices = [Choice(folder, Path(folder).name, folder) for folder in self._missing]
        Chooser(self.find_folder, "Find a folder", choices, partial(maintenance.find_folder, self.session, self))

    def _confirm_removal(self, what: str, paths: list[str]) -> None:
        question = f"Remove {what} from the project?"
        dialogs.confirm(self, question, STAYS, "Remove", lambda: self.session.documents.remove(paths))

    def _follow_annotation(self) -> None:
        was, self._was_annotating = self._was_annotating, self.session.documents.is_annotating
        if was != self._was_annotating:
            self.refresh()
