"""The one door for the window, the command line and scripts."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack

import platformdirs

from askwell.answers.model import Answer, Answers, Verdict
from askwell.documents.annotations import Annotations
from askwell.documents.export_names import ShortNames
from askwell.documents.ingest.intake import AddReport, FileState, Intake, Location
from askwell.documents.ingest.scanning import absolute
from askwell.documents.ingest.writer import UNSWEPT
from askwell.documents.library import Library, Summary
from askwell.documents.model import Document
from askwell.documents.tables.catalogue import ListedTable, correct_headers, listed_tables
from askwell.documents.tables.export import write_tables
from askwell.documents.tables.table import Table
from askwell.documents.threads import thread_of
from askwell.errors import AskwellError
from askwell.knowledge.entailment.negation import is_description
from askwell.labels.labels import Labels
from askwell.labels.training.models import Models
from askwell.language.models import downloads
from askwell.maintenance.backups import Backups
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis, Turn
from askwell.search.index.index import Index
from askwell.search.model import Implication, Options, SearchRequest
from askwell.search.saved import SavedSearches
from askwell.store.database import Store
from askwell.store.journal import GRAPH_TABLES
from askwell.store.output import output, write_lines

if TYPE_CHECKING:
    from askwell.answers.answerer import Answerer
    from askwell.answers.sheets.sheets import Sheets
    from askwell.answers.tables.answerer import Corrections
    from askwell.answers.tables.saved import TableQueries
    from askwell.findings.findings import Findings
    from askwell.knowledge.knowledge import Knowledge
    from askwell.labels.active.queue import Queue
    from askwell.labels.evaluation.evaluation import Evaluation
    from askwell.labels.exchange.exchange import Exchange
    from askwell.labels.storage.table import LabelTable
    from askwell.labels.team import Team
    from askwell.labels.training.versions import Version
    from askwell.maintenance.check import Fault
    from askwell.maintenance.erasure import Erasure, Remnants
    from askwell.maintenance.recovery import Recovery
    from askwell.questions.answer_type.confusions import Breakdown
    from askwell.search.results.results import Results
    from askwell.search.searcher import Searcher


def default_path() -> Path:
    """The project that opens when none is named."""
    return platformdirs.user_data_path("askwell", appauthor=False) / "default.askwell"


@dataclass(frozen=True)
class Status:
    documents: int
    labels: int
    unannotated: int
    """Documents that can be searched and asked, but are still waiting for their parse."""
    problems: int
    """Files that could not be read, or only in part."""
    missing: tuple[str, ...] = ()
    """Watched folders that are not there."""
    outdated: int = 0
    """Files that an earlier version read, and that the next rescan reads again."""
    unencoded: int = 0
    """Documents that are still waiting for the vectors that find them by meaning."""

    @property
    def waiting(self) -> int:
        """How many documents `annotate` has yet to finish."""
        return max(self.unannotated, self.unencoded)


class Revisions(NamedTuple):
    """Each changes whenever that part of the project does, whichever process changed it."""

    documents: int
    labels: int


class Project:
    """Documents, labels and models in one file, which is created if missing. Any thread may call any method."""

    def __init__(self, path: Location | None = None) -> None:
        self._opened_as = Path(os.path.abspath(path)) if path else default_path()  # noqa: PTH100 (also folds "..")
        self.store = Store(self._opened_as)
        self._first_place = self.store.path
        self.library = Library(self.store)
        self.intake = Intake(self.library, lambda names: self._erasure.trace(names))
        self.annotations = Annotations(self.library)
        self.index = Index(self.library, self.annotations)
        self._searched_too: list[Project] = []
        self._pooled: dict[tuple[Path, ...], Searcher] = {}
        self.labels = Labels(self.store, self._follow_journal)
        self.journal = self.labels.journal
        self.saved_searches = SavedSearches(self.journal)
        self.models = Models(self.labels)
        self.backups = Backups(self.journal)

    @property
    def path(self) -> Path:
        """It changes if the file is renamed or moved while the project is open."""
        return self._opened_as if self.store.path == self._first_place else self.store.path

    @property
    def revisions(self) -> Revisions:
        return Revisions(self.library.revision, self.journal.revision)

    @property
    def has_reader(self) -> bool:
        """Whether `ask` can use the reader without waiting for a download."""
        return all(map(downloads.is_fetched, downloads.needed(reader=True)))

    @property
    def can_annotate(self) -> bool:
        """Whether `annotate` needs no download."""
        return downloads.is_fetched("spacy")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._searched_too:
            self._searched_too.pop().close()
        with closing(self.store):
            if self.store.is_open:
                self.backups.take_if_due(timedelta())

    # These parts load large libraries, so they wait for their first use.

    @cached_property
    def searcher(self) -> Searcher:
        from askwell.search.searcher import Searcher

        return Searcher(self.index, implier=self._implied)

    @cached_property
    def answerer(self) -> Answerer:
        from askwell.answers.answerer import Answerer

        return Answerer(self.index, self.knowledge)

    @cached_property
    def queries(self) -> TableQueries:
        from askwell.answers.tables.saved import TableQueries

        return TableQueries(self.library, self.journal)

    @cached_property
    def knowledge(self) -> Knowledge:
        from askwell.knowledge.knowledge import Knowledge

        return Knowledge(self.index)

    @cached_property
    def sheets(self) -> Sheets:
        from askwell.answers.sheets.sheets import Sheets

        return Sheets(self.journal, self.index, self.analyze, self.ask, self.ask_table, self.labels.judgements)

    @cached_property
    def findings(self) -> Findings:
        from askwell.findings.findings import Findings

        return Findings(self.journal, self.library)

    @cached_property
    def exchange(self) -> Exchange:
        from askwell.labels.exchange.exchange import Exchange

        return Exchange(self.models)

    @cached_property
    def team(self) -> Team:
        from askwell.labels.team import Team

        return Team(self.labels)

    @cached_property
    def table(self) -> LabelTable:
        from askwell.labels.storage.table import LabelTable

        return LabelTable(self.labels)

    @cached_property
    def queue(self) -> Queue:
        from askwell.labels.active.queue import Queue

        return Queue(self.models)

    @cached_property
    def evaluation(self) -> Evaluation:
        from askwell.labels.evaluation.evaluation import Evaluation

        return Evaluation(self.models)

    @cached_property
    def _erasure(self) -> Erasure:
        from askwell.maintenance.erasure import Erasure

        return Erasure(self.index, self.journal, self.backups)

    def init(
        self,
        *,
        stemmer: str | None = None,
        stopwords: str | Iterable[str] | None = None,
        annotate: bool | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        """Change the settings given, and leave the others."""
        self.index.configure(stemmer, stopwords, fields)
        if annotate is not None:
            self.store.set_setting("annotate", annotate)

    def add(
        self,
        paths: Location | Iterable[Location],
        *,
        wait: bool = True,
        passwords: Mapping[str, str] | None = None,
        progress: Progress = silent,
    ) -> AddReport:
        """Add files and folders. Without `wait` it returns once they can be searched; `annotate` does the rest."""
        report = self.intake.add(_several(paths), progress, passwords)
        self._catch_up(wait, progress)
        return report

    def rescan(self, progress: Progress = silent, *, wait: bool = False) -> AddReport:
        """Follow the files that are new, changed, moved or deleted in the folders that were added."""
        report = self.intake.rescan(progress)
        self._catch_up(wait, progress)
        return report

    def relocate(self, old: Location, new: Location, progress: Progress = silent) -> AddReport:
        """Say where a folder or file that was added is now, and rescan."""
        report = self.intake.relocate(old, new, progress)
        self._catch_up(False, progress)
        return report

    def annotate(self, progress: Progress = silent) -> None:
        """Encode the documents for search by meaning, and then parse them."""
        if self.annotations.enabled and self.index.meanings.pending():
            downloads.fetch("encoder", progress)
            self.index.meanings.encode(progress)
        self.annotations.run(progress)
        self.index.sync(progress)

    def keep_mined(self, progress: Progress = silent) -> None:
        """Bring the graph up to date, unless the project is never parsed ahead and has no graph yet."""
        if self.annotations.enabled or not self.knowledge.is_empty:
            self.knowledge.mine(progress)

    def remove(self, names: Location | Iterable[Location], progress: Progress = silent) -> int:
        """Take out documents, files or folders, and say how many documents went. The files stay on disk.

        Their text is wiped, but for what `remnants` counts.
        """
        removed = self.intake.remove(_several(names), progress)
        self._erasure.sweep(progress)
        return removed

    def remnants(self, names: Location | Iterable[Location] = ()) -> Remnants:
        """Count what people said that still quotes these removed documents, files or folders, or any that are gone."""
        return self._erasure.remnants(_several(names))

    def erase(self, names: Location | Iterable[Location] = (), progress: Progress = silent) -> Remnants:
        """Wipe what `remnants` counts from the project, its undo history and its backups. It cannot be undone."""
        return self._erasure.erase(_several(names), progress)

    def files(self) -> list[FileState]:
        return self.intake.files()

    def folders(self) -> list[str]:
        """The watched folders."""
        return self.intake.folders()

    def count_documents(self) -> int:
        return len(self.library)

    def documents(self, within: Location | Iterable[Location] | None = None) -> list[Summary]:
        """Without their text: all of them, or those `within` some names, files or folders."""
        return self.library.summaries(None if within is None else self.library.ids_within(_several(within)))

    def name_of(self, place: Location) -> str:
        """Of the one document that has this name or came from this file."""
        if self.library.id_of(path := absolute(place)) is not None:
            return path
        first, *others = self.documents(place)
        if others:
            raise AskwellError(f"{place} holds {len(others) + 1:,} documents. Name one, such as {first.name}.")
        return first.name

    def document(self, name: str) -> Document:
        id = self.library.id_of(name)
        if id is None:
            raise AskwellError(f"The project has no document named {name}.")
        return self.library.get(id)

    def thread(self, name: str) -> list[Summary]:
        """A mail and the others of its conversation, oldest first. Empty for any other document."""
        return thread_of(self.document(name), self.library)

    def tables(self, within: Location | Iterable[Location] | None = None) -> Iterator[ListedTable]:
        """All of them, or those `within` some names, files or folders."""
        return listed_tables(self.library, None if within is None else self.library.ids_within(_several(within)))

    def set_headers(self, name: str, number: int, *, rows: int | None = None, columns: int | None = None) -> None:
        """Say how many rows or columns head a document's table, which count from 1. Give neither to take it back."""
        correct_headers(self.library, self.journal, self.document(name), number, rows, columns)

    def export_tables(self, tables: Iterable[Table], path: Location) -> None:
        """Write one table as `.csv`, or any number as the sheets of an `.xlsx`."""
        with output(self.store, Path(path)) as scratch:
            write_tables(list(tables), Path(path).suffix.lower(), scratch)

    def status(self) -> Status:
        pending = self.annotations.pending, self.index.meanings.pending
        unannotated, unencoded = (len(ids()) if self.annotations.enabled else 0 for ids in pending)
        problems = sum(not file.is_left_out and bool(file.problem) for file in self.files())
        missing, outdated = self.intake.missing(), self.intake.outdated()
        return Status(len(self.library), len(self.labels), unannotated, problems, missing, outdated, unencoded)

    def check(self, progress: Progress = silent, *, rebuild: bool = False) -> list[Fault]:
        """Verify everything, and say what was mended. Raises `ProjectDamaged` for what only `recover` can help."""
        from askwell.maintenance.check import check

        return check(self.index, progress, rebuild)

    def recover(self, damaged: Location, progress: Progress = silent) -> Recovery:
        """Fill this new project with what can be read of a damaged one, which is left as it is."""
        from askwell.maintenance.recovery import Recovery, recover

        incomplete, backup = recover(Path(damaged), self.store, progress)
        self.knowledge.curate.apply()
        self.backups.take()
        self.rescan(progress)
        verdicts = self.labels.count_verdicts()
        return Recovery(len(self.library), len(self.labels), incomplete, backup, verdicts, len(self.findings))

    def search(
        self,
        query: str,
        *,
        within: Location | Iterable[Location] = (),
        also: Location | Iterable[Location] = (),
        progress: Progress = silent,
        **options: Unpack[Options],
    ) -> Results:
        """Plain words or Indri's language, here and `also` in other projects. `options` are a `SearchRequest`'s."""
        return self.searcher_with(also).run(SearchRequest(query, within=tuple(_several(within)), **options), progress)

    def searcher_with(self, others: Location | Iterable[Location]) -> Searcher:
        """Searches this project and other project files as one. They stay open until this one is closed."""
        from askwell.search.searcher import Searcher

        paths = tuple(dict.fromkeys(Path(other).resolve() for other in _several(others)))
        if paths and paths not in self._pooled:
            for path in paths:
                if not path.is_file():
                    raise AskwellError(f"There is no project at {path}.")
                self._searched_too.append(Project(path))
            self._pooled[paths] = Searcher(self.index, *(other.index for other in self._searched_too[-len(paths) :]))
        return self._pooled[paths] if paths else self.searcher

    def analyze(self, question: str, target: str | None = None, history: Sequence[Turn] = ()) -> Analysis:
        """Read a question, made to stand alone if it follows others. A saved label wins over any prediction."""
        from askwell.questions.followups.rewriting import resolve

        resolved = resolve(question, target, history)
        return self.models.analyzer().analyze(resolved, self.labels.correction(resolved))

    def ask(
        self,
        question: str,
        target: str | None = None,
        history: Sequence[Turn] = (),
        *,
        within: Location | Iterable[Location] | None = None,
        reader: bool | None = True,
        on_partial: Callable[[Answers], object] | None = None,
        progress: Progress = silent,
    ) -> Answers:
        """Answer from all the documents, or from those `within` some names, files or folders.

        With `reader=None` it waits for no large download, and uses the models that are here.
        `on_partial` is shown the answers before they settle, and may raise `Cancelled`.
        """
        from askwell.answers.answerer import AskRequest
        from askwell.questions.followups.rewriting import readings

        downloads.fetch_all(downloads.needed(reader=False), progress)
        documents = None if within is None else self.library.ids_within(_several(within))
        request = AskRequest(
            self.models.ranker(),
            self.analyze,
            self.labels.judgements,
            documents,
            reader,
            progress,
            self._table_corrections(),
        )
        sure, possible = readings(question, target, history)
        return self.answerer.answer(self.analyze(sure), request, on_partial, possible)

    def ask_table(self, question: str, document: Document, progress: Progress = silent) -> Answers:
        """Answer by a query over the tables of a document that need not be in the project."""
        downloads.fetch_all(downloads.needed(reader=False), progress)
        tables = self.answerer.tables
        return tables.over(document, self.analyze(question), tables.taught(self._table_corrections(), self.analyze))

    def verdict_on(
        self, question: str, text: str, right: bool, document: str | None = None, progress: Progress = silent
    ) -> Verdict:
        """A verdict on an answer that is known by its words: where a `document` has them, or else as `ask` gives it."""
        if document:
            if not text.strip() or (start := self.document(document).text.find(text)) < 0:
                raise AskwellError(f"“{text}” is not in {document}.")
            return Verdict(text, right, document, start, start + len(text))
        for answer in self.ask(question, progress=progress).answers:
            if text.casefold() in map(str.casefold, answer.spellings):
                return Verdict.on(answer, right)
        raise AskwellError(f"Askwell does not give “{text}”. Say where it stands with --document.")

    def ask_each(
        self,
        question: str,
        within: Location | Iterable[Location] | None = None,
        *,
        reader: bool | None = True,
        progress: Progress = silent,
    ) -> list[tuple[str, Answer | None]]:
        """Each document's name with its own answer, if it has one: a sheet of one column, which is not saved."""
        cells = self.sheets.ask_each(question, self.documents(within), reader, progress)
        return [(cell.document.name, self.sheets.answer(cell) if cell.text else None) for cell in cells]

    def export_table(
        self, rows: Iterable[tuple[str, Answer | None]], path: Location, *, full_paths: bool = False
    ) -> None:
        """Write what `ask_each` gave as CSV. Without `full_paths`, exports name a file from its added folder down."""
        from askwell.answers.results.csv_export import write_table

        with output(self.store, Path(path)) as scratch:
            write_table(rows, scratch, self._names_for_export(full_paths))

    def export_results(self, results: Results, path: Location, *, full_paths: bool = False) -> None:
        """Write what `search` gave. By the file's ending it is `.csv`, `.jsonl`, `.json`, or else a TREC run."""
        from askwell.search.results.trec_files import export

        export(self.store, results, Path(path), self._names_for_export(full_paths))

    def export_run(
        self, topics: Iterable[tuple[str, Results]], name: str, path: Location, *, full_paths: bool = False
    ) -> None:
        """Write the results of each topic as a TREC run of that `name`."""
        from askwell.search.results.trec_files import trec_run

        named = self._names_for_export(full_paths)
        write_lines(self.store, Path(path), (line for topic in topics for line in trec_run(*topic, name, named)))

    def looks_for(self, opening: str) -> list[tuple[str, float]]:
        """The features of an answer that a question beginning so, such as "how far", has learned to look for."""
        from askwell.answers.query import Query
        from askwell.answers.scoring.type_match import TypeMatch

        return TypeMatch.shipped().looks_for(Query.of(self.analyze(opening), self.index.snapshot()))

    def looked_for_by(self, word: str) -> list[tuple[str, float]]:
        """The features of the questions that a word, such as "miles", would suit."""
        from askwell.answers.scoring.type_match import TypeMatch

        return TypeMatch.shipped().looked_for_by(word)

    def train(self, progress: Progress = silent) -> Version:
        return self.models.train(progress)

    def breakdown(self, path: Path | None = None, progress: Progress = silent) -> Breakdown:
        """Accuracy by type, and confusions: on a labelled file, or else on the labels, or else as shipped."""
        from askwell.labels.exchange import format_detection
        from askwell.questions.answer_type import confusions

        if path:
            labels = [(one.question, one.said) for one in format_detection.read(path).records if one.said.answer_type]
            if not labels:
                raise AskwellError(f"{path} has no question with an answer type.")
            return confusions.Breakdown.of(
                path.name, labels, self.models.predict([text for text, _ in labels], progress)
            )
        labels = [pair for share in ("check", "train") for pair in self.labels.labelled(share) if pair[1].answer_type]
        return (
            confusions.cross_validated(labels, self.models.trained_on, progress) if labels else confusions.of_shipped()
        )

    def warm_up(self, progress: Progress = silent, *, reader: bool = True) -> None:
        """Download and load all that `ask` needs, so that the first question is as quick as the rest."""
        downloads.fetch_all(downloads.needed(reader), progress)
        progress("Loading the models", 0, 0)
        self.analyze("Who is ready?")
        self.models.ranker()
        self.answerer.warm_up(downloads.needed(reader), progress)

    def _table_corrections(self) -> Corrections:
        from askwell.answers.tables.answerer import Corrections

        return Corrections(self.queries.all(), self.labels.computed_verdicts())

    def _implied(self, query: str) -> Mapping[str, Implication]:
        return self.knowledge.implied(query) if is_description(query) else {}

    def _names_for_export(self, full_paths: bool) -> Callable[[str], str]:
        others = {other.store.path: other.store for other in self._searched_too}
        return str if full_paths else cache(ShortNames(self.store, *others.values()).shorten)

    def _follow_journal(self, tables: Collection[str]) -> None:
        if not set(GRAPH_TABLES).isdisjoint(tables):
            self.knowledge.curate.apply()
        if "table_headers" in tables:
            self.library.follow_corrections()

    def _catch_up(self, wait: bool, progress: Progress) -> None:
        self.index.sync(progress)
        if self.store.setting(UNSWEPT):
            self._erasure.sweep(progress)
        if wait:
            self.annotate(progress)


def _several(locations: Location | Iterable[Location]) -> list[str]:
    return [os.fspath(one) for one in ([locations] if isinstance(locations, str | os.PathLike) else locations)]
