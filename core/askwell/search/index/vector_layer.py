"""The meaning of each chunk of text, as a vector from the sentence encoder.

vectors, signs         384 bytes for each chunk, and their signs alone, which are far quicker to compare
digests                of what was encoded, so that a merge, a move or an edit encodes only what is new
chunks                 five numbers for each: its document, its span, and its passage's span
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from askwell.documents.structure.passages import chunks_of
from askwell.documents.structure.renderings import chunk_text
from askwell.language.models import neural
from askwell.search.index.arrays import joined
from askwell.search.index.catalog import Catalog
from askwell.search.index.layer import Part
from askwell.search.index.word_layer import stem_digests
from askwell.spans import Span, Spans

WIDTH, SCALE = 384, 400
"""Hardly any component of a unit vector lies beyond 127 / `SCALE`."""
QUOTED = 0.75
"""What a mail only quotes seems less similar, so that the mail that first said it comes first."""
SHORTLIST = 3000
"""Beyond this many chunks in a segment, only those whose signs agree best are compared in full."""
_TEXTS_AT_ONCE = 8
"""A question's own encoding waits behind them."""


class Neighbour(NamedTuple):
    document: int
    """The document's id."""
    chunk: Span
    passage: Span
    similarity: float


class VectorBuilder:
    def __init__(self, catalog: Catalog, earlier: Sequence[Part] = (), tick: Callable[[], None] = lambda: None) -> None:
        """`tick` is called now and then within a long document, and may raise."""
        self._catalog, self._earlier, self._tick = catalog, earlier, tick
        self._chunks: list[int] = []
        self._digests: list[np.ndarray] = []
        self._vectors: list[np.ndarray] = []

    def add(self, id: int) -> None:
        layout = self._catalog.layout(id)
        pairs = [(chunk, passage) for passage, _ in layout.passages() for chunk in chunks_of(layout.document, passage)]
        texts = [chunk_text(layout.document, chunk) for chunk, _ in pairs]
        quoted = Spans(block.span for block in layout.document.marked if block.kind == "quoted")
        scales = np.array([SCALE * (QUOTED if quoted.at(chunk.start) else 1) for chunk, _ in pairs])
        digests, vectors = stem_digests(map("{} {}".format, scales, texts)), np.zeros((len(texts), WIDTH), np.int8)
        new = []
        for place, digest in enumerate(digests.tolist()):
            if known := self._known.get(digest):
                vectors[place] = known[0][known[1]]
            else:
                new.append(place)
        for first in range(0, len(new), _TEXTS_AT_ONCE):
            self._tick()
            batch = new[first : first + _TEXTS_AT_ONCE]
            vectors[batch] = np.clip(
                np.round(neural.encoder().embed([texts[at] for at in batch]) * scales[batch, None]), -127, 127
            )
        number = len(self._vectors)
        self._chunks += [n for one, whole in pairs for n in (number, one.start, one.end, whole.start, whole.end)]
        self._digests.append(digests)
        self._vectors.append(vectors)

    def arrays(self) -> dict[str, np.ndarray]:
        vectors = np.concatenate([np.zeros((0, WIDTH), np.int8), *self._vectors])
        return {
            "vectors": vectors.view(np.uint8).ravel(),
            "signs": _signs(vectors).ravel(),
            "digests": joined(self._digests, np.uint64),
            "chunks": np.array(self._chunks, np.int64),
        }

    @cached_property
    def _known(self) -> dict[int, tuple[np.ndarray, int]]:
        return {
            digest: (vectors, row)
            for part in self._earlier
            for vectors in [part.segment["vectors"].view(np.int8).reshape(-1, WIDTH)]
            for row, digest in enumerate(part.segment["digests"].tolist())
        }


class Shelf(NamedTuple):
    """A builder's arrays, in a segment or in memory, with the id of each of their documents that counts, or -1."""

    arrays: dict[str, np.ndarray]
    ids: np.ndarray


def nearest(shelves: Sequence[Shelf], vector: np.ndarray, limit: int, ids: Collection[int] | None) -> list[Neighbour]:
    """The chunks most like a unit vector, in all the documents or in those with the ids given."""
    found, signs = [], _signs(vector[None])
    for arrays, own in shelves:
        chunks = arrays["chunks"].reshape(-1, 5)
        rows = np.flatnonzero((own >= 0 if ids is None else np.isin(own, list(ids)))[chunks[:, 0]])
        shortlist = max(SHORTLIST // len(shelves), 10 * limit)
        if len(rows) > max(shortlist, SHORTLIST // 2):
            differing = np.bitwise_count(arrays["signs"].reshape(len(chunks), -1) ^ signs).sum(axis=1, dtype=np.int16)
            rows = rows[np.argpartition(differing[rows], shortlist)[:shortlist]]
        scores = arrays["vectors"].view(np.int8).reshape(-1, WIDTH)[rows].astype(np.float32) @ vector / SCALE
        found += [
            (-scores[at], int(own[chunks[rows[at], 0]]), chunks[rows[at], 1:].tolist())
            for at in np.argsort(-scores)[:limit]
        ]
    return [Neighbour(id, Span(*ends[:2]), Span(*ends[2:]), float(-score)) for score, id, ends in sorted(found)[:limit]]


def _signs(vectors: np.ndarray) -> np.ndarray:
    return np.packbits(vectors > 0, axis=1).view(np.uint64)
