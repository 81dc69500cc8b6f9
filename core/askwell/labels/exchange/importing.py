"""Adding records to a project: each question once, and never a second time."""

import sqlite3
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from askwell.documents.export_names import ShortNames
from askwell.labels.exchange.format_detection import Contents
from askwell.labels.exchange.formats.tokens import respaced, squeezed
from askwell.labels.exchange.record import Record
from askwell.labels.labels import Labels
from askwell.labels.model import Label, Share, over
from askwell.labels.storage import rows
from askwell.labels.storage.source_rows import SourceRows
from askwell.progress import Progress
from askwell.store.journal import now
from askwell.wording import counted

ROWS_AT_ONCE = 250
CHECK_EVERY = 10
"""One new question in so many is set aside, at random, to measure the models by."""
MOST_CHECKS = 500
FEWEST_TO_SET_ASIDE = {"raw": 100, "labelled": 500}
"""From a smaller batch nothing is set aside: the few would tell little, and are better spent on training."""


@dataclass(frozen=True)
class ImportReport:
    format: str
    questions: int = 0
    labels: int = 0
    updated: int = 0
    """Labels that the file changed."""
    verdicts: int = 0
    duplicates: int = 0
    """Rows kept for their ids and columns, whose question was already there."""
    skipped: int = 0
    """Rows that said nothing new."""
    outdated: int = 0
    """Rows whose label was left out, since the project has a later one or an earlier row said otherwise."""
    types: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    note: str = ""

    def __str__(self) -> str:
        added = {"question": self.questions, "label": self.labels, "judged answer": self.verdicts}
        counts = [counted(number, noun) for noun, number in added.items() if number]
        parts = [
            f"Read as {self.format}. Added {', '.join(counts) or 'nothing new'}.",
            self.updated and f"Labels changed: {self.updated:,}.",
            self.duplicates and f"Rows that repeat a question: {self.duplicates:,}.",
            self.skipped and f"Skipped as already here: {self.skipped:,}.",
            self.outdated and f"Skipped as at odds with a later label or an earlier row: {self.outdated:,}.",
            self.types and f"New types: {', '.join(self.types[:10])}{', …' * (len(self.types) > 10)}.",
            self.problems and f"Could not place, in whole or in part: {counted(len(self.problems), 'row')}.",
            self.note,
        ]
        return " ".join(part for part in parts if part and isinstance(part, str))


