"""Where the stages get their material."""

from collections.abc import Callable
from dataclasses import dataclass

from askwell.answers.retrieval.sentences import Excerpts
from askwell.documents.annotations import Annotations
from askwell.knowledge.knowledge import Knowledge
from askwell.language.models import neural
from askwell.progress import Progress, silent
from askwell.search.index.meanings import Meanings
from askwell.search.index.snapshot import Snapshot


@dataclass(frozen=True)
class Corpus:
    snapshot: Snapshot
    excerpts: Excerpts
    annotations: Annotations
    meanings: Meanings
    knowledge: Knowledge | None = None
    progress: Progress = silent
    reranker: Callable[[], neural.Reranker] = neural.reranker
    passage_reranker: Callable[[], neural.Reranker] = neural.passage_reranker
    reader: Callable[[], neural.Reader] = neural.reader
    large_reader: Callable[[], neural.Reader] = neural.large_reader
    judge: Callable[[], neural.Judge] = neural.judge
