"""A query over its table. A correction is saved at once, and its result shown before the question is asked again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import PurePath

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from askwell.answers import Computation, TableQuery
from askwell.documents import ListedTable
from askwell.errors import AskwellError
from askwell.wording import counted, one_line
from askwell_desktop import preferences
from askwell_desktop.ask.asker import Asker
from askwell_desktop.ask.computation.query_bar import QueryBar
from askwell_desktop.ask.computation.used_rows import UsedRows
from askwell_desktop.session.jobs import EDITS, Job
from askwell_desktop.widgets.basics import (
    STRETCH,
    Button,
    ElidedLabel,
    Panel,
    Text,
    add_action,
    column,
    row,
    set_role,
)
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.document.keeping import KEEP

TABLES_OFFERED = 1000
NAME_CHARACTERS = 26


class ComputationView(Panel):
    def __init__(self, asker: Asker, after: QWidget, keep: Callable[[], object]) -> None:
        """The Tab key comes here `after` that widget. `keep` keeps the answer as a finding."""
        super().__init__(role="card")
        self.asker, self.session = asker, asker.session
        self.computation: Computation | None = None
        self._in_doubt, self._refusal = False, ""
        self._saving: Job | None = None
        self.bar = QueryBar(after)
        self.result, self.problem = ElidedLabel(role="strong"), Text(role="warning", wrap=True)
        self.accept = Button("Use this query", self.use_query, "primary", icon="check", tip="Ctrl+Return")
        self.reset = Button("Corrected · Reset", self._forget, "quiet", icon="undo", tip="Withdraw your query")
        self.keep = Button("Keep", keep, "quiet", icon="keep", tip=f"{KEEP} (K)")
        self.grid = UsedRows()
        self.source = Button("", self.choose_table, "quiet", icon="table", tip="Ask another table")
        self.more = Button("More  ▾", role="quiet", tip="Group, compare, or read the table sideways")
        self.more.setMenu(menu := QMenu(self.more))
        self.only_used = QCheckBox("Only the rows used")
        self.only_used.setChecked(preferences.flag("only rows used", False))
        outcome = row(self.result, self.accept, self.reset, self.keep, spacing=4, grow=self.result)
        top = column(self.bar, outcome, self.problem, spacing=4, margins=(11, 9, 8, 5))
        tools = row(self.source, self.more, STRETCH, self.only_used, spacing=2, margins=(6, 3, 10, 0))
        parts = top, Panel(role="rule"), self.grid, Panel(role="rule"), tools
        self.setLayout(column(*parts, spacing=0, margins=(1, 1, 1, 4), grow=self.grid))
        self.result.setMinimumHeight(self.accept.sizeHint().height())

        self.bar.corrected.connect(self._correct)
        self.only_used.toggled.connect(self._filter)
        menu.aboutToShow.connect(partial(self._list_more, menu))
        add_action(self.bar, "Query: go to the rows", "Down", self.grid.setFocus, focused=True)
        add_action(self, "Query: keep the answer as a finding", "K", self.keep.click, focused=True)
        add_action(self, "Rows: show only those used, or all", "U", self.only_used.toggle, focused=True)

    def show_computation(self, computation: Computation, *, in_doubt: bool = False) -> None:
        """An answer from before a correction that is still being saved is not shown."""
        if self._saving in self.session.jobs.active:
            return
        before, self.computation, self._in_doubt = self.computation, computation, in_doubt
        listed, query = computation.table, computation.query
        is_new = not before or before.table.table is not listed.table or before.query.turned != query.turned
        self.bar.show_query(query)
        if is_new:
            self._read_columns(listed, turned=query.turned)
        if is_new or not before or before.query != query:
            self._refusal = ""
            self.grid.show_computation(computation, only_used=self.only_used.isChecked())
        self.source.setText(_shortened(_name(listed)))
        self._tell()

    def clear(self) -> None:
        self.computation = self._saving = None

    def use_query(self) -> None:
        """Take a query that is in doubt as it stands."""
        if self.accept.isVisible():
            self.bar.take_keyboard()
            self._correct(self.bar.query)

    def choose_table(self) -> None:
        """Those of the same document come first. The query starts afresh, since the columns are others."""

        def list_tables(_: object) -> list[ListedTable]:
            others = (one for one in project.tables() if one.document != document)
            return list(islice(chain(project.tables(document), others), TABLES_OFFERED))

        def offer(tables: list[ListedTable]) -> None:
            if self.isVisible():
                choices = [_table_choice(place, one) for place, one in enumerate(tables)]
                Chooser(
                    self.source, "Find a table", choices, lambda at: self._save(tables[int(at)], TableQuery("count"))
                )

        if self.computation:
            project, document = self.session.project, self.computation.table.document
            self.session.run(list_tables, offer, title="Listing the tables", key="tables")

    def _read_columns(self, listed: ListedTable, *, turned: bool) -> None:
        self.bar.offer_columns(None)
        self.session.run(
            lambda _: self.session.project.queries.columns(listed.document, listed.number, turned=turned),
            self.bar.offer_columns,
            key="columns",
            failed=self._refuse,
        )

    def _refuse(self, error: AskwellError) -> None:
        self._refusal = str(error)
        self._tell()

    def _tell(self) -> None:
        if computation := self.computation:
            problem = self._refusal or computation.problem
            table, text = computation.table.table, one_line(computation.text)[:200]
            used = f"{len(computation.rows):,} of {counted(len(table) - table.header_rows, 'row')}"
            used = counted(len(computation.cells), "cell") if computation.query.turned else used
            given = f"{'It would give' if self._in_doubt else '='} {text}  ·  from {used}"
            self.result.setText(given if text else "No result")
            set_role(self.result, "muted" if self._in_doubt or not text else "strong")
            self.accept.setVisible(self._in_doubt and bool(text) and not computation.is_corrected)
            self.keep.setEnabled(bool(text) and not self._in_doubt)
            self.keep.setVisible(self.keep.isEnabled())
            self.reset.setVisible(computation.is_corrected)
            self.problem.setText(problem)
            self.problem.setVisible(bool(problem))

    def _correct(self, query: TableQuery) -> None:
        if self.computation:
            self._save(self.computation.table, query)

    def _save(self, listed: ListedTable, query: TableQuery) -> None:
        def show(computation: Computation) -> None:
            if job is self._saving:
                self.show_computation(replace(computation, is_corrected=True))
            self.session.labels_changed.emit()

        def refuse(error: AskwellError) -> None:
            if job is self._saving and self.computation:
                self.bar.show_query(self.computation.query)
                self._refuse(error)
                self.asker.ask_again()  # An earlier correction may not have had its answer yet.

        if analysis := self.asker.analysis:
            self.asker.stop()
            self._refusal = ""
            correct = partial(self.session.project.queries.correct, analysis.question, listed.document, listed.number)
            self._saving = job = self.session.run(lambda _: correct(query), show, lane=EDITS, failed=refuse)

    def _forget(self) -> None:
        if analysis := self.asker.analysis:
            self.bar.take_keyboard()
            self.session.edit(partial(self.session.project.queries.forget, analysis.question))

    def _filter(self, only_used: bool) -> None:
        preferences.save("only rows used", only_used)
        if self.computation:
            self.grid.show_computation(self.computation, only_used=only_used)

    def _list_more(self, menu: QMenu) -> None:
        bar, query = self.bar, self.bar.query
        prompt = partial(bar.prompt, self.more)
        menu.clear()
        add_action(menu, "Group by a column…", "", partial(prompt, lambda ask: ask.grouping(query, bar.correct)))
        add_action(menu, "Compare with…", "", partial(prompt, lambda ask: ask.comparison(query, bar.correct)))
        turn = add_action(
            menu, "Read the table sideways", "", partial(bar.correct, TableQuery("count", turned=not query.turned))
        )
        turn.setCheckable(True)
        turn.setChecked(query.turned)
        turn.setEnabled(bool(self.computation and self.computation.can_turn))


def _name(listed: ListedTable) -> str:
    name = PurePath(listed.document).name
    return f"{name}, table {listed.number}" if listed.number > 1 else name


def _shortened(name: str) -> str:
    return name if len(name) <= NAME_CHARACTERS else f"…{name[1 - NAME_CHARACTERS :]}"


def _table_choice(place: int, listed: ListedTable) -> Choice:
    title = ": ".join(filter(None, [_name(listed), one_line(listed.table.caption)]))
    opening = " | ".join(filter(None, listed.table.row(0)[:12]))
    return Choice(str(place), title, opening, f"p. {listed.page}" if listed.page else "")
