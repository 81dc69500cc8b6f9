"""Which document is which, as files are edited, renamed and moved.

A document's name says where it is now. Its identity is the name that it first had, and is what verdicts refer to.
"""

import hashlib
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby, takewhile
from typing import Literal

from askwell.documents.model import Document
from askwell.store.database import Store

MATTERS = """(state = 'removed' OR identity IN (SELECT identity FROM judged_documents)
    OR identity IN (SELECT document FROM removed_names))"""
"""Of a row of `identities`: a person has had a say on it."""
_HALF = 12


@dataclass(frozen=True)
class Identity:
    """A row of the `identities` table."""

    identity: str
    name: str
    path: str
    part: str | None
    """Empty for a whole file, `#ID` for a record with an id, `:N` for the N-th without. None if it has no place now."""
    fingerprint: str
    """For a record without an id, a digest of its words followed by one of its fields."""
    state: Literal["present", "removed", "gone"]
    """One that is `removed` is kept out. One that is `gone` left its file, and is remembered for its verdicts."""

    @property
    def is_numbered(self) -> bool:
        return self.part is None or self.part.startswith(":")


def identity_of(name: str) -> str:
    """SQL for the identity of the document that has a name. Any other name stands for itself."""
    return f"coalesce((SELECT identity FROM identities WHERE name = {name} AND state = 'present'), {name})"


def part_of(document: Document) -> str:
    """For a document as its reader named it."""
    name, path = document.name, document.path
    return name.removeprefix(path) if name.startswith(path) else f"#{name}"


def fingerprint(document: Document) -> str:
    parts = (f"{document.title}\0{document.text}", json.dumps(document.fields, sort_keys=True))
    return "".join(hashlib.sha256(part.encode()).hexdigest()[:_HALF] for part in parts)


def recognise(
    known: Sequence[Identity], fingerprints: Mapping[str, str], *, is_unchanged: bool = False
) -> dict[str, Identity]:
    """Which of a file's parts, given in order with their fingerprints, are documents that it held before.

    Records without an id are known by what they say, or else, as edits, by standing between the same neighbours.
    In a file that `is_unchanged` they keep their places, whatever a new reader makes of their words.
    """
    by_part = {one.part: one for one in sorted(known, key=lambda one: one.state != "gone") if not one.is_numbered}
    found = {part: by_part[part] for part in fingerprints if part in by_part}
    parts = [part for part in fingerprints if part.startswith(":")]
    earlier = sorted((one for one in known if one.is_numbered), key=_place)
    if is_unchanged:
        found |= {one.part: one for one in earlier if one.part and one.part in fingerprints}
    for length in (2 * _HALF, _HALF):
        taken, alike = set(found.values()), defaultdict[str, deque[Identity]](deque)
        for one in earlier:
            if one not in taken:
                alike[one.fingerprint[:length]].append(one)
        for part in parts:
            if part not in found and (candidates := alike.get(fingerprints[part][:length])):
                found[part] = candidates.popleft()
    return found | _edited([one for one in earlier if one.part], parts, found)


def _edited(earlier: list[Identity], parts: list[str], found: Mapping[str, Identity]) -> dict[str, Identity]:
    taken, places = set(found.values()), {one: place for place, one in enumerate(earlier)}
    # With nothing else in common, it is another file under the old name.
    if len(earlier) > 1 and taken.isdisjoint(earlier) and any(one.fingerprint for one in earlier):
        return {}
    edited: dict[str, Identity] = {}
    after = 0
    for is_found, run in groupby(parts, found.__contains__):
        gap = list(run)
        if is_found:
            after = places.get(found[gap[-1]], after - 1) + 1
            continue
        between = list(takewhile(lambda one: one not in taken, map(earlier.__getitem__, range(after, len(earlier)))))
        if len(between) == len(gap):
            edited.update(zip(gap, between, strict=True))
            taken.update(between)
    return edited


def _place(one: Identity) -> tuple[bool, list[int]]:
    return one.part is None, [int(number) for number in re.findall(r":(\d+)", one.part or "")]


class Identities:
    def __init__(self, store: Store) -> None:
        self._store = store

    def name_of(self, identity: str) -> str | None:
        found = self._store.rows("SELECT name FROM identities WHERE identity = ?", [identity])
        return found[0][0] if found else None

    def in_file(self, path: str) -> list[Identity]:
        return self._select("path = ?", [path])

    def named(self, name: str) -> list[Identity]:
        return self._select("name = ? AND state = 'present'", [name])

    def departed(self) -> list[Identity]:
        return self._select("state != 'present'")

    def matter_in(self, path: str) -> bool:
        """Whether a person has judged or removed any of a file's documents."""
        return bool(self._store.rows(f"SELECT 1 FROM identities WHERE path = ? AND {MATTERS} LIMIT 1", [path]))

    def add(self, name: str, path: str, part: str, fingerprint: str) -> None:
        candidates = (name if number == 1 else f"{name}~{number}" for number in count(1))
        identity = next(one for one in candidates if self.name_of(one) is None)
        self.save([Identity(identity, name, path, part, fingerprint, "present")])

    def save(self, identities: Iterable[Identity]) -> None:
        with self._store.transaction() as db:
            rows = (tuple(vars(one).values()) for one in identities)
            db.conn.executemany("INSERT OR REPLACE INTO identities VALUES (?, ?, ?, ?, ?, ?)", rows)

    def mark(self, name: str, state: Literal["removed", "gone"]) -> None:
        with self._store.transaction() as db:
            db.execute("UPDATE identities SET state = ? WHERE name = ? AND state = 'present'", [state, name])

    def drop_gone(self, path: str) -> None:
        with self._store.transaction() as db:
            db.execute(f"DELETE FROM identities WHERE path = ? AND state = 'gone' AND NOT {MATTERS}", [path])

    def _select(self, condition: str, values: Sequence[str] = ()) -> list[Identity]:
        return [Identity(*row) for row in self._store.rows(f"SELECT * FROM identities WHERE {condition}", values)]
