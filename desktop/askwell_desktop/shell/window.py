"""The main window: a sidebar, the page chosen there, and a line about background work."""

import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QButtonGroup, QMainWindow, QMessageBox

from askwell.documents import AddReport
from askwell.errors import AskwellError, ModelUnavailable, ProjectDamaged
from askwell.wording import counted
from askwell_desktop import icons, preferences
from askwell_desktop.documents.reports import missing_folder, password_request, remarks, summary
from askwell_desktop.session.session import Session
from askwell_desktop.shell.menus import Menus
from askwell_desktop.shell.pages import PAGES, PageStack
from askwell_desktop.shell.single_instance import SingleInstance
from askwell_desktop.widgets import dialogs, maintenance
from askwell_desktop.widgets.activity import ActivityBar, Banner
from askwell_desktop.widgets.basics import STRETCH, Button, ElidedLabel, Panel, Text, column, row, tooltip

FIRST_SIZE = QSize(1280, 800)
SIDEBAR_CHARACTERS = 20
SETTLE_MS = 50
"""The pause between showing the window and loading the models, so that the first frame is not kept waiting."""


class MainWindow(QMainWindow):
    recovery_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self.closing: threading.Thread | None = None
        self._instance: SingleInstance | None = None
        self._name = ElidedLabel(role="strong")
        self.banner = Banner()
        self._remarks = ""
        pages = PageStack(session)
        self.page, self.show_page = pages.page, pages.show_page
        self._tabs = QButtonGroup(self)
        self._contents = Text(role="small")
        self._sidebar = self._build_sidebar()
        content = column(self.banner, pages, spacing=0, grow=pages)
        self.setCentralWidget(Panel(row(self._sidebar, content, spacing=0, grow=content)))
        self.activity = ActivityBar(session)
        self.setStatusBar(self.activity)
        self.menus = Menus(self, session, pages, self.activity)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.state("geometry")):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize()))

        pages.shown.connect(lambda number: self._tabs.button(number).setChecked(True))
        session.warned.connect(self.banner.say)
        session.failed.connect(self._tell_of_failure)
        session.question_requested.connect(lambda question: self.show_page("Ask").ask(question))  # type: ignore[attr-defined]
        session.sheet_requested.connect(lambda *asked: self.show_page("Extract").begin_sheet(*asked))  # type: ignore[attr-defined]
        session.crashed.connect(self._tell_of_crash)
        session.files_requested.connect(self.menus.add_files)
        session.folder_requested.connect(self.menus.add_folder)
        session.sample_requested.connect(self.menus.open_sample)
        session.documents.reported.connect(self._tell_of_intake)
        session.documents.passwords_needed.connect(self._ask_password)
        session.documents_changed.connect(self._count)
        session.labels_changed.connect(self._count)
        session.documents.went_missing.connect(self._tell_of_missing)
        session.documents.not_found.connect(self._tell_of_missing)
        session.documents.removed.connect(partial(maintenance.offer_erasure, session, self))
        session.moved.connect(self._take_name)
        self._take_name()
        self.show_page(PAGES[0].title)
        self._count()
        QTimer.singleShot(SETTLE_MS, session, session.documents.start)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def remember_layout(self) -> None:
        preferences.save("geometry", self.saveGeometry())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember_layout()
        if self._instance:
            self._instance.close()
        self.closing = self.closing or self.session.close()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self.session.look_for_changes(announce=self.isActiveWindow())
        elif event.type() == QEvent.Type.FontChange:
            self._fit_sidebar(self._sidebar)
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        match _dropped_paths(event.mimeData()):
            case [project] if project.suffix == ".askwell":
                self.session.project_requested.emit(project, ())
            case paths:
                self.session.add_documents(paths)

    def _build_sidebar(self) -> Panel:
        logo = Text()
        logo.setPixmap(icons.application_icon().pixmap(QSize(24, 24), self.devicePixelRatio()))
        for number, page in enumerate(PAGES):
            tab = Button(f" {page.title}", role="page", icon=page.icon, tip=f"Ctrl+{number + 1}")
            tab.setCheckable(True)
            self._tabs.addButton(tab, number)
        self._tabs.idClicked.connect(lambda number: self.show_page(PAGES[number].title))
        heading = row(logo, Text("Askwell", "large"), STRETCH, margins=(7, 6, 0, 14))
        footing = column(self._name, self._contents, spacing=2, margins=(10, 0, 0, 2))
        sidebar = Panel(column(heading, *self._tabs.buttons(), STRETCH, footing, spacing=3, margins=10), "sidebar")
        self._fit_sidebar(sidebar)
        return sidebar

    def _take_name(self) -> None:
        name, path = self.session.name, self.session.project.path
        if self._instance:
            self._instance.close()
        self._instance = SingleInstance(path, self)
        self._instance.summoned.connect(self.come_forward)
        self.setWindowTitle(f"{name} – Askwell")
        self._name.setText(name)
        self._name.setToolTip(tooltip(str(path)))
        preferences.note_project(path)

    def _fit_sidebar(self, sidebar: Panel) -> None:
        sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("n") * SIDEBAR_CHARACTERS)

    def _count(self) -> None:
        def count(_: object) -> str:
            lines = [counted(project.count_documents(), "document"), counted(len(project.labels), "label")]
            verdicts = project.labels.count_verdicts()
            return "\n".join(lines + [counted(verdicts, "judged answer")] * bool(verdicts))

        project = self.session.project
        self.session.run(count, self._contents.setText, key="counts")

    def _tell_of_intake(self, report: AddReport) -> None:
        self.session.notified.emit(summary(report))
        if told := remarks(report):
            self.banner.say(told, "Show the files", lambda: self.show_page("Documents"))
        elif self.banner.message.text() == self._remarks:  # Such as a password that has now been given.
            self.banner.hide()
        self._remarks = told

    def _tell_of_missing(self, folder: str, error: AskwellError | None = None) -> None:
        self._remarks = str(error or missing_folder(folder))
        self.banner.say(self._remarks, maintenance.FIND, partial(maintenance.find_folder, self.session, self, folder))

    def _ask_password(self, locked: Sequence[str]) -> None:
        def unlock(password: str) -> None:
            self.session.documents.add(list(map(Path, locked)), dict.fromkeys(locked, password))

        dialogs.ask_password(self, password_request(locked), unlock)

    def _tell_of_failure(self, error: AskwellError) -> None:
        if isinstance(error, ModelUnavailable):
            self.banner.say(str(error), "Try again", self.session.documents.get_ready)
        elif isinstance(error, ProjectDamaged):
            self.banner.say(str(error), maintenance.RECOVER, self.recovery_requested.emit)
        else:
            self.banner.say(str(error))

    def _tell_of_crash(self, error: BaseException) -> None:
        if not any(box.isVisible() for box in self.findChildren(QMessageBox)):  # A fault in painting would repeat.
            dialogs.tell_of_crash(self, error)


def _dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
