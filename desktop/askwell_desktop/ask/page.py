"""Ask a question, see how it was read and answered, and correct either."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from askwell.answers import Answers
from askwell.errors import AskwellError
from askwell_desktop import preferences
from askwell_desktop.ask.analysis_panel import AnalysisPanel
from askwell_desktop.ask.answer_list import AnswerList
from askwell_desktop.ask.asker import Asker
from askwell_desktop.ask.inspector import Inspector
from askwell_desktop.ask.question_bar import QuestionBar
from askwell_desktop.ask.start import QUESTIONS_SHOWN, Suggestions, Welcome
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import PAGE_MARGINS, ElidedLabel, EmptyState, Panel, add_action, column, stack

WITHOUT_READER = "rough, until the readers have been downloaded"


class AskPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.asker = asker = Asker(session)
        self.welcome, self.suggestions = Welcome(session), Suggestions(session)
        self.bar, self.reading = QuestionBar(asker), AnalysisPanel(asker)
        self.answers, self.message = AnswerList(), EmptyState()
        self.inspector = Inspector(asker, self.reading.type)
        self.status = ElidedLabel(role="heading")
        self._stale = False
        self._settled = False

        self._ranked = Panel(column(self.status, self.answers, spacing=0, grow=self.answers))
        self.status.setFixedHeight(self.inspector.tabBar().sizeHint().height() + 4)
        self._outcome = stack(self.message, self._ranked)
        panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(self._outcome)
        panes.addWidget(self.inspector)
        panes.setSizes([420, 640])
        preferences.remember_sizes(panes, "ask panes")
        self._results = Panel(column(self.reading, panes, spacing=6, grow=panes))
        self._body = stack(self.suggestions, self._results)
        self._asking = Panel(column(self.bar, self._body, spacing=6, grow=self._body))
        self._views = stack(QWidget(), self.welcome, self._asking)
        self.setLayout(column(self._views, margins=PAGE_MARGINS))
        self._connect()

    def ask(self, question: str) -> None:
        self._views.setCurrentWidget(self._asking)
        self.bar.ask(question)

    def showEvent(self, event: QShowEvent) -> None:
        self._choose_view()
        if self._stale:
            self._ask_again()

    def _connect(self) -> None:
        asker, session = self.asker, self.session
        asker.began.connect(self._begin)
        asker.read.connect(self._show_reading)
        asker.glimpsed.connect(self._show_glimpse)
        asker.answered.connect(self._show_answers)
        asker.failed.connect(self._show_failure)
        self.suggestions.chosen.connect(self.ask)
        self.bar.box.left_downward.connect(self._focus_answers)
        self.answers.selected.connect(lambda response: self.inspector.show_response(response, self.answers.found))
        self.answers.marked.connect(asker.mark)
        self.answers.unmarked.connect(asker.unmark)
        self.inspector.confirmed.connect(self.answers.reset)
        session.documents_changed.connect(self._choose_view)
        session.history_cleared.connect(self._choose_view)
        for signal in (session.labels_changed, session.documents_changed, session.models_changed):
            signal.connect(self._ask_again)
        session.documents.ready.connect(lambda: self._ask_again() if asker.lacks_reader else None)
        session.jobs.changed.connect(self._notice_stop)
        add_action(self._outcome, "Answers: copy with the citation", ["C", "Ctrl+C"], self.inspector.copy, focused=True)
        add_action(self._outcome, "Answers: go to the query", "Q", self.inspector.go_to_query, focused=True)
        add_action(self._outcome, "Answers: keep as a finding", "K", self.inspector.keep, focused=True)
        add_action(
            self._outcome,
            "Answers: select the right one in the document",
            "S",
            self.inspector.select_in_document,
            focused=True,
        )
        add_action(self, "Go to the answers", "Ctrl+J", self._focus_answers)

    def _choose_view(self) -> None:
        project = self.session.project

        def show(found: tuple[int, list[str]]) -> None:
            documents, asked = found
            self.suggestions.show_questions(asked)
            view = self._asking if documents else self.welcome
            self.setFocusProxy(self.bar.box if documents else self.welcome)
            if view is not self._views.currentWidget():
                self._views.setCurrentWidget(view)
                if self.isVisible():
                    self.setFocus()

        self.session.run(
            lambda _: (project.count_documents(), [one.question for one in project.labels.history()[:QUESTIONS_SHOWN]]),
            show,
            key="ask view",
        )

    def _ask_again(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.asker.ask_again()

    def _begin(self) -> None:
        """The last question's answers must never stand under a new one."""
        self._settled = False
        self.answers.clear()
        self.reading.setEnabled(False)
        self.reading.setVisible(self.reading.words.analysis is not None)
        self._body.setCurrentWidget(self._results)
        self._say("", "Looking for answers…")

    def _show_reading(self) -> None:
        self.reading.setEnabled(True)
        self.reading.show()

    def _show_glimpse(self, found: Answers) -> None:
        self.answers.show_glimpse(found)
        self._show_outcome()

    def _show_answers(self, found: Answers) -> None:
        self._settled = True
        self.answers.show_answers(found)
        self._show_outcome()

    def _show_outcome(self) -> None:
        if outcome := self.answers.outcome:
            is_rough = self._settled and self.asker.lacks_reader
            self.status.setText(f"{outcome.title} · {WITHOUT_READER}" if is_rough else outcome.title)
            self._outcome.setCurrentWidget(self._ranked)

    def _show_failure(self, error: AskwellError) -> None:
        self.reading.setVisible(self.asker.analysis is not None)
        self._say("That could not be answered", str(error))
        self._settled = True

    def _notice_stop(self) -> None:
        if self.asker.typed and not (self._settled or self.asker.is_busy):
            self.status.setText("Stopped before an answer was found")
            self.message.say("", "Stopped. Press Enter in the question box to ask again.")

    def _say(self, title: str, advice: str) -> None:
        self.message.say(title, advice)
        self._outcome.setCurrentWidget(self.message)
        self.inspector.show_response(None)

    def _focus_answers(self) -> None:
        if self._body.currentWidget() is self.suggestions and self.suggestions.buttons:
            self.suggestions.buttons[0].setFocus()
        else:
            self.answers.take_keyboard()
