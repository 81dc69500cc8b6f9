"""Which chunk answers a question: both searches, then the passage reranker."""

from collections.abc import Sequence
from statistics import fmean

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
    vector = np.average(neural.encoder().embed(query.wordings), 0, (2, 1)[: len(query.wordings)])
    neighbours = sources.meanings.nearest(
        vector / np.linalg.norm(vector), NEIGHBOURS, scope.documents, sources.progress
    )
    found = shortlist(query, passages, neighbours, sources.excerpts, 2 * MOST)
    chunks = [one for one in found if scope.admits(one.excerpt, one.text, one.span.end)][:MOST]
    # Once the question has named a document, its first lines are no likelier than the rest for having the name.
    texts = [", ".join([*(one.excerpt.names_in(query) if scope.named else ()), one.text]) for one in chunks]
    scores = relevance(query, texts[:FIRST], sources)
    if scores.mean(axis=1).max(initial=-np.inf) < CLEAR:
        scores = np.vstack([scores, relevance(query, texts[FIRST:], sources)])
    for chunk, own in zip(chunks, scores.tolist(), strict=False):
        chunk.features |= {F.CHUNK_RELEVANCE: fmean(own), **F.CHUNK_LENGTH.of(chunk.span.end - chunk.span.start)}
        if query.has_situation:
            whole, asked = own
            chunk.features |= {
                F.CHUNK_FOR_SITUATION: max(whole - asked, 0),
                F.CHUNK_FOR_ASKING: max(asked - whole, 0),
                F.CHUNK_SITUATED_MEANING: chunk.features[F.CHUNK_MEANING],
            }
    return chunks[: len(scores)]


def relevance(query: Query, texts: Sequence[str], sources: Corpus) -> np.ndarray:
    """The passage reranker's score of each text, in a column for each of the question's wordings."""
    return np.column_stack([sources.passage_reranker().scores(wording, texts) for wording in query.wordings])


def by_chance(chunks: Sequence[Chunk], ranker: Ranker, kind: int) -> list[Chunk]:
    """The likeliest first, each with its chance among them."""
    chances = ranker.models["chunk"].probabilities([chunk.features for chunk in chunks], kind)
    for chunk, chance in zip(chunks, chances.tolist(), strict=True):
        chunk.features |= F.CHUNK_CHANCE.of(chance + F.LEAST_CHANCE)
    return [chunks[place] for place in np.argsort(-chances, kind="stable")]
