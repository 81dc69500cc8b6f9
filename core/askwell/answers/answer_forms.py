"""Whether a question wants one fact, a list or an explanation, and the members of a list."""

from collections.abc import Iterator, Sequence

from askwell.answers import features as F
from askwell.answers.model import Form
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked
from askwell.answers.ranking.merging import value_of
from askwell.answers.retrieval.candidates import Candidate
from askwell.spans import Span

_EXPLAINED = frozenset({"DESC:def", "DESC:desc", "DESC:manner", "DESC:reason", "HUM:desc"})
_RIVAL_MARGIN = 3.0


def form_of(query: Query) -> Form:
    analysis = query.analysis
    if analysis.answer_type in _EXPLAINED:
        return "explanation"
    words = [token.form.lower() for token in analysis.tokens]
    # In "Which countries border Kenya?" the parser may take the verb for the noun.
    asked = [*analysis.tokens[query.informer.start : query.informer.stop], *analysis.tokens[query.wh + 1 :][:1]]
    is_plural = any(token.tag in ("NNS", "NNPS") for token in asked)
    asks_several = words[0] == "list" or (is_plural and words[query.wh] != "how" and "one" not in words)
    return "list" if asks_several and not analysis.answer_type.startswith("NUM") else "fact"


def members(ranked: Sequence[Ranked]) -> Iterator[tuple[Ranked, Span]]:
    """The parts of the first answer, and of every other that its own sentence gives about as plainly."""
    seen = set()
    for answer in (ranked[0], *rivals(ranked)):
        best = answer.merged.best
        for span in _conjuncts(best):
            value = value_of(span.of(best.sentence.excerpt.text))
            if value not in seen and best.sentence.excerpt.rendering.source(span):
                seen.add(value)
                yield answer, span


def rivals(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Answers from other sentences that cover the question as well as the first one's does, and convince the reader."""
    first, found = ranked[0], []
    sentences = {first.merged.best.sentence}
    for other in ranked[1:]:
        features = other.features
        covers = features[F.OVERLAP_WITH_TITLE] >= first.features[F.OVERLAP_WITH_TITLE] - 0.1
        fits = features[F.TYPE_FITS] >= min(first.features[F.TYPE_FITS], 0.5)
        is_close = features.get(F.RERANKER_SCORE, 0) >= first.features.get(F.RERANKER_SCORE, 0) - _RIVAL_MARGIN
        if F.READER.read in first.features:
            convinces = features.get(F.READER.span_share, 0) > 0.3 and features[F.READER.over_no_answer] > 2
        else:
            convinces = other.merged.probability > first.merged.probability / 3
        if covers and fits and is_close and convinces and other.merged.best.sentence not in sentences:
            sentences.add(other.merged.best.sentence)
            found.append(other)
    return found


def _conjuncts(candidate: Candidate) -> list[Span]:
    """ "Mars, Venus and Earth" in three parts. A name such as "Trinidad and Tobago" stays whole."""
    tokens, places = candidate.tokens, candidate.places
    inside_names = {place for _, first, last in tokens.entities for place in range(first + 1, last - 1)}
    cuts = [place for place in places if tokens.words[place] in (",", ";", "and", "or") and place not in inside_names]
    if len(cuts) == 1 and tokens.words[cuts[0]] == ",":
        cuts = []
    bounds = zip([places.start, *(cut + 1 for cut in cuts)], [*cuts, places.stop], strict=True)
    parts = [part for first, last in bounds if (part := tokens.trimmed(range(first, last)))]
    return [tokens.span(part.start, part.stop) for part in parts] if cuts else [candidate.span]
