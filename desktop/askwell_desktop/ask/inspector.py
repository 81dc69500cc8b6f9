"""The right of the Ask page: the evidence in its document, why the answer ranks so, and how the question was read."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTabWidget

from askwell.answers import Answer, Answers, Verdict
from askwell.documents import Cell
from askwell.spans import Span
from askwell_desktop.ask.asker import Asker
from askwell_desktop.ask.cards import Response
from askwell_desktop.ask.computation.view import ComputationView
from askwell_desktop.ask.details import Details
from askwell_desktop.ask.reasons import AnswerReasons
from askwell_desktop.widgets.basics import Button, Panel, add_action, column, configured, row, scrolling
from askwell_desktop.widgets.document.keeping import NotePrompt
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.marks import Mark, evidence_marks
from askwell_desktop.widgets.type_picker import TypePicker

EVIDENCE, QUERY, WHY, DETAILS = range(4)


class Inspector(QTabWidget):
    confirmed = Signal()
    """An answer was picked from the document."""

    def __init__(self, asker: Asker, types: TypePicker) -> None:
        super().__init__()
        configured(
            self,
            accessibleName="About the selected answer",
            usesScrollButtons=False,
            elideMode=Qt.TextElideMode.ElideRight,
        )
        self.asker, self.session = asker, asker.session
        self.response: Response | None = None
        self._found: Answers | None = None
        self._place = 0
        self._shown: tuple[str, list[Mark]] | None = None
        self.document = DocumentView(self.session, "The evidence for an answer is shown here.", self.keep)
        self.why, self.details = AnswerReasons(), Details(asker, types)
        self.work = ComputationView(asker, self.tabBar(), self.keep)
        self.addTab(self.document, "Evidence")
        self.addTab(self.work, "Query")
        self.setTabVisible(QUERY, False)
        self.addTab(Panel(column(scrolling(self.why), margins=1), "card"), "Why this answer")
        self.addTab(Panel(column(scrolling(self.details), margins=1), "card"), "How the question was read")
        self.choose = Button("This is the answer", self.confirm_selection, "primary", icon="check", tip="Ctrl+Return")
        self.choose.hide()
        self.document.add_tool(self.choose)
        self.next = Button(
            "", self.next_place, "quiet", icon="right", tip="The next place that gives this answer (Ctrl+G)"
        )
        self._copy = Button("Copy", self.copy, "quiet", icon="copy", tip="Copy the answer with its citation (C)")
        self.setCornerWidget(
            Panel(row(self.next, self._copy, spacing=0, margins=(0, 0, 0, 1))), Qt.Corner.TopRightCorner
        )
        self.tabBar().setAccessibleName("Evidence, reasons and analysis")
        self.currentChanged.connect(self._fill)
        self.document.selection_changed.connect(lambda: self.choose.setVisible(self.document.selection() is not None))
        self.session.documents_changed.connect(self._forget_document)
        asker.read.connect(self._fill)
        self.work.grid.opened.connect(self._open_cell)
        add_action(self, "Go to the query of a computed answer", "Ctrl+Shift+J", self.go_to_query)
        add_action(self, "Copy the answer with its citation", "Ctrl+Shift+C", self.copy)
        self.addAction(self.document.keeping)  # So that its key works under the other tabs too.
        add_action(self, "Show the next place that gives the answer", "Ctrl+G", self.next_place)
        add_action(self, "Make the text selected in the document the answer", "Ctrl+Return", self.confirm_selection)
        add_action(self, "Find words in the document", "Ctrl+F", self.find_in_document)
        add_action(self, "Switch between evidence, query, reasons and analysis", "F6", self._next_tab)

    def show_response(self, response: Response | None, found: Answers | None = None) -> None:
        same = response and self.response and response.evidence == self.response.evidence
        self.response, self._found, self._place = response, found, self._place if same else 0
        self._copy.setEnabled(bool(response and (response.answer or response.evidence)))
        self._show_work()
        self._show_evidence()
        if self.currentIndex() == WHY:
            self._fill()

    def next_place(self) -> None:
        if self.response and self.response.evidence:
            self._place = (self._place + 1) % len(self.response.evidence)
            self.setCurrentIndex(EVIDENCE)
            self._show_evidence()

    def copy(self) -> None:
        """Cites the place that is shown."""
        if (response := self.response) and (response.answer or response.evidence):
            answer = response.answer or Answer("", 0, ())
            QGuiApplication.clipboard().setText(
                replace(answer, evidence=response.evidence[self._place :]).citation.strip()
            )
            self.session.notified.emit("Copied with its citation")

    def keep(self) -> None:
        """With the place that is shown. Where only a passage was given, its likeliest words are not kept as a fact."""
        response, analysis = self.response, self.asker.analysis
        if response and analysis and (response.answer or response.evidence):
            findings, places = self.session.project.findings, response.evidence[self._place :]
            if response.answer and not (places and self._found and self._found.form == "passage"):
                keep = partial(findings.keep_answer, analysis.question, replace(response.answer, evidence=places))
            else:
                keep = partial(findings.keep_evidence, analysis.question, places[0])
            NotePrompt(self.session, self, keep)

    def go_to_query(self) -> None:
        if self.isTabVisible(QUERY):
            self.setCurrentIndex(QUERY)
            self.work.bar.take_keyboard()

    def select_in_document(self) -> None:
        self.setCurrentIndex(EVIDENCE)
        self.document.focus_text()

    def find_in_document(self) -> None:
        self.setCurrentIndex(EVIDENCE)
        self.document.begin_finding()

    def confirm_selection(self) -> None:
        document, span = self.document.document, self.document.selection()
        if self.currentIndex() == QUERY:
            self.work.use_query()
        elif document and span:
            self.asker.judge(Verdict(span.of(document.text), True, document.name, span.start, span.end))
            self.document.deselect()
            self.document.finder.end()
            self.confirmed.emit()

    def _show_work(self) -> None:
        """Its tab comes forward for a query that is new, unless the person is reading the reasons or the analysis."""
        response, before = self.response, self.work.computation
        if not (response and (computation := response.computation)):
            if self.currentIndex() == QUERY:
                self.setCurrentIndex(EVIDENCE)
            self.setTabVisible(QUERY, False)
            self.work.clear()
            return
        self.setTabVisible(QUERY, True)
        if (
            self.currentIndex() == EVIDENCE
            and response.shows_work
            and not (before and before.query == computation.query)
        ):
            self.setCurrentIndex(QUERY)
        is_given = bool(self._found and self._found.answered and response.answer is self._found.best)
        self.work.show_computation(computation, in_doubt=not is_given)

    def _open_cell(self, cell: Cell) -> None:
        if computation := self.work.computation:
            self.setCurrentIndex(EVIDENCE)
            self.document.open(computation.table.document, [Mark(cell.span, "answer")], cell.span)

    def _show_evidence(self) -> None:
        places = self.response.evidence if self.response else ()
        self.next.setVisible(len(places) > 1 and not (self.response and self.response.computation))
        self.next.setText(f"Place {self._place + 1} of {len(places)}")
        if self.response and not places and (computation := self.response.computation):
            if (wanted := (computation.table.document, list[Mark]())) != self._shown:
                self._shown = wanted
                self.document.open(*wanted, computation.table.table.span)
            return
        if not (self.response and places):
            self._shown = None
            self.document.clear(self.response.answer.provenance if self.response and self.response.answer else "")
            return
        evidence = places[self._place]
        wanted = evidence.document, evidence_marks(evidence, answers=self.response.answer is not None)
        if wanted != self._shown:  # Ranking again must not take the reader's place or selection away.
            self._shown = wanted
            self.document.open(*wanted, Span(evidence.start, evidence.end))

    def _forget_document(self) -> None:
        self._shown = None

    def _fill(self) -> None:
        """Only the tab in view is built."""
        if self.currentIndex() == WHY:
            self.why.show_answer(self.response.answer if self.response else None, self._found)
        elif self.currentIndex() == DETAILS and self.asker.analysis:
            self.details.show_analysis(self.asker.analysis)

    def _next_tab(self) -> None:
        shown = list(filter(self.isTabVisible, range(self.count())))
        self.setCurrentIndex(shown[(shown.index(self.currentIndex()) + 1) % len(shown)])
