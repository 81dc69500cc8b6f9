"""Searches kept under a name in the project."""

from dataclasses import asdict

from askwell.errors import AskwellError
from askwell.search.model import Request
from askwell.store.database import Store

_KEY = "saved_searches"


class SavedSearches:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> dict[str, Request]:
        return {name: Request.from_json(stored) for name, stored in sorted(self._store.setting(_KEY, {}).items())}

    def get(self, name: str) -> Request:
        if (request := self.all().get(name)) is None:
            raise AskwellError(f"There is no saved search called {name}.")
        return request

    def save(self, name: str, request: Request) -> None:
        if not name.strip():
            raise AskwellError("A saved search needs a name.")
        with self._store.transaction(durable=True):
            self._store.set_setting(_KEY, self._store.setting(_KEY, {}) | {name: asdict(request)})

    def forget(self, name: str) -> None:
        with self._store.transaction(durable=True):
            self.get(name)
            self._store.set_setting(_KEY, {k: v for k, v in self._store.setting(_KEY, {}).items() if k != name})
