"""The three searches of the graph: connections, patterns and implied descriptions."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from askwell.knowledge import Fact, Knowledge, Quotation, is_pattern
from askwell.wording import one_line
from askwell_desktop.knowledge.evidence import EvidenceView
from askwell_desktop.knowledge.facts import side_by_side, single_rows
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import EmptyState, Panel, clear, column, configured, row, stack, text_box
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.rows import RowsModel


@dataclass(frozen=True)
class _Result:
    cells: tuple[str, ...]
    chain: Sequence[Fact | str]
    quotations: Sequence[Quotation] = ()


Found = tuple[tuple[str, ...], list[_Result]]


def _outline(facts: Sequence[Fact]) -> str:
    """A lone fact in full; of a longer chain, the entities that it passes through."""
    if len(facts) == 1:
        return str(facts[0])
    ends = Counter(name for fact in facts for name in (fact.head, fact.tail))
    return "through " + ", ".join(name for name, count in ends.items() if count > 1)


def _connections(knowledge: Knowledge, query: str) -> Found:
    trees = knowledge.connect(query, 10)
    return ("Connection", "Facts"), [_Result((_outline(t.facts), str(len(t.facts))), t.facts) for t in trees]


def _rows(knowledge: Knowledge, query: str) -> Found:
    table, results = knowledge.match(query, 500), []
    for found in table.rows:
        mark = " inferred" * any(fact.standing == "inferred" for fact in found.facts)
        results.append(_Result((*found.values, percent(found.confidence) + mark), found.facts))
    return (*table.variables, "Confidence"), results


def _sentences(knowledge: Knowledge, query: str) -> Found:
    matches = knowledge.entailed(query, 50)
    return ("Sentence", "Fit"), [
        _Result((one_line(m.quotation.text), percent(m.score)), m.chain, [m.quotation]) for m in matches
    ]


_SEARCHES: dict[str, tuple[Callable[[Knowledge, str], Found], str, str]] = {
    "Connections": (
        _connections,
        "How are Tesla and Morgan related?",
        "The shortest chains of facts between some names.",
    ),
    "Pattern": (
        _rows,
        "?x is-a physicist; ?x born-in ?y; ?y located-in Poland",
        "A table of the entities that can stand for the words with a question mark.",
    ),
    "Description": (
        _sentences,
        "painkiller that does not upset the stomach",
        "Sentences that imply a description, even in other words, and never its opposite.",
    ),
}


class ExploreView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.knowledge = session, session.project.knowledge
        self.kind = configured(QComboBox(), accessibleName="Kind of search")
        self.query = text_box("Search the graph")
        self.kind.addItems(list(_SEARCHES))
        self.evidence, self._empty, self._holder = EvidenceView(session), EmptyState(), column()
        self.results: list[_Result] = []
        self._views = stack(self._empty, side_by_side(Panel(self._holder), self.evidence, (620, 380)))
        self.setLayout(column(row(self.kind, self.query, grow=self.query), self._views, grow=self._views))
        self.setFocusProxy(self.query)
        self.kind.currentTextChanged.connect(self._introduce)
        self.query.returnPressed.connect(self.refresh)
        self._introduce()

    def refresh(self) -> None:
        if query := self.query.text().strip():
            if is_pattern(query):
                self.kind.setCurrentText("Pattern")
            search = _SEARCHES[self.kind.currentText()][0]
            self.session.run(
                lambda _: search(self.knowledge, query),
                self._show,
                key="exploring",
                failed=lambda error: self._say(str(error)),
            )

    def _introduce(self) -> None:
        _, example, purpose = _SEARCHES[self.kind.currentText()]
        self.query.setPlaceholderText(example)
        self._say(f"{purpose}\nFor example: {example}")

    def _say(self, advice: str) -> None:
        self._empty.say("", advice)
        self._views.setCurrentIndex(0)

    def _show(self, found: Found) -> None:
        titles, self.results = found
        if not self.results:
            self._say("Nothing in the graph fits that.")
            return
        model: RowsModel[_Result] = RowsModel({title: partial(_cell, place) for place, title in enumerate(titles)})
        model.show(self.results)
        table = single_rows(model, "Results", len(titles) - 1)
        model.setParent(table)
        clear(self._holder)
        self._holder.addWidget(table)
        table.selectionModel().currentRowChanged.connect(lambda index: self._explain(self.results[index.row()]))
        table.selectRow(0)
        self._views.setCurrentIndex(1)

    def _explain(self, result: _Result) -> None:
        def quotations(_: object) -> list[Quotation]:
            facts = (link for link in result.chain if isinstance(link, Fact))
            return [
                *result.quotations,
                *(one for f in facts for one in self.knowledge.browse.support(f).quotations[:1]),
            ]

        chains = [result.chain] if result.chain else []
        self.session.run(quotations, lambda found: self.evidence.display("", "", chains, found), key="explaining")


def _cell(place: int, result: _Result) -> str:
    return result.cells[place]
