"""Taking questions and labels in from other tools, and out to them."""

import json
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.documents.export_names import ShortNames
from askwell.documents.ingest.intake import Location
from askwell.errors import AskwellError
from askwell.labels.exchange import format_detection, format_writers
from askwell.labels.exchange.format_detection import Contents
from askwell.labels.exchange.format_writers import FORMATS
from askwell.labels.exchange.importing import Importer, ImportReport
from askwell.labels.exchange.record import Record
from askwell.labels.labels import Labels
from askwell.labels.model import validate
from askwell.labels.storage.rows import JUDGEMENT, read_judgement
from askwell.labels.storage.table import EVERYTHING, LabelFilter, LabelTable
from askwell.labels.training.models import Models
from askwell.progress import Progress, silent
from askwell.store.database import Store
from askwell.store.output import is_database
from askwell.wording import counted

PARTS = ("train", "dev", "test")


@dataclass(frozen=True)
class ExportReport:
    format: str
    rows: dict[Path, int]
    unlabelled: int = 0
    unfit: int = 0
    """Rows left out because the format cannot hold them."""
    needs: str = ""

    def __str__(self) -> str:
        written = ", ".join(f"{counted(count, 'row')} to {path}" for path, count in self.rows.items())
        left_out = [f"{self.unlabelled:,} unlabelled"] * bool(self.unlabelled)
        left_out += [f"{self.unfit:,} without {self.needs}"] * bool(self.unfit)
        return f"Wrote {written}, as {self.format}." + f" Left out {' and '.join(left_out)}." * bool(left_out)


