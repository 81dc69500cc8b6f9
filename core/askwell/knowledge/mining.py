"""Brings the graph in step with the documents and with what people have said. Each stage keeps what it finished."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from askwell.knowledge.extraction import distant_supervision, entity_resolution, extractor
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.inference import link_prediction, type_propagation
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import relation_key, wording_key
from askwell.language.models import downloads
from askwell.progress import Progress
from askwell.search.index.index import Index
from askwell.workers import Workers, batches, result_of

Result = TypeVar("Result")
_FOLDER = "knowledge"
_TASK_CHARACTERS = 30_000
_FORMAT = 2
"""Raise it when the features change, and the pairs in every cache are read again."""


def mine(graph: Graph, index: Index, progress: Progress) -> None:
    if len(index.library):
        downloads.fetch_all(["spacy", "encoder"], progress)
        index.annotations.run(progress)
        index.sync(progress)
    with _alone(graph, progress), Workers() as workers:
        _Run(graph, graph.store.make_folder(graph.store.cache_folder / _FOLDER), workers, progress).run()


def drop_derived(graph: Graph, progress: Progress) -> None:
    """Delete the names, wordings and cached pairs that came only from documents which are gone."""
    with _alone(graph, progress):
        graph.drop_unused_names()
        with graph.store.transaction() as db:
            if db.execute("DELETE FROM relations WHERE id NOT IN (SELECT relation FROM claims)").rowcount:
                graph.store.set_setting("knowledge_inferred", None)
        folder = graph.store.cache_folder / _FOLDER
        for path in set(folder.glob("*")) - {*folder.glob("model-*"), *_pair_files(graph, folder).values()}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _alone(graph: Graph, progress: Progress) -> AbstractContextManager[None]:
    return graph.store.exclusive("mining", lambda: progress("Waiting for other mining to end", 0, 0))


def _pair_files(graph: Graph, folder: Path) -> dict[int, Path]:
    rows = graph.store.rows("SELECT id, digest FROM documents")
    return {id: folder / f"{_FORMAT}-{id}-{digest[:16]}.npz" for id, digest in rows}


class _Run:
    def __init__(self, graph: Graph, folder: Path, workers: Workers, progress: Progress) -> None:
        self.graph, self.store, self.folder, self.workers, self.progress = graph, graph.store, folder, workers, progress
        self.files = _pair_files(graph, folder)
        self.lengths = defaultdict(int, self.store.rows("SELECT id, length FROM documents"))

    def run(self) -> None:
        path, state = self.store.path, self.graph.state()
        self._read()
        self.graph.drop_unused_names()
        self.graph.regroup(self._do("Matching names", entity_resolution.resolve, path))
        model = self._do("Learning relations", distant_supervision.teach, path, self.files, self.folder)
        self._score(model)
        for file in set(self.folder.iterdir()) - {model, *self.files.values()}:
            with suppress(OSError):
                file.unlink()
        self._infer()
        spread = self._do("Spreading types", type_propagation.spread, path)
        self.graph.write("UPDATE names SET spread = ?, spread_confidence = ? WHERE id = ?", spread)
        self.store.set_setting("knowledge_mined", state)

    def _read(self) -> None:
        done = {id for (id,) in self.store.rows("SELECT document FROM mined")}
        waiting = [id for id, file in self.files.items() if id not in done or not file.exists()]
        apart = {key for (key,) in self.store.rows("SELECT key FROM names WHERE placed = 2 AND entity = id")}
        for found in self._each("Reading", partial(extractor.read, self.store.path, apart=apart), waiting):
            self.graph.write("DELETE FROM mined WHERE document = ?", [[found.document]])
            self.graph.write("DELETE FROM mentions WHERE document = ?", [[found.document]])
            self.graph.forget("document = ?", [found.document])
            self._save(found, "")

    def _score(self, model: Path) -> None:
        stamp = f"{model.stem}-{model.stat().st_size}"
        waiting = [id for (id,) in self.store.rows("SELECT document FROM mined WHERE model != ?", [stamp])]
        for found in self._each("Finding facts", partial(extractor.score, model), waiting):
            self.graph.forget("document = ? AND +origin = ?", [found.document, Origin.MODEL])
            self._save(found, stamp)

    def _save(self, found: extractor.Extraction, model: str) -> None:
        kinds = {end.text: end.kind for said in found.statements for end in (said.head, said.tail)}
        kinds |= {text: term.kind for term, written in found.mentions for text in (term.text, written) if text}
        names = self.graph.name_ids(kinds)
        worded, named = (
            self.graph.relation_ids(
                {s.relation: key(s.relation) for s in found.statements if (s.origin is Origin.WORDING) == is_wording}
            )
            for key, is_wording in ((wording_key, True), (relation_key, False))
        )
        mentions = (
            (found.document, term.span.start, term.span.end, names[term.text], written and names[written])
            for term, written in found.mentions
        )
        claims = (
            (
                *(
                    names[s.head.text],
                    (worded if s.origin is Origin.WORDING else named)[s.relation],
                    names[s.tail.text],
                ),
                *(s.origin, round(s.confidence, 5), found.document),
                *(s.head.span.start, s.head.span.end, s.tail.span.start, s.tail.span.end),
            )
            for s in found.statements
        )
        with suppress(sqlite3.IntegrityError):  # The document was removed meanwhile.
            self.graph.write("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", mentions)
            self.graph.write("INSERT INTO claims VALUES (NULL, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?)", claims)
            self.graph.write("INSERT OR REPLACE INTO mined VALUES (?, ?)", [(found.document, model)])

    def _infer(self) -> None:
        last = self.store.setting("knowledge_inferred")
        stamp, inferred = self._do("Inferring facts", link_prediction.infer, self.store.path, last)
        if inferred is not None:
            self.store.set_setting("knowledge_inferred", None)
            link_prediction.save(self.graph, inferred, self.progress)
            self.store.set_setting("knowledge_inferred", stamp)

    def _do(self, activity: str, work: Callable[..., Result], *arguments: Any) -> Result:
        return result_of(self.workers.submit(work, *arguments), lambda: self.progress(activity, 0, 0))

    def _each(
        self,
        activity: str,
        work: Callable[[list[tuple[int, Path]]], list[extractor.Extraction]],
        documents: Sequence[int],
    ) -> Iterator[extractor.Extraction]:
        files = [(id, self.files[id]) for id in documents if id in self.files]
        done, total = 0, sum(self.lengths[id] for id, _ in files)

        def report() -> None:
            self.progress(activity, done, total)

        tasks = batches(files, lambda file: self.lengths[file[0]] + 200, _TASK_CHARACTERS)
        for _, extractions in self.workers.in_order(work, tasks, report):
            for found in extractions:
                done += self.lengths[found.document]
                yield found
