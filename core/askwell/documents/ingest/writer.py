"""Putting what was read into the project, in short transactions, and keeping count."""

import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from askwell.documents.identities import Identity, fingerprint, part_of, recognise
from askwell.documents.ingest.extraction import ReadResult
from askwell.documents.ingest.file_registry import UNREAD, FileEntry, FileRegistry
from askwell.documents.ingest.scanning import ScannedFile, moved_path
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.wording import counted, some_of

TRANSACTION_SECONDS = 0.01
STEPS_HELD = 100
UNSWEPT = "unswept"
"""The setting that is true while copies of a removed text may be left, in the project or beside it."""
NOT_ENGLISH = "it does not seem to be in English; it can be searched, but answers are tuned for English"
Leaving = Callable[[list[str]], None]
"""Is told the names of documents while they can still be read, just before they go."""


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
    moved: int = 0
    problems: tuple[Remark, ...] = ()
    """Files, or parts of files, that could not be read."""
    skipped: tuple[Remark, ...] = ()
    """Files that are not documents."""
    notes: tuple[Remark, ...] = ()
    """What else the user should know, such as an id that two files share."""
    locked: tuple[str, ...] = ()
    """The files among the problems that need a password."""
    missing: tuple[str, ...] = ()
    """After a rescan, the watched folders that are not there. `Project.relocate` says where one is now."""

    @property
    def changed(self) -> bool:
        return bool(self.added or self.replaced or self.removed or self.moved)


