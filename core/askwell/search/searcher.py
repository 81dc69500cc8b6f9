"""Runs a request: reads its query, gathers what it needs, and hands it to the model that it asks for."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from askwell.errors import AskwellError
from askwell.language.text.dates import is_ambiguous
from askwell.language.text.spelling import NAMES, correction
from askwell.progress import Progress, silent
from askwell.search.collection import Collection
from askwell.search.federation import Federation
from askwell.search.index.annotation_layer import ANNOTATION_FIELDS, NAME_FIELDS
from askwell.search.index.arrays import best
from askwell.search.index.index import Index
from askwell.search.indri import ranking as indri
from askwell.search.indri.matching import Matcher
from askwell.search.indri.parser import check_length, has_operator, parse
from askwell.search.indri.tree import Belief, Node, Pattern, Word, fields_named, walk
from askwell.search.model import SearchRequest
from askwell.search.plain import meaning, missing_fields, ranking as plain
from askwell.search.plain.entailment_ranking import Implier, implied_first
from askwell.search.plain.syntax import PlainQuery, read_plain
from askwell.search.ranking import entities, hierarchy
from askwell.search.ranking.filters import allowed_documents
from askwell.search.results.results import Ranking, Results
from askwell.search.suggestions import with_unfinished_word

_ANNOTATED_MATCHES = 200
_MOST_NOTES = 3
_FIELD_SIGNS = re.compile(r"(?i)[\[:=]|\.\s*[^\d\s)]|#(any|date|less|greater|equals|between)")
"""Without one of these a query names no field, and its tree need not be walked."""


class Searcher:
    """Searches one project's index, or several as if they were one."""

    def __init__(self, *indexes: Index, implier: Implier | None = None) -> None:
        self.sources, self._implier = Federation(indexes), implier

    def run(self, request: SearchRequest, progress: Progress = silent) -> Results:
        check_length(request.query)
        collection = self.sources.words(progress)
        query = _read(request, collection)
        nodes = [query] if isinstance(query, Belief) else [*query.terms, *query.required, *query.excluded]
        named = {*_listed(request.best), *_listed(request.entities)}
        if _FIELD_SIGNS.search(request.query):
            named.update(*map(fields_named, nodes))
            named.update(() if isinstance(query, Belief) else (name for name, _ in query.described))

        coverage, notes = 1.0, _notes(request, query, named, collection)
        needed = named & collection.annotation_fields
        if needed or request.mentioning:
            collection = self._annotated(collection, nodes if needed else [], progress)
            if not self._is_annotating():  # A field that the files themselves mark is then complete.
                needed -= collection.snapshot.fields
            if needed and (coverage := collection.coverage) < 1:
                notes.append(self._coverage_note(coverage))
        matcher = Matcher(collection)
        return Results(request, self._rank(query, request, matcher, progress), matcher, coverage, notes)

    def fields(self) -> list[str]:
        """Every field that a query can name."""
        return sorted(
            self.sources.words(silent).snapshot.fields | ANNOTATION_FIELDS, key=lambda name: (name.isupper(), name)
        )

    def paths(self) -> set[str]:
        """The files that the documents came from."""
        return set(self.sources.words(silent).snapshot.paths) - {""}

    def warm_up(self, progress: Progress = silent) -> None:
        """Do what the first query would otherwise wait for."""
        collection = self.sources.words(progress)
        collection.vectors.of(collection.snapshot.name_order[:1])
        for query in ("warm up", "#weight(0.5 #combine(warm up) 0.5 #1(warm up))"):
            self.run(SearchRequest(query), progress)

    def _annotated(self, words: Collection, nodes: Sequence[Node], progress: Progress) -> Collection:
        collection = self.sources.annotated(words, progress)
        if nodes and not collection.is_annotated.all():
            typed: dict[Pattern, float] = {one: 1 for node in nodes for one in walk(node) if isinstance(one, Word)}
            fit = plain.bm25(Matcher(words), typed) if typed else np.ones(len(words.snapshot))
            self.sources.annotate_first(
                collection, best(fit, _ANNOTATED_MATCHES, words.snapshot.name_order, 0), progress
            )
            collection = self.sources.annotated(words, progress)
        return collection

    def _is_annotating(self) -> bool:
        return any(index.annotations.enabled for index in self.sources.indexes)

    def _coverage_note(self, coverage: float) -> str:
        reason = " so far, best matches first" if self._is_annotating() else ", as annotation is turned off"
        return f"Entities and tags cover {int(coverage * 100)}% of the collection{reason}."

    def _rank(
        self, query: Belief | PlainQuery, request: SearchRequest, matcher: Matcher, progress: Progress
    ) -> Ranking:
        allowed, snapshot = allowed_documents(request, matcher), matcher.snapshot
        if not isinstance(query, PlainQuery):
            if request.best or request.entities:
                raise AskwellError("Ranking elements or entities takes plain words. In Indri's language, use a scope.")
            return indri.rank(query, request, matcher, allowed)
        if query.described:
            ranking = missing_fields.rank(query, matcher, allowed)
        else:
            index, *others = self.sources.indexes
            alike = {} if others or request.words_only else meaning.alike(query, index, snapshot, progress)
            ranking = plain.rank(query, request, matcher, allowed, alike)
        terms = query.terms or ranking.patterns()
        if request.best:
            top = ranking.best(max(hierarchy.DOCUMENTS, request.limit), snapshot.name_order)
            documents = ranking.spans.documents[top]
            elements = hierarchy.rank(terms, _listed(request.best), request.weights, matcher, documents)
            return replace(elements, added=ranking.added)
        if request.entities:
            top = ranking.best(entities.DOCUMENTS, snapshot.name_order)
            documents, scores = ranking.spans.documents[top], ranking.scores[top]
            return replace(
                entities.rank(terms, _listed(request.entities), matcher, documents, scores), added=ranking.added
            )
        if self._implier and query.is_only_words:
            return implied_first(ranking, self._implier(request.query), snapshot, allowed)
        return ranking


