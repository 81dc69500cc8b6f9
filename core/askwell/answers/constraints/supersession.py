"""The documents that may overrule an answer: a later mail of its thread, a new version, an amendment."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.model import Answer, Answers, Evidence
from askwell.answers.query import Query
from askwell.answers.ranking.merging import spelling, value_of
from askwell.answers.ranking.outcome import SHORT_ENOUGH
from askwell.answers.retrieval.sentences import Excerpt
from askwell.documents.known_as import OPENING, file_name, in_words, subjects
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.language.text.dates import MONTHS
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.spans import Span

DOCUMENTS_TRIED = 3
_OVERRULES = re.compile(r"\b(?:amend|addend|supersed|replac|revis|correct|variation|errat)", re.IGNORECASE)
_CORRECTS = re.compile(
    r"(?i)\b(?:wrong|mistake|typo|correction|I meant|should (?:have )?(?:read|said|been)|make that|instead|after all)\b"
    r"|, not\b"
)
_ASKS_OF_THE_PAST = re.compile(rf"(?i:\b(?:original|previous|former|earlier|old|first|initial|used to))|{MONTHS}")
_VERSION_WORDS = frozenset(["v", "ver", "version", "rev", "final", "draft", "new", "old", "copy", "updated", "revised"])


def later_scopes(query: Query, scope: Scope, evidence: Evidence, near: Iterable[int], library: Library) -> list[Scope]:
    """One for each of the documents `near` the question that speaks after the evidence, the latest first."""
    id = library.id_of(evidence.document)
    if id is None or query.years or _ASKS_OF_THE_PAST.search(query.text):
        return []
    own = library.get(id)
    if not (file_name(own) or "thread" in own.fields):
        return []
    depth = _quoting_depth(own, Span(evidence.start, evidence.end))
    others = {other: library.get(other) for other in dict.fromkeys(near) if other != id}
    later = [other for other, document in others.items() if _follows(document, own)]
    later.sort(key=lambda other: _moment(others[other]), reverse=True)
    tried = [(other, 1) for other in later[:DOCUMENTS_TRIED]] + [(id, depth)] * bool(depth)
    return [replace(scope, documents={other}, keeps=partial(_is_quoted_less, limit)) for other, limit in tried]


def overrules(newer: Answers, older: Answers) -> bool:
    """Whether a later document really answers: a passage that is merely on the subject does not undo a fact."""
    first, old = newer.answers[0], older.answers[0]
    is_typed = min(one.features.get(F.TYPE_FITS, 0) for one in (first, old)) >= 1
    is_ruled_out = any(objection in first.features for objection in F.OBJECTIONS.features)
    if is_typed and not is_ruled_out and _CORRECTS.search(first.evidence[0].sentence if first.evidence else ""):
        return True  # "Sorry, I had the day wrong: it is Thursday" need not repeat what it is about.
    if not newer.answered:
        return False
    if first.features:  # A yes or no has none: its judge has found it stated.
        is_on_topic = any(first.features.get(name) for name in (F.SENTENCE_OVERLAP, F.OVERLAP_BEFORE, F.SYNONYMS_FOUND))
        fits = first.features.get(F.TYPE_FITS, 0) >= min(old.features.get(F.TYPE_FITS, 0), 0.5)
        if not (is_on_topic and fits and first.features.get(F.READER.over_no_answer, 1) > 0):
            return False
    return is_typed or (newer.form == older.form and first.confidence >= min(old.confidence, SHORT_ENOUGH))


def is_same(one: Answer, other: Answer) -> bool:
    """One may be a longer cut of the other."""
    short, long = sorted((f" {spelling(answer.text)} " for answer in (one, other)), key=len)
    return short in long or value_of(one.text) == value_of(other.text)


def _is_quoted_less(depth: int, excerpt: Excerpt) -> bool:
    return _quoting_depth(excerpt.document, excerpt.span) < depth


def _quoting_depth(document: Document, span: Span) -> int:
    return max((max(block.level, 1) for block in document.blocks_over(span) if block.kind == "quoted"), default=0)


def _moment(document: Document) -> tuple[str, int]:
    """Of two mails of one day, the one that answers more is the later."""
    return document.date or "", len(document.message_ids)


def _follows(later: Document, earlier: Document) -> bool:
    if thread := str(earlier.fields.get("thread", "")).casefold():
        return thread == str(later.fields.get("thread", "")).casefold() and _moment(later) > _moment(earlier)
    about, other = ({span.of(one.text).casefold() for span in subjects(one)} for one in (earlier, later))
    if not file_name(later) or (about and other and about.isdisjoint(other)):
        return False
    title, is_later = _words(earlier.title), bool(later.date and earlier.date and later.date > earlier.date)
    is_amendment = _OVERRULES.search(later.title) and not _OVERRULES.search(earlier.title)
    names_it = bool(title) and title <= _words(f"{later.title} {later.text[:OPENING]}")
    if is_amendment and names_it:
        return is_later or not (later.date and earlier.date) or later.date == earlier.date
    is_version = title == _words(later.title) and _file_words(later) == _file_words(earlier) and about == other
    return is_later and (is_version or (names_it and bool(_OVERRULES.search(later.text[:OPENING]))))


def _words(text: str) -> set[str]:
    return {stem(word) for word in normal_words(text) if word.isalpha() and word not in STOPWORDS | _VERSION_WORDS}


def _file_words(document: Document) -> set[str]:
    return _words(in_words(file_name(document).rpartition(".")[0]))
