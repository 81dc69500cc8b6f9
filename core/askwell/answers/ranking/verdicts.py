"""A person's verdicts on a question's answers outrank the models, for as long as their evidence stands."""

import re
from collections.abc import Sequence
from dataclasses import replace

from askwell.answers.model import Answer, Answers, Evidence, Form, Judgement, Outdated, Reason, Verdict
from askwell.answers.query import Query
from askwell.answers.ranking.merging import spelling
from askwell.answers.results.citations import evidence_at, sentences_around
from askwell.documents.export_names import ShortNames
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.documents.tables.cells import Cell
from askwell.documents.tables.table import Table
from askwell.spans import Span

PLACES_TRIED = 2000


def with_verdicts(
    found: Answers, judgements: Sequence[Judgement], query: Query, library: Library, documents: set[int] | None
) -> Answers:
    """Confirmed answers come first, and rejected ones last."""
    if not judgements:
        return found
    by_spelling = {spelling(answer.text): answer for answer in found.answers}
    confirmed, rejected, outdated, refused = [], [], [], set()
    short_names = ShortNames(library.store)
    for judgement in reversed(judgements):
        verdict, key = judgement.verdict, spelling(judgement.verdict.text)
        id = library.id_of(verdict.document) or library.id_of(short_names.restore(verdict.document))
        span = locate(judgement, library.get(id)) if id else None
        known = by_spelling.get(key)
        if not verdict.right:
            # Its document now says something else, which nobody has judged.
            if id and not span and known and any(one.document == verdict.document for one in known.evidence[:1]):
                continue
            refused.add(key)
            # Where a passage is the answer, it is the passage that was judged.
            is_whole = span and found.analysis.form == "passage"
            alike = [one for one in by_spelling.values() if one is known or (is_whole and _quotes(one, verdict, span))]
            rejected += [replace(by_spelling.pop(spelling(one.text)), confidence=0.0, verdict=False) for one in alike]
        elif verdict.document and documents is not None and id not in documents:
            continue
        elif (id and span) or (known and not verdict.document):
            evidence = [evidence_at(query, library.get(id), span)] if id and span else []
            confirmed.append(_confirmed(by_spelling.pop(key, Answer(verdict.text, 1, ())), verdict.text, evidence))
        elif verdict.document:
            outdated.append(
                Outdated(verdict.text, verdict.document, _sentence(_on_its_words(judgement)) or "", is_gone=not id)
            )
    rest = list(by_spelling.values())
    first_stands = bool(rest) and (rest[0] is found.answers[0] or rest[0].conflicts or rest[0].confidence >= 0.1)
    list_stands = first_stands or any(one.text == item.text for one in confirmed for item in found.items)
    marks = {one.verdict.text: one.verdict.right for one in judgements}

    def marked(answer: Answer) -> Answer:
        return replace(answer, verdict=marks.get(answer.text))

    sides = tuple(replace(step, answer=step.answer and marked(step.answer)) for step in found.steps)
    return replace(
        found,
        answers=(*confirmed, *rest, *rejected),
        form=_confirmed_form(found) if confirmed else found.form,
        answered=bool(confirmed) or (found.answered and first_stands),
        items=tuple(marked(item) for item in found.items if list_stands and spelling(item.text) not in refused),
        steps=sides if found.form == "comparison" else found.steps,
        superseded=tuple(map(marked, found.superseded)),
        outdated=tuple(outdated),
    )


def _quotes(answer: Answer, verdict: Verdict, span: Span | None) -> bool:
    return any(span and one.holds(verdict.document, span.start) for one in answer.evidence[:1])


def _confirmed_form(found: Answers) -> Form:
    """An answer that a person has confirmed is no longer only probable."""
    asked = found.analysis.form
    return "yes-no" if asked == "yes-no" else "fact" if asked == "fact" else found.form


