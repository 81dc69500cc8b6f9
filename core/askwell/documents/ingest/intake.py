"""Adding, following and removing the files that a project's documents come from."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from askwell.documents.ingest.file_registry import FileRegistry, FileState
from askwell.documents.ingest.scanning import (
    ScannedFile,
    absolute,
    inspect,
    is_missing,
    is_unicode,
    is_within,
    moved_path,
)
from askwell.documents.ingest.sync import Sync
from askwell.documents.ingest.writer import AddReport, DocumentWriter, Leaving
from askwell.documents.library import Library
from askwell.errors import AskwellError
from askwell.progress import Progress, silent
from askwell.store.side_files import is_project_file

Location = str | os.PathLike[str]


class Intake:
    def __init__(self, library: Library, leaving: Leaving = lambda names: None) -> None:
        self._library, self._leaving = library, leaving
        self._files = FileRegistry(library.store)

    def add(
        self, paths: Iterable[Location], progress: Progress = silent, passwords: Mapping[str, str] | None = None
    ) -> AddReport:
        """Read files and folders, and follow them from now on. `passwords` go by a file's or its folder's path.

        Whatever was removed under these paths comes back, and files that failed before are tried again.
        """
        with self._alone(progress):
            folders, files = [], []
            for path in dict.fromkeys(map(absolute, paths)):
                if is_project_file(path, str(self._library.store.path)):
                    files.append(ScannedFile(path, skipped="it is part of an Askwell project"))
                elif is_unicode(path) and Path(path).is_dir():
                    self._files.let_in(path, watch=True)
                    folders.append(path)
                else:
                    files.append(inspect(path))
                    self._files.let_in(files[-1].path, watch=False)
            keys = {absolute(path): password for path, password in (passwords or {}).items()}
            return Sync(self._library, self._leaving, progress, asked=True, passwords=keys).run(folders, files)

    def rescan(self, progress: Progress = silent) -> AddReport:
        """Follow what changed in the watched folders and in files added alone. Only news is reported."""
        with self._alone(progress):
            return self._rescan({}, progress)

    def relocate(self, old: Location, new: Location, progress: Progress = silent) -> AddReport:
        """Say where a folder or file is now. Its documents keep their verdicts, and what was removed stays out."""
        with self._alone(progress):
            former, place = self._path(os.fspath(old)), absolute(new)
            if is_within(place, former) or is_within(former, place):
                raise AskwellError(f"{place} cannot be the new place of {former}, since one lies in the other.")
            files = [entry.path for entry in self._files.entries(former).values() if entry.state != "skipped"]
            # A wrong place would make every file look deleted.
            if not (
                is_unicode(place) and any(os.path.lexists(moved_path(f, former, place)) for f in files or [former])
            ):
                raise AskwellError(f"{place} holds none of the files that were in {former}.")
            return self._rescan({former: place}, progress)

    def remove(self, names_or_paths: Iterable[Location], progress: Progress = silent) -> int:
        """Take out documents, files or folders, for good, and say how many documents went. The files stay on disk."""
        with self._alone(progress):
            records, paths = [], []
            for given in dict.fromkeys(os.fspath(one) for one in names_or_paths):
                records += (found := self._records(given))
                paths += [] if found else [self._path(given)]
            writer = DocumentWriter(self._library, lambda: progress("Removing documents", 0, 0), self._leaving)
            writer.take_out_records(records)
            for path in paths:
                writer.take_out(path)
            return writer.report().removed

    def files(self) -> list[FileState]:
        """Every file that was added, failed or was skipped, in order of path."""
        missing = self.missing()
        return [
            replace(file, is_missing=True) if any(is_within(file.path, folder) for folder in missing) else file
            for file in self._files.states()
        ]

    def folders(self) -> list[str]:
        """The watched folders."""
        return self._files.folders()

    def missing(self) -> tuple[str, ...]:
        """The watched folders that are not there, or have been emptied. Their documents stay."""
        away = filter(is_missing, self.folders())
        return tuple(folder for folder in away if not os.path.lexists(folder) or self._files.names_within(folder))

    def outdated(self) -> int:
        """How many files that are still there were last read by an earlier version."""
        return sum(Path(path).is_file() for path in self._files.outdated())

    def _rescan(self, moves: Mapping[str, str], progress: Progress) -> AddReport:
        report = Sync(self._library, self._leaving, progress, asked=False).run(self.folders(), moves=moves)
        return replace(report, missing=self.missing())

    def _alone(self, progress: Progress) -> AbstractContextManager[None]:
        """A pass goes by the file registry as it was at the start, so it must not overlap another, in any process."""
        return self._library.store.exclusive("intake", lambda: progress("Waiting for other files to be read", 0, 0))

    def _records(self, given: str) -> list[str]:
        """The record of that name, with its attachments if it is a message. Empty if it names no record."""
        for name in filter(is_unicode, (given, absolute(given))):
            if (file := self._files.file_of(name)) not in (None, name):
                return [name, *(self._files.names_below(name) if name.startswith(f"{file}:") else ())]
        return []

    def _path(self, given: str) -> str:
        # A link inside a watched folder is known by its own path, not its target's.
        for path in (os.path.abspath(given), absolute(given)) if given else ():  # noqa: PTH100 (also folds "..")
            if is_unicode(path) and self._files.knows(path):
                return path
        raise AskwellError(f"The project has no document, file or folder named {given}.")
