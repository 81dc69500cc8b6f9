"""The facts that wait for a verdict, and a line to teach a new one."""

from PySide6.QtWidgets import QWidget

from askwell.knowledge import Fact
from askwell_desktop.knowledge.facts import FactsView
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, Text, add_action, column, row, text_box
from askwell_desktop.widgets.chooser import Choice, Chooser

_EVERY_RELATION = "Every relation"


class ProposalsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.knowledge = session, session.project.knowledge
        self.relation: str | None = None
        self._filter = Button(_EVERY_RELATION, self._choose_relation, "quiet", icon="options", tip="Ctrl+R")
        columns = {"Head": lambda f: f.head, "Relation": lambda f: f.relation, "Tail": lambda f: f.tail}
        self.facts = FactsView(session, columns, self._filter)
        self.parts = [text_box(name, name) for name in ("Head", "Relation", "Tail")]
        teach = row(Text("Teach a fact", "muted"), *self.parts, Button("Add", self.add, icon="add"))
        self.setLayout(column(self.facts, teach, grow=self.facts))
        self.setFocusProxy(self.facts)
        add_action(self, "Show one relation's proposals", "Ctrl+R", self._filter.click)
        for part in self.parts:
            part.returnPressed.connect(self.add)

    def refresh(self) -> None:
        relation, browse, kept = self.relation, self.knowledge.browse, self._kept()
        self.session.run(
            lambda _: (browse.proposals(relation), {fact: browse.with_verdict(fact) for fact in kept}),
            lambda found: self._show(*found),
            key="proposals",
        )

    def add(self) -> None:
        head, relation, tail = (part.text() for part in self.parts)

        def added() -> None:
            self.session.notified.emit("Added. Askwell looks for more like it.")
            for part in self.parts[::2]:
                part.clear()
            self.parts[0].setFocus()

        self.session.mining.edit(lambda: self.knowledge.curate.judge(head, relation, tail, True), added)

    def _kept(self) -> list[Fact]:
        """The rows down to the chosen one stay in place, so that retraining moves nothing under a person's keys."""
        rows = list(self.facts.model.rows[: self.facts.table.currentIndex().row() + 1])
        return rows if any(fact.verdict is not None for fact in rows) else []

    def _show(self, facts: list[Fact], reread: dict[Fact, Fact]) -> None:
        kept = [reread.get(fact, fact) for fact in self._kept()]
        ids = {fact.ids for fact in kept}
        self.facts.show_facts(kept + [fact for fact in facts if fact.ids not in ids])
        if not self.facts.model.rows:
            self.facts.evidence.display("", "No facts wait for a verdict.")

    def _choose_relation(self) -> None:
        def chosen(relation: str) -> None:
            self.relation = relation or None
            self._filter.setText(relation[:28] or _EVERY_RELATION)
            self.facts.show_facts([])
            self.refresh()

        def offer(names: list[str]) -> None:
            Chooser(self._filter, "Relation", [Choice("", _EVERY_RELATION), *(Choice(n, n) for n in names)], chosen)

        self.session.run(lambda _: self.knowledge.browse.relation_names(), offer, key="relations")
