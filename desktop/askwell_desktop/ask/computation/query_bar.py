"""A query as a sentence of chips. Each chip is one part, and pressing it corrects that part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from askwell.answers import ROW_TESTS, ColumnChoice, Condition, TableQuery
from askwell.wording import one_line
from askwell_desktop.ask.computation.prompts import COUNTED, ROWS, SEVERAL_VALUES, SIGNS, Prompts
from askwell_desktop.widgets.basics import Button, Panel, Text, add_action, clear, row
from askwell_desktop.widgets.wrapping import WrappingRow

CHIP_CHARACTERS = 24
SIDES = {"conditions": "", "other_conditions": " on the other side"}
Prompt = Callable[[Prompts], object]
Removal = Callable[[], object]


class QueryBar(QWidget):
    corrected = Signal(object)
    """Carries the `TableQuery`."""

    def __init__(self, after: QWidget) -> None:
        """The Tab key comes here `after` that widget."""
        super().__init__()
        self.query = TableQuery()
        self.chips: dict[str, Button] = {}
        """By the name of the part, such as "Column of condition 1"."""
        self._after = after
        self._removals: dict[str, Removal] = {}
        self._columns: Sequence[ColumnChoice] | None = None
        self._waiting: Callable[[], object] | None = None
        self._parts = WrappingRow(5)
        self.setLayout(self._parts)
        key = partial(add_action, self, focused=True)
        key("Query: next part", "Right", partial(self._step, 1))
        key("Query: previous part", "Left", partial(self._step, -1))
        key("Query: correct the part", ["Return", "Enter"], lambda: self.chips[self._focused()].click())
        key("Query: remove the part", ["Del", "Backspace"], self._remove_focused)
        key("Query: add a condition", "+", self._add_beside_focused)

    def show_query(self, query: TableQuery) -> None:
        """The keyboard stays on the same part, or else goes to the one in its place."""
        if query == self.query and self.chips:
            return
        focused = self._focused() if self.isAncestorOf(self.window().focusWidget()) else ""
        place = list(self.chips).index(focused) if focused else 0
        if focused:
            self.setFocus()  # Or Qt would hand the focus to some other widget as the old chips go.
        self.query, self.chips, self._removals, self._waiting = query, {}, {}, None
        clear(self._parts)
        for clause in self._clauses():
            self._parts.addWidget(panel := Panel(row(*clause, spacing=3)))
            panel.show()
        chips = list(self.chips.values())
        for first, second in pairwise([self._after, *chips]):
            self.setTabOrder(first, second)
        self.setAccessibleName(f"The query: {query}")
        if focused:
            self.chips.get(focused, chips[min(place, len(chips) - 1)]).setFocus()

    def offer_columns(self, columns: Sequence[ColumnChoice] | None) -> None:
        """None while they are being read. A chip that is pressed meanwhile opens when they have come."""
        waiting, self._waiting, self._columns = self._waiting, None, columns
        if waiting and columns is not None and self.isVisible():
            waiting()

    def take_keyboard(self) -> None:
        self.chips["Operation"].setFocus()

    def prompt(self, opener: QWidget, prompt: Prompt) -> None:
        if self._columns is None:
            self._waiting = partial(self.prompt, opener, prompt)
        else:
            prompt(Prompts(opener, self._columns))

    def correct(self, query: TableQuery) -> None:
        if query != self.query:
            self.show_query(query)
            self.corrected.emit(query)

    def _clauses(self) -> Iterator[list[QWidget]]:
        """A line is broken only between them."""
        query, correct, chip = self.query, self.correct, self._chip
        operation = "COUNT DISTINCT" if query.operation == "distinct" else query.operation.upper()
        yield [
            chip("Operation", operation, "chip", lambda ask: ask.operation(query, correct)),
            chip("Column", query.column or ROWS, "column", lambda ask: ask.column(query, correct)),
        ]
        yield from self._conditions("conditions")
        if query.group_by:
            ungroup = partial(correct, replace(query, group_by="", keep="each"))
            kept = "FOR EACH" if query.keep == "each" else f"IS {query.keep.upper()} FOR"
            yield [
                chip("Groups kept", kept, "chip", lambda ask: ask.groups_kept(query, correct), ungroup),
                chip("Grouping", query.group_by, "column", lambda ask: ask.grouping(query, correct), ungroup),
                _cross("Remove the grouping", ungroup),
            ]
        if query.comparison:
            drop = partial(correct, replace(query, comparison="", other_conditions=(), other_column=""))
            other = query.other_column or query.column or ROWS
            yield [
                chip("Comparison", query.compared, "chip", lambda ask: ask.comparison(query, correct), drop),
                _cross("Remove the comparison", drop),
                Text(operation, "heading"),
                chip("Other column", other, "column", lambda ask: ask.column(query, correct, "other_column"), drop),
            ]
            yield from self._conditions("other_conditions")

    def _conditions(self, side: str) -> Iterator[list[QWidget]]:
        conditions: tuple[Condition, ...] = getattr(self.query, side)
        for place, condition in enumerate(conditions):
            yield from self._condition(side, place, condition)
        add = partial(self._put, side, len(conditions))
        yield [
            self._chip(f"Add a condition{SIDES[side]}", "+ Condition", "quiet", lambda ask: ask.condition(None, add))
        ]

    def _condition(self, side: str, place: int, condition: Condition) -> Iterator[list[QWidget]]:
        def chip(part: str, text: str, role: str, prompt: Prompt, removal: Removal | None = None) -> Button:
            return self._chip(f"{part} of {name}", text, role, prompt, removal or remove)

        def value(number: int, text: str) -> Button:
            others = condition.values[:number] + condition.values[number + 1 :]
            removal = partial(put, replace(condition, values=others)) if others and test in SEVERAL_VALUES else None
            return chip(f"Value {number + 1}", text, "value", lambda ask: ask.value(condition, number, put), removal)

        name, test = f"condition {place + 1}{SIDES[side]}", condition.test
        put, remove = partial(self._put, side, place), partial(self._put, side, place, None)
        is_step = test in ROW_TESTS
        clause: list[QWidget] = [
            Text(("THEN" if place else "IN") if is_step else ("AND" if place else "WHERE"), "heading"),
            chip("Column", condition.column or test.upper(), "column", lambda ask: ask.condition(condition, put)),
        ]
        if not is_step:
            clause.append(chip("Test", SIGNS.get(test, test.upper()), "chip", lambda ask: ask.test(condition, put)))
        joiner = {"between": "AND", "!=": "NOR", "lacks": "NOR"}.get(test, "OR")
        for number, text in enumerate(condition.values or ("1",) * (test in COUNTED)):
            if number:
                yield clause
                clause = [Text(joiner, "heading")]
            clause.append(value(number, text))
        if test in SEVERAL_VALUES:
            more = len(condition.values)
            clause.append(
                chip("Another value", f"{joiner.lower()}…", "quiet", lambda ask: ask.value(condition, more, put))
            )
        yield [*clause, _cross(f"Remove {name}", remove)]

    def _chip(self, name: str, text: str, role: str, prompt: Prompt, removal: Removal | None = None) -> Button:
        def press() -> None:
            chip.setFocus()
            self.prompt(chip, prompt)

        text = one_line(text)
        shown = text if len(text) <= CHIP_CHARACTERS else f"{text[: CHIP_CHARACTERS - 1]}…"
        self.chips[name] = chip = Button(shown, press, role, tip=name if role == "quiet" else f"{name}: {text}")
        chip.setAccessibleName(name if role == "quiet" else f"{name}: {text}")
        if removal:
            self._removals[name] = removal
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            add_action(chip, "Remove", "", removal)
        return chip

    def _put(self, side: str, place: int, condition: Condition | None) -> None:
        conditions = list(getattr(self.query, side))
        conditions[place : place + 1] = filter(None, [condition])
        self.correct(replace(self.query, **{side: tuple(conditions)}))  # type: ignore[arg-type]

    def _focused(self) -> str:
        focused = self.window().focusWidget()
        return next((name for name, chip in self.chips.items() if chip is focused), "Operation")

    def _step(self, by: int) -> None:
        names = list(self.chips)
        self.chips[names[min(max(names.index(self._focused()) + by, 0), len(names) - 1)]].setFocus()

    def _remove_focused(self) -> None:
        if removal := self._removals.get(self._focused()):
            removal()

    def _add_beside_focused(self) -> None:
        names = list(self.chips)
        later = names[names.index(self._focused()) :]
        adders = [name for name in (*later, *names) if name.startswith("Add a condition")]
        self.chips[adders[0]].click()


def _cross(tip: str, removal: Removal) -> Button:
    cross = Button("", removal, "cross", icon="close", tip=f"{tip} (Del)")
    cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return cross
