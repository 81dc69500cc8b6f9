"""The selected result: its document, a way through its matches, and how its score was reached."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from askwell.documents import Document
from askwell.search import Results, ScorePart, Snippet
from askwell.spans import Span
from askwell_desktop.search.score_parts import ScoreParts
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, Panel, Text, add_action, row
from askwell_desktop.widgets.document.keeping import NotePrompt
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.marks import Mark

_JOB = "search result"


class ResultPane(QSplitter):
    def __init__(self, session: Session, toggle_mark: Callable[[], object]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.session = session
        self._result: tuple[Results, int, Snippet] | None = None
        self._matches: Sequence[Span] = ()
        self._at = 0

        self.viewer, self.why = DocumentView(session, "The selected result opens here.", self.keep), ScoreParts()
        self.mark = Button("More like this", toggle_mark, "quiet", tip="Add words from this result (Ctrl+B)")
        self._explain = Button("Why", self._load, "quiet", icon="info", tip="How the score was reached (Ctrl+I)")
        self._explain.setCheckable(True)
        for tool in (self._explain, self.mark):
            self.viewer.add_tool(tool)
        self.addWidget(self.viewer)
        self.addWidget(self.why)
        self.setSizes([550, 450])

        self.place = Text(role="small")
        back = Button("", partial(self.step, -1), "quiet", icon="left", tip="Previous match (Shift+F3)")
        on = Button("", partial(self.step, 1), "quiet", icon="right", tip="Next match (F3)")
        self.stepper = Panel(row(back, self.place, on, spacing=0))
        """For the page to place."""
        add_action(self, "More results like the selected one", "Ctrl+B", toggle_mark)
        add_action(self, "Show how the score was reached", "Ctrl+I", self._explain.click)
        add_action(self, "Go to the next match", "F3", on.click)
        add_action(self, "Go to the previous match", "Shift+F3", back.click)

    def open(self, results: Results, rank: int, snippet: Snippet) -> None:
        self._result = results, rank, snippet
        self._load()

    def clear(self, advice: str = "") -> None:
        self._result, self._matches = None, ()
        self.session.jobs.cancel(_JOB)
        self.viewer.clear(advice)
        self.why.hide()
        self.stepper.hide()

    def keep(self) -> None:
        if self._result:
            results, rank, _ = self._result
            NotePrompt(self.session, self, lambda: self.session.project.findings.keep_hit(results, rank))

    def step(self, by: int) -> None:
        if self._matches and (document := self.viewer.document):
            self._go_to((self._at + by) % len(self._matches))
            match = self._matches[self._at]
            self.viewer.show_document(document, [*map(Mark, self._matches), Mark(match, "answer")], match)

    def _load(self) -> None:
        if not self._result:
            return
        (results, rank, snippet), explains = self._result, self._explain.isChecked()

        def loaded(found: tuple[Document, ScorePart | None]) -> None:
            document, reason = found
            self._matches = snippet.matches
            marks = [Mark(snippet.extent or snippet.shown, "context"), *map(Mark, snippet.matches)]
            self.viewer.show_document(document, marks, snippet.shown)
            self._go_to(bisect_left(self._matches, snippet.shown.start, key=lambda match: match.start))
            self.why.setVisible(explains)
            if reason:
                self.why.show_reason(reason)

        self.session.run(
            lambda _: (results.document(rank), results.explain(rank) if explains else None),
            loaded,
            key=_JOB,
            failed=lambda error: self.clear(str(error)),
        )

    def _go_to(self, match: int) -> None:
        self._at = min(match, len(self._matches) - 1)
        self.place.setText(f"Match {self._at + 1:,} of {len(self._matches):,}")
        self.stepper.setVisible(len(self._matches) > 1)
