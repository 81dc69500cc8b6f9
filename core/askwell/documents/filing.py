"""Putting what was read into the project, in short transactions, and keeping count."""

import time
from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from askwell.documents.extraction import Reading
from askwell.documents.ledger import Entry, Ledger
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.scanning import Found
from askwell.documents.wording import some_of

TRANSACTION_SECONDS = 0.01
STEPS_HELD = 100
NOT_ENGLISH = "it does not seem to be in English; it can be searched, but answers are tuned for English"


class Remark(NamedTuple):
    path: str
    cause: str


@dataclass(frozen=True)
class AddReport:
    """The counts are of documents."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: tuple[Remark, ...] = ()
    """Files, or parts of files, that could not be read."""
    skipped: tuple[Remark, ...] = ()
    """Files that are not documents."""
    notes: tuple[Remark, ...] = ()
    """What else the user should know, such as an id that two files share."""
    locked: tuple[str, ...] = ()
    """The files among the problems that need a password."""

    @property
    def changed(self) -> bool:
        return bool(self.added or self.replaced or self.removed)


class Filer:
    """Queues small steps of writing. A file's own row comes last, so a file that is cut short is read again."""

    def __init__(self, library: Library, named: Collection[str] = (), between: Callable[[], None] = lambda: None):
        """Files `named` by the user replace the same ids from earlier adds. `between` transactions may raise."""
        self._library = library
        self._ledger = Ledger(library.store)
        self._named = named
        self._between = between
        self._steps: deque[Callable[[], object]] = deque()
        self._entries: list[Entry] = []
        self._files_met: set[str] = set()
        self._counts: Counter[str] = Counter()

    def report(self) -> AddReport:
        """Finish writing, and say what was done."""
        self.flush()
        entries = sorted(self._entries, key=lambda entry: entry.path)
        return AddReport(
            added=self._counts["added"],
            replaced=self._counts["replaced"],
            unchanged=self._counts["unchanged"],
            removed=self._counts["removed"],
            problems=tuple(Remark(e.path, e.problem) for e in entries if e.problem and e.state != "skipped"),
            skipped=tuple(Remark(e.path, e.problem) for e in entries if e.state == "skipped"),
            notes=tuple(Remark(e.path, e.note) for e in entries if e.note),
            locked=tuple(e.path for e in entries if e.state == "locked"),
        )

    def mention(self, entry: Entry) -> None:
        """Report on a file without remembering it."""
        self._entries.append(entry)

    def record(self, entry: Entry, before: Entry | None, *, unchanged: int = 0, report: bool = True) -> None:
        """Note a file that brings no new documents."""
        self._counts["unchanged"] += unchanged
        self._files_met.add(entry.path)
        if report:
            self.mention(entry)
        if entry != before:
            self._queue(self._ledger.save, entry)

    def file(self, found: Found, reading: Reading) -> None:
        """Make a file's documents those of this reading."""
        path = found.path
        self._files_met.add(path)
        kept_out = self._ledger.removed_records(path)
        documents = {document.name: document for document in reading.documents}
        repeated = list(dict.fromkeys(d.name for d in reading.documents if d != documents[d.name]))
        repeats = f"of records with the same id only the last was kept: {some_of(repeated)}" if repeated else ""
        placed: dict[str, tuple[str, str]] = {}
        self._queue(self._ledger.save, Entry(path, "waiting", device=found.device))
        for name, document in documents.items():
            if kept_out.isdisjoint((name, f"{path}#{name}")):
                self._queue(self._put, document, placed)
        entry = Entry(
            path,
            "added",
            found.stamp,
            reading.digest,
            found.device,
            "; ".join(filter(None, [repeats, reading.problem])),
        )
        self._queue(self._conclude, entry, reading, placed)

    def take_out(self, path: str) -> None:
        """Remove a file or folder for good. If that is cut short, the next rescan brings it all back."""
        self._queue(self._ledger.mark_waiting, path)
        for name in self._ledger.names_within(path):
            self._queue(self._remove, name)
        self._queue(self._ledger.keep_out, path)

    def take_out_record(self, path: str, name: str) -> None:
        def step() -> None:
            self._ledger.keep_out_record(path, name)
            self._remove(name)

        self._queue(step)

    def forget(self, entry: Entry) -> None:
        """Drop a file that is gone, with its documents."""
        self._queue(self._ledger.mark_waiting, entry.path)
        for name in self._ledger.names_in(entry.path):
            self._queue(self._remove, name)
        self._queue(self._ledger.forget, entry.path)

    def flush(self) -> None:
        while self._steps:
            with self._library.store.transaction():
                deadline = time.perf_counter() + TRANSACTION_SECONDS
                self._steps.popleft()()
                while self._steps and time.perf_counter() < deadline:
                    self._steps.popleft()()
            self._between()
            if self._steps:
                time.sleep(TRANSACTION_SECONDS / 3)  # SQLite keeps no queue: a waiting writer needs a gap.

    def _queue(self, step: Callable[..., object], *arguments: object) -> None:
        self._steps.append(partial(step, *arguments))
        if len(self._steps) >= STEPS_HELD:
            self.flush()

    def _put(self, document: Document, placed: dict[str, tuple[str, str]]) -> None:
        """Store a document, and note in `placed` the name it got, with its id and any other file that has that id."""
        id, own_name = document.name, f"{document.path}#{document.name}"
        owner = self._ledger.file_of(id)
        rival = owner if owner and owner != document.path else ""
        if rival and document.path in self._named and not (rival in self._files_met or self._ledger.file_of(own_name)):
            self._ledger.keep_out_record(rival, id)
        elif rival:
            document = replace(document, name=own_name)
        self._counts[self._library.put(document)] += 1
        placed[document.name] = id, rival

    def _conclude(self, entry: Entry, reading: Reading, placed: dict[str, tuple[str, str]]) -> None:
        notes = [NOT_ENGLISH] if reading.foreign else []
        shared = [(name == id, id, rival) for name, (id, rival) in placed.items() if rival]
        for replacing, outcome in (
            (True, "replace those from"),
            (False, "are named FILE#ID, as their ids are also in"),
        ):
            if chosen := [(id, rival) for took_id, id, rival in shared if took_id == replacing]:
                ids, rivals = (list(dict.fromkeys(column)) for column in zip(*chosen, strict=True))
                notes.append(f"records {some_of(ids)} {outcome} {some_of(rivals)}")
        entry = replace(entry, note="; ".join(notes))
        self.mention(entry)
        # A record that is missing may be on a line that could not be read, so then none is removed.
        unsure = any(loss.may_hide_records for loss in reading.losses)
        left = [] if unsure else [name for name in self._ledger.names_in(entry.path) if name not in placed]
        self._steps.appendleft(partial(self._ledger.save, entry))
        self._steps.extendleft(partial(self._remove, name) for name in left)

    def _remove(self, name: str) -> None:
        self._counts["removed"] += self._library.remove([name])
