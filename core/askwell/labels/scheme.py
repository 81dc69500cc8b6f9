"""The project's answer types: the shipped ones, as the user has changed them."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from askwell.errors import AskwellError
from askwell.labels.model import loosely, validate, validate_code
from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Correction
from askwell.questions.answer_type.scheme import TYPES, AnswerType, coarse, plain_name
from askwell.store.journal import Journal


@dataclass(frozen=True)
class SchemeType(AnswerType):
    inherits: tuple[str, ...] = ()
    """The shipped types whose weights it starts from, so that a renamed or merged type forgets nothing."""


SHIPPED = {code: SchemeType(**vars(shipped), inherits=(code,)) for code, shipped in TYPES.items()}


class Scheme:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.store = journal.store

    def types(self) -> dict[str, SchemeType]:
        types = dict(SHIPPED)
        for code, name, definition, example, senses, inherits, removed in self.store.rows(
            "SELECT code, name, definition, example, senses, inherits, removed FROM answer_types ORDER BY code"
        ):
            types[code] = SchemeType(
                code, name, definition, example, *(tuple(json.loads(x)) for x in (senses, inherits))
            )
            if removed:
                del types[code]
        return types

    def get(self, code: str) -> SchemeType:
        types = self.types()
        if code not in types:
            raise AskwellError(f"There is no type {code}. `askwell labels types` lists them.")
        return types[code]

    def within(self, codes: Iterable[str]) -> list[str]:
        """The types meant by codes such as `LOC:city` and classes such as `LOC`."""
        types = self.types()
        return [
            code
            for given in codes
            for code in [code for code in types if coarse(code) == given] or [self.get(given).code]
        ]

    def speller(self) -> Callable[[Correction], Correction]:
        """Gives a file's types the scheme's spelling, or else the file's first, whatever their case and spacing."""
        codes = {loosely(code): code for code in self.types()}

        def spelled(said: Correction) -> Correction:
            code = said.answer_type and codes.setdefault(loosely(said.answer_type), said.answer_type)
            return said if code == said.answer_type else replace(said, answer_type=code)

        return spelled

    def counts(self) -> dict[str, int]:
        """How many questions have each type."""
        return dict(
            self.store.rows("SELECT answer_type, count(*) FROM labels WHERE stands AND state = 'labelled' GROUP BY 1")
        )

    def add(self, code: str, *description: str | None) -> None:
        """With any of the parts that `describe` takes."""
        code = self._unused(code)
        with self.journal.step(f"Add the type {code}"):
            self.admit([code])
            self.describe(code, *description)

    def admit(self, codes: Iterable[str]) -> list[str]:
        """Add, undescribed, those of the codes that are new; return them."""
        known = self.types()
        new = [code for code in dict.fromkeys(codes) if code not in known]
        self.put(SHIPPED.get(code) or SchemeType(code, plain_name(code), "", "") for code in new)
        return new

    def describe(
        self,
        code: str,
        name: str | None = None,
        definition: str | None = None,
        example: str | None = None,
        sense: str | None = None,
    ) -> None:
        """Change the parts given. A WordNet sense, such as `drug.n.01`, says what the type's answers are kinds of."""
        old = self.get(code)
        new = replace(
            old,
            name=name or old.name,
            definition=old.definition if definition is None else definition,
            example=old.example if example is None else example.strip(),
            senses=old.senses if sense is None else tuple(sense.split()),
        )
        with self.journal.step(f"Describe the type {code}"):
            self.put([new])

    def put(self, types: Iterable[SchemeType]) -> None:
        """Add or overwrite types."""
        known = self.types()
        changed = [type for type in types if known.get(type.code) != type]
        for type in changed:
            _validate(type)
        if changed:
            with self.journal.step("Change the types") as connection:
                for type in changed:
                    _write(connection, type, removed=False)

    def rename(self, code: str, new_code: str) -> None:
        old, new_code = self.get(code), self._unused(new_code, but=code)
        with self.journal.step(f"Rename {code} to {new_code}"):
            self._replace([code], replace(old, code=new_code, name=plain_name(new_code)))

    def merge(self, codes: Sequence[str], into: str) -> None:
        """Make several types one, under the code of an existing type or a new code."""
        types = self.types()
        into = into if into in types else self._unused(into)
        parts = [self.get(code) for code in dict.fromkeys([into, *codes] if into in types else codes)]
        if len(parts) < 2:
            raise AskwellError("Merging needs at least two types.")
        merged = SchemeType(
            into,
            types[into].name if into in types else plain_name(into),
            "; ".join(part.definition.rstrip(".") for part in parts if part.definition),
            parts[0].example,
            tuple(dict.fromkeys(sense for part in parts for sense in part.senses)),
            tuple(dict.fromkeys(code for part in parts for code in part.inherits)),
        )
        with self.journal.step(f"Merge {len(parts)} types into {into}"):
            self._replace([part.code for part in parts], merged)

    def split(self, code: str, new_code: str, questions: Iterable[str]) -> int:
        """Move some of a type's questions to a new type, which starts out knowing what the old one knew."""
        old, new_code = self.get(code), self._unused(new_code)
        with self.journal.step(f"Split {new_code} from {code}") as connection:
            self.put([SchemeType(new_code, plain_name(new_code), "", "", (), old.inherits)])
            return connection.executemany(
                """UPDATE labels SET answer_type = ?
                   WHERE answer_type = ? AND question = (SELECT id FROM questions WHERE text = ?)""",
                ([new_code, code, question] for question in questions),
            ).rowcount

    def remove(self, codes: Sequence[str] | None = None) -> None:
        """Remove types, or all of them. Their questions keep the rest of their labels."""
        gone = list(self.types().values()) if codes is None else [self.get(code) for code in codes]
        name = "Empty the scheme" if codes is None else f"Remove the type {', '.join(codes)}"
        with self.journal.step(name) as connection:
            for type in gone:
                _write(connection, type, removed=True)
                connection.execute("UPDATE labels SET answer_type = NULL WHERE answer_type = ?", [type.code])
            # A label that said nothing else sends its question back to the queue.
            connection.execute(
                """UPDATE labels SET state = 'skipped' WHERE state = 'labelled'
                   AND coalesce(answer_type, informer_start, ground_constants, sense, form) IS NULL"""
            )

    def _replace(self, codes: Sequence[str], new: SchemeType) -> None:
        with self.journal.step("Change the types") as connection:
            for code in codes:
                _write(connection, self.get(code), removed=True)
                connection.execute("UPDATE labels SET answer_type = ? WHERE answer_type = ?", [new.code, code])
            _write(connection, new, removed=False)

    def _unused(self, code: str, but: str = "") -> str:
        code = " ".join(code.split())
        validate_code(code)
        for known in self.types():
            if loosely(known) == loosely(code) and known != but:
                raise AskwellError(f"There is already a type {known}.")
        return code


def _write(connection: sqlite3.Connection, type: SchemeType, *, removed: bool) -> None:
    connection.execute("DELETE FROM answer_types WHERE code = ?", [type.code])
    connection.execute(
        "INSERT INTO answer_types VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [
            type.code,
            type.name,
            type.definition,
            type.example,
            json.dumps(type.senses),
            json.dumps(type.inherits),
            removed,
        ],
    )


def _validate(type: AnswerType) -> None:
    validate_code(type.code)
    if type.example:
        validate(type.example)
    for sense in type.senses:
        if sense not in wordnet():
            raise AskwellError(f"WordNet has no sense {sense}. Write it like drug.n.01.")
