"""A document with parts of it marked: as text, or for a PDF as the printed page."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from askwell.documents import Document
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell_desktop import preferences
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs, pdf_pages
from askwell_desktop.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    Text,
    add_action,
    column,
    row,
    stack,
    text_box,
)
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.pdf_view import PdfView
from askwell_desktop.widgets.text_view import TextView

MIN_RENDER_WIDTH = 1400
FIND = "Find in this document"
PROGRAMS = {".bat", ".cmd", ".command", ".desktop", ".exe", ".js", ".lnk", ".ps1", ".py", ".pyw", ".sh", ".vbs"}
"""Opening these would run them, and a colleague's project may name any path."""


class DocumentView(Panel):
    selection_changed = Signal()

    def __init__(self, session: Session, advice: str = "") -> None:
        """`advice` is shown while there is no document."""
        super().__init__(role="card")
        self.session = session
        self.document: Document | None = None
        self.marks: Sequence[Mark] = ()
        self.text, self.printed = TextView(), PdfView()
        self._advice, self._key = advice, f"document-{id(self)}"
        self._page, self._focus = 1, 0
        self._title, self._place = ElidedLabel(role="strong"), ElidedLabel(role="small")
        self._page_number = Text(role="small")
        previous = Button("", partial(self._turn, -1), "quiet", icon="left", tip="Previous page")
        following = Button("", partial(self._turn, 1), "quiet", icon="right", tip="Next page")
        self._pager = Panel(row(previous, self._page_number, following, spacing=0), "card")
        self.printed.setLayout(column(STRETCH, row(STRETCH, self._pager), margins=(0, 0, 18, 14)))  # Over the page.
        self._switch = Button(
            "", self.switch_view, "quiet", tip="Switch between the text and the printed page (Ctrl+P)"
        )
        self._open = Button("", self.open_outside, "quiet", icon="open", tip="Open in its own program (Ctrl+Shift+E)")
        self.finder = text_box(FIND, FIND)
        self._not_found = Text("Not found", "bad")
        self._finding = Panel(row(self.finder, self._not_found, margins=(10, 0, 10, 7)))
        self._finding.hide()
        find = Button("", self.begin_finding, "quiet", icon="search", tip=FIND)
        names = column(self._title, self._place, spacing=0)
        self._tools = row(names, self._switch, find, self._open, spacing=4, margins=(14, 7, 8, 7), grow=names)
        self._header = Panel(column(self._tools, self._finding, Panel(role="rule"), spacing=0))
        self._empty = EmptyState()
        self._plain = Panel(row(self.text, self.text.overall_bar, spacing=0))
        self._views = stack(self._empty, self._plain, self.printed)
        self.setLayout(column(self._header, self._views, spacing=0, margins=(1, 1, 1, 4), grow=self._views))
        self.text.selectionChanged.connect(self.selection_changed)
        self.finder.textEdited.connect(lambda: self._find(further=False))
        self.finder.returnPressed.connect(lambda: self._find(further=True))
        add_action(self.finder, "Stop finding in the document", "Esc", self.end_finding, focused=True)
        add_action(self, "Open the document in its own program", "Ctrl+Shift+E", self.open_outside)
        add_action(self, "Switch between a PDF's text and its printed page", "Ctrl+P", self.switch_view)
        self.clear()

    def add_tool(self, tool: QWidget) -> None:
        """Put a button in the header."""
        self._tools.insertWidget(1, tool, 0, Qt.AlignmentFlag.AlignVCenter)

    def open(self, name: str, marks: Sequence[Mark] = (), focus: Span | None = None) -> None:
        """Load a document in the background and show it, scrolled to `focus` or else to the last-drawn kind of mark."""
        self.session.run(
            lambda _: self.session.project.document(name),
            lambda document: self.show_document(document, marks, focus),
            key=self._key,
            failed=lambda error: self.clear(str(error)),
        )

    def show_document(self, document: Document, marks: Sequence[Mark] = (), focus: Span | None = None) -> None:
        self.session.jobs.cancel(self._key)
        self.document, self.marks = document, marks
        if not self.finder.hasFocus():
            self._finding.hide()
        on_top = (mark.span for mark in marks if mark.kind == marks[-1].kind)
        start = (focus or next(on_top, Span(0, 0))).start
        self._focus = start
        self._title.setText(document.title or Path(document.name).name)
        self._go_to_page(document.page_at(start))
        self._open.setVisible(bool(document.path))
        self._header.show()
        self.text.show_document(document, marks, start)
        self.printed.show_page(None)
        self._show(printed=preferences.flag("printed pages", True))

    def clear(self, advice: str = "") -> None:
        self.session.jobs.cancel(self._key)
        self.document, self.marks = None, ()
        self._header.hide()
        self._empty.say("", advice or self._advice)
        self._views.setCurrentWidget(self._empty)
        self.selection_changed.emit()

    def selection(self) -> Span | None:
        return self.text.selection() if self._views.currentWidget() is self._plain else None

    def switch_view(self) -> None:
        if self._is_pdf():
            printed = self._views.currentWidget() is not self.printed
            preferences.save("printed pages", printed)
            self._show(printed=printed)

    def focus_text(self) -> None:
        """Show the text and put the cursor in it, ready to select."""
        if self.document:
            self._show(printed=False)
            self.text.setFocus()

    def begin_finding(self) -> None:
        if self.document:
            self._show(printed=False)
            self._finding.show()
            self._not_found.hide()
            self.finder.setFocus()
            self.finder.selectAll()

    def end_finding(self) -> None:
        self.text.setFocus()
        self._finding.hide()

    def open_outside(self) -> None:
        if self.document and self.document.path:
            path = Path(self.document.path)
            if not dialogs.open_outside(path.parent if path.suffix.lower() in PROGRAMS else path):
                cause = "no program is set up for it" if path.exists() else "it is no longer there"
                self.session.warned.emit(f"Cannot open {path}: {cause}.")

    def _find(self, *, further: bool) -> None:
        """Select the typed words where they next stand, starting over at the end."""
        if self.document and (words := self.finder.text().split()):
            pattern, selected = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE), self.text.selection()
            start = selected.start + further if selected else 0
            found = pattern.search(self.document.text, start) or pattern.search(self.document.text)
            self._not_found.setVisible(not found)
            self._show(printed=False)
            self.text.select(Span(*found.span()) if found else Span(start, start))
            if found:
                self._go_to_page(self.document.page_at(found.start()))

    def _go_to_page(self, page: int | None) -> None:
        assert self.document
        self._page = page or 1
        self._place.setText(" · ".join(filter(None, [f"Page {page}" if page else "", _shortened(self.document.path)])))

    def _is_pdf(self) -> bool:
        return bool(
            self.document and self.document.path.lower().endswith(".pdf") and pdf_pages.page_spans(self.document)
        )

    def _show(self, *, printed: bool) -> None:
        printed = printed and self._is_pdf()
        self._switch.setVisible(self._is_pdf())
        self._switch.setText("Text" if printed else "Page")
        self._views.setCurrentWidget(self.printed if printed else self._plain)
        self.selection_changed.emit()
        if printed:
            self._turn(0)

    def _turn(self, step: int) -> None:
        assert self.document
        document, marks, count = self.document, self.marks, len(pdf_pages.page_spans(self.document))
        number = min(max(self._page + step, 1), count)
        self._go_to_page(number)
        self._page_number.setText(f"{number} / {count}")
        width = round(max(self.width() * 1.5, MIN_RENDER_WIDTH) * self.devicePixelRatio())
        self.session.run(
            lambda _: pdf_pages.render(document, number, marks, width),
            self._show_rendered,
            key=self._key,
            lane="pdf",
            failed=self._show_text_instead,
        )

    def _show_rendered(self, page: pdf_pages.RenderedPage) -> None:
        assert self.document
        on_page = pdf_pages.page_spans(self.document)[page.number - 1]
        wanted = {mark for mark in self.marks if mark.kind == "answer" and mark.span.overlaps(on_page)}
        if wanted - {mark for mark, _ in page.boxes}:  # A scanned page, or a file changed since it was added.
            self._show_text_instead(AskwellError("the answer cannot be pointed out on the printed page"))
        else:
            self.printed.show_page(page, self._focus)

    def _show_text_instead(self, error: AskwellError) -> None:
        self._show(printed=False)
        self.session.notified.emit(f"Showing the stored text: {error}.")


def _shortened(path: str) -> str:
    return str(Path(*Path(path).parts[-2:])) if path else ""
