"""The sheets of a project. Every change is durable at once, and can be undone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from askwell.answers.model import Answer, Evidence, Judgement
from askwell.answers.results.citations import evidence_at
from askwell.answers.sheets import storage
from askwell.answers.sheets.export import DOCUMENT, SUFFIXES, write_sheet
from askwell.answers.sheets.filling import Ask, Filling
from askwell.answers.sheets.model import Cell, Column, FilledSheet, Row, Sheet, SheetAnswer
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import guessed_type, kind_wanted
from askwell.answers.sheets.storage import Said
from askwell.answers.sheets.values import meaning, normalised
from askwell.documents.export_names import ShortNames
from askwell.documents.ingest.scanning import absolute
from askwell.documents.library import DocumentGone, Summary
from askwell.documents.model import Document
from askwell.errors import AskwellError
from askwell.language.text.words import split_words
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis
from askwell.questions.answer_type.scheme import TYPES
from askwell.search.index.index import Index
from askwell.spans import Span
from askwell.store.journal import Journal, quoted
from askwell.store.output import output
from askwell.wording import counted

MOST_COLUMNS, LONGEST_NAME, LONGEST_QUESTION, LONGEST_CELL = 50, 100, 500, 2000
CHANGED = "The document has changed meanwhile. Look at the cell again."


class Sheets:
    def __init__(
        self,
        journal: Journal,
        index: Index,
        analyze: Callable[[str], Analysis],
        ask: Ask,
        ask_table: Ask,
        judgements: Callable[[str], Sequence[Judgement]],
    ) -> None:
        self._journal, self._library, self._store = journal, index.library, journal.store
        self._analyze, self._ask_table, self._judgements = analyze, ask_table, judgements
        self._filling = Filling(index, analyze, ask)

    def all(self) -> list[Sheet]:
        return storage.sheets(self._store)

    def find(self, name: str) -> Sheet | None:
        return next((one for one in self.all() if one.name.casefold() == name.strip().casefold()), None)

    def get(self, name: str) -> Sheet:
        if not (sheet := self.find(name)):
            raise AskwellError(f"The project has no sheet named “{name}”.")
        return sheet

    def guess_type(self, column: Column) -> str:
        return guessed_type(column.name, self._analyze(column.question))

    def save(self, sheet: Sheet) -> Sheet:
        """A new sheet, or the changes to one that `get` gave. A column keeps its confirmed cells as long as its id.

        A new sheet with no name is named after its columns, unless there is already one just like it.
        """
        columns = _checked(sheet.columns)
        columns = tuple(
            replace(one, answer_type=self.guess_type(one)) if one.answer_type is None else one for one in columns
        )
        name = " ".join(sheet.name.split())
        with self._journal.step(
            f"{'Change' if sheet.id else 'Make'} a sheet" + f", {quoted(name)}" * bool(name)
        ) as connection:
            others = {one.id: one for one in self.all()}
            before = others.pop(sheet.id, None)
            if sheet.id and not before:
                raise AskwellError("That sheet is no longer there.")
            own = {one.id for one in before.columns} if before else set()
            columns = tuple(one if one.id in own else replace(one, id=0) for one in columns)
            within = tuple(
                dict.fromkeys(one if before and one in before.within else self._place(one) for one in sheet.within)
            )
            sheet = Sheet(name, columns, within, sheet.id)
            if not (name or before) and (same := [one for one in others.values() if _is_like(one, sheet)]):
                return same[0]
            sheet = replace(sheet, name=_free_name(sheet, {one.name.casefold() for one in others.values()}))
            storage.save(connection, sheet)
        return self.get(sheet.name)

    def delete(self, name: str) -> None:
        with self._journal.step(f"Delete the sheet {quoted(name)}") as connection:
            storage.delete(connection, self.get(name))

    def fill(self, name: str, *, reader: bool | None = True, progress: Progress = silent) -> None:
        """Read its new and changed documents. What is done before a stop stays done.

        With `reader=None` it waits for no large download. What was read without the reader is read again with it.
        """
        self._fill([self.get(name)], reader, lambda: None, progress)

    def fill_all(
        self, first: str, *, reader: bool | None, on_row: Callable[[], object], progress: Progress = silent
    ) -> None:
        """Every sheet, beginning with the one of that name if there is one."""
        self._fill(sorted(self.all(), key=lambda sheet: sheet.name != first), reader, on_row, progress)

    def filled(self, sheet: str | Sheet) -> FilledSheet:
        """As far as `fill` has come, and as the corrections so far have it."""
        sheet = self.get(sheet) if isinstance(sheet, str) else sheet
        documents = self._filling.documents(sheet)
        columns = [self._filling.cells(one, documents, self._said(one, [one])) for one in sheet.columns]
        return FilledSheet(sheet, tuple(map(Row, documents, zip(*columns, strict=True))))

    def ask(self, name: str, question: str, progress: Progress = silent) -> SheetAnswer:
        """Answer by a query over the sheet's cells."""
        from askwell.answers.sheets.asking import ask_sheet

        return ask_sheet(self.filled(name), question, partial(self._ask_table, progress=progress))

    def evidence(self, cell: Cell) -> Evidence | None:
        if not cell.span:
            return None
        return evidence_at(self._filling.question(cell.column).query, self._document(cell), cell.span)

    def answer(self, cell: Cell) -> Answer:
        """In the document's own words, where the cell points at some."""
        evidence = self.evidence(cell)
        text = evidence.text if evidence and cell.text not in ("yes", "no") else cell.text
        return Answer(text, cell.confidence or 0, (evidence,) if evidence else (), verdict=cell.is_confirmed or None)

    def confirm(self, cells: Iterable[Cell]) -> None:
        """Keep cells as they are shown, the empty ones too. One whose document has changed is then as if typed."""
        cells = [cell for cell in cells if cell.needs_checking]
        said = [
            (cell, self._typed(cell, cell.text) if cell.warning else self._at(cell, cell.text, cell.span))
            for cell in cells
        ]
        self._say("Confirm", said)

    def correct(self, cell: Cell, value: str | Span | None) -> None:
        """Fill a cell with some words of its document, or with what was typed. None says that it has no such value."""
        if not isinstance(value, Span):
            self._say("Correct", [(cell, self._typed(cell, value or ""))])
            return
        layout = Layout(self._document(cell))
        words = value.of(layout.text)
        if not (0 <= value.start < value.end <= len(layout.text) and words.strip()):
            raise AskwellError("Those are no words of the document.")
        start = value.start + len(words) - len(words.lstrip())
        span = layout.value_in(Span(start, start + len(words.strip())), kind_wanted(cell.column.answer_type or ""))
        offered = next((one.text for one in cell.alternatives if one.span == span), "")
        self._say("Correct", [(cell, self._at(cell, offered or layout.shown(span), span))])

    def withdraw(self, cells: Iterable[Cell]) -> None:
        """Leave cells to their columns again."""
        self._say("Unconfirm", [(cell, None) for cell in cells])

    @staticmethod
    def check_export(path: Path) -> None:
        """Refuse a name that `export` would, before any long reading."""
        if path.suffix.lower() not in SUFFIXES:
            raise AskwellError("A sheet is exported as .csv or .xlsx, so the file's name must end in one of those.")

    def export(self, name: str, path: str | Path, *, full_paths: bool = False, progress: Progress = silent) -> int:
        """Write it as `.csv` or `.xlsx`, and say how many rows it has."""
        self.check_export(path := Path(path))
        filled, done = self.filled(name), count()
        named = str if full_paths else ShortNames(self._store).shorten

        def cite(cell: Cell) -> Evidence | None:
            progress("Exporting the sheet", next(done), len(filled.rows) * len(filled.sheet.columns))
            return self.evidence(cell)

        with output(self._store, path) as scratch:
            write_sheet(filled, path.suffix.lower(), scratch, cite, named)
        return len(filled.rows)

    def ask_each(
        self, question: str, documents: Sequence[Summary], reader: bool | None, progress: Progress
    ) -> list[Cell]:
        """A sheet of one column, which is not saved. It knows what saved columns with its question were taught."""
        (column,) = _checked([Column("Answer", question)])
        alike = [one for sheet in self.all() for one in sheet.columns if one.question == column.question]
        column = replace(alike[0], id=0) if alike else replace(column, name="")
        column = column if alike else replace(column, answer_type=self.guess_type(column))
        for _ in self._filling.read([column], documents, reader, progress):
            pass
        return self._filling.cells(column, documents, self._said(column, alike))

    def _fill(self, sheets: list[Sheet], reader: bool | None, on_row: Callable[[], object], progress: Progress) -> None:
        storage.keep_candidates(self._store, (storage.reading_of(one) for sheet in self.all() for one in sheet.columns))
        for sheet in sheets:
            for _ in self._filling.read(sheet.columns, self._filling.documents(sheet), reader, progress):
                on_row()

    def _said(self, column: Column, saved: Sequence[Column]) -> dict[str, Said]:
        """Where there is no saved sheet, the marks that the question's answers were given stand in."""
        said = {}
        for one in () if column.id else self._judgements(column.question):
            verdict = one.verdict
            if verdict.right and one.context:
                said[verdict.document] = Said(
                    normalised(verdict.text), verdict.start, verdict.end, one.context, one.context_start
                )
        for one_column in saved:
            said |= storage.said_in(self._store, one_column)
        return said

    def _say(self, verb: str, said: Sequence[tuple[Cell, Said | None]]) -> None:
        if any(one and len(one.text) > LONGEST_CELL for _, one in said):
            raise AskwellError(f"A cell holds {LONGEST_CELL:,} characters at most.")
        what = f"a cell of {quoted(said[0][0].column.name)}" if len(said) == 1 else counted(len(said), "cell")
        with self._journal.step(f"{verb} {what}") as connection:
            columns = {column.id for sheet in self.all() for column in sheet.columns}
            for cell, one in said:
                if cell.column.id not in columns:
                    raise AskwellError(f"The column “{cell.column.name}” is no longer there.")
                if self._library.id_of(cell.document.name) != cell.document.id:
                    raise AskwellError(CHANGED)
                storage.say(connection, cell.column, cell.document.name, one, self._journal.person)

    def _at(self, cell: Cell, text: str, span: Span | None) -> Said:
        return Said.on(self._document(cell), text, span)

    def _typed(self, cell: Cell, typed: str) -> Said:
        """It points at the likeliest place that says the same, if there is one, and teaches as a selection does."""
        layout = Layout(self._document(cell))
        text = layout.meant_by(typed)
        if not text or len(text) > LONGEST_CELL:
            return self._at(cell, text, None)
        offered = [(cell.text, cell.span), *((one.text, one.span) for one in cell.alternatives)]
        span = next((span for said, span in offered if span and meaning(said) == meaning(text)), None)
        is_decision = text.lower() in ("yes", "no")
        return self._at(
            cell, text.lower() if is_decision else text, span or (None if is_decision else layout.find(text))
        )

    def _document(self, cell: Cell) -> Document:
        try:
            return self._library.get(cell.document.id)
        except DocumentGone:
            raise DocumentGone(CHANGED) from None

    def _place(self, place: str) -> str:
        self._library.ids_within([place])
        return place if self._library.id_of(place) is not None else absolute(place)


