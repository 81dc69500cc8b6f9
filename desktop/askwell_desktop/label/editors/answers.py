"""Judging ranked answers beside their evidence."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt

from askwell.answers import Answer, Answers, Verdict
from askwell.labels import Task
from askwell.wording import one_line
from askwell_desktop.label.editors.base import Editor, key_for
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.forms import ValueList
from askwell_desktop.widgets.marks import evidence_marks
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.quotations import header_path

ANSWERS_SHOWN = 6


class AnswersEditor(Editor):
    KEYS = (("1–9", "the right answer"), ("↑ ↓", "see the evidence"))

    def __init__(self, session: Session) -> None:
        self.document = DocumentView(session, "The evidence for the chosen answer appears here.")
        super().__init__(ValueList("Answers", ["Key", "Answer", "Confidence", "Verdict"], wide=1), self.document)
        self.session = session
        self.answers: Sequence[Answer] | None = None
        self._ready: dict[str, Answers] = {}
        self.question.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_task(self, task: Task) -> None:
        super().show_task(task)
        self.question.show_analysis(task.suggested)
        self.answers = None
        self.rows.fill([])
        self.document.clear()
        self.caption.setText("LOOKING FOR ANSWERS…")
        if task.question in self._ready:
            self._show_answers(task, self._ready.pop(task.question))
        else:
            self._ask(task, partial(self._show_answers, task))

    def prepare(self, task: Task) -> None:
        """Have the next question's answers ready by the time this one is judged."""
        self._ready.clear()
        self._ask(task, partial(self._ready.__setitem__, task.question))

    def pick(self, place: int) -> None:
        answers = self.answers or ()
        self.rows.select(place)
        for other in range(len(answers)):
            if item := self.rows.topLevelItem(other):
                item.setText(3, "✓ right" if other == place else "✗ wrong" if other < place else "")
        provenance = answers[place].provenance if place < len(answers) else ""
        self.caption.setText(f"WHICH IS THE FIRST RIGHT ANSWER?   {provenance}")
        if place == len(answers) or not answers[place].evidence:
            self.document.clear()
            return
        evidence = answers[place].evidence[0]
        self.document.open(evidence.document, evidence_marks(evidence))

    def verdicts(self) -> list[Verdict]:
        """The chosen answer is right, and those ranked above it are wrong."""
        chosen = self.rows.currentIndex().row()
        return [Verdict.on(answer, place == chosen) for place, answer in enumerate((self.answers or ())[: chosen + 1])]

    def _ask(self, task: Task, done: Callable[[Answers], object]) -> None:
        self.session.run(
            lambda progress: self.session.project.ask(task.question, progress=progress), done, lane="judge"
        )

    def _show_answers(self, task: Task, found: Answers) -> None:
        if task is not self.task:
            return
        self.answers = answers = found.answers[:ANSWERS_SHOWN]
        if not answers:
            self.caption.setText("NO ANSWERS IN THIS PROJECT'S DOCUMENTS")
            return
        cells = [*((_with_headers(answer), percent(answer.confidence)) for answer in answers), ("None of these", "")]
        self.rows.fill((place, [key_for(place), *texts, ""]) for place, texts in enumerate(cells))
        self.rows.setColumnWidth(3, self.fontMetrics().horizontalAdvance("n") * 11)
        judged = [place for place, answer in enumerate(answers) if answer.verdict]
        self.pick(judged[0] if judged else 0 if found.answered else len(answers))


def _with_headers(answer: Answer) -> str:
    headers = header_path(answer.evidence[0].headers) if answer.evidence else ""
    return one_line(answer.text) + (f"  ({headers})" if headers else "")
