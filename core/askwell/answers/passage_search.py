"""Which chunk answers a question: both searches, then the passage reranker."""

from collections.abc import Sequence

import numpy as np

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.corpus import Corpus
from askwell.answers.query import Query
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.retrieval.chunks import NEIGHBOURS, Chunk, shortlist
from askwell.language.models import neural
from askwell.search.ranking.bm25 import Passage

FIRST, MOST = 5, 10
CLEAR = 3.0
"""If one of the first chunks scores this much, the rest are not reranked."""


def reranked_chunks(query: Query, scope: Scope, passages: Sequence[Passage], sources: Corpus) -> list[Chunk]:
    vector = neural.encoder().embed([query.text])[0]
    neighbours = sources.meanings.nearest(vector, NEIGHBOURS, scope.documents, sources.progress)
    found = shortlist(query, passages, neighbours, sources.excerpts, 2 * MOST)
    chunks = [one for one in found if scope.admits(one.excerpt, one.text, one.span.end)][:MOST]
    # Once the question has named a document, its first lines are no likelier than the rest for having the name.
    texts = [", ".join([*(one.excerpt.names_in(query) if scope.named else ()), one.text]) for one in chunks]
    scores = sources.passage_reranker().scores(query.text, texts[:FIRST])
    if scores.max(initial=-np.inf) < CLEAR:
        scores = np.append(scores, sources.passage_reranker().scores(query.text, texts[FIRST:]))
    for chunk, score in zip(chunks, scores.tolist(), strict=False):
        chunk.features |= {F.CHUNK_RELEVANCE: score, **F.CHUNK_LENGTH.of(chunk.span.end - chunk.span.start)}
    return chunks[: len(scores)]


def by_chance(chunks: Sequence[Chunk], ranker: Ranker, kind: int) -> list[Chunk]:
    """The likeliest first, each with its chance among them."""
    chances = ranker.models["chunk"].probabilities([chunk.features for chunk in chunks], kind)
    for chunk, chance in zip(chunks, chances.tolist(), strict=True):
        chunk.features |= F.CHUNK_CHANCE.of(chance + F.LEAST_CHANCE)
    return [chunks[place] for place in np.argsort(-chances, kind="stable")]
