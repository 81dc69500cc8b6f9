"""The two menus beside the search box: saved searches, and options."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QInputDialog, QMenu

from askwell.errors import AskwellError
from askwell.progress import Progress
from askwell.search import RUN_LIMIT, Feedback, SearchRequest, read_experiment, read_weights
from askwell.wording import counted
from askwell_desktop import preferences
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import Button, add_action, caption

FEEDBACK_CHOICES = {"where they help": None, "always": Feedback(), "never": Feedback(documents=0)}


class _MenuButton(Button):
    chosen = Signal(SearchRequest)
    """Carries the search to run next."""

    def __init__(self, session: Session, request: Callable[[], SearchRequest], icon: str, tip: str) -> None:
        """`request` gives the search as it stands."""
        super().__init__("", self._pop_up, "quiet", icon=icon, tip=tip)
        self.session, self._request = session, request

    def _pop_up(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _fill(self, menu: QMenu) -> None:
        raise NotImplementedError

    def _ask(self, title: str, advice: str, text: str, given: Callable[[str], object]) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.setLabelText(advice)
        dialog.setTextValue(text)
        dialog.textValueSelected.connect(lambda text: given(text.strip()))
        dialog.open()


class SavedMenu(_MenuButton):
    def __init__(self, session: Session, request: Callable[[], SearchRequest]) -> None:
        super().__init__(session, request, "history", "Saved searches")
        self._saved: dict[str, SearchRequest] = {}
        add_action(self, "Save this search", "Ctrl+S", self._ask_name)
        session.labels_changed.connect(self.reload)

    def reload(self) -> None:
        def loaded(saved: dict[str, SearchRequest]) -> None:
            self._saved = saved

        self.session.run(lambda _: self.session.project.saved_searches.all(), loaded, key="saved searches")

    def _fill(self, menu: QMenu) -> None:
        menu.addAction("Save this search…", self._ask_name).setEnabled(bool(self._request().query.strip()))
        forgetting = menu.addMenu("Forget")
        forgetting.setEnabled(bool(self._saved))
        menu.addSeparator()
        for name, request in self._saved.items():
            menu.addAction(caption(name), partial(self.chosen.emit, request))
            forget = partial(self.session.project.saved_searches.forget, name)
            forgetting.addAction(caption(name), partial(self._edit, forget, f"Forgot {name}"))

    def _ask_name(self) -> None:
        def save(name: str) -> None:
            self._edit(partial(self.session.project.saved_searches.save, name, request), f"Saved as {name}")

        if (request := self._request()).query.strip():
            self._ask("Save this search", "Name", request.query[:60], save)

    def _edit(self, change: Callable[[], None], message: str) -> None:
        self.session.edit(change, lambda _: self.session.notified.emit(message))


class OptionsMenu(_MenuButton):
    projects_changed = Signal()

    def __init__(self, session: Session, request: Callable[[], SearchRequest]) -> None:
        super().__init__(session, request, "options", "Ranking options, other projects and runs")
        self.others: tuple[Path, ...] = ()
        """The projects that are searched along with this one."""

    def toggle_project(self, path: Path) -> None:
        self.others = tuple(sorted({*self.others} ^ {path}))
        self.projects_changed.emit()

    def write_run(self, queries: Path, run: Path) -> None:
        """Run a file of topics or parameters with the page's options."""
        base, others = replace(self._request(), limit=RUN_LIMIT, typing=False), self.others
        failures: dict[str, str] = {}
        full_paths = preferences.exports_full_paths()

        def write(progress: Progress) -> int:
            experiment, searcher = read_experiment(queries, base), self.session.project.searcher_with(others)
            outcomes = experiment.results(searcher.run, progress, failures)
            self.session.project.export_run(outcomes, experiment.name, run, full_paths=full_paths)
            return len(experiment.requests) - len(failures)

        def written(count: int) -> None:
            self.session.notified.emit(f"Wrote {counted(count, 'topic')} to {run.name}")
            if failures:
                self.session.warned.emit(f"The run lacks topic {', '.join(failures)}. {next(iter(failures.values()))}")

        self.session.run(write, written, title="Writing the run")

    def _fill(self, menu: QMenu) -> None:
        def switch(title: str, is_on: bool, flip: Callable[[], object]) -> None:
            action = menu.addAction(caption(title), flip)
            action.setCheckable(True)
            action.setChecked(is_on)

        now = self._request()
        current = "where they help" if now.feedback is None else "always" if now.feedback.documents else "never"
        for title, feedback in FEEDBACK_CHOICES.items():
            choose = partial(self.chosen.emit, replace(now, feedback=feedback))
            switch(f"Add words from the top results: {title}", title == current, choose)
        menu.addSeparator()
        switch(
            "Search by meaning too",
            not now.words_only,
            partial(self.chosen.emit, replace(now, words_only=not now.words_only)),
        )
        flip = partial(self.chosen.emit, replace(now, dependence=not now.dependence))
        switch("Term dependence in Indri queries", now.dependence, flip)
        switch("Smoothing rules…", now.rule is not None, self._ask_rule)
        switch("Weights for ranking sections…", bool(now.weights), self._ask_weights)
        menu.addSeparator()
        for path in self.others:
            switch(path.name, True, partial(self.toggle_project, path))
        menu.addAction("Also search another project…", self._ask_project)
        menu.addAction("Run TREC topics or Indri parameters…", self._ask_run)

    def _ask_rule(self) -> None:
        now = self._request()
        advice = "Such as method:jm,lambda:0.2. With a rule, every query is read as Indri's."
        self._ask(
            "Smoothing rules", advice, now.rule or "", lambda rule: self.chosen.emit(replace(now, rule=rule or None))
        )

    def _ask_weights(self) -> None:
        def weigh(text: str) -> None:
            try:
                self.chosen.emit(replace(now, weights=read_weights(text)))
            except AskwellError as error:
                self.session.warned.emit(str(error))

        now = self._request()
        advice = "For own, children, parent, document, collection or a field, such as parent=0.2 heading=5."
        self._ask("Weights", advice, " ".join(f"{part}={weight:g}" for part, weight in now.weights.items()), weigh)

    def _ask_project(self) -> None:
        if path := dialogs.file_to_open(self, "Also search", dialogs.PROJECT_FILES):
            self.toggle_project(path)

    def _ask_run(self) -> None:
        queries = dialogs.file_to_open(self, "TREC topics or Indri parameters")
        if queries and (run := dialogs.file_to_save(self, "Write the run", f"{queries.stem}.run")):
            self.write_run(queries, run)
