"""How the models have improved, and their versions."""

from collections.abc import Callable

from askwell.labels import ENOUGH_TO_TELL, Point, Version, export_models, figure, import_models
from askwell.wording import counted
from askwell_desktop.models.curve import Curve
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import STRETCH, Button, EmptyState, Panel, Text, column, row
from askwell_desktop.widgets.forms import Tab, ValueList, local_time

MODEL_FILES = "Askwell models (*.npz)"


class LearningTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.models_changed)
        self.models = self.project.models
        self.curve, self._basis = Curve(), Text(role="small", wrap=True)
        self._no_curve = EmptyState(
            "No learning curve yet",
            "Add 100 questions or more on the Label page. A random tenth is set aside, and the models are scored on "
            "those as you label them.",
        )
        headings = ["Version", "Trained", "Labels", "Judged answers", "Type accuracy", "Span accuracy", "Note"]
        self.versions = ValueList("Versions", headings)
        self._restore = Button("Restore this version", self.restore, icon="undo")
        card = Panel(column(self._basis, self.curve, self._no_curve, margins=14, grow=self.curve), "card")
        buttons = Button("Import models…", self.import_models), Button("Export models…", self.export_models)
        tools = row(self._restore, Button("Retrain now", session.retrain), STRETCH, *buttons)
        layout = column(card, self.versions, tools, spacing=10, margins=(0, 12, 0, 0), grow=card)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.versions)
        self.versions.itemSelectionChanged.connect(
            lambda: self._restore.setEnabled(bool(self.versions.selectedItems()))
        )
        self.versions.activated.connect(self.restore)

    def refresh(self) -> None:
        models, labels = self.models, self.project.labels
        self.session.run(
            lambda progress: (
                models.versions.all(),
                models.versions.in_use,
                models.curve(progress),
                len(labels.labelled("check")),
            ),
            self._show,
            key="curve",
            title="Scoring the versions",
        )

    def restore(self) -> None:
        for version in self.versions.selected():
            told = f"Version {version.id} is in use until new labels train another."
            self._change(lambda id=version.id: self.models.versions.restore(id), told)  # type: ignore[misc]

    def import_models(self) -> None:
        if path := dialogs.file_to_open(self, "Import models from another project", MODEL_FILES):
            self._change(
                lambda: import_models(self.models, path),
                "Your labels now train on top of those models.",
                types=True,
            )

    def export_models(self) -> None:
        if path := dialogs.file_to_save(self, "Export the models in use", "models.npz", MODEL_FILES):
            told = self.session.notified.emit
            self.session.run(lambda _: export_models(self.models, path), lambda _: told(f"Wrote {path}."))

    def _change(self, change: Callable[[], object], told: str, *, types: bool = False) -> None:
        def changed(_: object) -> None:
            self.session.notified.emit(told)
            self.session.models_changed.emit()
            if types:
                self.session.labels_changed.emit()

        self.session.run(lambda _: change(), changed, lane="train")

    def _show(self, found: tuple[list[Version], int, list[Point], int]) -> None:
        versions, in_use, points, checked = found
        scores = {point.version: (point.type_accuracy, point.span_accuracy) for point in points}
        self.curve.show_points(points, in_use)
        for part in (self.curve, self._basis):
            part.setVisible(bool(points))
        self._no_curve.setVisible(not points)
        rough = f" With fewer than {ENOUGH_TO_TELL} the curve is rough, and no version is held back." * (
            checked < ENOUGH_TO_TELL
        )
        self._basis.setText(
            f"Accuracy on the {counted(checked, 'label')} set aside at random; the ring is the version in use.{rough}"
        )
        self.versions.fill(
            (
                version,
                [
                    f"{version.id}{'  ✓ in use' * (version.id == in_use)}",
                    local_time(version.at),
                    f"{version.labels:,}",
                    f"{version.verdicts:,}",
                    *map(figure, scores.get(version.id, (None, None))),
                    version.note,
                ],
            )
            for version in reversed(versions)
        )
        self._restore.setEnabled(False)
