"""One pass that brings the project in step with some folders and files."""

from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from askwell.documents import limits
from askwell.documents.ingest import secrets
from askwell.documents.ingest.extraction import Extractor, ReadJob, ReadResult, digest_of
from askwell.documents.ingest.file_registry import FileEntry, FileRegistry, State
from askwell.documents.ingest.moves import Resemblance, find_moves
from askwell.documents.ingest.scanning import ScannedFile, inspect, is_deleted, is_within, walk
from askwell.documents.ingest.writer import AddReport, DocumentWriter, Leaving
from askwell.documents.library import Library
from askwell.progress import Progress

_STAYS_OUT = "it has changed since you removed it; add it by name to have it read"


class Sync:
    """The user either `asked` for these folders and files, or it is a rescan, which reports only news."""

    def __init__(
        self,
        library: Library,
        leaving: Leaving,
        progress: Progress,
        *,
        asked: bool,
        passwords: Mapping[str, str] | None = None,
    ) -> None:
        self._library = library
        self._files = FileRegistry(library.store)
        self._writer = DocumentWriter(library, self._tick, leaving)
        self._progress = progress
        self._asked = asked
        self._passwords = passwords or {}
        self._resemblance = Resemblance()
        self._done = self._total = 0

    def run(
        self, folders: Collection[str], files: Collection[ScannedFile] = (), moves: Mapping[str, str] | None = None
    ) -> AddReport:
        """`moves` are those that the user told of, by old path."""
        folders = self._move(moves or {}, folders)
        found = self._scan(folders, files)
        if moves := find_moves(self._known, found, folders, self._tick):
            folders = self._move(moves, folders)
            for file in files:
                self._files.let_in(file.path, watch=False)
            found = self._scan(folders, files)
        self._removed_digests = {entry.digest for entry in self._known.values() if entry.state == "removed"}
        # Deleted files go first, so that other files' records can have their ids.
        for entry in self._follow_unseen(found, folders):
            if self._library.identities.matter_in(entry.path) and self._counts.get(entry.path):
                self._resemblance.add(entry.path, map(self._library.load, self._library.ids_within([entry.path])))
            self._writer.forget(entry)
        jobs = [job for file in found.values() if (job := self._triage(file))]
        self._total = len(jobs)
        with closing(Extractor()) as extractor:
            for job, reading in extractor.read(jobs, self._tick):
                self._take(found[job.path], job, reading)
                self._done += 1
                self._tick()
        return self._writer.report()

    def _tick(self) -> None:
        self._progress("Reading files", self._done, self._total)

    def _move(self, moves: Mapping[str, str], folders: Collection[str]) -> Collection[str]:
        for old, new in moves.items():
            self._writer.move(old, new)
        return folders if self._asked else self._files.folders()

    def _scan(self, folders: Collection[str], files: Collection[ScannedFile]) -> dict[str, ScannedFile]:
        self._known, self._counts = self._files.entries(), self._files.document_counts()
        project, left_out = str(self._library.store.path), {*self._files.folders(watched=False), *folders}
        found: dict[str, ScannedFile] = {}
        for folder in folders:
            for file in walk(folder, project, left_out):
                before = self._known.get(file.path)
                found[file.path] = inspect(file.path) if before and before.named and not before.gone else file
                if len(found) % 500 == 0:
                    self._progress("Looking for files", len(found), 0)
        return found | {file.path: file for file in files}

    def _follow_unseen(self, found: dict[str, ScannedFile], folders: Collection[str]) -> list[FileEntry]:
        """Return the known files that were deleted from the folders, and add to `found` those that were added alone."""
        deleted = []
        for path, entry in self._known.items():
            seen = found.get(path)
            if entry.gone or (seen and (seen.is_private or not seen.skipped or entry.state == "skipped")):
                continue
            folder = max((f for f in folders if is_within(path, f)), key=len, default="")
            was_unlistable = not seen and path not in self._counts and Path(path).is_dir()
            if folder and (was_unlistable or is_deleted(path, entry.device, folder)):
                deleted.append(entry)
            elif entry.state != "skipped" and (folder or not self._asked) and (file := inspect(path)).format:
                found[path] = file
        return deleted

    def _triage(self, file: ScannedFile) -> ReadJob | None:
        """The job of reading a file, unless it can be settled without."""
        before = self._before(file)
        is_unchanged = before and file.stamp and file.stamp == before.stamp
        if before and before.state == "removed":
            if file.format:  # Its digest is kept up to date, so that it is known if it is renamed.
                digest = before.digest if is_unchanged and before.digest else digest_of(file.path)
                problem = before.problem if before.digest in ("", digest) else _STAYS_OUT
                entry = replace(before, digest=digest, problem=problem).seen_as(file)
                self._writer.record(entry, before, report=problem != before.problem)
        elif file.is_absent:
            if self._asked:  # A mistyped name is no file to remember.
                self._writer.mention(FileEntry(file.path, "failed", problem=file.problem))
        elif file.format is None:
            self._refuse(
                FileEntry(file.path, "skipped" if file.skipped else "failed", problem=file.skipped or file.problem),
                is_private=file.is_private,
            )
        else:
            retried = before is None or before.state == "waiting" or (self._asked and bool(before.problem))
            retried = retried or bool(before and before.is_outdated)
            if retried or not is_unchanged:
                password = next((self._passwords[p] for p in _and_parents(file.path, self._passwords)), "")
                digest = before.digest if before and not retried else ""
                seconds = limits.reading_seconds(file.size)
                return ReadJob(file.path, file.format, seconds, digest, password, file.size, file.named)
            self._leave(file)
        return None

    def _take(self, file: ScannedFile, job: ReadJob, reading: ReadResult) -> None:
        before = self._before(file)
        if reading.is_secret:
            self._refuse(FileEntry(file.path, "skipped", file.stamp, problem=secrets.REASON), is_private=True)
        elif reading.digest and reading.digest == job.known_digest:
            self._leave(file)
        elif not reading.documents:
            state: State = "locked" if reading.locked else "failed"
            digest = before.digest if before else ""  # That of the documents which it keeps.
            self._refuse(FileEntry(file.path, state, digest=digest, problem=reading.problem).seen_as(file))
        elif not before and not self._asked and reading.digest in self._removed_digests:
            self._writer.record(
                FileEntry(file.path, "removed", digest=reading.digest).seen_as(file), None, report=False
            )
        else:
            if not before and (original := self._resemblance.take(reading.documents)):
                self._writer.move(original, file.path)
            self._writer.file(file, reading, is_unchanged=bool(before and before.digest == reading.digest))

    def _before(self, file: ScannedFile) -> FileEntry | None:
        entry = self._known.get(file.path)
        return None if entry is None or entry.gone else entry

    def _refuse(self, entry: FileEntry, *, is_private: bool = False) -> None:
        before = self._known.get(entry.path)
        if is_private and self._counts.get(entry.path):
            self._writer.withdraw(entry.path)
        self._writer.record(entry, before, report=self._asked or not before or entry.problem != before.problem)

    def _leave(self, file: ScannedFile) -> None:
        before = self._known[file.path]
        self._writer.record(before.seen_as(file), before, unchanged=self._counts.get(file.path, 0), report=self._asked)


def _and_parents(path: str, among: Collection[str]) -> list[str]:
    """The path and the folders above it that are `among` some, nearest first."""
    return [str(place) for place in (Path(path), *Path(path).parents) if str(place) in among] if among else []
