"""One question at a time, by keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QStackedWidget, QWidget

from askwell.answers.model import Verdict
from askwell.labels.model import NOTHING, Label, State
from askwell.labels.queue import MODES, Task
from askwell.labels.table import UNLABELLED
from askwell.labels.versions import Version
from askwell.questions.scheme import AnswerType
from askwell_desktop.label.editors import AnswersEditor, ConstantsEditor, Editor, ReadingEditor
from askwell_desktop.label.feed import Feed
from askwell_desktop.label.parts import Tab, choices, signature
from askwell_desktop.session import Session
from askwell_desktop.widgets import basics
from askwell_desktop.widgets.basics import STRETCH, Button, EmptyState, Panel, add_action, clear, column, row

NOTHING_LEFT = {
    "review": (
        "No label looks wrong",
        "Each was compared with what a model makes of the question from your other labels.",
    ),
    "test": ("No test question is waiting", "Freeze a test set on the Models page; its questions then come here."),
    "": ("No question is waiting", "Add questions from a file, a paste or the Ask history."),
}


class Workbench(Tab):
    def __init__(self, session: Session, *ways_to_add: QWidget) -> None:
        super().__init__(session, session.labels_changed)
        self.feed = Feed(session, self._show)
        self.mode = choices(MODES, "Which questions")
        self.comment = QLineEdit(placeholderText="Comment  (#)", accessibleName="Comment")
        self.reading, self.constants, self.answers = ReadingEditor(), ConstantsEditor(), AnswersEditor(session)
        self.is_saving = False
        self._saved_myself = False
        self._settling = ""
        self._wanted = ""
        self._counts, self._version = basics.Label(role="muted"), basics.ElidedLabel(role="small")
        self._empty, self._ways_to_add = EmptyState("", "", *ways_to_add), ways_to_add
        self.stage = Stage(self._type)
        for part in (self._empty, self.reading, self.constants, self.answers):
            self.stage.addWidget(part)
        self._legend = row(spacing=5, margins=(2, 0, 0, 0))
        self._legend_of: Editor | None = None
        self._controls = Panel(column(self._buttons(), self._legend))
        top = row(self.mode, self._counts, STRETCH, self._version, spacing=12)
        self.setLayout(column(top, self.stage, self._controls, spacing=10, margins=(0, 12, 0, 0), grow=self.stage))
        self.setFocusProxy(self.stage)
        self._add_keys()
        self.mode.activated.connect(self._change_mode)
        self.comment.returnPressed.connect(self.stage.setFocus)
        add_action(self.comment, "Leave the comment", "Esc", self.stage.setFocus, focused=True)
        session.models_changed.connect(self._pick_again)

    @property
    def editor(self) -> Editor:
        return {"constants": self.constants, "answers": self.answers}.get(self.feed.mode, self.reading)

    def open(self, question: str, *, settles: bool = False) -> None:
        """Show one question next, and then go on with the queue."""
        self._wanted, self._settling = question, question if settles else ""
        if self.editor is not self.reading:
            self.mode.setCurrentIndex(0)
        self.invalidate()

    def choose_mode(self, mode: str) -> None:
        self.mode.setCurrentIndex(self.mode.findData(mode))
        self._change_mode()

    def refresh(self) -> None:
        """After a change made anywhere else, what was read ahead may no longer hold. Undo shows its question again."""
        self._count()
        if self._saved_myself:
            self._saved_myself = False
            return
        wanted, self._wanted = self._wanted, ""
        same_mode, project = self.mode.currentData() == self.feed.mode, self.project

        def first() -> Task | None:
            self.session.jobs.post(self._set_types, project.labels.scheme.types())
            question = wanted or (same_mode and project.labels.journal.undone_question())
            return (
                project.queue.task(question, "You opened it." if wanted else "Its last change was undone.")
                if question
                else None
            )

        self.feed.restart(self.mode.currentData(), first)
        self._show()

    def accept(self) -> None:
        editor = self.editor
        if editor.typed:
            if editor.rows.values:
                editor.pick(editor.rows.currentIndex().row())
        elif editor is self.answers:
            if self.answers.answers is not None:
                self._commit(self._commented(), self.answers.verdicts(), passed=not self.answers.answers)
        elif editor.said() == NOTHING:
            self.session.notified.emit("Mark a span or choose a type first, or skip the question.")
        else:
            self._save("labelled")

    def skip(self) -> None:
        """It leaves any label as it is, and takes an unlabelled question out of the queues for reading."""
        editor = self.editor
        if editor.typed:
            editor.type_in(editor.typed + " ")
        else:
            self._commit(self._commented(always=editor is self.reading and not editor.task.label), passed=True)

    def back(self) -> None:
        if self.feed.current and self.editor.typed:
            self.editor.type_in(self.editor.typed[:-1])
        elif not self.is_saving and self.feed.back():
            self._show()

    def _commented(self, *, always: bool = False) -> Label | None:
        """The saved label with the comment on the screen; None if there is nothing new in that."""
        label = self.editor.task.label or Label(state="skipped", suggested=self.editor.suggested())
        comment = self.comment.text().strip()
        return replace(label, comment=comment) if always or comment != label.comment else None

    def _save(self, state: State) -> None:
        editor = self.editor
        said = editor.said() if state == "labelled" else editor.saved_correction()
        label = Label(said, state, self.comment.text().strip(), suggested=editor.suggested())
        settles = self.feed.mode == "review" or editor.task.question == self._settling
        self._commit(label, passed=self.feed.mode == "unfinished", settles=settles)

    def _commit(
        self, label: Label | None, verdicts: Sequence[Verdict] = (), *, passed: bool, settles: bool = False
    ) -> None:
        """The next question appears only once this one is on disk, so seeing it is the confirmation."""
        task, labels, self.is_saving = self.editor.task, self.project.labels, True

        def save() -> dict[str, AnswerType]:
            try:
                if label:
                    labels.save(task.question, label, settles=settles)
                if verdicts:
                    labels.judge_all(task.question, verdicts)
            except BaseException:
                self.session.jobs.post(setattr, self, "is_saving", False)
                raise
            return dict(labels.scheme.types())

        def saved(types: dict[str, AnswerType]) -> None:
            self.is_saving = False
            self._set_types(types)
            if self.feed.current is task:
                self._saved_myself = self.isVisible()
                self.feed.advance(label or task.label, passed=passed)
                self._show()

        self.session.edit(save, saved)

    def _show(self) -> None:
        task, editor = self.feed.current, self.editor
        self._controls.setVisible(task is not None)
        self.stage.setCurrentWidget(editor if task else self._empty)
        if task is None:
            waiting = self.feed.is_loading or self.feed.problem
            title = "Cannot read the questions" if self.feed.problem else "Choosing questions…"
            self._empty.say(
                *((title, self.feed.problem) if waiting else NOTHING_LEFT.get(self.feed.mode, NOTHING_LEFT[""]))
            )
            for button in self._ways_to_add:
                button.setVisible(not waiting and self.feed.mode not in NOTHING_LEFT)
            return
        editor.show_task(task)
        label = task.label
        editor.saved.setText(label.state.capitalize() + f"  ·  {signature(label)}" * bool(label.at) if label else "")
        self.comment.setText(label.comment if label else "")
        if editor is self.answers and self.feed.upcoming:
            self.answers.prepare(self.feed.upcoming[0])
        if editor is not self._legend_of:
            self._legend_of = editor
            clear(self._legend)
            for keys, meaning in editor.KEYS:
                self._legend.addLayout(
                    row(basics.Label(keys, "key"), basics.Label(meaning, "small"), spacing=5, margins=(0, 0, 12, 0))
                )
            self._legend.addStretch()

    def _buttons(self) -> QHBoxLayout:
        buttons = [
            Button("Accept  ⏎", partial(self._on_task, self.accept), "primary", tip="Enter"),
            Button("Skip  (Space)", partial(self._on_task, self.skip)),
            Button("Back  ⌫", self.back, tip="Backspace"),
            Button("Ambiguous  (?)", partial(self._on_task, self._save, "ambiguous")),
            Button("Not a question  (!)", partial(self._on_task, self._save, "not a question")),
        ]
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return row(*buttons, self.comment, grow=self.comment)

    def _add_keys(self) -> None:
        def key(title: str, keys: str | list[str], act: Callable[..., object], *arguments: object) -> QAction:
            return add_action(self.stage, title, keys, partial(self._on_task, act, *arguments), focused=True)

        for action in (
            key("Accept, and go on", ["Return", "Enter"], self.accept),
            key("Skip", "Space", self.skip),
            key("Mark as ambiguous", "?", self._save, "ambiguous"),
            key("Mark as not a question", "!", self._save, "not a question"),
        ):
            action.setAutoRepeat(False)  # A key held down must not label what nobody saw.
        add_action(self.stage, "Go back", "Backspace", self.back, focused=True)
        key("Comment", "#", self.comment.setFocus)
        key("Show all types again", "Esc", lambda: self.editor.type_in(""))
        key("Previous in the list", "Up", lambda: self.editor.step(-1))
        key("Next in the list", "Down", lambda: self.editor.step(1))
        for side, by in {"Left": -1, "Right": 1}.items():
            for what, modifier, ends in [
                ("span", "", (by, by)),
                ("span's end", "Shift+", (0, by)),
                ("span's start", "Ctrl+", (by, 0)),
            ]:
                key(f"Move the {what} {side.lower()}", modifier + side, lambda ends=ends: self.editor.shift(*ends))

    def _on_task(self, act: Callable[..., object], *arguments: object) -> None:
        if self.feed.current and not self.is_saving:
            act(*arguments)

    def _type(self, character: str) -> None:
        def take(editor: Editor) -> None:
            if character not in "123456789":
                editor.type_in(editor.typed + character)
            elif int(character) <= len(editor.rows.values):
                editor.pick(int(character) - 1)

        self._on_task(take, self.editor)

    def _set_types(self, types: dict[str, AnswerType]) -> None:
        self.reading.types = types

    def _change_mode(self) -> None:
        self.invalidate()
        self.stage.setFocus()

    def _pick_again(self) -> None:
        if self.isVisible():
            self.feed.refill()
            self._count()

    def _count(self) -> None:
        table, versions = self.project.table, self.project.models.versions
        self.session.run(
            lambda _: (table.counts(), versions.get(versions.in_use)), self._show_counts, key="label counts"
        )

    def _show_counts(self, found: tuple[dict[str, int], Version]) -> None:
        counts, version = found
        self._version.setText(str(version) if version.id else "")
        names = {"labelled": "labelled", UNLABELLED: "to go", "skipped": "skipped", "ambiguous": "ambiguous"}
        self._counts.setText(
            "  ·  ".join(f"{counts[state]:,} {name}" for state, name in names.items() if state in counts)
        )


class Stage(QStackedWidget):
    """Holds the keyboard for whichever editor is shown, and passes on the characters that are no shortcut."""

    def __init__(self, typed: Callable[[str], object]) -> None:
        super().__init__(accessibleName="The question to label", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._typed = typed

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if len(event.text()) == 1 and event.text().isprintable() and event.text() not in " ?!":
            self._typed(event.text())
        else:
            super().keyPressEvent(event)
