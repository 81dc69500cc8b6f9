"""One question at a time, by keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from askwell.answers import Verdict
from askwell.labels import MODES, NOTHING, UNLABELLED, Label, State, Task, Version
from askwell.questions import AnswerType
from askwell_desktop.label.controls import Controls, EditorStack
from askwell_desktop.label.editors.answers import AnswersEditor
from askwell_desktop.label.editors.base import Editor
from askwell_desktop.label.editors.constants import ConstantsEditor
from askwell_desktop.label.editors.span_and_type import SpanTypeEditor
from askwell_desktop.label.feed import Feed
from askwell_desktop.label.key_priority import KeyPriority
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import basics
from askwell_desktop.widgets.basics import STRETCH, EmptyState, column, row
from askwell_desktop.widgets.forms import Tab, choices, signature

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
        self.reading, self.constants, self.answers = SpanTypeEditor(session), ConstantsEditor(), AnswersEditor(session)
        self.is_saving = False
        self._priority = KeyPriority()
        self._saved_myself = False
        self._settling = ""
        self._wanted = ""
        self._counts, self._version = basics.Text(role="muted"), basics.ElidedLabel(role="small")
        self._empty, self._ways_to_add = EmptyState("", "", *ways_to_add), ways_to_add
        self.stage = EditorStack(self._is_ready)
        for part in (self._empty, self.reading, self.constants, self.answers):
            self.stage.addWidget(part)
        self.controls = Controls(self.stage)
        top = row(self.mode, self._counts, STRETCH, self._version, spacing=12)
        self.setLayout(column(top, self.stage, self.controls, spacing=10, margins=(0, 12, 0, 0), grow=self.stage))
        self.setFocusProxy(self.stage)
        self.mode.activated.connect(self._change_mode)
        self.controls.accepted.connect(lambda: self._if_ready(self.accept))
        self.controls.skipped.connect(lambda: self._if_ready(self.skip))
        self.controls.flagged.connect(lambda state: self._if_ready(lambda: self._save(state)))
        self.controls.went_back.connect(self.back)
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
        same_mode, project, types_shown = self.mode.currentData() == self.feed.mode, self.project, self.reading.types
        kept = self.feed.current if same_mode and not wanted else None

        def first() -> Task | None:
            self.session.jobs.post(self._set_types, types := project.labels.scheme.types())
            question = wanted or (same_mode and project.journal.undone_question())
            holds = kept and types == types_shown and project.queue.still_holds(kept)
            if kept and holds and (not question or question == kept.question):
                return kept  # With whatever the person has done to it so far.
            reason = "You opened it." if wanted else "Its last change was undone."
            return project.queue.task(question, reason) if question else None

        self.feed.restart(self.mode.currentData(), first, kept)
        if not kept:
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

    def _is_ready(self) -> bool:
        return self.feed.current is not None and not self.is_saving

    def _if_ready(self, act: Callable[[], object]) -> None:
        if self._is_ready():
            act()

    def _commented(self, *, always: bool = False) -> Label | None:
        """The saved label with the comment on the screen; None if there is nothing new in that."""
        label = self.editor.task.label or Label(state="skipped", suggested=self.editor.suggested())
        comment = self.controls.comment.text().strip()
        return replace(label, comment=comment) if always or comment != label.comment else None

    def _save(self, state: State) -> None:
        editor = self.editor
        said = editor.said() if state == "labelled" else editor.saved_correction()
        label = Label(said, state, self.controls.comment.text().strip(), suggested=editor.suggested())
        settles = self.feed.mode == "review" or editor.task.question == self._settling
        self._commit(label, passed=self.feed.mode == "unfinished", settles=settles)

    def _commit(
        self, label: Label | None, verdicts: Sequence[Verdict] = (), *, passed: bool, settles: bool = False
    ) -> None:
        """The next question appears only once this one is on disk, so seeing it is the confirmation."""
        task, labels, self.is_saving = self.editor.task, self.project.labels, True
        self._priority.begin()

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
        self.controls.setVisible(task is not None)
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
        self.controls.comment.setText(label.comment if label else "")
        if editor is self.answers and self.feed.upcoming:
            self.answers.prepare(self.feed.upcoming[0])
        self.controls.show_keys(editor)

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
