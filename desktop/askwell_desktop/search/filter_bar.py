"""What to rank, and which documents to keep to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from askwell.documents import suffix_of
from askwell.search import ANNOTATION_FIELDS, STRUCTURE, Searcher, SearchRequest
from askwell_desktop.widgets.basics import row

MOST_CHOICES = 40
RANKED = {
    "Documents": ("", ""),
    "Sections": ("section", ""),
    "Pages": ("page", ""),
    "Paragraphs": ("paragraph", ""),
    "Sentences": ("sentence", ""),
    "People": ("", "person"),
    "Organizations": ("", "organization"),
    "Places": ("", "place"),
}
"""Each a request's `best` and `entities`."""


@dataclass(frozen=True)
class FilterOptions:
    """What a collection offers to choose from."""

    fields: list[str]
    folders: list[str]
    file_types: list[str]
    has_documents: bool = True

    @classmethod
    def of(cls, searcher: Searcher) -> "FilterOptions":
        paths = [Path(path) for path in searcher.paths()]
        folders = Counter(str(folder) for path in paths for folder in path.parents)
        narrowing = [folder for folder, count in folders.most_common() if count < len(paths)][:MOST_CHOICES]
        file_types = {suffix_of(path)[1:] for path in paths} - {""}
        return cls(searcher.fields(), sorted(narrowing), sorted(file_types), bool(paths))


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ranked, self.folder, self.file_type = QComboBox(), QComboBox(), QComboBox()
        self.since, self.until = QLineEdit(placeholderText="From date"), QLineEdit(placeholderText="To date")
        self.mentioning = QLineEdit(placeholderText="Naming a person, organization or place")
        for box, name in [(self.ranked, "What to rank"), (self.folder, "Folder"), (self.file_type, "File type")]:
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(14 if box is self.folder else 9)
            box.activated.connect(self.changed)
        for line in (self.since, self.until, self.mentioning):
            line.setAccessibleName(line.placeholderText())
            line.editingFinished.connect(self.changed)
        for line in (self.since, self.until):
            line.setToolTip("2024, 2024-03 or 2024-03-31")
            line.setMaximumWidth(line.fontMetrics().horizontalAdvance("0") * 14)
        self.setLayout(
            row(self.ranked, self.folder, self.file_type, self.since, self.until, self.mentioning, grow=self.mentioning)
        )
        self.offer(FilterOptions(list(ANNOTATION_FIELDS), [], []))

    def offer(self, choices: FilterOptions) -> None:
        before = self.applied(SearchRequest(""))
        ranked = {name: pair for name, pair in RANKED.items() if "".join(pair) in ("", *choices.fields)}
        own = [field for field in choices.fields if field not in STRUCTURE | ANNOTATION_FIELDS][:MOST_CHOICES]
        _fill(self.ranked, [*ranked.items(), *((f"Values of {field}", ("", field)) for field in own)])
        shortened = ((str(Path(*Path(folder).parts[-2:])), (folder,)) for folder in choices.folders)
        _fill(self.folder, [("Any folder", ()), *shortened])
        _fill(self.file_type, [("Any file type", ("",)), *((kind.upper(), (kind,)) for kind in choices.file_types)])
        self._choose_from(before)

    def applied(self, request: SearchRequest) -> SearchRequest:
        best, entities = self.ranked.currentData() or ("", "")
        return replace(
            request,
            best=best,
            entities=entities,
            within=tuple(self.folder.currentData() or ()),
            file_type="".join(self.file_type.currentData() or ()),
            since=self.since.text(),
            until=self.until.text(),
            mentioning=self.mentioning.text(),
        )

    def show_request(self, request: SearchRequest) -> None:
        self._choose_from(request)
        self.since.setText(request.since)
        self.until.setText(request.until)
        self.mentioning.setText(request.mentioning)

    def _choose_from(self, request: SearchRequest) -> None:
        _choose(self.ranked, (request.best, request.entities))
        _choose(self.folder, request.within)
        _choose(self.file_type, (request.file_type,))


def _fill(box: QComboBox, choices: Iterable[tuple[str, tuple[str, ...]]]) -> None:
    box.clear()
    for label, values in choices:
        box.addItem(label, list(values))


def _choose(box: QComboBox, values: tuple[str, ...]) -> None:
    """A saved search may hold a choice that the list lacks."""
    offered = [tuple(box.itemData(place)) for place in range(box.count())]
    if values not in offered:
        box.addItem(", ".join(filter(None, values)), list(values))
    box.setCurrentIndex([*offered, values].index(values))
