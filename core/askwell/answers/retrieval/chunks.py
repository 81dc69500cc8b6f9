"""The chunks that may answer a question: those that share its words, and those that share its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Excerpt, Excerpts, Sentence
from askwell.documents.structure.passages import chunks_of
from askwell.documents.structure.renderings import chunk_text
from askwell.language.text.words import normal_words, stem
from askwell.search.index.vector_layer import Neighbour
from askwell.search.ranking.bm25 import Passage
from askwell.spans import Span

PASSAGES_CUT, NEIGHBOURS = 12, 30
FUSION = 3
"""Added to a rank in reciprocal rank fusion. It is small, so that the first of either search gets in."""


@dataclass(eq=False)
class Chunk:
    excerpt: Excerpt
    """The passage that it is part of."""
    span: Span
    """In the document."""
    text: str
    """As the models read it."""
    stems: frozenset[str]
    features: Features = field(default_factory=dict)

    def holds(self, sentence: Sentence) -> bool:
        is_own, quoted = sentence.excerpt.id == self.excerpt.id, sentence.quotation
        return is_own and (
            self.span.overlaps(quoted)
            if self.excerpt.rendering.is_table
            else self.span.start < quoted.end <= self.span.end
        )


@lru_cache(1024)
def _parts(excerpt: Excerpt) -> list[tuple[Span, str, frozenset[str]]]:
    texts = [(span, chunk_text(excerpt.document, span)) for span in chunks_of(excerpt.document, excerpt.span)]
    return [(span, text, frozenset(map(stem, normal_words(text)))) for span, text in texts]


def chunks_in(excerpt: Excerpt) -> list[Chunk]:
    return [Chunk(excerpt, *part) for part in _parts(excerpt)]


def shortlist(
    query: Query, passages: Sequence[Passage], neighbours: Sequence[Neighbour], excerpts: Excerpts, size: int
) -> list[Chunk]:
    """The best of both searches, best first, with what each made of them. Copies of a chunk count once."""
    found: dict[tuple[int, Span], Chunk] = {}
    for passage in passages[:PASSAGES_CUT]:
        parts = chunks_in(excerpts.get(passage.document, passage.start, passage.end))
        shares = [_overlap(query, chunk) for chunk in parts]
        for chunk, share in zip(parts, shares, strict=True):
            chunk.features[F.CHUNK_WORDS] = passage.score / passages[0].score * (share + 0.01) / (max(shares) + 0.01)
            found[passage.document, chunk.span] = chunk
    by_words = sorted(found.values(), key=lambda chunk: -chunk.features[F.CHUNK_WORDS])
    fused = {chunk: 1 / (FUSION + rank) for rank, chunk in enumerate(by_words)}
    for rank, near in enumerate(neighbours):
        if rank < size and (near.document, near.chunk) not in found:
            parts = chunks_in(excerpts.get(near.document, near.passage.start, near.passage.end))
            found |= {(near.document, chunk.span): chunk for chunk in parts if chunk.span == near.chunk}
        if known := found.get((near.document, near.chunk)):
            known.features[F.CHUNK_MEANING] = near.similarity
            fused[known] = fused.get(known, 0) + 1 / (FUSION + rank)
    distinct: dict[str, Chunk] = {}
    for chunk in sorted(fused, key=lambda chunk: (is_quoted(chunk.excerpt, chunk.span), -fused[chunk])):
        distinct.setdefault(" ".join([*chunk.excerpt.names_in(query), chunk.text]), chunk)
    chosen = sorted(distinct.values(), key=lambda chunk: -fused[chunk])[:size]
    for chunk in chosen:
        chunk.features.setdefault(F.CHUNK_MEANING, neighbours[-1].similarity if neighbours else 0)
        chunk.features |= {F.CHUNK_OVERLAP: _overlap(query, chunk), **F.CHUNK_FUSION.of(fused[chunk])}
    return chosen


def is_quoted(excerpt: Excerpt, span: Span) -> bool:
    return any(block.kind == "quoted" for block in excerpt.document.blocks_over(span))


def _overlap(query: Query, chunk: Chunk) -> float:
    terms = query.terms_in(chunk.stems)
    return sum(query.shares[term] for term in terms.union(*chunk.excerpt.names_in(query).values()))