def _read(request: SearchRequest, collection: Collection) -> Belief | PlainQuery:
    if request.rule is not None or has_operator(request.query):
        return parse(request.query)
    snapshot = collection.snapshot
    stopwords = snapshot.settings.stopwords if request.stopwords is None else request.stopwords
    text = with_unfinished_word(snapshot, request.query) if request.typing else request.query
    return read_plain(text, snapshot.fields | {*NAME_FIELDS, "date", "money"}, stopwords)


def _notes(request: SearchRequest, query: Belief | PlainQuery, named: set[str], collection: Collection) -> list[str]:
    """Say why a query that is no error may still find nothing."""
    notes, fields = [], collection.snapshot.fields
    for name in sorted(named - fields - ANNOTATION_FIELDS)[:_MOST_NOTES]:
        close = correction(name, fields | ANNOTATION_FIELDS, likeness=NAMES)
        notes.append(f"No document has a field called {name}." + (f" Did you mean {close}?" if close else ""))
    if isinstance(query, PlainQuery):
        if not (query.terms or query.required or query.described):
            notes.append("There is no word to search for.")
        for typed in query.unread_dates[:_MOST_NOTES]:
            problem = "reads in two ways" if is_ambiguous(typed) else "cannot be read"
            notes.append(f"The date in date:{typed} {problem}. Write it as YYYY-MM-DD.")
    elif '"' in request.query:
        cased = (one.text for one in walk(query) if isinstance(one, Word) and one.text != one.text.lower())
        for word in list(dict.fromkeys(cased))[:_MOST_NOTES]:
            notes.append(f'A quoted word is looked up as written, in lower-case text: try "{word.lower()}".')
    return notes


def _listed(fields: str) -> tuple[str, ...]:
    return tuple(fields.replace(",", " ").split())
