"""A person's verdicts on a question's answers outrank the models."""

import re
from collections.abc import Sequence
from dataclasses import replace

from askwell.answers.citing import evidence_at
from askwell.answers.merging import spelling
from askwell.answers.model import Answer, Answers, Evidence, Reason, Verdict
from askwell.answers.query import Query
from askwell.documents.library import Library
from askwell.spans import Span


def with_verdicts(
    found: Answers, verdicts: Sequence[Verdict], query: Query, library: Library, documents: set[int] | None
) -> Answers:
    """Confirmed answers come first while their evidence exists, and rejected ones last."""
    if not verdicts:
        return found
    by_spelling = {spelling(answer.text): answer for answer in found.answers}
    confirmed, rejected = [], []
    for verdict in reversed(verdicts):
        evidence = locate(query, library, verdict.document, verdict.text, verdict.start, documents)
        known = by_spelling.get(spelling(verdict.text))
        if verdict.right and (evidence or (known and not verdict.document)):
            answer = by_spelling.pop(spelling(verdict.text), None) or Answer(verdict.text, 1, ())
            others = [one for one in answer.evidence if one.document != verdict.document and one.text == verdict.text]
            cited = (evidence, *others) if evidence else tuple(others)
            why = (*answer.why, Reason("Your marks", "you confirmed it", 0))
            confirmed.append(replace(answer, text=verdict.text, confidence=1.0, evidence=cited, why=why, verdict=True))
        elif known and not verdict.right:
            rejected.append(replace(by_spelling.pop(spelling(verdict.text)), confidence=0.0, verdict=False))
    rest = list(by_spelling.values())
    first_stands = bool(rest) and (rest[0] is found.answers[0] or rest[0].conflicts or rest[0].confidence >= 0.1)
    refused = {spelling(verdict.text) for verdict in verdicts if not verdict.right}
    return replace(
        found,
        answers=(*confirmed, *rest, *rejected),
        answered=bool(confirmed) or (found.answered and first_stands),
        items=tuple(item for item in found.items if first_stands and spelling(item.text) not in refused),
    )


def locate(
    query: Query, library: Library, name: str, text: str, near: int, documents: set[int] | None
) -> Evidence | None:
    """Where a document has some words now. An edit may have moved them."""
    id = library.id_of(name)
    if id is None or not text or (documents is not None and id not in documents):
        return None
    document = library.get(id)
    if document.text.startswith(text, near):
        starts = [near]
    else:
        starts = [match.start() for match in re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", document.text)]
    nearest = sorted(starts, key=lambda start: abs(start - near))[:50]
    places = [evidence_at(query, document, Span(start, start + len(text))) for start in nearest]
    return max(places, key=lambda evidence: len(evidence.matches), default=None)