class Importer:
    """One import. With a `person`, all labels go under that name; otherwise under the file's, or the user's."""

    def __init__(self, labels: Labels, contents: Contents, person: str = "", test: bool = False) -> None:
        self.labels, self.store = labels, labels.store
        self.contents, self.person, self.me = contents, person.strip(), labels.journal.person
        self.test = test
        self.names = ShortNames(self.store)
        self.counts: Counter[str] = Counter()
        self.seen: set[tuple[int, str]] = set()
        self.types: set[str | None] = set()
        self.sources: dict[int, SourceRows] = {}

    def run(self, name: str, progress: Progress) -> ImportReport:
        known = {text for (text,) in self.store.rows("SELECT text FROM questions")}
        records = self._in_local_spelling(known)
        shares = {} if self.test else _shares([record for record in records if record.question not in known])
        types, start, revision = [], self.labels.journal.revision, None
        for done in range(0, len(records), ROWS_AT_ONCE):
            progress("Adding questions", done, len(records))
            with self.labels.journal.step(name, extends=revision) as connection:
                for record in records[done : done + ROWS_AT_ONCE]:
                    self._add(connection, record, shares.get(record.question, "train"), record.question not in known)
                    known.add(record.question)
                types += self.labels.scheme.admit(sorted(filter(None, self.types)))
                if self.labels.journal.revision not in (0, start):
                    revision = self.labels.journal.revision
            time.sleep(0.002)  # Lets a waiting key press take the write lock.
        contents = self.contents
        report = ImportReport(
            contents.format, types=tuple(types), problems=tuple(contents.problems), note=contents.note
        )
        return replace(report, **self.counts)  # type: ignore[arg-type]

    def _in_local_spelling(self, known: set[str]) -> list[Record]:
        """Match types whatever their case, and questions whose spacing the format did not keep."""
        spelled = self.labels.scheme.speller()
        spacings = {squeezed(text): text for text in sorted(known)} if self.contents.format in ("conll", "uiuc") else {}
        records = []
        for record in self.contents.records:
            question = record.question
            if record.label:
                said = spelled(record.label.correction)
                if question not in known and (question := spacings.get(squeezed(question), question)) in known:
                    said = replace(said, informer=said.informer and respaced(said.informer, record.question, question))
                if (said, question) != (record.label.correction, record.question):
                    record = replace(record, question=question, label=replace(record.label, correction=said))
            records.append(record)
        return records

    def _add(self, connection: sqlite3.Connection, record: Record, share: Share, is_new: bool) -> None:
        id = rows.put_question(connection, record.question, share)
        outcomes = ["questions"] * is_new
        if record.label:
            outcomes += self._add_label(connection, id, record.question, record.label)
        if record.judgements:
            judged = {verdict.text for verdict in self.labels.verdicts(record.question)}
            for one in {j.verdict.text: j for j in record.judgements if j.verdict.text not in judged}.values():
                person = self.person or one.person or self.me
                verdict = replace(one.verdict, document=self.names.restore(one.verdict.document))
                rows.put_judgement(connection, id, replace(one, verdict=verdict, person=person, at=one.at or now()))
                outcomes.append("verdicts")
        if record.use == "blind" and not record.label:
            connection.execute("INSERT OR IGNORE INTO assignments VALUES (NULL, ?, ?)", [id, self.me])
        if self.test or record.use == "test":
            connection.execute("UPDATE questions SET share = 'test' WHERE id = ? AND share != 'test'", [id])
        if record.fields and id not in self.sources:
            self.sources[id] = SourceRows(connection, id)
        if record.fields and self.sources[id].add(record.fields) and not outcomes:
            outcomes = ["duplicates"]
        self.counts.update(outcomes or ["skipped"])

    def _add_label(self, connection: sqlite3.Connection, id: int, question: str, label: Label) -> list[str]:
        standing, named = self.labels.get(question), self.person or label.person
        if standing and self.person and label.at and self.labels.get(question, label.person) == label:
            return []  # Our own label, back from a colleague's copy of the project, is no second opinion.
        person = named or self.me
        old = standing and (self.labels.get(question, named) if named else standing)
        is_first = (id, person) not in self.seen
        self.seen.add((id, person))
        if old:
            # A format that cannot hold a part of a label must not erase it.
            merged = replace(label, correction=over(label.correction, old.correction))
            label = replace(
                merged, comment=(is_first and label.comment) or old.comment, suggested=old.suggested or label.suggested
            )
            if replace(label, person=old.person, at=old.at) == old:
                return []
            contradicts = label.state != old.state or over(old.correction, label.correction) != label.correction
            if (contradicts and not is_first) or "" < label.at < old.at:
                return ["outdated"]
        settled = bool(standing and self.store.rows("SELECT 1 FROM labels WHERE question = ? AND settles", [id]))
        stands = not standing or standing is old or standing.person == person or standing.state == "skipped"
        label = replace(label, person=person, at=now() if old or not label.at else label.at)
        settles = settled and stands and standing == old
        rows.put_label(connection, id, label, stands=settles or (stands and not settled), settles=settles)
        self.types.add(label.correction.answer_type)
        return ["updated" if old else "labels"]


def _shares(new: Sequence[Record]) -> dict[str, Share]:
    shares: dict[str, Share] = {}
    for kind, fewest in FEWEST_TO_SET_ASIDE.items():
        batch = {record.question for record in new if not record.use and bool(record.label) == (kind == "labelled")}
        if len(batch) >= fewest:
            shares |= dict.fromkeys(sorted(batch, key=rows.lot)[: min(len(batch) // CHECK_EVERY, MOST_CHECKS)], "check")
    return shares
