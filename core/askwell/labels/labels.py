"""What people said about questions and their answers. Every change is durable at once, and can be undone."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from askwell.answers.model import COMPUTED, Answer, Judgement, Verdict
from askwell.documents.identities import identity_of
from askwell.labels.model import NOTHING, Label, Share, suggestion, validate
from askwell.labels.scheme import Scheme
from askwell.labels.storage import rows
from askwell.labels.storage.rows import CORRECTION, JUDGEMENT, LABEL, STANDING
from askwell.questions.analysis import Analysis, Correction
from askwell.store.database import Store
from askwell.store.journal import Journal, now, quoted


@dataclass(frozen=True)
class Asked:
    question: str
    answer: str | None
    at: str


class Labels:
    def __init__(self, store: Store, rewritten: Callable[[Collection[str]], None] = lambda tables: None) -> None:
        """`rewritten` is the `Journal`'s."""
        self.store = store
        self.journal = Journal(store, rewritten)
        self.scheme = Scheme(self.journal)

    def __len__(self) -> int:
        return self.store.rows("SELECT count(*) FROM labels WHERE stands AND state = 'labelled'")[0][0]

    def count_verdicts(self) -> int:
        return self.store.rows("SELECT count(*) FROM verdicts")[0][0]

    def undo(self) -> str | None:
        """Take back the last step, and return its name."""
        return self.journal.undo()

    def redo(self) -> str | None:
        return self.journal.redo()

    def get(self, question: str, person: str | None = None) -> Label | None:
        """The label that stands, or else a certain person's."""
        found = self.store.rows(
            f"""SELECT {LABEL} FROM questions q JOIN labels l ON l.question = q.id
                WHERE q.text = ?1 AND iif(?2 IS NULL, l.stands, l.person = ?2) ORDER BY l.settles DESC""",
            [question, person],
        )
        return rows.read_label(found[0]) if found else None

    def correction(self, question: str) -> Correction:
        label = self.get(question)
        return label.correction if label and label.state == "labelled" else NOTHING

    def labelled(self, share: Share = "train") -> list[tuple[str, Correction]]:
        """Oldest label first."""
        found = self.store.rows(
            f"SELECT q.text, {CORRECTION} FROM {STANDING} WHERE q.share = ? AND l.state = 'labelled' ORDER BY l.id",
            [share],
        )
        return [(row[0], rows.read_correction(row[1:])) for row in found]

    def correct(self, question: str, correction: Correction, suggested: Analysis | Correction | None = None) -> None:
        """Save all that a person says about a question they chose themselves. An empty correction withdraws it."""
        validate(question, correction)
        before = self.get(question) or Label()
        with self.journal.step(f"Correct {quoted(question)}") as connection:
            if correction == NOTHING:
                self.clear(question)
                return
            self.save(
                question,
                Label(correction, comment=before.comment, suggested=suggestion(suggested) if suggested else None),
            )
            # Chosen for being wrong, it is no longer a random sample; and the person expects it to teach.
            connection.execute("UPDATE questions SET share = 'train' WHERE text = ? AND share = 'check'", [question])

    def save(self, question: str, label: Label, *, settles: bool = False) -> None:
        """Save a label under the present person's name. One that `settles` a difference leaves each side's intact."""
        verb = {"labelled": "Settle" if settles else "Label", "skipped": "Skip"}.get(label.state, "Flag")
        self.save_many([(question, label)], f"{verb} {quoted(question)}", settles=settles)

    def save_many(self, labelled: Sequence[tuple[str, Label]], step: str, *, settles: bool = False) -> None:
        person, at = self.journal.person, now()
        with self.journal.step(step) as connection:
            self.scheme.admit(code for _, label in labelled if (code := label.correction.answer_type))
            for question, label in labelled:
                validate(question, label.correction)
                id = rows.put_question(connection, question)
                standing, mine = self.get(question), self.get(question, person)
                # The first suggestion is the models' own; a later one may only echo this person's label.
                label = replace(label, person=person, at=at, suggested=(mine and mine.suggested) or label.suggested)
                if label.state == "labelled" and label.correction == NOTHING:
                    label = replace(label, state="skipped")
                if standing and not settles and replace(standing, at=at, suggested=label.suggested) == label:
                    continue
                settled = settles or bool(self.store.rows("SELECT 1 FROM labels WHERE question = ? AND settles", [id]))
                stands = settled or label.state != "skipped" or standing is None or standing.person == person
                if settled and not self.store.rows(
                    "SELECT 1 FROM labels WHERE question = ? AND person != ?", [id, person]
                ):
                    connection.execute("DELETE FROM labels WHERE question = ?", [id])  # There is no other side to keep.
                rows.put_label(connection, id, label, stands=stands, settles=settled)

    def clear(self, question: str) -> None:
        """Remove the label that stands. If someone else labelled the question too, theirs stands next."""
        with self.journal.step(f"Clear {quoted(question)}") as connection:
            id = "(SELECT id FROM questions WHERE text = ?)"
            connection.execute(f"DELETE FROM labels WHERE question = {id} AND stands", [question])
            connection.execute(
                f"""UPDATE labels SET stands = 1
                    WHERE id = (SELECT id FROM labels WHERE question = {id} ORDER BY state = 'skipped', id)""",
                [question],
            )

    def judge(self, question: str, verdict: Verdict) -> None:
        validate(question)
        name = f"Mark {quoted(verdict.text)} {'right' if verdict.right else 'wrong'}"
        found = self.store.rows("SELECT text FROM documents WHERE name = ?", [verdict.document])
        judgement = Judgement.on(verdict, found[0][0] if found else "", self.journal.person, now())
        with self.journal.step(name) as connection:
            rows.put_judgement(connection, rows.put_question(connection, question), judgement)

    def judge_all(self, question: str, verdicts: Sequence[Verdict]) -> None:
        with self.journal.step(f"Judge the answers to {quoted(question)}"):
            for verdict in verdicts:
                self.judge(question, verdict)

    def withdraw(self, question: str, text: str) -> None:
        with self.journal.step(f"Unmark {quoted(text)}") as connection:
            connection.execute(
                "DELETE FROM verdicts WHERE text = ? AND question = (SELECT id FROM questions WHERE text = ?)",
                [text, question],
            )

    def judgements(self, question: str) -> list[Judgement]:
        return [judgement for _, judgement in self._judgements("q.text = ?", question)]

    def verdicts(self, question: str) -> list[Verdict]:
        return [judgement.verdict for judgement in self.judgements(question)]

    def computed_verdicts(self) -> list[tuple[str, Verdict]]:
        """Those on answers computed from tables that may train a model, each with its question."""
        found = self._judgements("q.share != 'test' AND instr(v.features, ?)", COMPUTED)
        return [(question, judgement.verdict) for question, judgement in found]

    def all_verdicts(self) -> dict[str, list[Verdict]]:
        """The verdicts that may train a model, by question: all but those on the frozen test set."""
        by_question = defaultdict(list)
        for question, judgement in self._judgements("q.share != ?", "test"):
            by_question[question].append(judgement.verdict)
        return dict(by_question)

    def asked(self, question: str, answer: Answer | None) -> None:
        """Add to the Ask history. The entry goes when the answer's document is removed."""
        document = next((one.document for one in answer.evidence), None) if answer else None
        with self.store.transaction() as db:
            db.execute(
                f"INSERT OR REPLACE INTO asked VALUES (?1, ?2, ?3, {identity_of('?4')})",
                [question, answer and answer.text, now(), document],
            )

    def clear_history(self) -> int:
        """Forget the questions asked, for good, and say how many there were."""
        with self.store.transaction(durable=True) as db:
            cleared = db.execute("DELETE FROM asked").rowcount
        self.store.compact()
        return cleared

    def history(self, containing: str = "") -> list[Asked]:
        """The questions asked, newest first, that have some text in them or in their answer."""
        found = self.store.rows("SELECT question, answer, at FROM asked ORDER BY rowid DESC")
        return [Asked(*row) for row in found if containing.casefold() in f"{row[0]}\n{row[1] or ''}".casefold()]

    def _judgements(self, condition: str, value: str) -> list[tuple[str, Judgement]]:
        found = self.store.rows(
            f"""SELECT q.text, {JUDGEMENT} FROM verdicts v JOIN questions q ON q.id = v.question
                WHERE {condition} ORDER BY v.id""",
            [value],
        )
        return [(row[0], rows.read_judgement(row[1:])) for row in found]
