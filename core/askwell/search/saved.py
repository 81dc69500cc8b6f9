"""Searches kept under a name in the project."""

import json
from dataclasses import asdict

from askwell.errors import AskwellError
from askwell.search.model import SearchRequest
from askwell.store.journal import Journal, quoted


class SavedSearches:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def all(self) -> dict[str, SearchRequest]:
        rows = self._journal.store.rows("SELECT name, request FROM saved_searches ORDER BY name")
        return {name: SearchRequest.from_json(json.loads(request)) for name, request in rows}

    def get(self, name: str) -> SearchRequest:
        if (request := self.all().get(name)) is None:
            raise AskwellError(f"There is no saved search called {name}.")
        return request

    def save(self, name: str, request: SearchRequest) -> None:
        if not name.strip():
            raise AskwellError("A saved search needs a name.")
        with self._journal.step(f"Save the search {quoted(name)}") as connection:
            connection.execute(
                "INSERT INTO saved_searches VALUES (NULL, ?1, ?2) ON CONFLICT (name) DO UPDATE SET request = ?2",
                [name, json.dumps(asdict(request))],
            )

    def forget(self, name: str) -> None:
        with self._journal.step(f"Forget the search {quoted(name)}") as connection:
            self.get(name)
            connection.execute("DELETE FROM saved_searches WHERE name = ?", [name])
