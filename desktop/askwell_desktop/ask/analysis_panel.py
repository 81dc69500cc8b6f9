"""The question as it was read: its words, its parse, and FIND something IN somewhere NEAR something."""

from PySide6.QtWidgets import QToolTip

from askwell.answers import Answers
from askwell.questions import FORMS, Analysis, Correction
from askwell.spans import Span
from askwell_desktop import preferences
from askwell_desktop.ask.asker import Asker
from askwell_desktop.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Panel,
    Text,
    add_action,
    column,
    row,
    text_box,
    tooltip,
)
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.question_view import QuestionView
from askwell_desktop.widgets.type_picker import TypePicker

MOST_WORDS_WITH_ARCS = 40
"""Beyond this the arcs would push the answers off the page."""
HOW_TO_CORRECT = (
    "The boxed words say what kind of thing to find: drag over other words to move the box.\n\n"
    "The underlined words should stand near the answer: click a word to change that.\n\n"
    "Click the type or the form to pick another. Askwell answers again at once, and learns from it."
)


class AnalysisPanel(Panel):
    def __init__(self, asker: Asker) -> None:
        super().__init__(role="card")
        self.asker = asker
        self.words, self.type = QuestionView(), TypePicker()
        self.form = Button("", self.choose_form, "chip", tip="The answer's form")
        self.within, self._in = ElidedLabel(role="constant"), Text("IN", "heading")
        self._places: tuple[str, ...] = ()
        self.resolved = text_box("The question standing alone")
        self.resolved.setProperty("role", "inline")
        self.informer, self.constants = ElidedLabel(role="informer"), ElidedLabel(role="constant")
        self.reset = Button(
            "Corrected · Reset", asker.correct, "quiet", icon="undo", tip="Withdraw your corrections to this question"
        )
        self.as_typed = Button("Ask as typed", lambda: asker.rephrase(asker.typed), "quiet")
        self._follow_up = Panel(
            row(
                Text("Follow-up, read as", "muted"),
                self.resolved,
                self.as_typed,
                spacing=4,
                margins=(4, 0, 0, 0),
                grow=self.resolved,
            )
        )
        self._near = Text("NEAR", "heading")
        self._arcs = Button("", self._show_arcs, "quiet", icon="arcs", tip="Show the parse")
        self._arcs.setCheckable(True)
        self._arcs.setChecked(preferences.flag("arcs", True))
        query = Text("FIND", "heading"), self.informer, self._in, self.within, self._near, self.constants
        search = row(*query, spacing=7, margins=(4, 0, 10, 0))
        self._hint = Button("Misread?", self._explain, "quiet", icon="info", tip="How to correct the reading")
        tools = row(self.reset, self._hint, self._arcs, spacing=2)
        summary = row(search, Text("TYPE", "heading"), self.type, self.form, STRETCH, tools, spacing=7)
        self.setLayout(column(self._follow_up, self.words, summary, spacing=4, margins=(10, 8, 8, 7)))

        self.words.informer_chosen.connect(lambda span: asker.correct(informer=span, sense=None))
        self.words.constants_chosen.connect(lambda spans: asker.correct(ground_constants=spans))
        self.type.type_chosen.connect(lambda code: asker.correct(answer_type=code))
        self.resolved.returnPressed.connect(lambda: asker.rephrase(self.resolved.text().strip() or asker.typed))
        asker.read.connect(self.show_analysis)
        asker.began.connect(self._show_places)
        asker.glimpsed.connect(self._show_places)
        asker.answered.connect(self._show_places)
        add_action(self, "Go to the question's words", "Ctrl+R", self.words.take_keyboard)
        add_action(self, "Pick another answer type", "Ctrl+T", self.type.open)
        add_action(self, "Pick another form of answer", "Ctrl+Shift+F", self.choose_form)

    def show_analysis(self, analysis: Analysis) -> None:
        question, session = analysis.question, self.asker.session
        self.words.show_analysis(analysis)
        self._show_arcs()
        self.type.show_analysis(analysis)
        self.form.setText(f"{analysis.form}  ▾")
        self.form.setAccessibleName(f"The answer's form: {analysis.form}")
        self.form.setToolTip(tooltip(f"The answer's form. {FORMS[analysis.form]}"))
        names_it = any(one.tag.startswith("NN") and one.span.overlaps(analysis.informer) for one in analysis.tokens)
        sought = analysis.informer.of(question) if names_it else self.type.name_of(analysis.answer_type)
        self.informer.setText("yes or no" if analysis.form == "yes-no" else sought)
        self._show_constants(analysis)
        self.reset.setVisible(analysis.correction != Correction())
        self._hint.setVisible(analysis.correction == Correction())
        if not (self.resolved.hasFocus() and self.resolved.isModified()):
            self.resolved.setText(question)
        self._follow_up.setVisible(question.split() != self.asker.typed.split())
        session.run(lambda _: session.project.labels.scheme.types(), self.type.show_scheme, key="scheme")

    def choose_form(self) -> None:
        """List the forms, likeliest first."""
        if analysis := self.asker.analysis:
            ranked = analysis.form_probabilities
            choices = [Choice(form, form, FORMS[form], percent(chance) if chance else "") for form, chance in ranked]
            Chooser(self.form, "Find a form of answer", choices, lambda form: self.asker.correct(form=form))

    def _show_places(self, found: Answers | None = None) -> None:
        """Only the search can tell which words name a document."""
        self._places = found.within if found else ()
        if analysis := self.asker.analysis:
            self._show_constants(analysis)

    def _show_constants(self, analysis: Analysis) -> None:
        """Those that chose where to look are not said twice."""
        question = analysis.question
        named = [Span(at, at + len(place)) for place in self._places if (at := question.find(place)) >= 0]
        near = [span for span in analysis.ground_constants if not any(place.contains(span) for place in named)]
        for word, label, texts in [
            (self._in, self.within, self._places),
            (self._near, self.constants, tuple(span.of(question) for span in near)),
        ]:
            label.setText(", ".join(texts))
            label.setVisible(bool(texts))
            word.setVisible(bool(texts))

    def _explain(self) -> None:
        QToolTip.showText(self._hint.mapToGlobal(self._hint.rect().bottomLeft()), tooltip(HOW_TO_CORRECT), self._hint)

    def _show_arcs(self) -> None:
        wanted, analysis = self._arcs.isChecked(), self.words.analysis
        if wanted != preferences.flag("arcs", True):
            preferences.save("arcs", wanted)
        self.words.show_arcs(wanted and bool(analysis and len(analysis.tokens) <= MOST_WORDS_WITH_ARCS))
