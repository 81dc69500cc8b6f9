"""The menu bar."""

from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from askwell.language import models_folder
from askwell_desktop import preferences, theme
from askwell_desktop.session.session import Session
from askwell_desktop.shell.pages import PAGES, PageStack
from askwell_desktop.widgets import dialogs, maintenance
from askwell_desktop.widgets.activity import ActivityBar
from askwell_desktop.widgets.basics import add_action, caption
from askwell_desktop.widgets.document.table_export import export_tables
from askwell_desktop.widgets.shortcut_sheet import ShortcutSheet

ZOOM_STEP = 0.1


class Menus(QObject):
    def __init__(self, window: QMainWindow, session: Session, pages: PageStack, activity: ActivityBar) -> None:
        super().__init__(window)
        self.window, self.session, self._pages = window, session, pages
        self._menus = [window.menuBar().addMenu(title) for title in ("&File", "&Edit", "&View", "&Help")]
        file, edit, view, help = self._menus

        add_action(file, "New project…", "Ctrl+N", self._new_project)
        add_action(file, "Open project…", "Ctrl+Shift+O", self._open_project)
        recent = file.addMenu("Recent projects")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add_action(file, "Open my documents", "", lambda: session.project_requested.emit(None, ()))
        add_action(file, "Open the sample", "", self.open_sample)
        file.addSeparator()
        add_action(file, "Add files…", "Ctrl+O", self.add_files)
        add_action(file, "Add a folder…", "Ctrl+D", self.add_folder)
        add_action(file, "Export all tables…", "", self.export_tables)
        file.addSeparator()
        add_action(file, "Check the project", "", partial(maintenance.check, session, window))
        add_action(
            file,
            "Restore labels from a backup…",
            "",
            partial(maintenance.choose_backup, session, window.menuBar()),
        )
        file.addSeparator()
        add_action(file, "Clear the Ask history…", "", partial(maintenance.clear_history, session, window))
        add_action(file, "Erase traces of removed documents…", "", partial(maintenance.offer_erasure, session, window))
        paths = add_action(file, "Full paths in exports", "", lambda: preferences.save("full paths", paths.isChecked()))
        paths.setCheckable(True)
        paths.setChecked(preferences.exports_full_paths())
        file.addSeparator()
        add_action(file, "Quit", "Ctrl+Q", window.close).setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = add_action(edit, "Undo", "Ctrl+Z", self.session.undo)
        self.redo = add_action(edit, "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], self.session.redo)
        edit.addSeparator()
        add_action(edit, "Stop the background work", "Ctrl+.", activity.stop.click)
        add_action(edit, "Pause or resume the background work", "Ctrl+Shift+P", activity.pause_or_resume)
        self.session.labels_changed.connect(self._name_steps)
        self._name_steps()

        for number, page in enumerate(PAGES, 1):
            add_action(view, page.title, f"Ctrl+{number}", partial(pages.show_page, page.title))
        view.addSeparator()
        add_action(view, "Larger text", ["Ctrl++", "Ctrl+="], lambda: theme.set_zoom(theme.zoom() + ZOOM_STEP))
        add_action(view, "Smaller text", "Ctrl+-", lambda: theme.set_zoom(theme.zoom() - ZOOM_STEP))
        add_action(view, "Usual text size", "Ctrl+0", lambda: theme.set_zoom(1))
        view.addSeparator()
        add_action(view, "Read the last status message", "Ctrl+Shift+I", activity.show_in_full)
        self._list_appearances(view.addMenu("Appearance"))

        add_action(help, "Keyboard shortcuts", ["F1", "Ctrl+/"], self.show_shortcuts)
        add_action(help, "Open the log file", "", partial(dialogs.open_outside, preferences.log_file()))
        add_action(help, "Open the models folder", "", self._open_models_folder)
        add_action(help, "Add Askwell to the applications menu", "", self._install_launcher)
        add_action(help, "About Askwell", "", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def add_files(self) -> None:
        self.session.add_documents(dialogs.files_to_open(self.window, "Add files"))

    def add_folder(self) -> None:
        if folder := dialogs.folder_to_open(self.window, "Add a folder"):
            self.session.add_documents([folder])

    def export_tables(self) -> None:
        found = (listed.table for listed in self.session.project.tables())  # Read as they are written.
        export_tables(self.session, self.window, f"{self.session.name} tables", found)

    def open_sample(self) -> None:
        from askwell import sample

        self.session.project_requested.emit(preferences.sample_project(), [sample.FOLDER])

    def show_shortcuts(self) -> ShortcutSheet:
        groups = {"Everywhere": [action for menu in self._menus for action in menu.actions()]}
        groups |= {page.title: self._pages.page(page.title).findChildren(QAction) for page in PAGES}
        sheet = ShortcutSheet(groups, self.window)
        sheet.show()
        return sheet

    def _new_project(self) -> None:
        if path := dialogs.new_project(self.window, "Project"):
            self.session.project_requested.emit(path, ())

    def _open_project(self) -> None:
        if path := dialogs.file_to_open(self.window, "Open a project", dialogs.PROJECT_FILES):
            self._open(path)

    def _open(self, path: Path) -> None:
        if path.exists():
            self.session.project_requested.emit(path, ())
        else:
            self.session.warned.emit(f"{path} is no longer there. If it is on another drive, plug that in.")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in preferences.recent_projects():
            action = add_action(menu, caption(f"{path.stem}  –  {path.parent}"), "", partial(self._open, path))
            action.setEnabled(path != self.session.project.path)

    def _list_appearances(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for name in theme.APPEARANCES:
            action = group.addAction(add_action(menu, name.title(), "", partial(theme.set_appearance, name)))
            action.setCheckable(True)
            action.setChecked(name == theme.appearance())

    def _name_steps(self) -> None:
        def name(steps: tuple[str | None, str | None]) -> None:
            for action, verb, step in zip((self.undo, self.redo), ("Undo", "Redo"), steps, strict=True):
                action.setText(caption(f"{verb}: {step}") if step else verb)
                action.setIconText(verb)

        self.session.run(lambda _: self.session.project.journal.next_steps(), name, key="steps")

    def _open_models_folder(self) -> None:
        folder = models_folder()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if not dialogs.open_outside(folder):
            self.session.warned.emit(f"The models folder is {folder}.")

    def _install_launcher(self) -> None:
        from askwell_desktop.shell import launcher

        told = "Askwell is in the applications menu, and a double-click opens its projects"
        self.session.run(lambda _: launcher.install(), lambda _: self.session.notified.emit(told))

    def _about(self) -> None:
        text = "Answers questions from your own documents, which never leave this computer."
        dialogs.tell(self.window, f"Askwell {version('askwell')}", text)
