"""A button for choosing the folders, files and documents to look in."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import Signal
from shiboken6 import isValid

from askwell.documents import Summary
from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, tooltip
from askwell_desktop.widgets.chooser import Choice, Chooser

NAME_CHARACTERS = 28


class PlacesButton(Button):
    changed = Signal()

    def __init__(self, session: Session, within: tuple[str, ...] = (), tip: str = "") -> None:
        super().__init__(role="quiet", icon="folder")
        self.session, self.within, self._tip = session, within, tip
        self.clicked.connect(self.choose)
        self._name_them()

    def choose(self) -> None:
        def offer(choices: list[Choice]) -> None:
            if isValid(self):
                Chooser(self, "Add or take out a folder or a document", choices, self.toggle_place)

        chosen = self.within
        self.session.run(lambda _: _places(self.session.project.documents(), chosen), offer, key="scope")

    def toggle_place(self, place: str) -> None:
        """The empty name stands for all the documents."""
        others = tuple(one for one in self.within if one != place)
        self.within = others if place in self.within else (*others, place) if place else ()
        self._name_them()
        self.changed.emit()

    def _name_them(self) -> None:
        within = self.within
        names = PurePath(within[0]).name[:NAME_CHARACTERS] if len(within) == 1 else counted(len(within), "place")
        self.setText(f"Only in {names}" if within else "In all documents")
        self.setToolTip(tooltip("\n".join(within) or self._tip))


def _places(documents: Sequence[Summary], chosen: Sequence[str]) -> list[Choice]:
    """What is chosen, then the folders and files that hold several documents but not all, then each document."""
    holders: Counter[str] = Counter()
    for path, count in Counter(one.path for one in documents if one.path).items():
        holders.update({str(folder): count for folder in PurePath(path).parents} | ({path: count} if count > 1 else {}))
    # A folder with no more in it than the one below is the same choice over again.
    same = {
        str(PurePath(path).parent) for path, count in holders.items() if holders[str(PurePath(path).parent)] == count
    }
    places = {
        path: (PurePath(path).name, f"{counted(count, 'document')} in {path}")
        for path, count in sorted(holders.items())
        if count < len(documents) and path not in same
    }
    places |= {one.name: (one.title or PurePath(one.name).name, one.name) for one in documents}
    return [
        Choice("", "All documents", counted(len(documents), "document"), "" if chosen else "✓ chosen"),
        *(Choice(place, *places.get(place, (place, "No longer in the project")), "✓ chosen") for place in chosen),
        *(Choice(place, *names) for place, names in places.items() if place not in chosen),
    ]