def _confirmed(answer: Answer, text: str, evidence: list[Evidence]) -> Answer:
    cited = {one.document for one in evidence}
    others = [one for one in answer.evidence if one.document not in cited and one.text == text]
    why = (*answer.why, Reason("Your marks", "you confirmed it", 0))
    return replace(answer, text=text, confidence=1.0, evidence=(*evidence, *others), why=why, verdict=True)


def locate(judgement: Judgement, document: Document) -> Span | None:
    """Where a document has the answer now, in the very sentence that was judged. An edit may have moved that."""
    judgement = _on_its_words(judgement)
    verdict, sentence = judgement.verdict, _sentence(judgement)
    if sentence is None:
        is_in_place = verdict.text and document.text.startswith(verdict.text, verdict.start)
        return Span(verdict.start, verdict.start + len(verdict.text)) if is_in_place else None
    before, after = (part.split() for part in _sides(judgement))
    pattern = rf"{_loosely(before)}\s*({_loosely(verdict.text.split())})\s*{_loosely(after)}"
    for match in sorted(re.finditer(pattern, document.text), key=lambda match: abs(match.start(1) - verdict.start)):
        span = Span(*match.span(1))
        now = Judgement.on(replace(verdict, text=match[1], start=span.start, end=span.end), document.text)
        if _sentence(now) == sentence:
            return span
    return _in_reread_text(judgement, document)


def _in_reread_text(judgement: Judgement, document: Document) -> Span | None:
    """Earlier readers kept a mail's `>` marks and wrote a table's row as a sentence, with its headers."""
    verdict, sentence = judgement.verdict, _sentence(judgement) or ""
    is_row = "\t" not in judgement.context and bool(re.search(r" is |\bin \d{4}, |: ", sentence))
    places = [Span(*found.span()) for found in re.finditer(_loosely(verdict.text.split()), document.text)]
    for span in sorted(places, key=lambda span: abs(span.start - verdict.start))[:PLACES_TRIED]:
        if table := document.table_at(span.start):
            if is_row and _was_this_cell(judgement, table, table.cell_at(span.start)):
                return span
        elif spelling(sentences_around(document.text, span).of(document.text)) == spelling(sentence):
            return span
    return None


def _was_this_cell(judgement: Judgement, table: Table, cell: Cell) -> bool:
    """Whether the sentence held the whole cell and named its row, and the phrase that held it named its column."""
    before, after = _sides(judgement)
    said = f"{before}{judgement.verdict.text}{after}"

    def holds(text: str, cells: list[Cell]) -> bool:
        return all(
            re.search(rf"(?<![\w.,]){_loosely(one.text.rstrip(':.').split())}(?![.,]?\w)", text) for one in cells
        )

    named, column = table.row_headers(cell.row), table.column_headers(cell.column)[-1:]
    if cell.row < table.header_rows:
        return holds(said, [cell])
    if cell in named:
        return holds(said, [cell]) and any(
            holds(said, [one]) for one in table.cells(cell.row) if one.text and one != cell
        )
    return holds(said, [cell, *named[-1:]]) and holds(before.rpartition("; ")[2], column)


def _on_its_words(judgement: Judgement) -> Judgement:
    """A yes or no is judged on the sentence that decides it."""
    if judgement.verdict.text not in ("yes", "no") or not (words := judgement.span.of(judgement.context)):
        return judgement
    return replace(judgement, verdict=replace(judgement.verdict, text=words))


def _loosely(words: list[str]) -> str:
    return r"\s+".join(map(re.escape, words))


def _sentence(judgement: Judgement) -> str | None:
    """With its spacing made plain. None if the verdict was stored without its paragraph."""
    if not judgement.context or judgement.span.of(judgement.context).split() != judgement.verdict.text.split():
        return None
    return " ".join(sentences_around(judgement.context, judgement.span).of(judgement.context).split())


def _sides(judgement: Judgement) -> tuple[str, str]:
    """What the sentence has before the answer, and after it."""
    context, span = judgement.context, judgement.span
    sentence = sentences_around(context, span)
    return context[sentence.start : span.start], context[span.end : sentence.end]
