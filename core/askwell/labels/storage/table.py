"""Finding labels among many, and changing many at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from askwell.labels.labels import Labels
from askwell.labels.model import NOTHING, Label, Share, State
from askwell.labels.storage import rows
from askwell.labels.storage.rows import LABEL, STANDING
from askwell.wording import counted

UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class LabelFilter:
    """Each part that is given narrows the choice."""

    text: str = ""
    """In the question or the comment, in any case."""
    types: Collection[str] = ()
    """Codes such as `LOC:city`, or whole classes such as `LOC`."""
    states: Collection[str] = ()
    """Of a label, or `unlabelled`."""
    person: str = ""
    """That person's labels, whether or not they stand."""
    share: Share | None = None
    overruled: bool = False
    """The person changed the type, the form or the span that was suggested."""
    among: Collection[str] | None = None
    """Only these questions."""


@dataclass(frozen=True)
class LabelRow:
    id: int
    question: str
    share: Share
    label: Label | None


EVERYTHING = LabelFilter()


class LabelTable:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.store = labels.store

    def ids(self, filter: LabelFilter = EVERYTHING, *, newest_first: bool = False) -> list[int]:
        """As the questions were added, or by their labels' times. A view fetches only those in sight, by `entries`."""
        source, parameters = _source(filter.person)
        conditions = ["1"]
        for column, given, values in [
            ("coalesce(l.state, 'unlabelled')", filter.states, list(filter.states)),
            ("q.share", filter.share, [str(filter.share)]),
            ("l.answer_type", filter.types, self.labels.scheme.within(filter.types)),
        ]:
            if given:
                conditions.append(f"{column} IN ({', '.join('?' * len(values))})")
                parameters += values
        if filter.overruled:
            conditions.append("""(l.answer_type != json_extract(l.suggested, '$.answer_type')
                OR l.form != json_extract(l.suggested, '$.answer_form')
                OR l.informer_start != json_extract(l.suggested, '$.informer.start')
                OR l.informer_end != json_extract(l.suggested, '$.informer.end'))""")
        where = f"FROM {source} WHERE {' AND '.join(conditions)} ORDER BY {'l.at DESC, ' * newest_first}q.id"
        if not filter.text and filter.among is None:
            return [id for (id,) in self.store.rows(f"SELECT q.id {where}", parameters)]
        # SQLite knows the case of ASCII letters only.
        wanted, among = filter.text.casefold(), None if filter.among is None else set(filter.among)
        return [
            id
            for id, question, comment in self.store.rows(f"SELECT q.id, q.text, l.comment {where}", parameters)
            if (among is None or question in among)
            and (wanted in question.casefold() or (comment and wanted in comment.casefold()))
        ]

    def entries(self, ids: Sequence[int], person: str = "") -> list[LabelRow]:
        source, parameters = _source(person)
        found = self.store.rows(
            f"SELECT q.id, q.text, q.share, {LABEL} FROM {source} WHERE q.id IN (SELECT value FROM json_each(?))",
            [*parameters, str(list(ids))],
        )
        by_id = {row[0]: LabelRow(row[0], row[1], row[2], rows.read_label(row[3:])) for row in found}
        return [by_id[id] for id in ids if id in by_id]

    def find(self, filter: LabelFilter = EVERYTHING) -> list[LabelRow]:
        return self.entries(self.ids(filter), filter.person)

    def counts(self) -> dict[str, int]:
        """How many questions are in each state."""
        return dict(self.store.rows(f"SELECT coalesce(l.state, 'unlabelled'), count(*) FROM {STANDING} GROUP BY 1"))

    def people(self) -> list[str]:
        return [person for (person,) in self.store.rows("SELECT DISTINCT person FROM labels ORDER BY 1")]

    def relabel(self, ids: Sequence[int], answer_type: str | None = None, state: State = "labelled") -> int:
        """Give many questions a type or a state, as one step, and count the changes. The rest of each label stays."""
        if answer_type:
            self.labels.scheme.get(answer_type)
        changed = []
        for entry in self.entries(ids):
            old = entry.label or Label(state="skipped")
            said = replace(old.correction, answer_type=answer_type or old.correction.answer_type)
            new = replace(old, correction=said, state=state)
            if new != entry.label and (state != "labelled" or said != NOTHING):
                changed.append((entry.question, new))
        self.labels.save_many(changed, f"Mark {counted(len(changed), 'question')} as {answer_type or state}")
        return len(changed)

    def clear(self, ids: Sequence[int]) -> int:
        """Remove the labels that stand, as one step; the questions go back to the queue."""
        labelled = [entry.question for entry in self.entries(ids) if entry.label]
        with self.labels.journal.step(f"Clear {counted(len(labelled), 'label')}"):
            for question in labelled:
                self.labels.clear(question)
        return len(labelled)

    def remove(self, ids: Sequence[int]) -> int:
        """Remove questions with all that was said about them, as one step."""
        with self.labels.journal.step(f"Remove {counted(len(ids), 'question')}") as connection:
            for table in ("labels", "verdicts", "assignments", "question_sources"):
                connection.executemany(f"DELETE FROM {table} WHERE question = ?", zip(ids))
            return connection.executemany("DELETE FROM questions WHERE id = ?", zip(ids)).rowcount


def _source(person: str) -> tuple[str, list[Any]]:
    if person:
        own = "SELECT id FROM labels WHERE question = q.id AND person = ? ORDER BY settles"
        return f"questions q JOIN labels l ON l.id = ({own})", [person]
    return STANDING, []
