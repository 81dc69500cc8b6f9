"""A table of facts beside the evidence for the chosen one. Keys accept and reject."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableView, QWidget

from askwell.knowledge import Fact, Origin
from askwell_desktop.knowledge.evidence import EvidenceView
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import STRETCH, Button, Panel, add_action, column, row
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.rows import RowsModel, rows_view

_SIGNS = {"accepted": "✓ accepted", "rejected": "✗ rejected"}


def certainty(fact: Fact) -> str:
    is_guess = fact.verdict is None and fact.source != "imported" and fact.origin is not Origin.WORDING
    return f"{fact.standing} {percent(fact.confidence)}" if is_guess else _SIGNS.get(fact.standing, fact.standing)


def single_rows(model: RowsModel, name: str, stretched: int, characters: int = 12) -> QTableView:
    """A table with one row chosen at a time, whose first columns share the room that the others leave."""
    table = rows_view(model, name)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.horizontalHeader().setDefaultSectionSize(table.fontMetrics().horizontalAdvance("n") * characters + 16)
    for place in range(min(stretched, model.columnCount())):
        table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
    return table


def side_by_side(left: QWidget, right: QWidget, sizes: tuple[int, int]) -> QSplitter:
    panes = QSplitter(childrenCollapsible=False)
    panes.addWidget(left)
    panes.addWidget(right)
    panes.setSizes(sizes)
    return panes


class FactsView(QWidget):
    opened = Signal(object)
    """Carries a fact on which Enter was pressed."""

    def __init__(self, session: Session, columns: Mapping[str, Callable[[Fact], str]], *tools: QWidget) -> None:
        super().__init__()
        self.session = session
        self.model: RowsModel[Fact] = RowsModel({**columns, "Source": certainty})
        self.table = single_rows(self.model, "Facts", len(columns))
        self.evidence = EvidenceView(session)
        self._buttons = []
        for title, icon, keys, verdict in (
            ("Accept", "check", ["A", "Y"], True),
            ("Reject", "close", ["R", "N"], False),
            ("Take back", "undo", ["U", "Backspace"], None),
        ):
            self._buttons.append(Button(title, partial(self.judge, verdict), "quiet", icon=icon, tip=keys[0]))
            add_action(
                self.table,
                f"{title} {'the verdict' if verdict is None else 'the fact'}",
                keys,
                partial(self.judge, verdict),
                focused=True,
            )
        listing = Panel(column(self.table, row(*self._buttons, STRETCH, *tools, spacing=2), spacing=4, grow=self.table))
        self.setLayout(column(side_by_side(listing, self.evidence, (620, 380))))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentRowChanged.connect(self._explain)
        self.table.activated.connect(lambda index: self.opened.emit(self.model.rows[index.row()]))

    @property
    def current(self) -> Fact | None:
        index = self.table.currentIndex()
        return self.model.rows[index.row()] if index.isValid() else None

    def show_facts(self, facts: Sequence[Fact]) -> None:
        """The chosen fact stays chosen, if it is still among them."""
        before = self.current
        self.model.show(facts)
        self.table.selectRow(next((n for n, fact in enumerate(facts) if before and fact.ids == before.ids), 0))
        self._explain()

    def judge(self, verdict: bool | None) -> None:
        """The row shows the verdict at once, and the next one is chosen."""
        fact, place = self.current, self.table.currentIndex().row()
        if fact is None or fact.origin is Origin.WORDING:
            return
        curate = self.session.project.knowledge.curate
        self.session.mining.edit(lambda: curate.judge(fact.head, fact.relation, fact.tail, verdict))
        self.model.rows = [*self.model.rows[:place], replace(fact, verdict=verdict), *self.model.rows[place + 1 :]]
        self.table.viewport().update()
        self.table.selectRow(min(place + (verdict is not None), len(self.model.rows) - 1))

    def _explain(self) -> None:
        fact = self.current
        self.evidence.explain(fact) if fact else self.evidence.display()
        for button in self._buttons:
            button.setEnabled(fact is not None and fact.origin is not Origin.WORDING)
