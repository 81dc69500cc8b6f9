"""Entities, their facts with evidence, proposed facts to judge, and searches of the graph."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabBar, QWidget

from askwell.knowledge import Fact, GraphCounts
from askwell.wording import counted
from askwell_desktop.knowledge.entities import EntitiesView
from askwell_desktop.knowledge.explore import ExploreView
from askwell_desktop.knowledge.proposals import ProposalsView
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import (
    PAGE_MARGINS,
    Button,
    ElidedLabel,
    EmptyState,
    Panel,
    Text,
    add_action,
    column,
    configured,
    row,
    stack,
)
from askwell_desktop.widgets.chooser import Choice, Chooser

_FORMATS = {
    ".jsonl": ("JSON Lines", "A fact a line, for scripts"),
    ".csv": ("CSV", "For spreadsheets"),
    ".graphml": ("GraphML", "For Gephi, yEd, Cytoscape and NetworkX"),
    ".ttl": ("Turtle", "RDF, for triple stores"),
}


class KnowledgePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.knowledge = session, session.project.knowledge
        self.entities, self.proposals, self.explore = (
            EntitiesView(session),
            ProposalsView(session),
            ExploreView(session),
        )
        self.views = self.entities, self.proposals, self.explore
        self.tabs = configured(QTabBar(), accessibleName="Part of the graph", expanding=False)
        for title in ("Entities", "Proposed facts", "Explore"):
            self.tabs.addTab(title)
        self.summary = ElidedLabel(role="muted")
        self._mine = Button(
            "Mine now", session.mining.start, "quiet", icon="history", tip="Bring the graph up to date (F5)"
        )
        self._export = Button("Export", self._choose_format, icon="export", tip="Ctrl+E")
        self._forget = Button(
            "", self._choose_file_to_forget, "quiet", icon="remove", tip="Take out an imported file's facts"
        )
        bring_in = Button("Import facts", self._choose_file, icon="import", tip="Head, relation and tail (Ctrl+I)")
        self._shown = stack(*self.views)
        self._empty = EmptyState()
        self._views = stack(self._empty, Panel(column(self.tabs, self._shown, spacing=10, grow=self._shown)))
        heading = row(
            Text("Knowledge", "title"),
            self.summary,
            self._mine,
            self._forget,
            bring_in,
            self._export,
            spacing=10,
            grow=self.summary,
        )
        self.setLayout(column(heading, self._views, spacing=6, margins=PAGE_MARGINS, grow=self._views))
        self.setFocusProxy(self.entities)

        add_action(self, "Import facts", "Ctrl+I", bring_in.click)
        add_action(self, "Export the facts", "Ctrl+E", self._export.click)
        add_action(self, "Mine now", "F5", session.mining.start)
        add_action(self, "Find an entity", "Ctrl+F", lambda: self.show_view(self.entities))
        add_action(self, "Judge proposed facts", "Ctrl+J", lambda: self.show_view(self.proposals))
        add_action(self, "Explore the graph", "Ctrl+G", lambda: self.show_view(self.explore))
        self.tabs.currentChanged.connect(self._switch)
        self.proposals.facts.opened.connect(self._open_head)
        session.mining.mined.connect(self.refresh)
        session.documents_changed.connect(self.refresh)
        session.rewritten.connect(self.refresh)
        session.jobs.changed.connect(self._follow_mining)
        self._is_mining = self._is_behind = False
        self._mine.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            self.session.run(
                lambda _: (self.knowledge.browse.counts(), self.knowledge.is_mined), self._show, key="graph"
            )
            self.views[self.tabs.currentIndex()].refresh()

    def show_view(self, view: EntitiesView | ProposalsView | ExploreView) -> None:
        self.tabs.setCurrentIndex(self.views.index(view))
        view.setFocus()

    def import_facts(self, path: Path) -> None:
        def imported(report: object) -> None:
            self.session.notified.emit(str(report))
            self.refresh()
            self.session.mining.start()

        self.session.run(
            lambda progress: self.knowledge.import_facts(path, progress),
            imported,
            title="Importing facts",
            lane="facts",
        )

    def export_facts(self, path: Path) -> None:
        self.session.run(
            lambda progress: self.knowledge.export_facts(path, progress=progress),
            lambda count: self.session.notified.emit(f"Wrote {counted(count, 'fact')} to {path.name}"),
            title="Exporting facts",
            lane="facts",
        )

    def _show(self, found: tuple[GraphCounts, bool]) -> None:
        counts, is_mined = found
        self._is_behind = not is_mined
        sizes = {
            "imported": counts.imported,
            "mined": counts.mined,
            "inferred": counts.inferred,
            "judged": counts.judged,
        }
        facts = ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size)
        self.summary.setText(
            f"{counts.entities:,} {'entity' if counts.entities == 1 else 'entities'} · facts: {facts}" if facts else ""
        )
        has_graph = bool(counts.entities or facts)
        if counts.unmined:
            self._empty.say(
                "The documents are not mined yet", "Their people, places and facts appear here once they are."
            )
        else:
            self._empty.say("No entities yet", "Add documents, or import a table of head, relation and tail.")
        self._views.setCurrentIndex(has_graph)
        self._export.setEnabled(has_graph)
        self._forget.setVisible(bool(counts.imported))
        self._mine.setVisible(self._is_behind and not self._is_mining)

    def _follow_mining(self) -> None:
        was, self._is_mining = self._is_mining, self.session.mining.is_running
        if was != self._is_mining:
            self._mine.setVisible(was)

    def _switch(self, place: int) -> None:
        self._shown.setCurrentIndex(place)
        self.views[place].refresh()

    def _open_head(self, fact: Fact) -> None:
        self.show_view(self.entities)
        self.session.jobs.cancel("entities")
        self.entities.open(fact.head)

    def _choose_file(self) -> None:
        if path := dialogs.file_to_open(self, "Import facts", "Tables (*.csv *.tsv *.txt *.jsonl *.gz);;All files (*)"):
            self.import_facts(path)

    def _choose_file_to_forget(self) -> None:
        def confirm(file: str) -> None:
            forget = partial(self.session.mining.edit, partial(self.knowledge.curate.forget, file), self.refresh)
            dialogs.confirm(self, f"Take out the facts from {file}?", "Your verdicts are kept.", "Take out", forget)

        def offer(files: dict[str, int]) -> None:
            choices = [Choice(file, Path(file).name, file, counted(facts, "fact")) for file, facts in files.items()]
            Chooser(self._forget, "Imported file", choices, confirm)

        self.session.run(lambda _: self.knowledge.browse.files(), offer)

    def _choose_format(self) -> None:
        def chosen(suffix: str) -> None:
            if path := dialogs.file_to_save(
                self, "Export facts", f"facts{suffix}", f"{_FORMATS[suffix][0]} (*{suffix})"
            ):
                self.export_facts(path)

        Chooser(self._export, "Format", [Choice(suffix, *about) for suffix, about in _FORMATS.items()], chosen)
