"""Editing the informer span, the answer type and the form."""

from dataclasses import replace

from PySide6.QtCore import Qt

from askwell.labels import NOTHING, Task, over
from askwell.questions import FORMS, Analysis, AnswerType, Correction, places_of, span_of
from askwell.spans import Span
from askwell_desktop.label.editors.base import Editor, key_for
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.chooser import Choice
from askwell_desktop.widgets.forms import ValueList
from askwell_desktop.widgets.painting import percent

FOLLOWING = "type for the span"
"""The key of that job."""


class SpanTypeEditor(Editor):
    KEYS = (
        ("← →", "move span"),
        ("Shift ← →", "its end"),
        ("Ctrl ← →", "its start"),
        ("1–9", "type"),
        ("a–z", "find a type"),
        ("Shift ↑ ↓", "form"),
    )

    def __init__(self, session: Session) -> None:
        types = ValueList("Answer types", ["Key", "Type", "Code", "Chance", "Definition", "Example"], wide=4)
        super().__init__(types, forms := ValueList("Forms of answer", ["Form", "Chance"], wide=0))
        self.forms = forms
        self.form: str | None = None
        self.session = session
        self.informer: Span | None = None
        self.code: str | None = None
        self._chances: dict[str, float] = {}
        self._is_type_settled = False
        self.question.informer_chosen.connect(self._move_informer)
        self.question.constants_chosen.connect(lambda clicked: self._move_informer(clicked[0]))
        letter = self.fontMetrics().horizontalAdvance("n")
        for column_, letters in {0: 6, 1: 19, 2: 16, 3: 9, 5: 24}.items():
            self.rows.setColumnWidth(column_, letters * letter)
        forms.setFixedWidth(25 * letter)
        forms.setColumnWidth(1, 9 * letter)
        forms.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        forms.clicked.connect(lambda index: self._set_form(forms.values[index.row()]))

    def show_task(self, task: Task) -> None:
        super().show_task(task)
        shown = over(self.saved_correction(), self.suggested() or NOTHING)
        self.code, self._chances = shown.answer_type, dict(task.suggested.type_probabilities)
        self._is_type_settled = task.blind or bool(self.saved_correction().answer_type)
        chances = {form: percent(chance) for form, chance in task.suggested.form_probabilities}
        self.forms.fill([(form, [form, chances.get(form, "")]) for form in chances or FORMS], fit=False)
        self._set_informer(shown.informer)
        self._list_types()
        self._set_form(shown.form)

    def said(self) -> Correction:
        before = self.saved_correction()
        sense = before.sense if before.informer == self.informer else None
        return replace(before, informer=self.informer, answer_type=self.code, sense=sense, form=self.form)

    def suggested(self) -> Correction | None:
        reading = self.task.suggested
        return None if self.task.blind else Correction(reading.informer, self._likeliest(reading), form=reading.form)

    def pick(self, place: int) -> None:
        self.code, self._is_type_settled = self.rows.values[place], True
        self.type_in("") if self.typed else self._show_choice()

    def step(self, by: int) -> None:
        if self.typed:  # Only Enter or a digit takes one of the types found.
            self.rows.select(self.neighbour(by))
        else:
            super().step(by)

    def shift(self, start: int, end: int) -> None:
        tokens = self.task.suggested.tokens
        places = places_of(tokens, self.informer) if self.informer else range(0)
        moved = range(places.start + start, places.stop + end) if places else range(1)
        if start == end:  # At the edge of the question a span shrinks rather than stops.
            moved = range(max(moved.start, 0), min(moved.stop, len(tokens)))
        if moved and moved.start >= 0 and moved.stop <= len(tokens):
            self._move_informer(span_of(tokens, moved))

    def step_form(self, by: int) -> None:
        forms = self.forms.values
        self._set_form(forms[(forms.index(self.form) + by) % len(forms) if self.form else 0])

    def type_in(self, text: str) -> None:
        self.typed = text
        self._list_types()

    def _move_informer(self, informer: Span) -> None:
        """The type follows the span, until the person has chosen one."""
        task, models = self.task, self.session.project.models
        self._set_informer(informer)

        def follow(reading: Analysis) -> None:
            if self.task is task and not self._is_type_settled and not self.typed:
                self._chances = dict(reading.type_probabilities)
                self.code = self._likeliest(reading)
                self._list_types()

        if not self._is_type_settled:
            self.session.run(
                lambda _: models.analyzer().analyze(task.question, Correction(informer, ground_constants=())),
                follow,
                key=FOLLOWING,
            )

    def _likeliest(self, reading: Analysis) -> str | None:
        return next((code for code, _ in reading.type_probabilities if code in self.types), None)

    def _set_form(self, form: str | None) -> None:
        self.form = form
        self.forms.select(self.forms.values.index(form)) if form else self.forms.clearSelection()
        if not self.typed:
            self._show_choice()

    def _set_informer(self, informer: Span | None) -> None:
        self.informer = informer
        self.question.show_analysis(replace(self.task.suggested, informer=informer or Span(0, 0), ground_constants=()))

    def _list_types(self) -> None:
        chances = self._chances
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
            self.caption.setText(f"ANSWER TYPE: {self.code}  ·  FORM: {self.form or 'none yet'}")
            self.rows.select(self.rows.values.index(self.code))
        else:
            self.caption.setText("ANSWER TYPE: none yet. Type a few letters to find one, or to name a new one")
