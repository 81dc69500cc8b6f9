"""Find an entity; see its names, types, neighbours, facts and mentions; merge, split and label it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QSplitter, QTabBar, QWidget

from askwell.errors import AskwellError
from askwell.knowledge import Entity, EntitySummary, Fact
from askwell.wording import counted
from askwell_desktop.knowledge.evidence import EvidenceView
from askwell_desktop.knowledge.facts import FactsView, side_by_side, single_rows
from askwell_desktop.knowledge.neighbourhood import Neighbourhood
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import (
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    add_action,
    column,
    configured,
    row,
    stack,
    text_box,
)
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.rows import RowsModel

_MOST_CHOICES = 20_000


class EntitiesView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.knowledge = session, session.project.knowledge
        self.entity: Entity | None = None
        self._trail: list[str] = []
        self.filter = text_box("Find an entity", "Find by name or type", clearable=True)
        self.model: RowsModel[EntitySummary] = RowsModel(
            {"Entity": lambda e: e.name, "Seen": lambda e: f"{e.mentions:,}"}
        )
        self.list = single_rows(self.model, "Entities", 1, 5)
        self.graph, self.mentions = Neighbourhood(), EvidenceView(session)
        self.facts = FactsView(session, {"Relation": self._relation, "Entity": self._other_end})
        self.name, self.about = ElidedLabel(role="large"), ElidedLabel(role="muted")
        self._tabs = configured(QTabBar(), accessibleName="Facts or mentions", expanding=False)
        for title in ("Facts", "Mentions"):
            self._tabs.addTab(title)
        self._back = Button("", self.go_back, "quiet", icon="left", tip="Back (Alt+Left)")
        self._merge = Button("Merge", self._choose_merge, "quiet", tip="Merge it into another entity (Ctrl+B)")
        self._split = Button("Split", self._choose_split, "quiet", tip="Make one of its names an entity (Ctrl+Shift+B)")
        label = Button("Type", self._ask_type, "quiet", icon="label", tip="Give it a type, which spreads (Ctrl+T)")

        names = column(self.name, self.about, spacing=0)
        heading = row(self._back, names, label, self._merge, self._split, spacing=4, grow=names)
        lower = stack(self.facts, self.mentions)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.graph)
        halves.addWidget(Panel(column(self._tabs, lower, spacing=6, grow=lower)))
        halves.setSizes([220, 300])
        self._detail = stack(
            EmptyState("", "No entity has that name or type."), Panel(column(heading, halves, grow=halves))
        )
        self.setLayout(column(side_by_side(Panel(column(self.filter, self.list)), self._detail, (245, 820))))
        self.setFocusProxy(self.filter)

        add_action(self, "Go back to the last entity", "Alt+Left", self._back.click)
        add_action(self, "Merge the entity into another", "Ctrl+B", self._merge.click)
        add_action(self, "Split a name off the entity", "Ctrl+Shift+B", self._split.click)
        add_action(self, "Give the entity a type", "Ctrl+T", label.click)
        self.filter.textChanged.connect(lambda: self._find(follow=True))
        self.filter.returnPressed.connect(self.list.setFocus)
        self.list.selectionModel().currentRowChanged.connect(lambda index: self.open(self.model.rows[index.row()].name))
        self.graph.walked.connect(self.open)
        self.facts.opened.connect(lambda fact: self.open(self._other_end(fact)))
        self._tabs.currentChanged.connect(lower.setCurrentIndex)

    def refresh(self) -> None:
        self._find(follow=self.entity is None)
        if self.entity:
            self.open(self.entity.name)

    def open(self, name: str) -> None:
        self.session.run(lambda _: self.knowledge.browse.entity(name), self._show, key="entity", failed=self._gone)

    def go_back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self.open(self._trail[-1])

    def _find(self, *, follow: bool) -> None:
        def found(entities: list[EntitySummary]) -> None:
            self.model.show(entities)
            if follow:
                self.list.selectRow(0) if entities else self._detail.setCurrentIndex(0)

        words = self.filter.text()
        self.session.run(lambda _: self.knowledge.browse.entities(words), found, key="entities")

    def _show(self, entity: Entity) -> None:
        self.entity = entity
        if self._trail[-1:] != [entity.name]:
            self._trail.append(entity.name)
        types = [
            name + {"labelled": " (yours)", "spread": " (guessed)"}.get(source, "") for name, _, source in entity.types
        ]
        aliases = f"also {', '.join(entity.aliases)}" if entity.aliases else ""
        self.name.setText(entity.name)
        self.about.setText(" · ".join(filter(None, [", ".join(types[:4]) or entity.kind, aliases])))
        self._tabs.setTabText(0, counted(len(entity.facts), "fact"))
        self._tabs.setTabText(1, counted(entity.mentions, "mention"))
        self._back.setEnabled(len(self._trail) > 1)
        self._split.setEnabled(bool(entity.aliases))
        self.graph.show_entity(entity)
        self.facts.show_facts(entity.facts)
        some = f"A sample of {len(entity.quotations)}." if len(entity.quotations) < entity.mentions else ""
        self.mentions.display("", some if entity.mentions else "No document mentions it.", (), entity.quotations)
        self._detail.setCurrentIndex(1)

    def _gone(self, error: AskwellError) -> None:
        self.entity = None
        self._find(follow=True)

    def _relation(self, fact: Fact) -> str:
        return f"{fact.relation} →" if self.entity and fact.ids[0] == self.entity.id else f"← {fact.relation}"

    def _other_end(self, fact: Fact) -> str:
        return fact.tail if self.entity and fact.ids[0] == self.entity.id else fact.head

    def _change(self, change: Callable[[str], object]) -> None:
        if entity := self.entity:
            self.session.mining.edit(lambda: change(entity.name), self.refresh)

    def _choose_merge(self) -> None:
        def offer(entities: list[EntitySummary]) -> None:
            choices = [
                Choice(e.name, e.name, e.kind, f"{e.mentions:,}")
                for e in entities
                if self.entity and e.id != self.entity.id
            ]
            Chooser(
                self._merge,
                "It is the same as…",
                choices,
                lambda into: self._change(lambda name: self.knowledge.curate.merge(name, into)),
            )

        self.session.run(lambda _: self.knowledge.browse.entities(limit=_MOST_CHOICES), offer, key="merging")

    def _choose_split(self) -> None:
        choices = [Choice(alias, alias, "is something else") for alias in (self.entity.aliases if self.entity else ())]
        Chooser(
            self._split, "Split off…", choices, lambda alias: self._change(lambda _: self.knowledge.curate.split(alias))
        )

    def _ask_type(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Askwell")
        dialog.setLabelText("Its type, such as “physicist”. Entities like it will get the type too.")
        types = self.entity.types if self.entity else ()
        dialog.setTextValue(next((name for name, _, source in types if source == "labelled"), ""))
        dialog.textValueSelected.connect(
            lambda type: self._change(lambda name: self.knowledge.curate.label(name, type))
        )
        dialog.open()
