"""The three things to say about a question: how to read it, its ground constants, and which answer is right.

Each shows the question over a list. Digits pick from the list, and nothing is saved until the workbench asks.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from askwell.answers.model import Answer, Answers, Verdict
from askwell.labels.model import NOTHING, over
from askwell.labels.queue import Task
from askwell.language.words import STOPWORDS
from askwell.questions.analysis import Correction
from askwell.questions.parsing import places_of, span_of
from askwell.questions.scheme import AnswerType
from askwell.spans import Span
from askwell_desktop.label.parts import Rows
from askwell_desktop.session import Session
from askwell_desktop.widgets.basics import STRETCH, ElidedLabel, Label, Panel, column, row, scrolling
from askwell_desktop.widgets.chooser import Choice
from askwell_desktop.widgets.document_view import DocumentView
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.question_view import QuestionView

ANSWERS_SHOWN = 6


class Editor(QWidget):
    KEYS: Sequence[tuple[str, str]] = ()
    """Its own keys, for the legend."""

    def __init__(self, rows: Rows, *beside: QWidget) -> None:
        super().__init__()
        self.task: Task
        self.types: Mapping[str, AnswerType] = {}
        self.typed = ""
        self.question, self.rows = QuestionView("display"), rows
        self.reason, self.caption = ElidedLabel(role="muted"), ElidedLabel(role="heading")
        self.saved = Label(role="small")
        self.question.setToolTip("")
        for part in (self.question, rows):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        rows.clicked.connect(lambda index: self.pick(index.row()))
        words = scrolling(Panel(column(STRETCH, self.question, STRETCH)))
        about = row(self.reason, self.saved, grow=self.reason)
        card = Panel(column(about, words, spacing=2, margins=(18, 12, 18, 8), grow=words), "card")
        layout = column(card, row(self.caption, margins=(4, 6, 0, 0)), row(rows, *beside, spacing=12), spacing=6)
        for place, share in enumerate((2, 0, 3)):
            layout.setStretch(place, share)
        self.setLayout(layout)

    def show_task(self, task: Task) -> None:
        self.task, self.typed = task, ""
        self.reason.setText(task.reason)

    def saved_correction(self) -> Correction:
        return self.task.label.correction if self.task.label else NOTHING

    def said(self) -> Correction:
        """What is on the screen, over what the saved label says."""
        return self.saved_correction()

    def suggested(self) -> Correction | None:
        return None

    def pick(self, place: int) -> None:
        """A row was chosen, by its digit or the mouse."""
        raise NotImplementedError

    def step(self, by: int) -> None:
        if self.rows.values:
            self.pick(min(max(self.rows.currentIndex().row() + by, 0), len(self.rows.values) - 1))

    def shift(self, start: int, end: int) -> None:
        """An arrow key asks to move the ends of the span by so many tokens."""

    def type_in(self, text: str) -> None:
        """Letters were typed, and `text` is all of them."""


class ReadingEditor(Editor):
    KEYS = (
        ("← →", "move span"),
        ("Shift ← →", "its end"),
        ("Ctrl ← →", "its start"),
        ("1–9", "type"),
        ("a–z", "find a type"),
    )

    def __init__(self) -> None:
        super().__init__(Rows("Answer types", ["Key", "Type", "Code", "Chance", "Definition", "Example"], wide=4))
        self.informer: Span | None = None
        self.code: str | None = None
        self.question.informer_chosen.connect(self._set_informer)
        self.question.constants_chosen.connect(lambda clicked: self._set_informer(clicked[0]))
        letter = self.fontMetrics().horizontalAdvance("n")
        for column_, letters in {0: 6, 1: 19, 2: 16, 3: 9, 5: 36}.items():
            self.rows.setColumnWidth(column_, letters * letter)

    def show_task(self, task: Task) -> None:
        super().show_task(task)
        shown = over(self.saved_correction(), self.suggested() or NOTHING)
        self.code = shown.answer_type
        self._set_informer(shown.informer)
        self._list_types()

    def said(self) -> Correction:
        before = self.saved_correction()
        sense = before.sense if before.informer == self.informer else None
        return replace(before, informer=self.informer, answer_type=self.code, sense=sense)

    def suggested(self) -> Correction | None:
        reading = self.task.suggested
        likely = next((code for code, _ in reading.type_probabilities if code in self.types), None)
        return None if self.task.blind else Correction(reading.informer, likely)

    def pick(self, place: int) -> None:
        self.code = self.rows.values[place]
        self.type_in("") if self.typed else self._show_choice()

    def step(self, by: int) -> None:
        if self.typed:  # Only Enter or a digit takes one of the types found.
            self.rows.select(min(max(self.rows.currentIndex().row() + by, 0), len(self.rows.values) - 1))
        else:
            super().step(by)

    def shift(self, start: int, end: int) -> None:
        tokens = self.task.suggested.tokens
        places = places_of(tokens, self.informer) if self.informer else range(0)
        moved = range(places.start + start, places.stop + end) if places else range(1)
        if start == end:  # At the edge of the question a span shrinks rather than stops.
            moved = range(max(moved.start, 0), min(moved.stop, len(tokens)))
        if moved and moved.start >= 0 and moved.stop <= len(tokens):
            self._set_informer(span_of(tokens, moved))

    def type_in(self, text: str) -> None:
        self.typed = text
        self._list_types()

    def _set_informer(self, informer: Span | None) -> None:
        self.informer = informer
        self.question.show_analysis(replace(self.task.suggested, informer=informer or Span(0, 0), ground_constants=()))

    def _list_types(self) -> None:
        chances = dict(self.task.suggested.type_probabilities)
        codes = sorted(self.types, key=lambda code: -chances.get(code, 0))
        if wanted := self.typed.strip():
            ranks = {c: Choice(c, self.types[c].name, self.types[c].definition).rank(wanted.casefold()) for c in codes}
            codes = sorted((code for code in codes if ranks[code] is not None), key=lambda code: ranks[code] or 0)
        new = wanted or self.code
        if new and new.casefold() not in {name.casefold() for t in self.types.values() for name in (t.code, t.name)}:
            codes.append(new)
        rows = []
        for place, code in enumerate(codes):
            type = self.types.get(code) or AnswerType(code, code, "Add this as a new type", "")
            chance = percent(chances[code]) if code in chances else ""
            rows.append((code, [key_for(place), type.name, code, chance, type.definition, type.example]))
        self.rows.fill(rows, fit=False)
        self._show_choice()

    def _show_choice(self) -> None:
        if self.typed:
            self.caption.setText(f"TYPES WITH “{self.typed}”: Enter or a digit takes one, Esc shows all")
            self.rows.select(0)
        elif self.code in self.rows.values:
            self.caption.setText(f"ANSWER TYPE: {self.code}")
            self.rows.select(self.rows.values.index(self.code))
        else:
            self.caption.setText("ANSWER TYPE: none yet. Type a few letters to find one, or to name a new one")


class ConstantsEditor(Editor):
    KEYS = (("1–9", "toggle a word"), ("↑ ↓", "choose a word"), ("← →", "off or on"))

    def __init__(self) -> None:
        super().__init__(Rows("Words", ["Key", "Word", "Ground constant"]))
        self.constants: tuple[Span, ...] = ()
        self.caption.setText("GROUND CONSTANTS: the words that should stand almost unchanged near the answer")
        self.question.constants_chosen.connect(self._set_constants)
        self.question.informer_chosen.connect(lambda _: self._set_constants(self.constants))

    def show_task(self, task: Task) -> None:
        super().show_task(task)
        saved = self.saved_correction().ground_constants
        self._set_constants(task.suggested.ground_constants if saved is None else saved)

    def said(self) -> Correction:
        return replace(self.saved_correction(), ground_constants=self.constants)

    def suggested(self) -> Correction | None:
        return None if self.task.blind else Correction(ground_constants=self.task.suggested.ground_constants)

    def pick(self, place: int) -> None:
        self.rows.select(place)
        self.shift(0, -1 if any(map(self.rows.values[place].overlaps, self.constants)) else 1)

    def step(self, by: int) -> None:
        self.rows.select(min(max(self.rows.currentIndex().row() + by, 0), len(self.rows.values) - 1))

    def shift(self, start: int, end: int) -> None:
        for word in self.rows.selected():
            others = [span for span in self.constants if not span.overlaps(word)]
            place = self.rows.currentIndex().row()
            self._set_constants(tuple(sorted([*others, word] if start + end > 0 else others)))
            self.rows.select(place)

    def _set_constants(self, constants: tuple[Span, ...]) -> None:
        self.constants, reading = constants, self.task.suggested
        self.question.show_analysis(replace(reading, informer=Span(0, 0), ground_constants=constants))
        words = [token for token in reading.tokens if any(map(str.isalnum, token.text))]
        words.sort(key=lambda token: token.text.lower() in STOPWORDS)
        self.rows.fill(
            (word.span, [key_for(place), word.text, "✓ yes" if any(map(word.span.overlaps, constants)) else ""])
            for place, word in enumerate(words)
        )


class AnswersEditor(Editor):
    KEYS = (("1–9", "the right answer"), ("↑ ↓", "see the evidence"))

    def __init__(self, session: Session) -> None:
        self.document = DocumentView(session, "The evidence for the chosen answer appears here.")
        super().__init__(Rows("Answers", ["Key", "Answer", "Confidence", "Verdict"], wide=1), self.document)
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
        if place == len(answers):
            self.document.clear()
            return
        evidence = answers[place].evidence[0]
        marks = [Mark(Span(0, len(evidence.quotation)).shifted(evidence.quotation_start), "context")]
        marks += [*map(Mark, evidence.matches), Mark(Span(evidence.start, evidence.end), "answer")]
        self.document.open(evidence.document, marks)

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
        self.caption.setText(
            "WHICH IS THE FIRST RIGHT ANSWER?" if answers else "NO ANSWERS IN THIS PROJECT'S DOCUMENTS"
        )
        cells = [(answer.text, percent(answer.confidence)) for answer in answers] + [("None of these", "")] * bool(
            answers
        )
        self.rows.fill((place, [key_for(place), *texts, ""]) for place, texts in enumerate(cells))
        self.rows.setColumnWidth(3, self.fontMetrics().horizontalAdvance("n") * 11)
        if answers:
            judged = [place for place, answer in enumerate(answers) if answer.verdict]
            self.pick(judged[0] if judged else 0 if found.answered else len(answers))


def key_for(place: int) -> str:
    return str(place + 1) if place < 9 else ""
