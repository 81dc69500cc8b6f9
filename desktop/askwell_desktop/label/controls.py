"""The workbench's keys, its buttons, and the legend that shows the keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from askwell_desktop.label.editors.base import Editor
from askwell_desktop.widgets.basics import Button, Panel, Text, add_action, clear, column, configured, row, text_box

PAGE_KEYS = (("Ctrl+Z", "undo"), ("Ctrl+K", "queue"))
SPAN_MOVES = {"span": ("", 1, 1), "span's end": ("Shift+", 0, 1), "span's start": ("Ctrl+", 1, 0)}
"""The modifier of each, and whether it moves the start and the end."""


class EditorStack(QStackedWidget):
    """Holds the keyboard for whichever editor is shown, and passes it the keys that edit."""

    def __init__(self, is_ready: Callable[[], bool]) -> None:
        super().__init__()
        configured(self, accessibleName="The question to label", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._is_ready = is_ready
        self._add_key("Show all types again", "Esc", lambda editor: editor.type_in(""))
        self._add_key("Previous in the list", "Up", lambda editor: editor.step(-1))
        self._add_key("Next in the list", "Down", lambda editor: editor.step(1))
        self._add_key("Previous form of answer", "Shift+Up", lambda editor: editor.step_form(-1))
        self._add_key("Next form of answer", "Shift+Down", lambda editor: editor.step_form(1))
        for side, by in {"Left": -1, "Right": 1}.items():
            for what, (modifier, start, end) in SPAN_MOVES.items():
                self._add_key(f"Move the {what} {side.lower()}", modifier + side, _shifting(by * start, by * end))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if len(event.text()) == 1 and event.text().isprintable() and event.text() not in " ?!":
            self._edit(lambda editor: editor.take(event.text()))
        else:
            super().keyPressEvent(event)

    def _add_key(self, title: str, keys: str, edit: Callable[[Editor], object]) -> None:
        add_action(self, title, keys, partial(self._edit, edit), focused=True)

    def _edit(self, edit: Callable[[Editor], object]) -> None:
        if self._is_ready() and isinstance(editor := self.currentWidget(), Editor):
            edit(editor)


class Controls(Panel):
    """What ends the work on a question. Each is a button, and a key of the stage."""

    accepted, skipped, went_back = Signal(), Signal(), Signal()
    flagged = Signal(str)
    """Carries the label's state."""

    def __init__(self, stage: EditorStack) -> None:
        super().__init__()
        self.comment = text_box("Comment", "Comment  (#)")
        self._legend = row(spacing=5, margins=(2, 0, 0, 0))
        self._legend_of: Editor | None = None
        commands: list[tuple[str, str, list[str], Callable[[], object]]] = [
            ("Accept  ⏎", "Accept, and go on", ["Return", "Enter"], self.accepted.emit),
            ("Skip  (Space)", "Skip", ["Space"], self.skipped.emit),
            ("Back  ⌫", "Go back", ["Backspace"], self.went_back.emit),
            ("Ambiguous  (?)", "Mark as ambiguous", ["?"], partial(self.flagged.emit, "ambiguous")),
            ("Not a question  (!)", "Mark as not a question", ["!"], partial(self.flagged.emit, "not a question")),
        ]
        buttons: list[Button] = []
        for text, title, keys, act in commands:
            # A key held down must not label what nobody saw.
            add_action(stage, title, keys, act, focused=True).setAutoRepeat(keys == ["Backspace"])
            buttons.append(Button(text, act, "" if buttons else "primary", tip=f"{title} ({keys[0]})"))
            buttons[-1].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(row(*buttons, self.comment, grow=self.comment), self._legend))
        add_action(stage, "Comment", "#", self.comment.setFocus, focused=True)
        add_action(self.comment, "Leave the comment", "Esc", stage.setFocus, focused=True)
        self.comment.returnPressed.connect(stage.setFocus)

    def show_keys(self, editor: Editor) -> None:
        if editor is not self._legend_of:
            self._legend_of = editor
            clear(self._legend)
            for keys, meaning in (*editor.KEYS, *PAGE_KEYS):
                self._legend.addLayout(row(Text(keys, "key"), Text(meaning, "small"), spacing=5, margins=(0, 0, 12, 0)))
            self._legend.addStretch()


def _shifting(start: int, end: int) -> Callable[[Editor], None]:
    return lambda editor: editor.shift(start, end)