def _checked(columns: Sequence[Column]) -> tuple[Column, ...]:
    if not 0 < len(columns) <= MOST_COLUMNS:
        raise AskwellError(f"A sheet has from 1 to {MOST_COLUMNS} columns.")
    columns = tuple(replace(one, name=" ".join(one.name.split()), question=one.question.strip()) for one in columns)
    taken = {DOCUMENT.casefold()}
    for column in columns:
        if not 0 < len(column.name) <= LONGEST_NAME:
            raise AskwellError(f"A column needs a name, of {LONGEST_NAME} characters at most.")
        if not split_words(column.question) or len(column.question) > LONGEST_QUESTION:
            raise AskwellError(
                f"The column “{column.name}” needs a question, of {LONGEST_QUESTION} characters at most."
            )
        if column.answer_type and column.answer_type not in TYPES:
            raise AskwellError(f"A column cannot have the type {column.answer_type}. `types` lists the usual ones.")
        if column.name.casefold() in taken:
            raise AskwellError(f"The sheet already has a column named “{column.name}”. Choose another name.")
        taken.add(column.name.casefold())
    return columns


def _is_like(saved: Sheet, new: Sheet) -> bool:
    return saved.within == new.within and tuple(replace(column, id=0) for column in saved.columns) == new.columns


def _free_name(sheet: Sheet, taken: set[str]) -> str:
    if len(sheet.name) > LONGEST_NAME:
        raise AskwellError(f"A sheet's name has {LONGEST_NAME} characters at most.")
    if sheet.name.casefold() in taken:
        raise AskwellError(f"The project already has a sheet named “{sheet.name}”.")
    base = sheet.name or ", ".join(column.name for column in sheet.columns)[: LONGEST_NAME - 10].strip()
    names = (base if number == 1 else f"{base} {number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
