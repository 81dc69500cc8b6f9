"""Brings the graph in step with the documents and with what people have said. Each stage keeps what it finished."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from askwell.knowledge.extraction import distant_supervision, entity_resolution, extractor
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.graph.mined_documents import MinedClaim
from askwell.knowledge.inference import link_prediction, type_propagation
from askwell.knowledge.model import Origin
from askwell.knowledge.relations import relation_key, wording_key
from askwell.language.models import downloads
from askwell.progress import Progress
from askwell.search.index.index import Index
from askwell.workers import Workers, batches, result_of

Result = TypeVar("Result")
_TASK_CHARACTERS = 30_000
_FORMAT = 4
"""Raise it when the features change, and the pairs in every cache are read again."""


def mine(graph: Graph, index: Index, progress: Progress) -> None:
    if len(index.library):
        downloads.fetch_all(["spacy", "encoder"], progress)
        index.annotations.run(progress)
        index.sync(progress)
    with _exclusive(graph, progress), Workers() as workers:
        index.store.make_folder(graph.mined.cache_folder)
        _MiningRun(graph, workers, progress).run()


def drop_derived(graph: Graph, progress: Progress) -> None:
    """Delete the names, wordings and cached pairs that came only from documents which are gone."""
    with _exclusive(graph, progress):
        graph.drop_unused()
        folder = graph.mined.cache_folder
        for path in set(folder.glob("*")) - {*folder.glob("model-*"), *_pair_files(graph).values()}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _exclusive(graph: Graph, progress: Progress) -> AbstractContextManager[None]:
    return graph.mined.exclusive(lambda: progress("Waiting for other mining to end", 0, 0))


def _pair_files(graph: Graph) -> dict[int, Path]:
    folder = graph.mined.cache_folder
    return {id: folder / f"{_FORMAT}-{id}-{digest[:16]}.npz" for id, digest in graph.mined.digests().items()}


class _MiningRun:
    def __init__(self, graph: Graph, workers: Workers, progress: Progress) -> None:
        self.graph, self.workers, self.progress = graph, workers, progress
        self.folder, self.files = graph.mined.cache_folder, _pair_files(graph)
        self.lengths = defaultdict(int, graph.mined.lengths())

    def run(self) -> None:
        path, state = self.graph.path, self.graph.state()
        self._read()
        self.graph.names.drop_unused()
        self.graph.names.regroup(self._in_worker("Matching names", entity_resolution.resolve, path))
        model = self._in_worker("Learning relations", distant_supervision.model_file, path, self.files, self.folder)
        self._score(model)
        for file in set(self.folder.iterdir()) - {model, *self.files.values()}:
            with suppress(OSError):
                file.unlink()
        self._infer()
        self.graph.types.set_spread(self._in_worker("Spreading types", type_propagation.spread, path))
        self.graph.mined_state = state

    def _read(self) -> None:
        done, apart = self.graph.mined.read(), self.graph.names.split_off_keys()
        waiting = [id for id, file in self.files.items() if id not in done or not file.exists()]
        for found in self._extractions("Reading", partial(extractor.read, self.graph.path, apart=apart), waiting):
            self.graph.mined.clear(found.document)
            self._save(found, "")

    def _score(self, model: Path) -> None:
        stamp = f"{model.stem}-{model.stat().st_size}"
        waiting = self.graph.mined.not_scored_by(stamp)
        for found in self._extractions("Finding facts", partial(extractor.score, model), waiting):
            self.graph.mined.clear_scores(found.document)
            self._save(found, stamp)

    def _save(self, found: extractor.Extraction, model: str) -> None:
        kinds = {end.text: end.kind for said in found.statements for end in (said.head, said.tail)}
        kinds |= {text: term.kind for term, written in found.mentions for text in (term.text, written) if text}
        names = self.graph.names.add(kinds)
        worded, named = (
            self.graph.relations.add(
                {s.relation: key(s.relation) for s in found.statements if (s.origin is Origin.WORDING) == is_wording}
            )
            for key, is_wording in ((wording_key, True), (relation_key, False))
        )
        mentions = ((term.span, names[term.text], names[text] if text else None) for term, text in found.mentions)
        claims = []
        for said in found.statements:
            relation = (worded if said.origin is Origin.WORDING else named)[said.relation]
            ids = names[said.head.text], relation, names[said.tail.text]
            claims.append(MinedClaim(ids, said.origin, said.confidence, said.head.span, said.tail.span))
        self.graph.mined.save(found.document, model, mentions, claims)

    def _infer(self) -> None:
        stamp, inferred = self._in_worker("Inferring facts", link_prediction.infer, self.graph.path)
        if inferred is not None:
            self.graph.inference_stamp = None
            link_prediction.save(self.graph, inferred, self.progress)
            self.graph.inference_stamp = stamp

    def _in_worker(self, activity: str, work: Callable[..., Result], *arguments: Any) -> Result:
        return result_of(self.workers.submit(work, *arguments), lambda: self.progress(activity, 0, 0))

    def _extractions(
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
