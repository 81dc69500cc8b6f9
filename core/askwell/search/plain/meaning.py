"""The documents that mean what plain words ask for, whichever words they use."""

from typing import NamedTuple

from askwell.language.models import neural
from askwell.language.models.downloads import is_fetched
from askwell.language.wordnet import wordnet
from askwell.progress import Progress
from askwell.search.index.index import Index
from askwell.search.index.snapshot import Snapshot
from askwell.search.indri.tree import Word
from askwell.search.plain.syntax import PlainQuery
from askwell.spans import Span

CHUNKS = 150
ON_DEMAND = 60_000
"""A search waits for no more characters than this to be encoded."""
UNRELATED = 0.2
"""About the similarity of two texts on different subjects."""
CLOSE, CLOSE_FOR_A_WORD, NEAR_THE_BEST = 0.35, 0.45, 0.1
"""A document with none of the words is a result only if it is this similar, and nearly as similar as any."""


class Likeness(NamedTuple):
    chunk: Span
    gain: float
    """Its similarity beyond that of the documents that are not like the query."""
    is_close: bool


def alike(query: PlainQuery, index: Index, snapshot: Snapshot, progress: Progress) -> dict[int, Likeness]:
    """By each document's number. A name or a code has no meaning to go by, and nothing is downloaded for this."""
    words = [term.text for term in query.terms if isinstance(term, Word)]
    if not (any(wordnet().senses(word, part) for word in words for part in "nvar") and is_fetched("encoder")):
        return {}
    if not index.meanings.can_search(ON_DEMAND):
        return {}
    wording = query.wording.encode(errors="replace").decode()  # The tokenizer takes no half of a surrogate pair.
    near = index.meanings.nearest(neural.encoder().embed([wording])[0], CHUNKS, None, progress, ON_DEMAND)
    if not near:
        return {}
    floor = max(UNRELATED, near[-1].similarity if len(near) == CHUNKS else 0)
    close = max(CLOSE if len(words) > 1 else CLOSE_FOR_A_WORD, near[0].similarity - NEAR_THE_BEST)
    names = index.catalog().names
    return {
        number: Likeness(one.chunk, one.similarity - floor, one.similarity >= close and not query.phrases)
        for one in reversed(near)
        if one.similarity > floor and (number := snapshot.number_of.get(names.get(one.document, ""))) is not None
    }
