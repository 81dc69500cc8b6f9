"""Search as you type, with the selected result's document beside the list."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from askwell.errors import AskwellError
from askwell.progress import Progress
from askwell.search import RUN_LIMIT, Feedback, Options, QueryError, Results, SearchRequest
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.search.added_words import AddedWords
from askwell_desktop.search.filter_bar import FilterBar, FilterOptions
from askwell_desktop.search.menus import OptionsMenu, SavedMenu
from askwell_desktop.search.query_box import QueryBox
from askwell_desktop.search.result_list import ResultList, ResultRow
from askwell_desktop.search.result_pane import ResultPane
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import (
    PAGE_MARGINS,
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    add_action,
    column,
    row,
    set_role,
    stack,
)

TYPING_PAUSE_MS = 90
PAGE_SIZE = 30
WELCOME = (
    "Search your documents",
    'Try plain words, "an exact phrase", -word, one OR another, or title:word.\n\n'
    "Type # for Indri's operators, as in\n#combine[sentence](born #any:place)",
)
NOTHING_FOUND = ("Nothing found", "Try other words, or fewer filters.")
NO_DOCUMENTS = ("No documents yet", "Drop files or folders on this window, and they can be searched at once.")


@dataclass(frozen=True)
class SearchOutcome:
    results: Results
    entries: list[ResultRow]
    suggestion: str | None


class SearchPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.found: SearchOutcome | None = None
        self._settings = SearchRequest("", PAGE_SIZE)
        """The parts of the request that no widget holds."""
        self._has_documents = True

        self.box, self.filters, self.list, self.added = QueryBox(), FilterBar(), ResultList(), AddedWords()
        self.pane = ResultPane(session, self.toggle_mark)
        self.saved, self.options = SavedMenu(session, self.request), OptionsMenu(session, self.request)
        self.status = ElidedLabel(role="small")
        self.suggestion = Button("", self._take_suggestion, "link", tip="Search with this spelling")
        self._more = Button("More results", self._show_more, "quiet")
        self._empty = EmptyState(*WELCOME)
        self._views = stack(self._empty, self.list)
        self._build()

        self.pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self.pause.timeout.connect(self.refresh)
        self.box.textEdited.connect(self._edited)
        self.box.returnPressed.connect(lambda: self._change(typing=False))
        self.saved.chosen.connect(self.search)
        self.options.chosen.connect(self.search)
        self.options.projects_changed.connect(self._reload)
        self.filters.changed.connect(self._filtered)
        self.added.removed.connect(self._remove_word)
        self.list.selectionModel().currentChanged.connect(self._open_current)
        session.documents_changed.connect(lambda: self._reload() if self.isVisible() else None)
        self._show(None)

    def search(self, request: SearchRequest) -> None:
        self._settings = replace(request, limit=PAGE_SIZE)
        self.box.setText(request.query)
        self.filters.show_request(request)
        self.refresh()

    def request(self) -> SearchRequest:
        return self.filters.applied(replace(self._settings, query=self.box.text()))

    def refresh(self) -> None:
        self.pause.stop()
        request, others = self.request(), self.options.others

        def find(progress: Progress) -> SearchOutcome | None:
            if not request.query.strip():
                return None
            results = self.session.project.searcher_with(others).run(request, progress)
            return SearchOutcome(results, ResultRow.all_of(results), results.suggestion())

        self.session.run(find, self._show, title="Searching", key="search", lane="search", failed=self._show_fault)

    def toggle_mark(self) -> None:
        """Mark the selected result as relevant, so that words from it widen the query."""
        if entry := self._current():
            name, feedback = entry.hit.document, self._settings.feedback or Feedback()
            marked = tuple(sorted({*feedback.marked} ^ {name}))
            self._change(feedback=replace(feedback, marked=marked) if marked else None)

    def export_to(self, path: Path) -> None:
        full_paths = preferences.exports_full_paths()
        request, others = replace(self.request(), limit=RUN_LIMIT), self.options.others

        def write(progress: Progress) -> str:
            results = self.session.project.searcher_with(others).run(request, progress)
            self.session.project.export_results(results, path, full_paths=full_paths)
            return f"Exported {len(results):,} of {counted(results.total, 'result')} to {path.name}"

        self.session.run(write, self.session.notified.emit, title="Exporting")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reload()

    def _build(self) -> None:
        self._export = Button("", self._export_as, "quiet", icon="export", tip="Export the results (Ctrl+E)")
        summary = row(self.status, self.suggestion, self._more, self.pane.stepper, grow=self.status)
        halves = QSplitter(childrenCollapsible=False, handleWidth=8)
        halves.addWidget(Panel(column(self.added, self._views, spacing=6, grow=self._views)))
        halves.addWidget(self.pane)
        halves.setSizes([1000, 1000])
        self.status.setMinimumHeight(max(one.sizeHint().height() for one in (self._more, self.pane.stepper)))
        top = row(self.box, self.saved, self.options, self._export, spacing=4, grow=self.box)
        self.setLayout(column(top, self.filters, summary, halves, spacing=6, margins=PAGE_MARGINS, grow=halves))
        self.setFocusProxy(self.box)
        add_action(self, "Go to the search box", "Ctrl+L", self.box.take_focus)
        add_action(self.box, "Go to the results", "Down", self.list.setFocus, focused=True)
        add_action(self.list, "Results: keep as a finding", "K", self.pane.keep, focused=True)
        add_action(self, "Export the results", "Ctrl+E", self._export.click)

    def _export_as(self) -> None:
        kinds = "Spreadsheet (*.csv);;JSON Lines (*.jsonl);;TREC run (*.run)"
        if path := dialogs.file_to_save(self, "Export the results", "results.csv", kinds):
            self.export_to(path)

    def _reload(self) -> None:
        project, others = self.session.project, self.options.others

        def load(progress: Progress) -> FilterOptions:
            searcher = project.searcher_with(others)
            searcher.warm_up(progress)
            return FilterOptions.of(searcher)

        def loaded(choices: FilterOptions) -> None:
            self.box.fields, self._has_documents = choices.fields, choices.has_documents
            self.filters.offer(choices)
            self.refresh()

        self.saved.reload()
        self.session.run(load, loaded, key="search choices", lane="search")

    def _change(self, **options: Unpack[Options]) -> None:
        self._settings = replace(self._settings, **options)
        self.refresh()

    def _edited(self) -> None:
        """Marks and dropped words belong to the query that they were made for."""
        feedback = None if self.list.marked else self._settings.feedback
        self._settings = replace(self._settings, limit=PAGE_SIZE, feedback=feedback, dropped=(), typing=True)
        self.pause.start()

    def _filtered(self) -> None:
        if not (self.found and self.found.results.request == self.request()):
            self._change(limit=PAGE_SIZE)

    def _remove_word(self, word: str) -> None:
        self._change(dropped=(*self._settings.dropped, word))

    def _take_suggestion(self) -> None:
        if self.found and self.found.suggestion:
            self.search(replace(self.request(), query=self.found.suggestion))

    def _show_more(self) -> None:
        self._change(limit=self._settings.limit * 3)

    def _show(self, found: SearchOutcome | None) -> None:
        before, self.found = self.found, found
        results = found.results if found else None
        is_same = (
            before and found and replace(before.results.request, limit=1) == replace(found.results.request, limit=1)
        )
        feedback = self._settings.feedback
        self.list.marked = feedback.marked if feedback else ()
        self.list.show_entries(found.entries if found else [], max(self.list.currentIndex().row(), 0) if is_same else 0)
        self.added.show_words(list(results.added) if results else [])
        summary = [f"{counted(found.results.total, 'result')}.", *found.results.notes] if found else []
        self._say(" ".join(summary), "small")
        self.suggestion.setVisible(bool(found and found.suggestion))
        self.suggestion.setText(f"Did you mean: {found.suggestion[:80]}" if found and found.suggestion else "")
        self._more.setVisible(bool(results and len(results) < results.total))
        self._export.setEnabled(bool(results))
        self._empty.say(*(NO_DOCUMENTS if not self._has_documents else NOTHING_FOUND if found else WELCOME))
        self._views.setCurrentWidget(self.list if results else self._empty)
        if not results:
            self._open_current()

    def _show_fault(self, error: AskwellError) -> None:
        """The last results stay: most faults are a query that is still being typed."""
        self.box.underline(error.span if isinstance(error, QueryError) else None)
        self._say(error.hint[0].upper() + error.hint[1:] if isinstance(error, QueryError) else str(error), "bad")

    def _say(self, text: str, role: str) -> None:
        self.status.setText(text)
        set_role(self.status, role)

    def _current(self) -> ResultRow | None:
        rank = self.list.currentIndex().row()
        return self.found.entries[rank] if self.found and 0 <= rank < len(self.found.entries) else None

    def _open_current(self) -> None:
        if self.found and (entry := self._current()):
            self.pane.mark.setText("Unmark" if entry.hit.document in self.list.marked else "More like this")
            self.pane.open(self.found.results, self.list.currentIndex().row(), entry.snippet)
        else:
            self.pane.clear()
