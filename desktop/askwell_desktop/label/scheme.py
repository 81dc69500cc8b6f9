"""The answer types, and changing them."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from askwell.labels import SchemeType, export_scheme, import_scheme
from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.basics import STRETCH, Button, Text, column, row
from askwell_desktop.widgets.forms import Form, Tab, ValueList, line, menu_button

SCHEME_FILES = "Askwell schemes (*.json)"
SENSE_ADVICE = (
    "A type is predicted after its first few labels, and sooner with an example. "
    "A WordNet sense, or judged answers, teach Askwell what its answers look like."
)


class SchemeTab(Tab):
    split_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.labels_changed)
        self.scheme = self.project.labels.scheme
        self.rows = ValueList("Answer types", ["Code", "Name", "Labels", "Definition", "Example"], wide=3)
        self.rows.setSelectionMode(ValueList.SelectionMode.ExtendedSelection)
        self._count = Text(role="muted")
        self._for_one = [Button("Edit…", self.edit), Button("Split…", self.split)]
        self._merge, self._remove = Button("Merge…", self.merge), Button("Remove", self.remove)
        whole = {"Import…": self.import_scheme, "Export…": self.export_scheme, "Start from an empty one…": self.empty}
        tools = [Button("New type…", self.add, icon="add"), *self._for_one, self._merge, self._remove]
        self.setLayout(
            column(
                row(*tools, STRETCH, self._count, menu_button("Scheme", whole)),
                self.rows,
                spacing=10,
                margins=(0, 12, 0, 0),
            )
        )
        self.setFocusProxy(self.rows)
        self.rows.itemSelectionChanged.connect(self._enable)
        self.rows.activated.connect(self.edit)

    def refresh(self) -> None:
        self.session.run(lambda _: (self.scheme.types(), self.scheme.counts()), self._show, key="scheme")

    def add(self) -> Form:
        return self._describe("New type", SchemeType("", "", "", ""), self.scheme.add)

    def edit(self) -> Form:
        old = self.rows.selected()[0]

        def change(code: str, name: str, *description: str) -> None:
            with self.scheme.journal.step(f"Edit the type {old.code}"):
                if code != old.code:
                    self.scheme.rename(old.code, code)
                self.scheme.describe(" ".join(code.split()), None if name == old.name else name, *description)

        return self._describe(f"Edit {old.code}", old, change)

    def merge(self) -> Form:
        codes = [type.code for type in self.rows.selected()]
        advice = f"{', '.join(codes)} become one type, with all their labels and all that the models know of them."
        return Form(
            self,
            "Merge types",
            advice,
            {"Code": line(codes[0])},
            "Merge",
            lambda form, into: form.change(self.session, lambda: self.scheme.merge(codes, into)),
        )

    def split(self) -> None:
        self.split_requested.emit(self.rows.selected()[0].code)
        self.session.notified.emit("Select the questions that belong to the new type, then choose “Split off a type”.")

    def remove(self) -> None:
        codes = [type.code for type in self.rows.selected()]
        told = f"Removed {counted(len(codes), 'type')}; the questions keep their spans. Ctrl+Z undoes it."
        self.session.edit(lambda: self.scheme.remove(codes), lambda _: self.session.notified.emit(told))

    def empty(self) -> None:
        text = "Every type is removed, from the scheme and from the labels. The spans stay, and it can be undone."
        dialogs.confirm(
            self, "Start from an empty scheme?", text, "Remove all", lambda: self.session.edit(self.scheme.remove)
        )

    def import_scheme(self) -> None:
        if path := dialogs.file_to_open(self, "Import a scheme", SCHEME_FILES):
            self.session.edit(lambda: import_scheme(self.scheme, path))

    def export_scheme(self) -> None:
        if path := dialogs.file_to_save(self, "Export the scheme", "scheme.json", SCHEME_FILES):
            told = self.session.notified.emit
            self.session.run(lambda _: export_scheme(self.scheme, path), lambda _: told(f"Wrote {path}."))

    def _describe(self, title: str, old: SchemeType, change: Callable[..., object]) -> Form:
        fields = {
            "Code": line(old.code, "such as ENTY:drug"),
            "Name": line(old.name, "what to call it in a sentence"),
            "Definition": line(old.definition),
            "Example": line(old.example, "a question of this type"),
            "WordNet sense": line(" ".join(old.senses), "such as drug.n.01"),
        }
        return Form(
            self,
            title,
            SENSE_ADVICE,
            fields,
            "Save",
            lambda form, *parts: form.change(self.session, lambda: change(*parts)),
        )

    def _show(self, found: tuple[dict[str, SchemeType], dict[str, int]]) -> None:
        types, counts = found
        scrolled = self.rows.verticalScrollBar().value()
        self.rows.fill(
            (type, [code, type.name, f"{counts.get(code, 0):,}", type.definition, type.example])
            for code, type in sorted(types.items())
        )
        self.rows.setColumnWidth(4, min(self.rows.columnWidth(4), self.width() // 3))
        self.rows.verticalScrollBar().setValue(scrolled)
        self._count.setText(counted(len(types), "type"))
        self._enable()

    def _enable(self) -> None:
        selected = len(self.rows.selectedItems())
        for button in self._for_one:
            button.setEnabled(selected == 1)
        self._merge.setEnabled(selected > 1)
        self._remove.setEnabled(selected > 0)
