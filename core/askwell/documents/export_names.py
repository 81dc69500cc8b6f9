"""Documents' names as exports give them: from the added folder down, without the path that leads to it."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from askwell.documents.ingest.file_registry import FileRegistry
from askwell.documents.ingest.scanning import is_within, moved_path
from askwell.store.database import Store

_PART_END = re.compile(r"(?=[\\/:#])|$")


class ShortNames:
    """`/home/me/Papers/2024/a.pdf` is `Papers/2024/a.pdf`, with more of its path only to tell two `Papers` apart."""

    def __init__(self, *stores: Store) -> None:
        self._stores = stores

    def shorten(self, name: str) -> str:
        """A record's id stays as it is."""
        short = _swapped(name, self._roots) or _without_home(name)
        return name if short == name else short.replace(os.sep, "/")

    def restore(self, short: str) -> str:
        """The name of the document that was shortened so, if the project has it."""
        name = _swapped(short.replace("/", os.sep), self._places)
        return name if name and not self._has(short) and self._has(name) else short

    def _has(self, name: str) -> bool:
        return any(FileRegistry(store).file_of(name) is not None for store in self._stores)

    @cached_property
    def _roots(self) -> dict[str, str]:
        """The short name of each outermost folder, and of each file outside them."""
        watched = {folder for store in self._stores for folder in FileRegistry(store).folders()}
        folders = [one for one in watched if not any(is_within(one, other) for other in watched - {one})]
        files = {path for store in self._stores for (path,) in store.rows("SELECT DISTINCT path FROM identities")}
        roots = [*folders, *(file for file in files if not any(is_within(file, folder) for folder in folders))]
        parts, short = {root: Path(_without_home(root)).parts for root in roots}, dict[str, str]()
        for depth in range(1, 1 + max(map(len, parts.values()), default=0)):
            endings = Counter(path[-depth:] for path in parts.values())
            for root, path in parts.items():
                if endings[path[-depth:]] == 1:
                    short.setdefault(root, str(Path(*path[-depth:])))
        return short

    @cached_property
    def _places(self) -> dict[str, str]:
        return {short: root for root, short in self._roots.items()}


def _swapped(name: str, starts: Mapping[str, str]) -> str | None:
    ends = (match.start() for match in _PART_END.finditer(name))
    return next((starts[name[:end]] + name[end:] for end in sorted(ends, reverse=True) if name[:end] in starts), None)


def _without_home(path: str) -> str:
    home = os.path.realpath(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user who has none)
    return moved_path(path, home, "home") if home != os.sep and is_within(path, home) else path
