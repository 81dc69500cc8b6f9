"""Adding, following and removing the files that a project's documents come from."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path

from askwell.documents import limits
from askwell.documents.extraction import Extractor, Job
from askwell.documents.filing import AddReport, Filer
from askwell.documents.ledger import Entry, FileState, Ledger, State
from askwell.documents.library import Library
from askwell.documents.scanning import Found, inspect, is_deleted, is_project_file, is_within, walk
from askwell.errors import AskwellError
from askwell.progress import Progress, silent

__all__ = ["AddReport", "FileState", "Intake"]

Location = str | os.PathLike[str]


def _absolute(path: Location) -> str:
    """One spelling for each file, however it was reached."""
    return os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~$draft.docx")


class Intake:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._ledger = Ledger(library.store)
        self._project = _absolute(library.store.path)

    def add(
        self, paths: Iterable[Location], progress: Progress = silent, passwords: Mapping[str, str] | None = None
    ) -> AddReport:
        """Read files and folders, and follow them from now on. `passwords` go by a file's or its folder's path.

        Whatever was removed under these paths comes back, and files that failed before are tried again.
        """
        with self._alone(progress):
            folders, files = [], []
            for path in dict.fromkeys(map(_absolute, paths)):
                if is_project_file(path, self._project):
                    files.append(Found(path, skipped="it is part of an Askwell project"))
                elif Path(path).is_dir():
                    self._ledger.let_in(path, watch=True)
                    folders.append(path)
                else:
                    files.append(inspect(path, named=True))
                    self._ledger.let_in(files[-1].path, watch=False)
            keys = {_absolute(path): password for path, password in (passwords or {}).items()}
            return _Pass(self._library, progress, asked=True, passwords=keys).run(folders, files)

    def rescan(self, progress: Progress = silent) -> AddReport:
        """Follow what changed in the watched folders and in files added alone. Only news is reported."""
        with self._alone(progress):
            return _Pass(self._library, progress, asked=False, passwords={}).run(self._ledger.folders(), [])

    def remove(self, names_or_paths: Iterable[Location], progress: Progress = silent) -> int:
        """Take out documents, files or folders, for good, and say how many documents went. The files stay on disk."""
        with self._alone(progress):
            targets = [self._target(os.fspath(given)) for given in names_or_paths]
            filer = Filer(self._library, between=lambda: progress("Removing documents", 0, 0))
            for target in dict.fromkeys(targets):
                path = self._ledger.file_of(target)
                if path is not None and path != target:
                    filer.take_out_record(path, target)
                else:
                    filer.take_out(target)
            return filer.report().removed

    def files(self) -> list[FileState]:
        """Every file that was added, failed or was skipped, in order of path."""
        return self._ledger.states()

    def folders(self) -> list[str]:
        """The watched folders."""
        return self._ledger.folders()

    def _alone(self, progress: Progress) -> AbstractContextManager[None]:
        """A pass goes by the ledger as it was at the start, so it must not overlap another, in any process."""
        return self._library.store.exclusive("intake", lambda: progress("Waiting for other files to be read", 0, 0))

    def _target(self, given: str) -> str:
        """The document name or the known path that the user means."""
        if self._ledger.file_of(given) is not None:
            return given
        # A link inside a watched folder is known by its own path, not its target's.
        for path in (str(Path(given).absolute()), _absolute(given)) if given else ():
            if self._ledger.knows(path):
                return path
        raise AskwellError(f"The project has no document, file or folder named {given}.")


class _Pass:
    """One pass over some folders and files, which the user `asked` for or which is a rescan."""

    def __init__(self, library: Library, progress: Progress, *, asked: bool, passwords: Mapping[str, str]) -> None:
        self._library = library
        self._ledger = Ledger(library.store)
        self._progress = progress
        self._asked = asked
        self._passwords = passwords
        self._known = self._ledger.entries()
        self._counts = self._ledger.document_counts()
        self._done = self._total = 0

    def run(self, folders: Collection[str], files: Collection[Found]) -> AddReport:
        filer = Filer(self._library, {file.path for file in files}, self._tick)
        found = self._scan(folders) | {file.path: file for file in files}
        deleted = self._follow_unseen(found, folders)
        # Deleted files go first, so that the records of a moved file keep their ids.
        removed_digests = {entry.digest for entry in deleted if entry.state == "removed" and entry.digest}
        for entry in deleted:
            filer.forget(entry)
        jobs = [job for file in found.values() if (job := self._triage(file, filer))]
        self._total = len(jobs)
        with closing(Extractor()) as extractor:
            for job, reading in extractor.read(jobs, self._tick):
                file, before = found[job.path], self._known.get(job.path)
                if before and reading.digest and reading.digest == job.known_digest:
                    self._leave(replace(before, stamp=file.stamp, device=file.device), filer)
                elif not before and not self._asked and reading.digest in removed_digests:
                    filer.record(Entry(job.path, "removed", digest=reading.digest), None)
                elif reading.documents:
                    filer.file(file, reading)
                else:
                    state: State = "locked" if reading.locked else "failed"
                    entry = Entry(job.path, state, file.stamp, "", file.device, reading.problem)
                    filer.record(entry, before, report=self._asked or not before or entry.problem != before.problem)
                self._done += 1
                self._tick()
        return filer.report()

    def _tick(self) -> None:
        self._progress("Reading files", self._done, self._total)

    def _scan(self, folders: Collection[str]) -> dict[str, Found]:
        project, left_out = _absolute(self._library.store.path), set(self._ledger.folders(watched=False))
        found: dict[str, Found] = {}
        for folder in folders:
            for file in walk(folder, project, left_out | set(folders)):
                found[file.path] = file
                if len(found) % 500 == 0:
                    self._progress("Looking for files", len(found), 0)
        return found

    def _follow_unseen(self, found: dict[str, Found], folders: Collection[str]) -> list[Entry]:
        """Return the known files that were deleted from the folders, and add to `found` those that were added alone."""
        deleted = []
        for path, entry in self._known.items():
            seen = found.get(path)
            if seen and not (seen.skipped and entry.state != "skipped"):
                continue
            folder = max((f for f in folders if is_within(path, f)), key=len, default="")
            was_unlistable = not seen and path not in self._counts and Path(path).is_dir()
            if folder and (was_unlistable or is_deleted(path, entry.device, folder)):
                deleted.append(entry)
            elif entry.state != "skipped" and (folder or not self._asked):
                file = inspect(path, named=True)
                if file.format:
                    found[path] = file
        return deleted

    def _triage(self, file: Found, filer: Filer) -> Job | None:
        """The job of reading a file, unless it can be settled without."""
        before = self._known.get(file.path)
        if before and before.state == "removed":
            return None
        if file.format is None:
            entry = Entry(file.path, "skipped" if file.skipped else "failed", problem=file.skipped or file.problem)
            if file.is_absent and not self._asked:
                return None
            if file.is_absent:
                filer.mention(entry)  # A mistyped name is no file to remember.
            else:
                filer.record(entry, before, report=self._asked or entry != before)
            return None
        retried = before is None or before.state == "waiting" or (self._asked and bool(before.problem))
        if before and not retried and file.stamp and file.stamp == before.stamp:
            self._leave(before, filer)
            return None
        password = next((self._passwords[p] for p in _and_parents(file.path, self._passwords)), "")
        known_digest = before.digest if before and not retried else ""
        return Job(file.path, file.format, limits.reading_seconds(file.size), known_digest, password, file.size)

    def _leave(self, entry: Entry, filer: Filer) -> None:
        unchanged = self._counts.get(entry.path, 0)
        filer.record(entry, self._known[entry.path], unchanged=unchanged, report=self._asked)


def _and_parents(path: str, among: Collection[str]) -> list[str]:
    """The path and the folders above it that are `among` some, nearest first."""
    return [str(place) for place in (Path(path), *Path(path).parents) if str(place) in among] if among else []
