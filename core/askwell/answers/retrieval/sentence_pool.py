"""The sentences that a question's searches have brought so far."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.corpus import Corpus
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.retrieval.chunks import Chunk
from askwell.answers.retrieval.sentences import Excerpt, Sentence, sentences_of

PASSAGES = 60
VOTERS = 20


class SentencePool:
    def __init__(
        self, query: Query, scope: Scope, sources: Corpus, chances: Callable[[Sequence[Sentence]], np.ndarray]
    ) -> None:
        """`chances` says which of some sentences are likelier to hold the answer."""
        self._query, self._scope, self._sources, self._chances = query, scope, sources, chances
        self.passages = sources.snapshot.passages(query.search_weights, PASSAGES, scope.documents)
        self.sentences: list[Sentence] = []
        self._made: dict[Excerpt, list[Sentence]] = {}
        self._split = 0
        self._votes = defaultdict[int, float](float)
        for rank, passage in enumerate(self.passages[:VOTERS]):
            self._votes[passage.document] += 1 / (rank + 2)

    def search(self, passages: int) -> None:
        """Split the best passages into sentences. Copies of a sentence count once."""
        chosen, self._split = self.passages[self._split : passages], max(self._split, passages)
        excerpts = (self._sources.excerpts.get(passage.document, passage.start, passage.end) for passage in chosen)
        new = [one for excerpt in excerpts if excerpt not in self._made for one in self._of(excerpt) if one.is_near]
        originals = {tuple(one.excerpt.stems[one.number]): one for one in self.sentences} if new else {}
        for place in np.argsort(-self._chances(new), kind="stable"):
            sentence = new[place]
            original = originals.setdefault(tuple(sentence.excerpt.stems[sentence.number]), sentence)
            is_copy = original is not sentence and original.text.split() == sentence.text.split()
            (original.copies if is_copy else self.sentences).append(sentence)

    def open(self, chunk: Chunk) -> list[Sentence]:
        """All the sentences of a chunk, whether or not they share a word with the question."""
        inside = [one for one in self._of(chunk.excerpt) if chunk.holds(one)]
        for sentence in self.sentences:
            sentence.copies[:] = [copy for copy in sentence.copies if copy not in inside]
        self.sentences += [sentence for sentence in inside if sentence not in self.sentences]
        return inside

    def mark(self, chunks: Sequence[Chunk]) -> None:
        """Give each sentence what was made of its chunk."""
        least = min((chunk.features[F.CHUNK_RELEVANCE] for chunk in chunks), default=0)
        unlisted = {F.CHUNK_RELEVANCE: least, **F.CHUNK_CHANCE.of(F.LEAST_CHANCE), F.CHUNK_UNLISTED: 1}
        for sentence in self.sentences:
            own = next((chunk.features for chunk in chunks if chunk.holds(sentence)), None)
            sentence.features |= {name: own[name] for name in (F.CHUNK_RELEVANCE, F.CHUNK_CHANCE)} if own else unlisted

    def _of(self, excerpt: Excerpt) -> list[Sentence]:
        if excerpt not in self._made:
            knowledge, admits = self._sources.knowledge, self._scope.admits
            referents = knowledge.referents(excerpt.id, excerpt.span) if knowledge else []
            found = sentences_of(self._query, excerpt, self._search_features(excerpt), referents)
            self._made[excerpt] = [one for one in found if admits(excerpt, one.text, one.quotation.end)]
        return self._made[excerpt]

    def _search_features(self, excerpt: Excerpt) -> Features:
        place = excerpt.id, excerpt.span.start
        rank = next((rank for rank, passage in enumerate(self.passages) if passage[:2] == place), None)
        score = 0 if rank is None else self.passages[rank].score / self.passages[0].score
        ranked = F.PASSAGE_RANK.of(len(self.passages) if rank is None else rank)
        return {F.PASSAGE_SCORE: score, **ranked, F.DOCUMENT_VOTES: self._votes[excerpt.id]}