class Exchange:
    def __init__(self, models: Models) -> None:
        self.models = models
        self.labels = models.labels

    def import_file(
        self,
        path: Location,
        *,
        format: str = "",
        column: str = "",
        person: str = "",
        test: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Add a file of any format, or another project. With `test`, its questions join the frozen test set."""
        path = Path(path)
        progress(f"Reading {path.name}", 0, 0)
        contents = self._project_contents(path) if is_database(path) else format_detection.read(path, format, column)
        return Importer(self.labels, contents, person, test).run(f"Import {path.name}", progress)

    def import_text(
        self,
        text: str,
        *,
        format: str = "",
        column: str = "",
        person: str = "",
        test: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Add pasted questions: one a line, or in any format that is text."""
        try:
            contents = format_detection.read_text(text, format=format, column=column)
        except AskwellError as error:
            raise AskwellError(f"Cannot read the text: {str(error).rstrip('.')}.") from error
        return Importer(self.labels, contents, person, test).run("Paste questions", progress)

    def import_history(self, progress: Progress = silent) -> ImportReport:
        """Add the questions that were asked."""
        records, problems = [], []
        for asked in reversed(self.labels.history()):
            try:
                validate(asked.question)
                records.append(Record(asked.question))
            except AskwellError as error:
                problems.append(f"{asked.question[:40]}: {error}")
        return Importer(self.labels, Contents("the Ask history", records, problems)).run(
            "Add asked questions", progress
        )

    def export(
        self,
        path: Location,
        format: str = "",
        filter: LabelFilter = EVERYTHING,
        *,
        unlabelled: bool = False,
        predictions: bool = False,
        split: Sequence[float] = (),
        seed: int = 0,
        full_paths: bool = False,
        progress: Progress = silent,
    ) -> ExportReport:
        """Write a row for each source row of each labelled question.

        With no `format` it is JSON Lines, unless the name ends as only one other format's does.
        `predictions` adds the unlabelled questions with the models' readings, marked as such.
        `split` gives the shares of a train, a dev and a test file.
        Without `full_paths`, a judged answer's document is named from its added folder down.
        """
        path = Path(path)
        format = format or format_writers.format_of(path)
        if format not in FORMATS:
            raise AskwellError(f"There is no format {format}. Choose from {', '.join(FORMATS)}.")
        if predictions and not FORMATS[format].marks_predictions:
            raise AskwellError(f"The {format} format cannot tell a prediction from a label. Choose another.")
        progress("Exporting", 0, 0)
        everything = records(self.labels, filter, judged=format in ("jsonl", "csv", "squad"))
        wanted = (
            everything if unlabelled or predictions or filter.states else [r for r in everything if _says_something(r)]
        )
        held = [record for record in wanted if FORMATS[format].holds(record)]
        if not full_paths:
            names = ShortNames(self.labels.store)
            held = [_renamed(record, names.shorten) for record in held]
        if predictions:
            held = self._with_predictions(held, progress)
        files = _split(held, path, split, seed) if split else {path: held}
        format_writers.write(self.labels.store, files, format, self.labels.scheme.types())
        rows = {file: len(part) for file, part in files.items()}
        return ExportReport(format, rows, len(everything) - len(wanted), len(wanted) - len(held), FORMATS[format].needs)

    def _with_predictions(self, held: list[Record], progress: Progress) -> list[Record]:
        open_questions = [record.question for record in held if not record.label and not record.use]
        guesses = dict(zip(open_questions, self.models.predict(open_questions, progress), strict=True))
        return [replace(record, predicted=guesses.get(record.question)) for record in held]

    def _project_contents(self, path: Path) -> Contents:
        if path.samefile(self.labels.store.path):
            raise AskwellError(f"{path} is this very project.")
        with tempfile.TemporaryDirectory() as folder:
            # Opening a project may upgrade it, and a colleague's file is not ours to change.
            for part in filter(Path.exists, [path, path.with_name(f"{path.name}-wal")]):
                shutil.copyfile(part, Path(folder) / part.name)
            with closing(Store(Path(folder) / path.name)) as store:
                found = [replace(record, use="") for record in records(Labels(store))]
        return Contents("an Askwell project", found, [])


def records(labels: Labels, filter: LabelFilter = EVERYTHING, *, judged: bool = True) -> list[Record]:
    sources, judgements = defaultdict(list), defaultdict(list)
    for id, fields in labels.store.rows("SELECT question, fields FROM question_sources ORDER BY id"):
        sources[id].append(fields)
    for id, *columns in (
        labels.store.rows(f"SELECT question, {JUDGEMENT} FROM verdicts v ORDER BY id") if judged else ()
    ):
        judgements[id].append(read_judgement(columns))
    blind = {id for (id,) in labels.store.rows("SELECT question FROM assignments")}
    return [
        Record(entry.question, entry.label, json.loads(fields), tuple(judgements.get(entry.id, ())), use=use)
        for entry in LabelTable(labels).find(filter)
        for use in ["test" if entry.share == "test" else "blind" if entry.id in blind and not entry.label else ""]
        for fields in sources.get(entry.id, ["{}"])
    ]


def _says_something(record: Record) -> bool:
    return bool(record.judgements or (record.label and (record.label.state != "skipped" or record.label.comment)))


def _renamed(record: Record, named: Callable[[str], str]) -> Record:
    judgements = (
        replace(one, verdict=replace(one.verdict, document=named(one.verdict.document))) for one in record.judgements
    )
    return replace(record, judgements=tuple(judgements)) if record.judgements else record


def _split(held: Sequence[Record], path: Path, shares: Sequence[float], seed: int) -> dict[Path, list[Record]]:
    """Rows with the same question stay together, and the frozen test set goes to the test file."""
    if len(shares) != len(PARTS) or not all(0 <= share < float("inf") for share in shares) or not sum(shares):
        raise AskwellError("A split is three shares, for train, dev and test, such as 80/10/10.")
    frozen = {record.question for record in held if record.use == "test"}
    questions = sorted({record.question for record in held} - frozen)
    random.Random(seed).shuffle(questions)
    train, dev = (round((len(questions) + len(frozen)) * sum(shares[:end]) / sum(shares)) for end in (1, 2))
    parts = dict.fromkeys(questions[:train], "train") | dict.fromkeys(questions[train:dev], "dev")
    files = {part: [record for record in held if parts.get(record.question, "test") == part] for part in PARTS}
    return {
        path.with_name(f"{path.stem}.{part}{path.suffix}"): files[part]
        for part, share in zip(PARTS, shares, strict=True)
        if share or files[part]
    }
