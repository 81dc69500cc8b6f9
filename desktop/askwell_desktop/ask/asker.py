"""The conversation and the question in hand: asking it, correcting it, and asking it again when that may differ."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from askwell.answers import Answer, Answers, Verdict
from askwell.progress import Progress
from askwell.questions import Analysis, Correction, Turn
from askwell_desktop import preferences
from askwell_desktop.session.session import Session

KEY = "ask"


class Asker(QObject):
    began = Signal()
    """A new question was put; asking the same one again is silent until it is read."""
    read = Signal(object)
    """Carries the `Analysis`."""
    glimpsed = Signal(object)
    """Carries `Answers` that may yet change."""
    answered = Signal(object)
    failed = Signal(object)
    topic_found = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.project = session, session.project
        self.topic = ""
        """The one that the person set."""
        self.within: tuple[str, ...] = ()
        self.lacks_reader = False
        self.typed = ""
        self.analysis: Analysis | None = None
        self._earlier: list[Turn] = []
        self._latest: Turn | None = None
        self._pending: tuple[str, str | None, tuple[Turn, ...]] | None = None
        """The question in hand, with what it follows."""
        self._recorded = False

    @property
    def is_busy(self) -> bool:
        return self.session.jobs.is_running(KEY)

    def ask(self, question: str, *, alone: bool = False) -> None:
        """Take the next turn. A question that stands `alone` is not read as a follow-up."""
        if self._latest and question != self.typed:
            self._earlier.append(self._latest)
        self.typed = question
        self._begin(question, *((None, ()) if alone else (self.topic or None, tuple(self._earlier))))

    def rephrase(self, question: str) -> None:
        """Say what the last question should have been resolved to."""
        self._begin(question, None, ())

    def ask_again(self) -> None:
        if self._pending:
            self._run(glimpses=False)

    def stop(self) -> None:
        self.session.jobs.cancel(KEY)

    def forget_conversation(self) -> None:
        self.topic, self._earlier, self._latest = "", [], None
        self._recorded = True  # An answer still on its way must not bring the topic back.
        self.session.jobs.cancel("topic")

    def correct(self, **parts: Any) -> None:
        """Change parts of the question's `Correction`; with none, withdraw all of it."""
        if analysis := self.analysis:
            labels, question = self.project.labels, analysis.question
            self.stop()
            self.session.edit(
                lambda: labels.correct(
                    question, replace(labels.correction(question), **parts) if parts else Correction(), analysis
                )
            )

    def mark(self, answer: Answer, right: bool) -> None:
        """Marking an answer the same way twice takes the mark away."""
        self.unmark(answer.text) if answer.verdict == right else self.judge(Verdict.on(answer, right))

    def unmark(self, text: str) -> None:
        if self.analysis:
            self.session.edit(partial(self.project.labels.withdraw, self.analysis.question, text))

    def judge(self, verdict: Verdict) -> None:
        if self.analysis:
            question = self.analysis.question
            self.session.edit(lambda: self.project.labels.judge(question, verdict))

    def _begin(self, question: str, topic: str | None, history: tuple[Turn, ...]) -> None:
        self._pending, self.analysis, self._latest, self._recorded = (question, topic, history), None, None, False
        self.began.emit()
        self._run(glimpses=True)

    def _run(self, *, glimpses: bool) -> None:
        assert self._pending
        # The readers are large, and no question waits for their download.
        self.lacks_reader = preferences.uses_reader() and not self.project.has_reader
        reader = None if preferences.uses_reader() else False
        asked, within = self._pending, self.within or None

        def tell(receiver: Callable[[Any], object], found: object) -> None:
            self.session.jobs.post(lambda: job.cancelled or receiver(found))

        def work(progress: Progress) -> Answers:
            analysis = self.project.analyze(*asked)
            tell(self._take_reading, analysis)
            glimpse = partial(tell, self.glimpsed.emit)
            return self.project.ask(
                *asked, within=within, reader=reader, on_partial=glimpse if glimpses else None, progress=progress
            )

        job = self.session.run(work, self._take_answers, title="Answering", key=KEY, lane=KEY, failed=self.failed.emit)

    def _take_reading(self, analysis: Analysis) -> None:
        self.analysis, self._pending = analysis, (analysis.question, None, ())
        if not self._recorded:
            self._latest = Turn(analysis.question)
        self.read.emit(analysis)

    def _take_answers(self, found: Answers) -> None:
        if self.analysis and found.analysis.question != self.analysis.question:
            self._take_reading(found.analysis)  # Read as a follow-up, it found a better answer.
        turn = Turn(found.analysis.question, found.best.text if found.best else None)
        if self._latest and (turn != self._latest or not self._recorded):
            self._latest, self._recorded = turn, True
            turns = (*self._earlier, turn)
            self.session.run(lambda _: self.project.labels.asked(turn.question, found.best), lane="history")
            self.session.run(lambda _: _topic_of(turns), self.topic_found.emit, key="topic")
        self.answered.emit(found)


def _topic_of(turns: tuple[Turn, ...]) -> str:
    from askwell.questions import topic

    return topic(turns) or ""
