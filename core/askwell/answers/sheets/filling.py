"""Reading documents for columns, several at a time, and keeping each column's cells up to date."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from askwell.answers.model import Answers
from askwell.answers.query import Query
from askwell.answers.sheets import storage
from askwell.answers.sheets.candidates import Candidates
from askwell.answers.sheets.column import ColumnFiller
from askwell.answers.sheets.model import Cell, Column, Sheet
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import ColumnQuestion
from askwell.answers.sheets.storage import Said, reading_of
from askwell.documents.library import DocumentGone, Summary
from askwell.errors import AskwellError
from askwell.language.models import downloads
from askwell.load_once import once
from askwell.progress import Progress
from askwell.questions.analysis import Analysis
from askwell.search.index.index import Index
from askwell.workers import cores

ACTIVITY = "Filling the sheet"
MODELS = ("reranker", "reader")
COLUMNS_REMEMBERED = 64

Ask = Callable[..., Answers]


class Filling:
    def __init__(self, index: Index, analyze: Callable[[str], Analysis], ask: Ask) -> None:
        self._index, self._library, self._store = index, index.library, index.store
        self._analyze, self._ask = analyze, ask
        self._fillers: dict[tuple[int, str], ColumnFiller] = {}
        self._lock = threading.Lock()

    def question(self, column: Column) -> ColumnQuestion:
        return self._filler(column).question()

    def documents(self, sheet: Sheet) -> list[Summary]:
        ids = {id for place in sheet.within for id in self._within(place)} if sheet.within else None
        return sorted(self._library.summaries(ids), key=lambda document: document.name)

    def cells(self, column: Column, documents: Sequence[Summary], said: Mapping[str, Said]) -> list[Cell]:
        """From what has been read so far. `said` is by the documents' names."""
        filler, reading = self._filler(column), reading_of(column)
        by_id = {id: one for name, one in said.items() if (id := self._library.id_of(name)) is not None}
        with self._lock:
            stored = storage.read_documents(self._store, reading)
            new = [
                id for id, is_rough in stored.items() if id not in filler.read or filler.read[id].is_rough > is_rough
            ]
            filler.read.update(storage.load_candidates(self._store, reading, new))
            return filler.cells(column, documents, by_id)

    def read(
        self, columns: Sequence[Column], documents: Sequence[Summary], reader: bool | None, progress: Progress
    ) -> Iterator[Summary]:
        """Read what is still unread, and yield each document when that is kept. Only a saved column's is stored."""
        is_rough = not (reader or (reader is None and all(map(downloads.is_fetched, MODELS))))
        done = [self._done(column, is_rough) for column in columns]
        tasks = [
            (document, unread)
            for document in documents
            if (unread := [column for column, ids in zip(columns, done, strict=True) if document.id not in ids])
        ]
        if not tasks:
            return
        downloads.fetch_all([*downloads.needed(reader=False), *(() if is_rough else MODELS)], progress)
        self._index.snapshot(progress)
        waiting, running = deque(tasks), deque[tuple[Summary, list[Column], Future[list[Candidates]]]]()
        threads = ThreadPoolExecutor(cores(), "sheet")
        try:
            while waiting or running:
                progress(ACTIVITY, len(tasks) - len(waiting) - len(running), len(tasks))
                while waiting and len(running) < 2 * cores():
                    task = waiting.popleft()
                    running.append((*task, threads.submit(self._read_document, *task, reader, is_rough)))
                document, unread, future = running.popleft()
                with suppress(DocumentGone):
                    self._keep(document, list(zip(unread, future.result(), strict=True)))
                    yield document
        finally:
            threads.shutdown(cancel_futures=True)

    def _done(self, column: Column, is_rough: bool) -> set[int]:
        stored = storage.read_documents(self._store, reading_of(column))
        if not column.id:
            stored |= {id: one.is_rough for id, one in self._filler(column).read.copy().items()}
        return {id for id, was_rough in stored.items() if is_rough or not was_rough}

    def _read_document(
        self, document: Summary, columns: Sequence[Column], reader: bool | None, is_rough: bool
    ) -> list[Candidates]:
        layout, found = Layout(self._library.load(document.id)), []
        for question in map(self.question, columns):
            if question.query.analysis.form == "yes-no":
                try:
                    answers = self._ask(question.query.analysis.question, within=document.name, reader=reader)
                except AskwellError:
                    self._library.load(document.id)  # If it has gone meanwhile, that is the reason.
                    raise
                found.append(Candidates.answered(answers, is_rough=is_rough))
            else:
                found.append(Candidates.read(question, layout, is_rough=is_rough))
        return found

    def _keep(self, document: Summary, found: list[tuple[Column, Candidates]]) -> None:
        if saved := [(reading_of(column), candidates) for column, candidates in found if column.id]:
            storage.save_candidates(self._store, document.id, saved)
        for column, candidates in found:
            if not column.id:
                self._filler(column).read[document.id] = candidates

    def _filler(self, column: Column) -> ColumnFiller:
        key = column.id, reading_of(column)
        if key not in self._fillers and len(self._fillers) >= COLUMNS_REMEMBERED:
            self._fillers.pop(next(iter(self._fillers)), None)
        return self._fillers.get(key) or self._fillers.setdefault(
            key, ColumnFiller(self._library, once(partial(self._read_question, column)))
        )

    def _read_question(self, column: Column) -> ColumnQuestion:
        query = Query.of(self._analyze(column.question), self._index.snapshot())
        return ColumnQuestion.of(query, column.name, column.answer_type or "")

    def _within(self, place: str) -> set[int]:
        """A folder or a file that was renamed or moved is followed by the identities of its documents."""
        with suppress(AskwellError):
            return self._library.ids_within([place])
        moved = set()
        for identity, name in storage.first_places(self._store, place):
            if (rest := identity.removeprefix(place))[:1] in ("", os.sep, ":", "#"):
                moved.add(name.removesuffix(rest))
        with suppress(AskwellError):
            return self._library.ids_within(moved)
        return set()
