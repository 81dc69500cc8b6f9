"""Every question with its label: search, filter, and change many at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal

from askwell.errors import AskwellError
from askwell.labels import EVERYTHING, NOTHING, STATES, UNLABELLED, LabelFilter, LabelRow, LabelTable
from askwell.progress import Progress
from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Text, add_action, column, row, text_box, tooltip
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.forms import Form, Tab, choices, line, local_time, menu_button, refill
from askwell_desktop.widgets.rows import DISPLAY, Index, RowsModel, rows_view

COLUMNS = {"Question": 0, "Informer": 17, "Type": 15, "Form": 12, "State": 17, "Person": 11, "Saved": 19}
"""With their widths in letters; the question takes the rest."""
PAGE = 100
SHARES = {"train": "", "check": "set aside", "test": "test"}
TOOLTIP = Qt.ItemDataRole.ToolTipRole


class Entries(RowsModel[int]):
    """Its rows are only ids. The rest is fetched a page at a time, as it comes into sight."""

    def __init__(self, table: LabelTable) -> None:
        super().__init__(dict.fromkeys(COLUMNS, str))
        self._table, self._person = table, ""
        self._page = lru_cache(20)(self._fetch)

    def show_ids(self, ids: list[int], person: str) -> None:
        self._page.cache_clear()
        self._person = person
        if ids == self.rows:  # The selection and the scrolling stay.
            self.dataChanged.emit(self.index(0, 0), self.index(len(ids) - 1, len(COLUMNS) - 1))
        else:
            self.show(ids)

    def entry(self, place: int) -> LabelRow | None:
        return self._page(place // PAGE).get(self.rows[place])

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP) or not (entry := self.entry(index.row())):
            return None
        if role == DISPLAY:
            return _cells(entry)[index.column()]
        return tooltip("\n".join(filter(None, [entry.question, *_notes(entry)])))

    def _fetch(self, page: int) -> dict[int, LabelRow]:
        entries = self._table.entries(self.rows[page * PAGE : (page + 1) * PAGE], self._person)
        return {entry.id: entry for entry in entries}


def _cells(entry: LabelRow) -> list[str]:
    question, label = " ".join(entry.question.split()), entry.label
    if label is None:
        return [question, "", "", "", SHARES[entry.share], "", ""]
    said = label.correction
    state = ", ".join(filter(None, [label.state, SHARES[entry.share]]))
    question += f"   # {label.comment}" * bool(label.comment)
    informer = said.informer.of(entry.question) if said.informer else ""
    return [question, informer, said.answer_type or "", said.form or "", state, label.person, local_time(label.at)]


def _notes(entry: LabelRow) -> list[str]:
    if not entry.label:
        return []
    shown = entry.label.suggested or NOTHING
    parts = [f"“{shown.informer.of(entry.question)}”" if shown.informer else None, shown.answer_type, shown.form]
    return [entry.label.comment, f"Suggested: {', '.join(filter(None, parts)) or 'nothing'}"]


class TableTab(Tab):
    opened = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.labels_changed)
        self.filter = EVERYTHING
        self.search = text_box("Search", "Search questions and comments", clearable=True)
        self.type, self.person = choices({"": "Any type"}, "Type"), choices({"": "Anyone"}, "Person")
        states = {state: state.capitalize() for state in (*STATES, UNLABELLED)}
        self.state = choices({"": "Any state", **states, "check": "Set aside", "test": "Frozen test set"}, "State")
        doubts = {"": "Any reading", "disagree": "Model disagrees now", "overruled": "Suggestion was changed"}
        self.doubt = choices(doubts, "Disagreement with the model")
        self.entries = Entries(self.project.table)
        self.view = rows_view(self.entries, "Labels")
        self._count = Text(role="muted")
        self._set_up_view()
        self._set_type = Button("Set type…", self.choose_type)
        marks = {
            f"Mark as {state}": partial(self._change, partial(self.project.table.relabel, state=state))
            for state in STATES
        }
        removals = {"Clear the labels": partial(self._change, self.project.table.clear)}
        removals["Remove the questions"] = partial(self._change, self.project.table.remove)
        self._tools = [self._set_type, Button("Split off a type…", self.split), menu_button("More", marks | removals)]
        filters = row(self.search, self.type, self.state, self.person, self.doubt, grow=self.search)
        self.setLayout(
            column(filters, self.view, row(self._count, STRETCH, *self._tools), spacing=10, margins=(0, 12, 0, 0))
        )
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self.invalidate)
        for box in (self.type, self.state, self.person, self.doubt):
            box.setMinimumContentsLength(11)
            box.currentIndexChanged.connect(self.invalidate)
        add_action(self.view, "Table: set the type of the selected rows", "T", self.choose_type, focused=True)
        add_action(self.view, "Table: clear the selected labels", "Delete", removals["Clear the labels"], focused=True)

    def refresh(self) -> None:
        project, state, doubt = self.project, self.state.currentData(), self.doubt.currentData()
        wanted = LabelFilter(
            self.search.text().strip(),
            states=[state] if state and state not in SHARES else (),
            person=self.person.currentData(),
            share=state if state in SHARES else None,
            overruled=doubt == "overruled",
        )
        code = self.type.currentData()

        def find(progress: Progress) -> tuple[LabelFilter, list[int], dict[str, str], list[str]]:
            types = {code: f"{code}  ({type.name})" for code, type in project.labels.scheme.types().items()}
            among = project.models.disagreements(progress) if doubt == "disagree" else None
            filter = replace(wanted, types=[code] if code in types else (), among=among)
            return filter, project.table.ids(filter, newest_first=True), types, project.table.people()

        self.session.run(find, self._show, key="label table", title="Comparing with the models" * (doubt == "disagree"))

    def show_type(self, code: str) -> None:
        refill(self.type, {"": "Any type", code: code})
        self.type.setCurrentIndex(1)
        self.invalidate()

    def selected_ids(self) -> list[int]:
        selection = self.view.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))  # Far quicker than listing 100,000 rows' indexes.
        return [id for part in ranges for id in self.entries.rows[part.top() : part.bottom() + 1]]

    def choose_type(self) -> Chooser:
        types = self.project.labels.scheme.types().values()
        options = [Choice(type.code, type.name, f"{type.code} · {type.definition}") for type in types]
        relabel = self.project.table.relabel
        return Chooser(
            self._set_type,
            "Find an answer type",
            options,
            lambda code: self._change(partial(relabel, answer_type=code)),
        )

    def split(self) -> None:
        ids, project = self.selected_ids(), self.project

        def change(new_code: str) -> None:
            entries = project.table.entries(ids)
            codes = {entry.label.correction.answer_type if entry.label else None for entry in entries}
            if len(codes) != 1 or not (code := codes.pop()):
                raise AskwellError("Select questions that all have the same type.")
            project.labels.scheme.split(code, new_code, [entry.question for entry in entries])

        advice = "The selected questions get a new type, which starts out knowing what their old one knew."
        fields = {"New code": line(hint="such as LOC:capital")}
        Form(
            self,
            "Split off a type",
            advice,
            fields,
            "Split",
            lambda form, code: form.change(self.session, lambda: change(code)),
        )

    def _change(self, change: Callable[[list[int]], int]) -> None:
        if ids := self.selected_ids():
            told = self.session.notified.emit
            self.session.edit(
                lambda: change(ids), lambda count: told(f"Changed {counted(count, 'question')}. Ctrl+Z undoes it.")
            )

    def _show(self, found: tuple[LabelFilter, list[int], dict[str, str], list[str]]) -> None:
        self.filter, ids, types, people = found
        refill(self.type, {"": "Any type"} | types)
        refill(self.person, {"": "Anyone"} | {person: person for person in people})
        if self.view.selectionModel().hasSelection() and set(ids) == set(self.entries.rows):
            ids = list(self.entries.rows)  # Rows that were just changed stay where they are.
        self.entries.show_ids(ids, self.filter.person)
        self._count_rows()

    def _count_rows(self) -> None:
        selected = len(self.selected_ids())
        hint = f"{selected:,} selected" if selected else "Ctrl+A selects all, Enter opens one"
        self._count.setText(f"{counted(len(self.entries.rows), 'question')}  ·  {hint}")
        for tool in self._tools:
            tool.setEnabled(selected > 0)

    def _open(self, index: QModelIndex) -> None:
        if entry := self.entries.entry(index.row()):
            self.opened.emit(entry.question)

    def _set_up_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        # With the table's own selection, the header would look at every row to learn whether a column is selected.
        header.setSelectionModel(QItemSelectionModel(self.entries, self))
        for section, letters in enumerate(COLUMNS.values()):
            view.setColumnWidth(section, letters * self.fontMetrics().horizontalAdvance("n"))
        view.activated.connect(self._open)
        view.selectionModel().selectionChanged.connect(self._count_rows)