class DocumentWriter:
    """Queues small steps of writing. A file's own row comes last, so a file that is cut short is read again."""

    def __init__(self, library: Library, between: Callable[[], None], leaving: Leaving) -> None:
        """`between` is called between transactions, and may raise."""
        self._library, self._identities = library, library.identities
        self._files = FileRegistry(library.store)
        self._between, self._leaving = between, leaving
        self._steps: deque[Callable[[], object]] = deque()
        self._entries: list[FileEntry] = []
        self._counts: Counter[str] = Counter()
        self._moved: set[str] = set()
        self._dropped: set[str] = set()
        """The new paths of moved files, and the identities of deleted ones' documents: none is to count twice."""

    def report(self) -> AddReport:
        """Finish writing, and say what was done."""
        self.flush()
        entries = sorted(self._entries, key=lambda entry: entry.path)
        return AddReport(
            added=self._counts["added"],
            replaced=self._counts["replaced"],
            unchanged=self._counts["unchanged"],
            removed=self._counts["removed"],
            moved=self._counts["moved"],
            problems=tuple(Remark(e.path, e.problem) for e in entries if e.problem and e.state not in UNREAD),
            skipped=tuple(Remark(e.path, e.problem) for e in entries if e.problem and e.state in UNREAD),
            notes=tuple(Remark(e.path, e.note) for e in entries if e.note),
            locked=tuple(e.path for e in entries if e.state == "locked"),
        )

    def mention(self, entry: FileEntry) -> None:
        """Report on a file without remembering it."""
        self._entries.append(entry)

    def record(self, entry: FileEntry, before: FileEntry | None, *, unchanged: int = 0, report: bool = True) -> None:
        """Note a file that brings no new documents."""
        self._counts["unchanged"] += unchanged * (entry.path not in self._moved)
        if report:
            self.mention(entry)
        if entry != before:
            self._queue(self._files.save, entry)

    def file(self, found: ScannedFile, reading: ReadResult, *, is_unchanged: bool = False) -> None:
        """Make a file's documents those of this reading. If the file `is_unchanged`, only the readers are."""
        documents = {part_of(document): document for document in reading.documents}
        repeated = list(dict.fromkeys(d.name for d in reading.documents if d != documents[part_of(d)]))
        repeats = f"of records with the same id only the last was kept: {some_of(repeated)}" if repeated else ""
        problem = "; ".join(filter(None, [repeats, reading.problem]))
        entry = FileEntry(found.path, "added", digest=reading.digest, problem=problem).seen_as(found)
        prints = {part: fingerprint(document) if part[:1] == ":" else "" for part, document in documents.items()}
        earlier = self._identities.in_file(found.path)
        known = recognise(list(map(self._fingerprinted, earlier)), prints, is_unchanged=is_unchanged)
        self._queue(self._files.save, replace(entry, state="waiting", stamp="", problem=""))
        if earlier:
            staying = {one.identity for one in known.values()}
            if left := [one.name for one in earlier if one.state == "present" and one.identity not in staying]:
                self._leaving(left)
            self._queue(self._renumber, earlier, known, prints, reading.may_hide_records)
        placed: dict[str, tuple[str, str]] = {}
        for part, document in documents.items():
            if part not in known or known[part].state != "removed":
                self._queue(self._put, document, prints[part], known.get(part), placed)
        self._queue(self._conclude, entry, reading, placed, sum(one.state == "removed" for one in known.values()))

    def move(self, old: str, new: str) -> None:
        """Follow a file or folder to its new path. If that is cut short, the next rescan finds the rest."""
        self.flush()
        self._queue(self._files.move_folders, old, new)
        for entry in self._files.entries(old).values():
            path = moved_path(entry.path, old, new)
            if path in self._files.entries(path):  # It was added again there.
                self._take_documents(path, self._files.names_within(path))
                self._queue(self._identities.drop_gone, path)
            for identity in self._identities.in_file(entry.path):
                self._queue(self._move, identity, path)
            self._queue(self._move_entry, entry, path)
            self._moved.add(path)
        self.flush()

    def take_out(self, path: str) -> None:
        """Remove a file or folder for good. If that is cut short, the next rescan brings it all back."""
        self.withdraw(path)
        self._queue(self._files.keep_out, path)

    def take_out_records(self, names: list[str]) -> None:
        self._leaving(names)
        self._queue(self._library.store.set_setting, UNSWEPT, True)
        for name in names:
            self._queue(self._remove, name, "removed")

    def withdraw(self, path: str) -> None:
        """Take out the documents at or under a path, as ones whose text is not to stay."""
        self._queue(self._library.store.set_setting, UNSWEPT, True)
        self._take_documents(path, self._files.names_within(path))

    def forget(self, entry: FileEntry) -> None:
        """Drop a file that was deleted, with its documents."""

        def drop() -> None:
            if entry.state == "removed" or self._identities.matter_in(entry.path):
                self._files.save(replace(entry, gone=True))
            else:
                self._identities.drop_gone(entry.path)
                self._files.forget(entry.path)

        self._dropped.update(one.identity for one in self._identities.in_file(entry.path) if one.state == "present")
        self._take_documents(entry.path, self._files.names_in(entry.path))
        self._queue(drop)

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

    def _take_documents(self, path: str, names: list[str]) -> None:
        if names:
            self._leaving(names)
        self._queue(self._files.mark_waiting, path)
        for name in names:
            self._queue(self._remove, name, "gone")

    def _fingerprinted(self, one: Identity) -> Identity:
        """Format 1 kept no fingerprints."""
        is_lacking = one.is_numbered and one.state == "present" and not one.fingerprint
        id = self._library.id_of(one.name) if is_lacking else None
        return one if id is None else replace(one, fingerprint=fingerprint(self._library.load(id)))

    def _renumber(
        self, earlier: list[Identity], known: Mapping[str, Identity], prints: Mapping[str, str], is_partial: bool
    ) -> None:
        """Give records without an id their new places, all at once, so that no two ever claim one."""
        places = {one.identity: part for part, one in known.items()}
        changed = []
        for one in filter(lambda one: one.is_numbered, earlier):
            if part := places.get(one.identity):
                now = replace(one, name=one.path + part, part=part, fingerprint=prints[part])
            elif one.state == "gone" or one.part in prints or not is_partial:
                now = replace(
                    self._fingerprinted(one), part=None, state="gone" if one.state == "present" else one.state
                )
            else:
                now = self._fingerprinted(one)
            changed += [now] * (now != one)
        self._identities.save(changed)

    def _put(self, document: Document, digest: str, known: Identity | None, placed: dict[str, tuple[str, str]]) -> None:
        """Store a document, and note in `placed` the name it got, with its id and any other file that has that id."""
        id, path, part = document.name, document.path, part_of(document)
        owner = self._files.file_of(id)
        rival = owner if owner and owner != path else ""
        name = f"{path}#{id}" if rival or (known and known.state == "present" and known.name == f"{path}#{id}") else id
        if known is None:
            self._identities.add(name, path, part, digest)
        elif known.state != "present":
            self._identities.save([Identity(known.identity, name, path, part, digest, "present")])
        outcome = self._library.put(document if name == id else replace(document, name=name))
        if known and known.identity in self._dropped:
            self._counts.update(moved=1, removed=-1)
        elif not (known and known.state == "present" and path in self._moved):
            self._counts[outcome] += 1
        placed[name] = id, rival

    def _conclude(
        self, entry: FileEntry, reading: ReadResult, placed: dict[str, tuple[str, str]], kept_out: int
    ) -> None:
        notes = [NOT_ENGLISH] if reading.foreign else []
        if shared := [(id, rival) for id, rival in placed.values() if rival]:
            ids, rivals = (list(dict.fromkeys(column)) for column in zip(*shared, strict=True))
            notes.append(f"{some_of(rivals)} has the same ids ({some_of(ids)}); both files' records are kept")
        if kept_out:
            notes.append(f"{counted(kept_out, 'record')} that you removed stayed out")
        entry = replace(entry, note="; ".join(notes))
        self.mention(entry)
        left = [name for name in self._files.names_in(entry.path) if name not in placed]
        if reading.may_hide_records:
            # A record that is missing may be on a line that could not be read, so it stays unless its place is taken.
            present = {one.name for one in self._identities.in_file(entry.path) if one.state == "present"}
            left = [name for name in left if name not in present]
        self._steps.appendleft(partial(self._files.save, entry))
        self._steps.appendleft(partial(self._identities.drop_gone, entry.path))
        self._steps.extendleft(partial(self._remove, name, "gone") for name in left)

    def _move(self, one: Identity, path: str) -> None:
        name = moved_path(one.name, one.path, path) if one.name.startswith(one.path) else one.name
        self._identities.save([replace(one, name=name, path=path)])
        if one.state == "present" and (id := self._library.id_of(one.name)) is not None:
            self._library.move(id, name, path)
            self._counts["moved"] += 1

    def _move_entry(self, entry: FileEntry, path: str) -> None:
        self._files.forget(entry.path)
        self._files.save(replace(entry, path=path, gone=False))
        # A title may come from the file's name, and links lead from its place.
        if entry.gone or Path(path).name != Path(entry.path).name or self._files.has_links(path):
            self._files.mark_waiting(path)

    def _remove(self, name: str, state: Literal["removed", "gone"]) -> None:
        if state == "removed":
            self._identities.save(map(self._fingerprinted, self._identities.named(name)))
        self._identities.mark(name, state)
        self._counts["removed"] += self._library.remove([name])
