"""A document with parts of it marked: as text, or for a PDF as the printed page."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from askwell.documents import Document, Summary
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell_desktop import preferences
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import Button, ElidedLabel, EmptyState, Panel, add_action, column, row, stack
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.document import clipboard
from askwell_desktop.widgets.document.find_bar import FIND, FindBar
from askwell_desktop.widgets.document.keeping import KEEP, NotePrompt
from askwell_desktop.widgets.document.printed.view import PrintedView
from askwell_desktop.widgets.document.table_bar import TableBar
from askwell_desktop.widgets.document.text.structure import Structure
from askwell_desktop.widgets.document.text.view import TextView
from askwell_desktop.widgets.marks import Mark, cell_marks, focal_span

PROGRAMS = {".bat", ".cmd", ".command", ".desktop", ".exe", ".js", ".lnk", ".ps1", ".py", ".pyw", ".sh", ".vbs"}
"""Opening these would run them, and a colleague's project may name any path."""


class DocumentView(Panel):
    selection_changed = Signal()

    def __init__(self, session: Session, advice: str = "", keep_shown: Callable[[], object] | None = None) -> None:
        """`advice` is shown while there is no document. `keep_shown` keeps what it was opened for as a finding."""
        super().__init__(role="card")
        self.session, self._keep_shown = session, keep_shown
        self.document: Document | None = None
        self.marks: Sequence[Mark] = ()
        self.text, self.printed, self.tables = TextView(), PrintedView(session), TableBar(session)
        self.finder = FindBar(self.text)
        self._advice, self._key, self._focus = advice, f"document-{id(self)}", Span(0, 0)
        self._title, self._place = ElidedLabel(role="strong"), ElidedLabel(role="small")
        self._switch = Button(
            "", self.switch_view, "quiet", tip="Switch between the text and the printed page (Ctrl+P)"
        )
        self.mails = Button("Thread", self.list_thread, "quiet", tip="List the mails of this thread (Ctrl+Shift+D)")
        self._open = Button("", self.open_outside, "quiet", icon="open", tip="Open in its own program (Ctrl+Shift+E)")
        find = Button("", self.begin_finding, "quiet", icon="search", tip=FIND)
        self._keep = Button("", self.keep, "quiet", icon="keep", tip=f"{KEEP} (K)")
        names = column(self._title, self._place, spacing=0)
        tools = (self.mails, self._switch, self._keep, find, self._open)
        self._tools = row(names, *tools, spacing=4, margins=(14, 7, 8, 7), grow=names)
        self._header = Panel(column(self._tools, self.finder, Panel(role="rule"), spacing=0))
        self._empty = EmptyState()
        self._views = views = stack(self._empty, self.text, self.printed)
        self.setLayout(column(self._header, views, self.tables, spacing=0, margins=(1, 1, 1, 4), grow=views))
        for view in (self.text, self.printed):
            view.selection.changed.connect(self.selection_changed)
            view.moved.connect(self._follow_place)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self._offer_menu)
        self.printed.failed.connect(self._show_text_instead)
        self.finder.sought.connect(partial(self._show, printed=False))
        self.tables.chosen.connect(self.go_to)
        session.documents_changed.connect(self._follow_headers)
        add_action(views, "Copy the text selected in the document", "Ctrl+C", self.copy, focused=True)
        add_action(views, "Keep the text selected in the document", "K", self.keep, focused=True)
        self.keeping = add_action(self, KEEP, "Ctrl+Shift+K", self.keep)
        self.selection_changed.connect(lambda: self._keep.setEnabled(bool(keep_shown or self.selection())))
        add_action(self.mails, "List the mails of the thread", "Ctrl+Shift+D", self.list_thread)
        add_action(self, "Open the document in its own program", "Ctrl+Shift+E", self.open_outside)
        add_action(self, "Switch between a PDF's text and its printed page", "Ctrl+P", self.switch_view)
        self.clear()

    def add_tool(self, tool: QWidget) -> None:
        """Put a button in the header."""
        self._tools.insertWidget(1, tool, 0, Qt.AlignmentFlag.AlignVCenter)

    def open(self, name: str, marks: Sequence[Mark] = (), focus: Span | None = None) -> None:
        """Load a document in the background and show it, scrolled to the last-drawn kind of mark within `focus`."""
        self._load(partial(self.session.project.document, name), marks, focus)

    def show_document(self, document: Document, marks: Sequence[Mark] = (), focus: Span | None = None) -> None:
        """At once if it is the one shown, or else when its structure has been worked out."""
        if document is self.document:
            self.session.jobs.cancel(self._key)
            self._present(marks, focal_span(marks, focus), self.text.flow.structure)
        else:
            self._load(lambda: document, marks, focus)

    def clear(self, advice: str = "") -> None:
        self.session.jobs.cancel(self._key)
        self.printed.stop()
        self.document, self.marks = None, ()
        self._header.hide()
        self.tables.hide()
        self._empty.say("", advice or self._advice)
        self._views.setCurrentWidget(self._empty)
        self.selection_changed.emit()

    def selection(self) -> Span | None:
        """In the stored text, without the blanks at its ends."""
        return self._view.selection.trimmed(self.document.text) if self.document else None

    def deselect(self) -> None:
        self._view.selection.set(*[self._view.selection.caret] * 2)

    def copy(self) -> None:
        if (document := self.document) and self.selection():
            span = self._view.selection.span
            self.session.run(lambda _: clipboard.selected_text(document, span), clipboard.put, key="copy")

    def keep(self) -> None:
        """The selection, or else what the document was opened for."""
        if (document := self.document) and (span := self.selection()) and self.isVisible():
            NotePrompt(self.session, self, lambda: self.session.project.findings.keep_passage(document, span))
        elif self._keep_shown:
            self._keep_shown()
        else:
            self.session.notified.emit("Select the words to keep first")

    def go_to(self, position: int) -> None:
        self._view.go_to(position)
        self._view.setFocus()

    def switch_view(self) -> None:
        if self._is_pdf():
            printed, had_focus = self._view is self.text, self._view.hasFocus()
            preferences.save("printed pages", printed)
            self._show(printed=printed)
            if had_focus:
                self._view.setFocus()

    def focus_text(self) -> None:
        """Show the text and put the caret in it, ready to select."""
        if self.document:
            self._show(printed=False)
            self.text.setFocus()

    def begin_finding(self) -> None:
        if self.document:
            self._show(printed=False)
            self.finder.begin()

    def list_thread(self) -> None:
        def offer(mails: list[Summary]) -> None:
            if document is self.document:
                choices = [_mail_choice(mail, mail.name == name) for mail in mails]
                Chooser(
                    self.mails,
                    "Find a mail of this thread",
                    choices,
                    lambda one: None if one == name else self.open(one),
                )

        if document := self.document:
            name = document.name
            self.session.run(lambda _: self.session.project.thread(name), offer, key="thread")

    def open_outside(self) -> None:
        if self.document and self.document.path:
            path = Path(self.document.path)
            if not dialogs.open_outside(path.parent if path.suffix.lower() in PROGRAMS else path):
                cause = "no program is set up for it" if path.exists() else "it is no longer there"
                self.session.warned.emit(f"Cannot open {path}: {cause}.")

    @property
    def _view(self) -> TextView | PrintedView:
        return self.printed if self._views.currentWidget() is self.printed else self.text

    def _load(self, fetch: Callable[[], Document], marks: Sequence[Mark], focus: Span | None) -> None:
        shown = self.text.flow.structure
        self.session.run(
            lambda _: shown if (document := fetch()) is shown.document else Structure(document),
            partial(self._present, marks, focal_span(marks, focus)),
            key=self._key,
            failed=lambda error: self.clear(str(error)),
        )

    def _present(self, marks: Sequence[Mark], focus: Span, structure: Structure) -> None:
        """The same marks in the same text leave the reader's place and selection as they are."""
        document, before = structure.document, self.document
        is_same_text = before and (before.name, before.text) == (document.name, document.text)
        stays = is_same_text and (list(marks), focus) == (list(self.marks), self._focus)
        self.document, self.marks, self._focus = document, marks, focus
        cells = cell_marks(document, marks, focus)
        with QSignalBlocker(self.text), QSignalBlocker(self.printed):  # Neither is followed until both have it.
            self.text.show_text(structure, marks, cells, None if stays else focus.start)
            self.printed.show_text(structure, marks, cells)
        self._title.setText(document.title or Path(document.name).name)
        self._open.setVisible(bool(document.path))
        self._switch.setVisible(self._is_pdf())
        self.mails.setVisible("thread" in document.fields and "from" in document.fields)
        self._header.show()
        if not stays:
            self.finder.setVisible(self.finder.box.hasFocus())
            self._show(printed=preferences.flag("printed pages", True), place=focus.start)
        self._follow_place()

    def _follow_headers(self) -> None:
        def corrected(_: object) -> Structure | None:
            assert shown
            stored = self.session.project.document(shown.name)
            return Structure(stored) if stored.text == shown.text and stored.grids != shown.grids else None

        def show(structure: Structure | None) -> None:
            if structure and shown is self.document and not self.session.jobs.is_running(self._key):
                self._present(self.marks, self._focus, structure)

        if (shown := self.document) and shown.grids:
            self.session.run(corrected, show, key=f"{self._key}-headers", failed=lambda _: None)

    def _follow_place(self) -> None:
        if document := self.document:
            page = self.printed.number if self._view is self.printed else document.page_at(self.text.place())
            folder = str(Path(*Path(document.path).parts[-2:])) if document.path else ""
            self._place.setText(" · ".join(filter(None, [f"Page {page}" if page else "", folder])))
            self.tables.follow(document, self._view.table(), self._view.selection.caret)

    def _is_pdf(self) -> bool:
        return bool(self.document and self.document.path.lower().endswith(".pdf") and self.text.flow.structure.pages)

    def _show(self, *, printed: bool, place: int | None = None) -> None:
        """With no `place`, the other view takes up where the present one is."""
        view = self.printed if printed and self._is_pdf() else self.text
        if place is not None or view is not self._view:
            place = self._view.place() if place is None else place
            self.printed.stop()
            self._switch.setText("Text" if view is self.printed else "Page")
            self._views.setCurrentWidget(view)
            view.go_to(place)

    def _show_text_instead(self, error: AskwellError) -> None:
        self._show(printed=False)
        self.session.notified.emit(f"Showing the stored text: {error}.")

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_action(menu, "Copy", "", self.copy).setEnabled(self.selection() is not None)
        add_action(menu, KEEP, "", self.keep).setEnabled(self._keep.isEnabled())
        add_action(menu, FIND, "", self.begin_finding)
        menu.addSeparator()
        self.tables.fill(menu)
        menu.popup(self._view.viewport().mapToGlobal(point))


def _mail_choice(mail: Summary, is_shown: bool) -> Choice:
    date = str(mail.fields.get("date", ""))
    return Choice(mail.name, str(mail.fields.get("from", "")), mail.title, f"Shown · {date}" if is_shown else date)
